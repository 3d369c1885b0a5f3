/* clconvert on pictures whose result is known without the reference.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "scenes.h"

#define STRETCH "clconvert add-borders=false"

static const gchar *const blends[] = { "bilinear", "cosine", "bicubic",
  "catmull-rom", "lanczos", NULL };

static gdouble
find_mean (const Picture *picture, gint c)
{
  const Component *component = &picture->components[c];
  gdouble sum = 0;

  for (gint i = 0; i < component->width * component->height; i++)
    sum += component->samples[i];
  return sum / (component->width * component->height);
}

static void
expect_flat (Rig *rig, const Picture *picture, gint c, gint value)
{
  const Component *component = &picture->components[c];

  for (gint i = 0; i < component->width * component->height; i++)
    if (component->samples[i] != value)
      rig_fail (rig, "sample %d of component %d is %d, not %d", i, c,
          component->samples[i], value);
}

GST_START_TEST (flat_stays_flat_at_sixteen_bits)
{
  static const gint sizes[][4] = { { 83, 37, 31, 90 }, { 3, 2, 300, 41 },
    { 16384, 1, 1, 5 }, { 1, 16384, 5, 1 }, { 1000, 1000, 1, 1 } };
  static const gint levels[] = { 1, 43691, 65534, 65535 };

  FOR_EACH_FILTER (blend, blends) {
    for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
      g_autoptr (Rig) rig = rig_new (STRETCH " interpolation=%s ! video/x-raw, "
                                             "width=%d, height=%d",
          blend, sizes[i][2], sizes[i][3]);
      g_autoptr (Picture) input =
          picture_new (GST_VIDEO_FORMAT_GRAY16_LE, sizes[i][0], sizes[i][1]);

      for (gsize j = 0; j < G_N_ELEMENTS (levels); j++) {
        picture_fill_component (input, 0, levels[j]);
        g_autoptr (Picture) output = rig_filter (rig, input);

        expect_flat (rig, output, 0, levels[j]);
      }
    }
  }
}
GST_END_TEST;

GST_START_TEST (dither_keeps_the_mean_and_whole_values)
{
  static const gchar *const sizes[] = { "width=32, height=16",
    "width=24, height=8", NULL };

  FOR_EACH_FILTER (size, sizes) {
    g_autoptr (Rig) rig =
        rig_new (STRETCH " ! video/x-raw, format=NV12, %s", size);

    for (gint level = 400; level < 408; level++) {
      g_autoptr (Picture) input = scene_flat (
          GST_VIDEO_FORMAT_P010_10LE, 32, 16, (gint[4]){ level, level, level });
      g_autoptr (Picture) output = rig_filter (rig, input);

      for (gint c = 0; c < 3; c++) {
        if (fabs (find_mean (output, c) - level / 4.0) > 1 / 64.0)
          rig_fail (rig, "%d becomes %.3f in component %d", level,
              find_mean (output, c), c);
        if (level % 4 == 0)
          expect_flat (rig, output, c, level / 4);
      }
    }
  }
}
GST_END_TEST;

GST_START_TEST (only_a_loss_of_depth_is_dithered_and_only_if_asked)
{
  g_autoptr (Rig) plain =
      rig_new ("clconvert dither=false ! video/x-raw, format=NV12");
  g_autoptr (Rig) same = rig_new ("clconvert ! video/x-raw, format=RGB");
  g_autoptr (Picture) deep = scene_flat (
      GST_VIDEO_FORMAT_P010_10LE, 32, 16, (gint[4]){ 401, 403, 512 });
  g_autoptr (Picture) grey =
      scene_flat (GST_VIDEO_FORMAT_NV12, 32, 16, (gint[4]){ 100, 128, 128 });
  g_autoptr (Picture) rounded = rig_filter (plain, deep);
  g_autoptr (Picture) rgb = rig_filter (same, grey);

  expect_flat (plain, rounded, 0, 100);
  expect_flat (plain, rounded, 1, 101);
  /* 84 * 255 / 219 is 97.8. */
  expect_flat (same, rgb, 1, 98);
}
GST_END_TEST;

