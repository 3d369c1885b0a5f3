/* clmean's fading background, alpha over time, and its differences.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "message.h"
#include "scenes.h"

#include <math.h>

static void
expect_level (Rig *rig, GstVideoFormat format, gint before, gint after)
{
  g_autoptr (Picture) input = scene_flat (format, 8, 2, (gint[4]){ before });
  g_autoptr (Picture) expected = scene_flat (format, 8, 2, (gint[4]){ after });

  rig_expect (rig, input, expected, 0);
}

#define GRAY8 GST_VIDEO_FORMAT_GRAY8
#define GRAY16 GST_VIDEO_FORMAT_GRAY16_LE

GST_START_TEST (weights_halve_with_each_half_life)
{
  g_autoptr (Rig) rig =
      rig_new ("clmean mode=time half-life=1 frames=1 weights=1,0");

  expect_level (rig, GRAY8, 210, 210);
  expect_level (rig, GRAY8, 0, 70);
  expect_level (rig, GRAY8, 0, 30);
  rig_flush (rig);
  expect_level (rig, GRAY8, 90, 90);
  expect_level (rig, GRAY8, 0, 30);
}
GST_END_TEST;

GST_START_TEST (a_new_half_life_keeps_the_history)
{
  g_autoptr (Rig) rig = rig_new ("clmean mode=time half-life=100000");

  expect_level (rig, GRAY8, 200, 200);
  expect_level (rig, GRAY8, 200, 200);
  rig_set (rig, "half-life=1 frames=9");
  expect_level (rig, GRAY8, 0, 100);
  rig_set (rig, "half-life=0");
  expect_level (rig, GRAY8, 10, 10);
}
GST_END_TEST;

/* Pushes a picture @count times, and gives the first sample of the last output.
 */
static gint
hold_level (Rig *rig, gint level, gint count)
{
  g_autoptr (Picture) input = scene_flat (GRAY16, 2, 1, (gint[4]){ level });
  g_autoptr (GstBuffer) buffer = rig_pack (rig, input);

  for (gint i = 1; i < count; i++)
    gst_buffer_unref (rig_process (rig, gst_buffer_ref (buffer)));

  g_autoptr (Picture) output = rig_filter (rig, input);
  return PICTURE_AT (output, 0, 0, 0);
}

/* After so many frames, the step towards a level half a code value away is less
 * than half of the history's last place. */
GST_START_TEST (a_fading_mean_neither_sticks_nor_drifts)
{
  g_autoptr (Rig) rig = rig_new ("clmean mode=time half-life=100000");

  assert_equals_int (hold_level (rig, 60000, 45000), 60000);
  /* This takes the mean to 59999.475, and what follows back to 59999.52. */
  assert_equals_int (hold_level (rig, 60000 - 20300, 1), 59999);
  assert_equals_int (hold_level (rig, 60000, 1000), 59999);
  assert_equals_int (hold_level (rig, 60000, 2500), 60000);
}
GST_END_TEST;

GST_START_TEST (a_fading_mean_follows_the_reference_for_long)
{
  g_autoptr (Rig) rig = rig_new ("clmean mode=time half-life=150.5");

  for (gint frame = 0; frame < 1000; frame++) {
    g_autoptr (Picture) input = picture_new_noise (GRAY8, 9, 3, frame);

    rig_check (rig, input);
  }
}
GST_END_TEST;

static const gchar *const histories[] = { "frames=4", "frames=0",
  "weights=1,0,5,2", "weights=1e-60,1", "half-life=2.5", "half-life=0.05",
  NULL };

GST_START_TEST (a_moving_logo_on_transparent_black_stays_white)
{
  FOR_EACH_FILTER (history, histories) {
    g_autoptr (Rig) rig = rig_new ("clmean mode=time %s", history);

    for (gint left = 0; left < 24; left += 4) {
      g_autoptr (Picture) logo =
          scene_flat (GST_VIDEO_FORMAT_RGBA, 40, 4, (gint[4]){ 0 });

      for (gint c = 0; c < 4; c++)
        scene_add_block (logo, c, (GstVideoRectangle){ left, 0, 16, 4 }, 255);

      g_autoptr (Picture) output = rig_filter (rig, logo);
      for (gint x = left; x < left + 16; x++)
        assert_equals_int (PICTURE_AT (output, 0, x, 0), 255);
    }
  }
}
GST_END_TEST;

