/* clmean's axes, history and alpha.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "scenes.h"

static void
expect_grey (Rig *rig, gint input_value, gint output_value)
{
  g_autoptr (Picture) input = scene_grey (20, 6, input_value);
  g_autoptr (Picture) expected = scene_grey (20, 6, output_value);

  rig_expect (rig, input, expected, 0);
}

GST_START_TEST (weights_lie_along_the_axis)
{
  g_autoptr (Picture) input =
      scene_from_bytes (3, 2, (guint8[]){ 10, 20, 30, 40, 50, 60 });
  g_autoptr (Picture) rows =
      scene_from_bytes (3, 2, (guint8[]){ 25, 25, 25, 55, 55, 55 });
  g_autoptr (Picture) columns =
      scene_from_bytes (3, 2, (guint8[]){ 34, 44, 54, 34, 44, 54 });
  g_autoptr (Rig) rig = rig_new ("clmean mode=row weights=\"1 2 5\"");

  rig_expect (rig, input, rows, 0);
  rig_set (rig, "mode=column weights=\"1 4\"");
  rig_expect (rig, input, columns, 0);
}
GST_END_TEST;

GST_START_TEST (frame_weights_meter_the_centre_ninth)
{
  g_autoptr (Rig) rig = rig_new ("clmean mode=frame weights=\"0 1 0\"");
  g_autoptr (Picture) input = scene_grey (30, 18, 255);
  g_autoptr (Picture) expected = scene_grey (30, 18, 40);

  scene_add_block (input, 0, (GstVideoRectangle){ 10, 6, 10, 6 }, 40);
  rig_expect (rig, input, expected, 0);
}
GST_END_TEST;

GST_START_TEST (sums_do_not_overflow)
{
  static const gchar *const settings[] = { "mode=frame",
    "mode=frame weights=\"1e30 3e30\"", "mode=row", "mode=column",
    "kernel-width=255", NULL };
  g_autoptr (Picture) white =
      scene_flat (GST_VIDEO_FORMAT_GRAY16_LE, 512, 512, (gint[4]){ 65535 });

  FOR_EACH_FILTER (setting, settings) {
    g_autoptr (Rig) rig = rig_new ("clmean %s", setting);

    rig_expect (rig, white, white, 0);
  }
}
GST_END_TEST;

GST_START_TEST (small_weights_keep_the_level)
{
  static const gchar *const weights[] = { "0.4 0.21 0.12", "4e-60 2e-60 1e-60",
    NULL };

  FOR_EACH_FILTER (text, weights) {
    g_autoptr (Rig) rig = rig_new ("clmean mode=time weights=\"%s\"", text);

    for (gint i = 0; i < 5; i++)
      expect_grey (rig, 100, 100);
  }
}
GST_END_TEST;

GST_START_TEST (time_starts_with_the_newest_weights)
{
  g_autoptr (Rig) rig = rig_new ("clmean mode=time weights=\"4 1 3\"");

  expect_grey (rig, 80, 80);
  expect_grey (rig, 160, 140);
  expect_grey (rig, 0, 60);
  expect_grey (rig, 8, 83);
}
GST_END_TEST;

GST_START_TEST (long_histories_do_not_drift)
{
  static const gint windows[] = { 0, 7, 128 };

  for (gsize i = 0; i < G_N_ELEMENTS (windows); i++) {
    g_autoptr (Rig) rig = rig_new ("clmean mode=time frames=%d", windows[i]);

    for (gint frame = 0; frame < 600; frame++) {
      g_autoptr (Picture) input = picture_new_noise (
          frame < 300 ? GST_VIDEO_FORMAT_GRAY16_LE : GST_VIDEO_FORMAT_GRAY8, 9,
          3, frame);

      rig_check (rig, input);
    }
  }
}
GST_END_TEST;

static void
change_window (Rig *rig)
{
  rig_set (rig, "frames=5 weights=");
}

static void
change_size (Rig *rig)
{
  g_autoptr (Picture) black = scene_grey (6, 20, 0);

  rig_expect (rig, black, black, 0);
}

static void
change_format (Rig *rig)
{
  g_autoptr (Picture) black = picture_new (GST_VIDEO_FORMAT_I420, 20, 6);

  rig_expect (rig, black, black, 0);
}

GST_START_TEST (history_ends_when_the_stream_changes)
{
  static void (*const changes[]) (Rig *) = { rig_flush, rig_start_new_stream,
    change_window, change_size, change_format };
  static const gchar *const windows[] = { "frames=4", "frames=0",
    "weights=\"1 1 1\"", NULL };

  FOR_EACH_FILTER (window, windows) {
    for (gsize i = 0; i < G_N_ELEMENTS (changes); i++) {
      g_autoptr (Rig) rig = rig_new ("clmean mode=time %s", window);

      for (gint frame = 0; frame < 5; frame++)
        expect_grey (rig, 255, 255);
      changes[i](rig);
      expect_grey (rig, 0, 0);
      expect_grey (rig, 100, 50);
    }
  }
}
GST_END_TEST;

GST_START_TEST (history_survives_a_reconfigure)
{
  g_autoptr (Rig) rig = rig_new ("clmean mode=time");

  expect_grey (rig, 200, 200);
  gst_harness_push_upstream_event (rig->harness, gst_event_new_reconfigure ());
  expect_grey (rig, 0, 100);
}
GST_END_TEST;

GST_START_TEST (history_survives_new_weights_of_the_same_count)
{
  static const gchar *const changes[] = { "weights=1,2,5",
    "weights=", "weights=7,0,1", "weights=1,1,0",
    "weights=", "weights=", NULL };
  g_autoptr (Rig) rig = rig_new ("clmean mode=time frames=3");
  guint32 seed = 0;

  FOR_EACH_FILTER (change, changes) {
    g_autoptr (Picture) input =
        picture_new_noise (GST_VIDEO_FORMAT_YUY2, 21, 5, seed++);

    rig_set (rig, change);
    rig_check (rig, input);
  }
}
GST_END_TEST;

/* A camera has only a few buffers, and draws into them again. */
GST_START_TEST (history_holds_no_input_buffer)
{
  g_autoptr (Rig) rig = rig_new ("clmean mode=time frames=8");
  g_autoptr (Picture) first = scene_grey (20, 6, 200);
  g_autoptr (GstBuffer) buffer = rig_pack (rig, first);

  gst_buffer_unref (rig_process (rig, gst_buffer_ref (buffer)));
  fail_unless (gst_buffer_is_writable (buffer));
  fail_unless (gst_buffer_is_all_memory_writable (buffer));
  gst_buffer_memset (buffer, 0, 0, gst_buffer_get_size (buffer));
  expect_grey (rig, 100, 150);
}
GST_END_TEST;

