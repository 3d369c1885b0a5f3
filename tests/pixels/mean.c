/* clmean's axes, history and messages.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "message.h"
#include "scenes.h"

#include <math.h>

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
start_new_stream (Rig *rig)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (rig->harness, gst_event_new_stream_start ("next"));
  gst_harness_push_event (rig->harness, gst_event_new_caps (rig->caps));
  gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
}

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
  static void (*const changes[]) (Rig *) = { rig_flush, start_new_stream,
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

/* 128 GiB, so that no graphics card has room for it either. */
GST_START_TEST (too_much_history_is_an_error)
{
  g_autoptr (Rig) rig = rig_new ("clmean mode=time frames=128");
  const gsize frame_size = (gsize) 16384 * 16384 * 4;

  gst_harness_set_src_caps_str (rig->harness,
      "video/x-raw, format=RGBx, width=16384, height=16384, framerate=25/1");
  fail_if (
      gst_harness_push (rig->harness,
          gst_buffer_new_allocate (NULL, frame_size, NULL)) == GST_FLOW_OK);
  assert_complaint (rig->bus, GST_MESSAGE_ERROR, "frames", "B", NULL);
  assert_equals_int (gst_harness_buffers_received (rig->harness), 0);
}
GST_END_TEST;

static GstClockTime
time_field (const GstStructure *message, const gchar *field)
{
  GstClockTime time;

  fail_unless (message, "a message is missing");
  fail_unless (gst_structure_get_clock_time (message, field, &time),
      "there is no %s", field);
  return time;
}

GST_START_TEST (messages_hold_the_means)
{
  static const gchar *const modes[] = { "row", "column", "frame", NULL };
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_NV12,
    GST_VIDEO_FORMAT_BGRA, GST_VIDEO_FORMAT_P010_10LE };

  FOR_EACH_FILTER (mode, modes) {
    for (gsize i = 0; i < 2 * G_N_ELEMENTS (formats); i++) {
      g_autoptr (Rig) rig =
          rig_new ("clmean mode=%s message=true components=luma "
                   "weight-by-alpha=true weights=1,0,3 draw=%s",
              mode, i % 2 ? "true" : "false");
      g_autoptr (Picture) input = picture_new_noise (formats[i / 2], 37, 21, i);

      rig_check (rig, input);
      rig_end_stream (rig);
      g_autoptr (GstStructure) message = rig_pop_message (rig);
      rig_verify_message (rig, input, message, mode);
    }
  }
}
GST_END_TEST;