/* A hole grows, so that some samples are never seen and others no longer. */
GST_START_TEST (alpha_weighs_in_every_history_and_field)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_ARGB,
    GST_VIDEO_FORMAT_A420, GST_VIDEO_FORMAT_RGBA64_LE };
  GstVideoInfo info;

  gst_video_info_set_interlaced_format (&info, formats[__i__ / 2],
      __i__ % 2 ? GST_VIDEO_INTERLACE_MODE_INTERLEAVED
                : GST_VIDEO_INTERLACE_MODE_PROGRESSIVE,
      37, 10);
  FOR_EACH_FILTER (history, histories) {
    g_autoptr (Rig) rig =
        rig_new ("clmean mode=time components=luma+chroma+alpha %s", history);

    for (gint frame = 0; frame < 14; frame++) {
      g_autoptr (Picture) input = picture_new_for_info (&info);

      picture_fill (input, CONTENT_NOISE, frame);
      scene_add_block (input, GST_VIDEO_COMP_A,
          (GstVideoRectangle){ 3, 0, 5 + 2 * frame, 7 }, 0);
      if (frame >= 10)
        rig_set (
            rig, frame < 12 ? "weight-by-alpha=false" : "weight-by-alpha=true");
      rig_check (rig, input);
    }
  }
}
GST_END_TEST;

/* Long enough to fill the largest sums, and for alpha to fade beyond a float.
 */
GST_START_TEST (long_histories_with_alpha_follow_the_reference)
{
  static const gchar *const settings[] = { "frames=128", "frames=0",
    "half-life=1", "half-life=100000", NULL };

  FOR_EACH_FILTER (setting, settings) {
    g_autoptr (Rig) rig = rig_new ("clmean mode=time %s", setting);

    for (gint frame = 0; frame < 400; frame++) {
      g_autoptr (Picture) input =
          picture_new_noise (GST_VIDEO_FORMAT_RGBA64_LE, 5, 2, frame);

      PICTURE_AT (input, 0, 0, 0) = 65535;
      PICTURE_AT (input, GST_VIDEO_COMP_A, 0, 0) = 65535;
      PICTURE_AT (input, GST_VIDEO_COMP_A, 1, 0) = frame == 3;
      rig_check (rig, input);
    }
  }
}
GST_END_TEST;

GST_START_TEST (a_difference_must_exceed_the_scaled_threshold)
{
  static const struct {
    GstVideoFormat format;
    gint limit, max;
  } depths[] = { { GRAY8, 25, 255 }, { GRAY16, 25 * 257, 65535 } };

  for (gsize i = 0; i < G_N_ELEMENTS (depths); i++) {
    /* The mean is the frame before. */
    g_autoptr (Rig) rig =
        rig_new ("clmean mode=time weights=1,0 output=difference threshold=25");
    GstVideoFormat format = depths[i].format;
    gint limit = depths[i].limit;

    expect_level (rig, format, 100, 0);
    expect_level (rig, format, 100 + limit, 0);
    expect_level (rig, format, 99, depths[i].max);
    expect_level (rig, format, 100 + limit, depths[i].max);
    rig_set (rig, "threshold=0");
    expect_level (rig, format, 100, limit);
  }
}
GST_END_TEST;

GST_START_TEST (nothing_differs_from_itself_and_chroma_goes_neutral)
{
  static const gchar *const settings[] = { "kernel-width=1",
    "mode=time frames=1", "mode=channel", "mode=row", NULL };
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_NV12,
    GST_VIDEO_FORMAT_YUY2, GST_VIDEO_FORMAT_AYUV };

  FOR_EACH_FILTER (setting, settings) {
    for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
      g_autoptr (Rig) rig = rig_new ("clmean output=difference %s", setting);
      g_autoptr (Picture) input =
          scene_flat (formats[i], 7, 5, (gint[4]){ 90, 30, 220, 77 });
      g_autoptr (Picture) expected =
          scene_flat (formats[i], 7, 5, (gint[4]){ 0, 128, 128, 77 });

      rig_expect (rig, input, expected, 0);
    }
  }
}
GST_END_TEST;