GST_START_TEST (any_mode_can_follow_any_other)
{
  static const gchar *const modes[] = { "mode=box", "mode=row", "mode=column",
    "mode=frame", "mode=time", "mode=channel", NULL };
  g_autoptr (Rig) rig = rig_new ("clmean weights=3,1,2");
  guint32 seed = 0;

  FOR_EACH_FILTER (first, modes) {
    FOR_EACH_FILTER (second, modes) {
      for (gint i = 0; i < 2; i++) {
        g_autoptr (Picture) input =
            picture_new_noise (GST_VIDEO_FORMAT_RGBA, 23, 9, seed++);

        rig_set (rig, i == 0 ? first : second);
        rig_check (rig, input);
      }
    }
  }
}
GST_END_TEST;

GST_START_TEST (the_longest_lines_keep_their_mean)
{
  static const gchar *const settings[] = { "mode=row", "mode=column",
    "mode=frame", "mode=row weights=3,1", "mode=column weights=3,1",
    "mode=frame weights=3,1", NULL };
  static const gint sizes[][2] = { { 16384, 2 }, { 2, 16384 } };

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (sizes); i++) {
    g_autoptr (Picture) input =
        scene_flat (i < 2 ? GST_VIDEO_FORMAT_RGBA : GST_VIDEO_FORMAT_RGB,
            sizes[i % 2][0], sizes[i % 2][1], (gint[4]){ 255, 255, 99, 255 });

    scene_add_block (input, 0, (GstVideoRectangle){ 0, 0, 1, 1 }, 0);
    FOR_EACH_FILTER (setting, settings) {
      g_autoptr (Rig) rig = rig_new ("clmean %s", setting);

      rig_check (rig, input);
    }
  }
}
GST_END_TEST;