/* Truncation stays within the tolerance of 1, but darkens by half a step. */
GST_START_TEST (results_are_rounded_to_nearest)
{
  static const gchar *const outputs[] = { "format=RGB", "format=BGRx, width=70",
    "format=I420, width=130, height=77", NULL };
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_NV12, 100, 100, 1);

  FOR_EACH_FILTER (caps, outputs) {
    g_autoptr (Rig) rig = rig_new (STRETCH " ! video/x-raw, %s", caps);
    g_autoptr (GstBuffer) buffer = rig_process (rig, rig_pack (rig, input));
    g_autoptr (Picture) actual = rig_unpack (rig, buffer);

    rig_verify (rig, input, buffer);
    g_autoptr (Picture) expected = reference_render (rig->reference);
    for (gint c = 0; c < 3; c++) {
      gdouble error = find_mean (actual, c) - find_mean (expected, c);

      if (fabs (error) > 0.05)
        rig_fail (rig, "the mean error of component %d is %.3f", c, error);
    }
  }
}
GST_END_TEST;

GST_START_TEST (a_hidden_colour_does_not_bleed)
{
  g_autoptr (Picture) input =
      scene_flat (GST_VIDEO_FORMAT_RGBA, 40, 20, (gint[4]){ 0, 255, 0, 0 });
  const GstVideoRectangle block = { 11, 5, 15, 9 };

  scene_add_block (input, 0, block, 200);
  scene_add_block (input, 1, block, 0);
  scene_add_block (input, 3, block, 255);
  FOR_EACH_FILTER (blend, blends) {
    g_autoptr (Rig) rig = rig_new (
        STRETCH " interpolation=%s ! video/x-raw, width=27, height=33", blend);
    g_autoptr (Picture) output = rig_filter (rig, input);
    const Component *parts = output->components;

    fail_unless (find_mean (output, 3) > 40);
    for (gint i = 0; i < 27 * 33; i++)
      if (parts[3].samples[i] > 0 &&
          (parts[0].samples[i] != 200 || parts[1].samples[i] != 0))
        rig_fail (rig, "pixel %d has red %d and green %d", i,
            parts[0].samples[i], parts[1].samples[i]);
  }
}
GST_END_TEST;

/* The 8-bit grey that a P010 grey of `signal`, from 0 to 1, is shown as. */
static gint
show_grey (const gchar *colorimetry, guint peak, gdouble signal)
{
  g_autoptr (Rig) rig =
      rig_new ("clconvert dither=false ! video/x-raw, format=RGB");
  g_autoptr (Picture) input = scene_flat (GST_VIDEO_FORMAT_P010_10LE, 4, 4,
      (gint[4]){ (gint) round (64 + 876 * signal), 512, 512 });

  fail_unless (gst_video_colorimetry_from_string (
      &input->info.colorimetry, colorimetry));
  input->peak = peak;

  g_autoptr (Picture) output = rig_filter (rig, input);
  gint grey = PICTURE_AT (output, 0, 0, 0);
  for (gint c = 0; c < 3; c++)
    expect_flat (rig, output, c, grey);
  return grey;
}

/* BT.2408 puts the grey card at 26 nits, which is 38% in both PQ and HLG, and
 * white at 58% of PQ and 75% of HLG. 255 * (26 / 203) ^ (1 / 2.4) is 108. */
GST_START_TEST (hdr_keeps_its_grey_card_and_rolls_off_to_its_peak)
{
  gint pq_white = show_grey ("bt2100-pq", 0, 0.58);

  fail_unless (ABS (show_grey ("bt2100-pq", 0, 0.38) - 108) <= 1);
  fail_unless (ABS (show_grey ("bt2100-hlg", 0, 0.38) - 108) <= 1);
  fail_unless (ABS (show_grey ("bt2100-hlg", 0, 0.75) - pq_white) <= 1);
  fail_unless (pq_white > 220 && pq_white < 245);
  fail_unless (show_grey ("bt2100-pq", 4000, 0.58) < pq_white);
  assert_equals_int (show_grey ("bt2100-pq", 0, 0), 0);
  assert_equals_int (show_grey ("bt2100-pq", 0, 0.752), 255);
  assert_equals_int (show_grey ("bt2100-hlg", 0, 1), 255);
}
GST_END_TEST;

static Suite *
convert_scenes_suite (void)
{
  Suite *suite = suite_create ("convert-scenes");
  TCase *tcase = suite_add_case_with_device (suite, "convert-scenes");

  tcase_add_test (tcase, flat_stays_flat_at_sixteen_bits);
  tcase_add_test (tcase, dither_keeps_the_mean_and_whole_values);
  tcase_add_test (tcase, only_a_loss_of_depth_is_dithered_and_only_if_asked);
  tcase_add_test (tcase, results_are_rounded_to_nearest);
  tcase_add_test (tcase, a_hidden_colour_does_not_bleed);
  tcase_add_test (tcase, hdr_keeps_its_grey_card_and_rolls_off_to_its_peak);
  return suite;
}

GST_CHECK_MAIN (convert_scenes);