GST_START_TEST (the_history_goes_on_under_a_difference)
{
  static const gchar *const outputs[] = { "output=difference", "output=mean",
    "output=difference", "output=mean", NULL };
  g_autoptr (Rig) rig = rig_new ("clmean mode=time half-life=9");
  guint32 seed = 0;

  FOR_EACH_FILTER (output, outputs) {
    g_autoptr (Picture) input =
        picture_new_noise (GST_VIDEO_FORMAT_I420, 21, 5, seed++);

    rig_set (rig, output);
    rig_check (rig, input);
  }
}
GST_END_TEST;

static gdouble
next_moving_share (GstBus *bus)
{
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (bus, GST_MESSAGE_ELEMENT);

  fail_unless (message);
  const GValue *means =
      gst_structure_get_value (gst_message_get_structure (message), "mean");
  return g_value_get_double (gst_value_array_get_value (means, 0)) / 255;
}

/* A speck comes in the fifth frame, and a block in the last. */
GST_START_TEST (the_motion_alarm_rings_and_downloads_no_frame)
{
  const gint frames = 10;
  /* Where memory is shared, handing a frame back counts as its download. */
  g_autofree gchar *force =
      g_strjoin (",", "discrete-memory", g_getenv ("GST_CL_FORCE"), NULL);
  g_setenv ("GST_CL_FORCE", force, TRUE);

  g_autoptr (Rig) rig = rig_new (
      "clmean mode=time half-life=100 output=difference threshold=25 ! "
      "cldilate operation=open ! "
      "clmean name=meter mode=frame draw=false message=true");
  g_autoptr (GstElement) meter =
      gst_bin_get_by_name (GST_BIN (rig->element), "meter");
  g_autoptr (GstStructure) stats = NULL;
  guint64 downloads = G_MAXUINT64;

  for (gint frame = 0; frame < frames; frame++) {
    g_autoptr (Picture) input =
        scene_flat (GST_VIDEO_FORMAT_I420, 40, 20, (gint[4]){ 60, 90, 140 });

    if (frame == 4)
      scene_add_block (input, 0, (GstVideoRectangle){ 5, 5, 2, 2 }, 200);
    if (frame == frames - 1)
      scene_add_block (input, 0, (GstVideoRectangle){ 20, 5, 10, 8 }, 200);
    gst_buffer_unref (rig_process (rig, rig_pack (rig, input)));
  }
  rig_end_stream (rig);

  for (gint frame = 0; frame < frames - 1; frame++)
    fail_unless (next_moving_share (rig->bus) == 0);
  fail_unless (fabs (next_moving_share (rig->bus) - 0.1) < 1e-6);
  g_object_get (meter, "stats", &stats, NULL);
  gst_structure_get_uint64 (stats, "downloads", &downloads);
  assert_equals_uint64 (downloads, 0);
}
GST_END_TEST;

static Suite *
motion_suite (void)
{
  Suite *suite = suite_create ("mean-motion");
  TCase *tcase = suite_add_case_with_device (suite, "motion");

  tcase_add_test (tcase, weights_halve_with_each_half_life);
  tcase_add_test (tcase, a_new_half_life_keeps_the_history);
  tcase_add_test (tcase, a_fading_mean_neither_sticks_nor_drifts);
  tcase_add_test (tcase, a_fading_mean_follows_the_reference_for_long);
  tcase_add_test (tcase, a_moving_logo_on_transparent_black_stays_white);
  tcase_add_loop_test (tcase, alpha_weighs_in_every_history_and_field, 0, 6);
  tcase_add_test (tcase, long_histories_with_alpha_follow_the_reference);
  tcase_add_test (tcase, a_difference_must_exceed_the_scaled_threshold);
  tcase_add_test (tcase, nothing_differs_from_itself_and_chroma_goes_neutral);
  tcase_add_test (tcase, the_history_goes_on_under_a_difference);
  tcase_add_test (suite_add_case (suite, "discrete"),
      the_motion_alarm_rings_and_downloads_no_frame);
  return suite;
}

GST_CHECK_MAIN (motion);