GST_START_TEST (a_tall_flat_picture_stays_flat_under_uneven_weights)
{
  static const gchar *const modes[] = { "row", "column", "frame", NULL };

  FOR_EACH_FILTER (mode, modes) {
    g_autoptr (Rig) rig =
        rig_new ("clmean mode=%s weights=0,7,7,7,7,7,7,7,7", mode);

    for (gint value = 65535; value > 40000; value -= 1237) {
      g_autoptr (Picture) flat =
          scene_flat (GST_VIDEO_FORMAT_GRAY16_LE, 9, 16384, (gint[4]){ value });

      rig_expect (rig, flat, flat, 0);
    }
  }
}
GST_END_TEST;

GST_START_TEST (tiny_weights_count_where_alpha_hides_the_rest)
{
  g_autoptr (Rig) rig = rig_new ("clmean mode=frame weights=1e100,1e40");
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_RGBA, 16, 8, 1);

  picture_fill_component (input, GST_VIDEO_COMP_A, 0);
  scene_add_block (
      input, GST_VIDEO_COMP_A, (GstVideoRectangle){ 8, 4, 8, 4 }, 9);
  rig_check (rig, input);
}
GST_END_TEST;

/* One faint pixel is all that the largest window has to go by. */
/* A dark square as large as the kernel's reach shows what it cuts off. */
GST_START_TEST (a_gaussian_is_true_at_any_sigma)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_NV12,
    GST_VIDEO_FORMAT_BGRx, GST_VIDEO_FORMAT_P010_10LE };
  static const gint sigmas[] = { 1, 3, 20, 64 };

  for (gsize i = 0; i < G_N_ELEMENTS (sigmas); i++) {
    gint sigma = sigmas[i], side = 6 * sigma + 1, height = MIN (8 * sigma, 40);
    g_autoptr (Rig) rig = rig_new ("clmean mode=gaussian sigma=%d", sigma);
    g_autoptr (Picture) input =
        picture_new_noise (formats[__i__], 16 * sigma + 41, height, 1);

    rig_check (rig, input);
    scene_add_block (input, 0, (GstVideoRectangle){ 0, 0, G_MAXINT16, height },
        input->components[0].max);
    scene_add_block (input, 0, (GstVideoRectangle){ 20, 0, side, side }, 0);
    rig_check (rig, input);
  }
}
GST_END_TEST;

GST_START_TEST (what_is_transparent_does_not_tint_a_box)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_AYUV,
    GST_VIDEO_FORMAT_A420, GST_VIDEO_FORMAT_AYUV64 };

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (Rig) rig = rig_new ("clmean kernel-width=255");
    g_autoptr (Picture) input = picture_new_noise (formats[i], 40, 30, 1);
    g_autoptr (Picture) expected =
        scene_flat (formats[i], 40, 30, (gint[4]){ 200, 90, 30, 0 });

    picture_fill_component (input, GST_VIDEO_COMP_A, 0);
    PICTURE_AT (input, GST_VIDEO_COMP_A, 20, 10) = 1;
    PICTURE_AT (expected, GST_VIDEO_COMP_A, 20, 10) = 1;
    for (gint c = 0; c < 3; c++) {
      gint sub = input->components[c].sub_x;

      PICTURE_AT (input, c, 20 / sub, 10 / sub) =
          PICTURE_AT (expected, c, 0, 0);
    }
    rig_expect (rig, input, expected, 0);
  }
}
GST_END_TEST;