GST_START_TEST (brightness_runs_from_black_to_white)
{
  static const struct {
    GstVideoFormat format;
    gint values[4];
    gdouble brightness;
  } levels[] = {
    { GST_VIDEO_FORMAT_NV12, { 16, 128, 128 }, 0 },
    { GST_VIDEO_FORMAT_NV12, { 235, 128, 128 }, 1 },
    { GST_VIDEO_FORMAT_NV12, { 255, 128, 128 }, 1 },
    { GST_VIDEO_FORMAT_P010_10LE, { 502, 512, 512 }, 0.5 },
    { GST_VIDEO_FORMAT_GRAY16_LE, { 65535 }, 1 },
    { GST_VIDEO_FORMAT_BGRA, { 255, 0, 0, 255 }, 0.2126 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (levels); i++) {
    g_autoptr (Rig) rig = rig_new ("clmean mode=frame message=true");
    g_autoptr (Picture) flat =
        scene_flat (levels[i].format, 16, 8, levels[i].values);
    gdouble brightness;

    rig_expect (rig, flat, flat, 0);
    rig_end_stream (rig);
    g_autoptr (GstStructure) message = rig_pop_message (rig);
    fail_unless (message &&
        gst_structure_get_double (message, "brightness", &brightness));
    if (fabs (brightness - levels[i].brightness) > 1e-4)
      rig_fail (
          rig, "brightness is %f, not %f", brightness, levels[i].brightness);
  }
}
GST_END_TEST;

GST_START_TEST (without_weight_samples_pass_and_the_mean_is_zero)
{
  g_autoptr (Rig) rig =
      rig_new ("clmean mode=frame weight-by-alpha=true message=true");
  g_autoptr (Picture) clear =
      picture_new_noise (GST_VIDEO_FORMAT_BGRA, 16, 8, 1);

  picture_fill_component (clear, GST_VIDEO_COMP_A, 0);
  rig_expect (rig, clear, clear, 0);
  rig_end_stream (rig);
  g_autoptr (GstStructure) message = rig_pop_message (rig);
  reference_push (rig->reference, clear);
  rig_verify_message (rig, clear, message, "frame");
  fail_unless (reference_get_mean (rig->reference, 0) == 0);
}
GST_END_TEST;

GST_START_TEST (messages_carry_the_times_of_their_frame)
{
  g_autoptr (Rig) rig = rig_new ("clmean mode=frame message=true");
  g_autoptr (Picture) input = scene_grey (16, 8, 1);
  GstBuffer *buffer = rig_pack (rig, input);
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = 100;
  segment.time = 2000;
  segment.base = 30000;
  gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
  GST_BUFFER_PTS (buffer) = 150;
  gst_buffer_unref (rig_process (rig, buffer));
  rig_end_stream (rig);

  g_autoptr (GstStructure) message = rig_pop_message (rig);
  assert_equals_uint64 (time_field (message, "timestamp"), 150);
  assert_equals_uint64 (time_field (message, "stream-time"), 2050);
  assert_equals_uint64 (time_field (message, "running-time"), 30050);
  assert_equals_uint64 (time_field (message, "duration"), RIG_FRAME_DURATION);
}
GST_END_TEST;

static GstPadProbeReturn
close_bus_at_eos (GstPad *pad, GstPadProbeInfo *info, gpointer element)
{
  if (GST_EVENT_TYPE (GST_PAD_PROBE_INFO_EVENT (info)) == GST_EVENT_EOS)
    gst_element_set_bus (element, NULL);
  return GST_PAD_PROBE_OK;
}

/* Plays 20 frames whose value is their number, and expects a message for
 * every `step`th before EOS has left the element. */
static void
expect_messages (const gchar *settings, gint step)
{
  g_autoptr (Rig) rig = rig_new ("clmean %s", settings);

  gst_pad_add_probe (rig->harness->sinkpad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
      close_bus_at_eos, rig->element, NULL);
  for (gint frame = 0; frame < 20; frame++) {
    g_autoptr (Picture) input = scene_grey (64, 48, frame);

    gst_buffer_unref (rig_process (rig, rig_pack (rig, input)));
  }
  rig_end_stream (rig);

  for (gint frame = 0; frame < 20 && step > 0; frame += step) {
    g_autoptr (GstStructure) message = rig_pop_message (rig);

    assert_equals_uint64 (
        time_field (message, "timestamp"), frame * RIG_FRAME_DURATION);
    const GValue *mean = gst_value_array_get_value (
        gst_structure_get_value (message, "mean"), 0);
    fail_unless (fabs (g_value_get_double (mean) - frame) < 1e-3);
  }
  if (rig_pop_message (rig))
    rig_fail (rig, "there are too many messages");
}

GST_START_TEST (messages_come_in_order_at_their_interval_before_eos)
{
  expect_messages ("mode=frame message=true", 1);
  expect_messages ("mode=row message=true draw=false", 1);
  expect_messages ("mode=column message=true interval=80000000", 2);
  expect_messages ("mode=frame message=true draw=false interval=100000000", 3);
}
GST_END_TEST;

GST_START_TEST (no_message_comes_unasked_or_in_other_modes)
{
  expect_messages ("mode=frame", 0);
  expect_messages ("mode=box message=true", 0);
  expect_messages ("mode=time message=true", 0);
}
GST_END_TEST;

GST_START_TEST (measuring_downloads_no_frame)
{
  /* Where memory is shared, handing a frame back counts as its download. */
  g_autofree gchar *force =
      g_strjoin (",", "discrete-memory", g_getenv ("GST_CL_FORCE"), NULL);
  g_setenv ("GST_CL_FORCE", force, TRUE);

  g_autoptr (Rig) rig = rig_new ("clmean mode=row message=true draw=false");
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_NV12, 64, 48, 1);

  for (gint frame = 0; frame < 6; frame++) {
    rig->pooled = frame >= 3;
    rig_expect (rig, input, input, 0);
  }
  rig_end_stream (rig);
  g_autoptr (GstStructure) message = rig_pop_message (rig);
  fail_unless (message);
  assert_equals_uint64 (rig_stat (rig, "uploads"), 6);
  assert_equals_uint64 (rig_stat (rig, "downloads"), 0);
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
  tcase_add_test (tcase, too_much_history_is_an_error);
  tcase_add_test (tcase, messages_hold_the_means);
  tcase_add_test (tcase, brightness_runs_from_black_to_white);
  tcase_add_test (tcase, without_weight_samples_pass_and_the_mean_is_zero);
  tcase_add_test (tcase, messages_carry_the_times_of_their_frame);
  tcase_add_test (tcase, messages_come_in_order_at_their_interval_before_eos);
  tcase_add_test (tcase, no_message_comes_unasked_or_in_other_modes);
  tcase_add_test (
      suite_add_case (suite, "discrete"), measuring_downloads_no_frame);
  return suite;
}

GST_CHECK_MAIN (mean);
