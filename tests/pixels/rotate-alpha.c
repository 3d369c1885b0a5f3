/* What is transparent tints nothing in clrotate.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "scenes.h"

GST_START_TEST (the_edge_of_a_white_picture_is_white)
{
  static const gint white[] = { 255, 255, 255, 255 };
  g_autoptr (Picture) input = scene_flat (GST_VIDEO_FORMAT_RGBA, 32, 32, white);
  g_autoptr (Rig) rig = rig_new ("clrotate degrees=17");
  g_autoptr (Picture) weighted = rig_filter (rig, input);

  rig_set (rig, "weight-by-alpha=false");
  g_autoptr (Picture) premultiplied = rig_filter (rig, input);
  gint n_half_covered = 0;

  for (gint i = 0; i < 32 * 32; i++) {
    gint alpha = weighted->components[GST_VIDEO_COMP_A].samples[i];

    n_half_covered += alpha == 133;
    for (gint c = 0; c < GST_VIDEO_COMP_A && alpha > 0; c++) {
      assert_equals_int (weighted->components[c].samples[i], 255);
      assert_equals_int (premultiplied->components[c].samples[i], alpha);
    }
  }
  fail_unless (n_half_covered > 0);
}
GST_END_TEST;

/* One colour, under an alpha of noise that has holes of other colours. */
static Picture *
one_colour_with_holes (GstVideoFormat format, gint colour[3])
{
  Picture *picture = picture_new_noise (format, 48, 36, 1);

  for (gint c = 0; c < GST_VIDEO_COMP_A; c++) {
    colour[c] = picture->components[c].max * (c + 2) / 5;
    picture_fill_component (picture, c, colour[c]);
  }
  for (gint i = 0; i < 4; i++) {
    for (gint c = 0; c <= GST_VIDEO_COMP_A; c++) {
      const Component *component = &picture->components[c];

      scene_add_block (picture, c,
          (GstVideoRectangle){ (4 + 10 * i) / component->sub_x,
              8 * i / component->sub_y, 6 / component->sub_x,
              10 / component->sub_y },
          c == GST_VIDEO_COMP_A ? 0 : i % 2 * component->max);
    }
  }
  return picture;
}

/* Subsampled chroma can lie beside those of its pixels that show. */
static gboolean
all_pixels_show (
    const Picture *picture, const Component *colour, gint x, gint y)
{
  for (gint i = 0; i < colour->sub_x * colour->sub_y; i++) {
    if (PICTURE_AT (picture, GST_VIDEO_COMP_A,
            x * colour->sub_x + i % colour->sub_x,
            y * colour->sub_y + i / colour->sub_x) == 0)
      return FALSE;
  }
  return TRUE;
}

static void
assert_colour_where_it_shows (
    Rig *rig, const Picture *picture, gint c, gint colour)
{
  const Component *component = &picture->components[c];

  for (gint y = 0; y < component->height; y++) {
    for (gint x = 0; x < component->width; x++) {
      gint value = PICTURE_AT (picture, c, x, y);

      if (ABS (value - colour) > 1 &&
          all_pixels_show (picture, component, x, y))
        rig_fail (rig, "component %d at (%d, %d) is %d, not %d", c, x, y, value,
            colour);
    }
  }
}

GST_START_TEST (one_colour_stays_wherever_it_shows)
{
  static const gchar *const settings[] = { "degrees=17",
    "degrees=40 interpolation=cosine scale=3",
    "degrees=-61 interpolation=bicubic",
    "degrees=45 interpolation=catmull-rom scale=2", "degrees=5 scale=0.4",
    "size-mode=expand degrees=30 output-width=90", NULL };
  gint n_formats = 0;

  for (gint i = 0; i < PICTURE_N_FORMATS; i++) {
    if (!picture_format_is_tested (picture_formats[i]) ||
        !GST_VIDEO_FORMAT_INFO_HAS_ALPHA (
            gst_video_format_get_info (picture_formats[i])))
      continue;

    gint colour[3];
    g_autoptr (Picture) input =
        one_colour_with_holes (picture_formats[i], colour);

    FOR_EACH_FILTER (setting, settings) {
      g_autoptr (Rig) rig = rig_new ("clrotate %s", setting);
      g_autoptr (Picture) output = rig_filter (rig, input);

      for (gint c = 0; c < GST_VIDEO_COMP_A; c++)
        assert_colour_where_it_shows (rig, output, c, colour[c]);
    }
    n_formats++;
  }
  fail_unless (n_formats >= 8);
}
GST_END_TEST;

static Suite *
rotate_alpha_suite (void)
{
  Suite *suite = suite_create ("rotate-alpha");
  TCase *tcase = suite_add_case_with_device (suite, "rotate-alpha");

  tcase_add_test (tcase, the_edge_of_a_white_picture_is_white);
  tcase_add_test (tcase, one_colour_stays_wherever_it_shows);
  return suite;
}

GST_CHECK_MAIN (rotate_alpha);