GST_START_TEST (a_logo_on_transparent_black_gets_no_dark_fringe)
{
  static const gchar *const settings[] = { "kernel-width=7", "mode=row",
    "mode=column", "mode=frame", NULL };
  g_autoptr (Picture) logo =
      scene_flat (GST_VIDEO_FORMAT_RGBA, 40, 30, (gint[4]){ 0 });

  for (gint c = 0; c < 4; c++)
    scene_add_block (logo, c, (GstVideoRectangle){ 10, 10, 20, 10 }, 255);
  FOR_EACH_FILTER (setting, settings) {
    g_autoptr (Rig) rig = rig_new ("clmean %s", setting);
    g_autoptr (Picture) output = rig_filter (rig, logo);

    assert_equals_int (PICTURE_AT (output, 0, 10, 10), 255);
  }
}
GST_END_TEST;

/* A later element may drop the alpha, and show what was to be hidden. */
GST_START_TEST (alpha_and_wholly_transparent_colours_get_the_plain_mean)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_AYUV,
    GST_VIDEO_FORMAT_A420 };
  static const gchar *const settings[] = { "mode=row", "mode=column",
    "mode=frame weights=1,3", "mode=frame region=2,2,20,10", NULL };

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (formats); i++) {
    g_autoptr (Picture) input = picture_new_noise (formats[i / 2], 40, 30, i);

    if (i % 2)
      picture_fill_component (input, GST_VIDEO_COMP_A, 0);
    FOR_EACH_FILTER (setting, settings) {
      g_autoptr (Rig) rig = rig_new (
          "clmean components=%s %s", i % 2 ? "luma+chroma" : "alpha", setting);

      rig_assume (rig, "weight-by-alpha=false");
      rig_check (rig, input);
    }
  }
}
GST_END_TEST;

/* Wider than a GPU's span, with a hole larger than the smaller window. */
GST_START_TEST (alpha_weighs_in_every_mode_and_field)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_ARGB,
    GST_VIDEO_FORMAT_A420, GST_VIDEO_FORMAT_RGBA64_LE };
  static const gchar *const settings[] = { "kernel-width=4", "kernel-width=255",
    "kernel-width=9 kernel-height=1 region=300,21,9,1", "mode=row",
    "mode=column", "mode=frame weights=1,3", NULL };
  GstVideoInfo info;

  gst_video_info_set_interlaced_format (&info, formats[__i__ / 2],
      __i__ % 2 ? GST_VIDEO_INTERLACE_MODE_INTERLEAVED
                : GST_VIDEO_INTERLACE_MODE_PROGRESSIVE,
      601, 22);
  g_autoptr (Picture) input = picture_new_for_info (&info);

  picture_fill (input, CONTENT_NOISE, 1);
  scene_add_block (
      input, GST_VIDEO_COMP_A, (GstVideoRectangle){ 7, 0, 20, 22 }, 0);
  FOR_EACH_FILTER (setting, settings) {
    g_autoptr (Rig) rig =
        rig_new ("clmean components=luma+chroma+alpha %s", setting);

    rig_check (rig, input);
  }
}
GST_END_TEST;

GST_START_TEST (sums_with_alpha_do_not_overflow)
{
  static const gchar *const settings[] = { "kernel-width=255",
    "mode=frame weights=1,3", NULL };
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_RGBA,
    GST_VIDEO_FORMAT_RGBA64_LE };
  g_autoptr (Picture) input = picture_new (formats[__i__], 300, 300);

  for (gint c = 0; c < input->n_components; c++)
    picture_fill_component (input, c, input->components[c].max);
  /* Sums are of differences from what comes first. */
  scene_add_block (input, 0, (GstVideoRectangle){ 0, 0, 300, 16 }, 0);
  FOR_EACH_FILTER (setting, settings) {
    g_autoptr (Rig) rig = rig_new ("clmean %s", setting);

    rig_check (rig, input);
  }
}
GST_END_TEST;

static void
play_idle_setting (Rig *rig, GstVideoFormat format)
{
  g_autoptr (Picture) input = picture_new_noise (format, 16, 8, 1);

  rig_check (rig, input);
  rig_set (rig, "interval=1");
  rig_check (rig, input);
  rig_flush (rig);
  rig_check (rig, input);
}

GST_START_TEST (a_setting_that_does_nothing_gets_one_warning)
{
  static const struct {
    const gchar *settings;
    GstVideoFormat format;
    /* Words of the warning, if there is one. */
    const gchar *setting, *cause;
  } cases[] = {
    { "message=true", GST_VIDEO_FORMAT_I420, "\"message\"", "mode=box" },
    { "mode=time message=true", GST_VIDEO_FORMAT_I420, "\"message\"", "time" },
    { "mode=channel weights=1,2,3", GST_VIDEO_FORMAT_I420, "\"weights\"",
        "I420" },
    { "mode=channel weights=1,2,3", GST_VIDEO_FORMAT_RGBA },
    { "mode=channel", GST_VIDEO_FORMAT_I420 },
    { "mode=row message=true weights=1,2,3", GST_VIDEO_FORMAT_I420 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_new ("clmean %s", cases[i].settings);

    play_idle_setting (rig, cases[i].format);
    if (cases[i].setting) {
      assert_complaint (rig->bus, GST_MESSAGE_WARNING, cases[i].setting,
          cases[i].cause, NULL);
    } else if (gst_bus_pop_filtered (rig->bus, GST_MESSAGE_WARNING)) {
      rig_fail (rig, "there is a warning");
    }
  }
}
GST_END_TEST;

static Suite *
mean_suite (void)
{
  Suite *suite = suite_create ("mean");
  TCase *tcase = suite_add_case_with_device (suite, "mean");

  tcase_add_test (tcase, weights_lie_along_the_axis);
  tcase_add_test (tcase, frame_weights_meter_the_centre_ninth);
  tcase_add_test (tcase, sums_do_not_overflow);
  tcase_add_test (tcase, small_weights_keep_the_level);
  tcase_add_test (tcase, time_starts_with_the_newest_weights);
  tcase_add_test (tcase, long_histories_do_not_drift);
  tcase_add_test (tcase, history_ends_when_the_stream_changes);
  tcase_add_test (tcase, history_survives_a_reconfigure);
  tcase_add_test (tcase, history_survives_new_weights_of_the_same_count);
  tcase_add_test (tcase, history_holds_no_input_buffer);
  tcase_add_test (tcase, any_mode_can_follow_any_other);
  tcase_add_test (tcase, the_longest_lines_keep_their_mean);
  tcase_add_test (tcase, a_tall_flat_picture_stays_flat_under_uneven_weights);
  tcase_add_test (tcase, tiny_weights_count_where_alpha_hides_the_rest);
  tcase_add_loop_test (tcase, a_gaussian_is_true_at_any_sigma, 0, 3);
  tcase_add_test (tcase, what_is_transparent_does_not_tint_a_box);
  tcase_add_test (tcase, a_logo_on_transparent_black_gets_no_dark_fringe);
  tcase_add_test (
      tcase, alpha_and_wholly_transparent_colours_get_the_plain_mean);
  tcase_add_loop_test (tcase, alpha_weighs_in_every_mode_and_field, 0, 6);
  tcase_add_loop_test (tcase, sums_with_alpha_do_not_overflow, 0, 2);
  tcase_add_test (tcase, a_setting_that_does_nothing_gets_one_warning);
  return suite;
}

GST_CHECK_MAIN (mean);
