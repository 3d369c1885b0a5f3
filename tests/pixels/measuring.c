/* clmean's messages.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "message.h"
#include "scenes.h"

#include <math.h>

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
                   "weights=1,0,3 draw=%s",
              mode, i % 2 ? "true" : "false");
      g_autoptr (Picture) input = picture_new_noise (formats[i / 2], 37, 21, i);

      rig_check (rig, input);
      rig_end_stream (rig);
      g_autoptr (GstStructure) message = rig_pop_message (rig);
      rig_verify_means (rig, message);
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
      rig_new ("clmean mode=frame weights=0,0,1 message=true");
  g_autoptr (Picture) line =
      picture_new_noise (GST_VIDEO_FORMAT_BGRA, 16, 1, 1);

  rig_expect (rig, line, line, 0);
  rig_end_stream (rig);
  g_autoptr (GstStructure) message = rig_pop_message (rig);
  reference_push (rig->reference, line);
  rig_verify_means (rig, message);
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

static void
push_numbered_frames (Rig *rig, gint count)
{
  for (gint frame = 0; frame < count; frame++) {
    g_autoptr (Picture) input = scene_grey (64, 48, frame);

    gst_buffer_unref (rig_process (rig, rig_pack (rig, input)));
  }
}

static void
expect_frame_number (const GstStructure *message, gint frame)
{
  assert_equals_uint64 (
      time_field (message, "timestamp"), frame * RIG_FRAME_DURATION);
  const GValue *mean =
      gst_value_array_get_value (gst_structure_get_value (message, "mean"), 0);
  fail_unless (fabs (g_value_get_double (mean) - frame) < 1e-3);
}

/* Plays 20 frames whose value is their number, and expects a message for
 * every `step`th before EOS has left the element. */
static void
expect_messages (const gchar *settings, gint step)
{
  g_autoptr (Rig) rig = rig_new ("clmean %s", settings);

  gst_pad_add_probe (rig->harness->sinkpad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
      close_bus_at_eos, rig->element, NULL);
  push_numbered_frames (rig, 20);
  rig_end_stream (rig);

  for (gint frame = 0; frame < 20 && step > 0; frame += step) {
    g_autoptr (GstStructure) message = rig_pop_message (rig);

    expect_frame_number (message, frame);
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

/* Enough frames that some of them share a download. */
GST_START_TEST (messages_wait_for_neither_the_next_frame_nor_eos)
{
  g_autoptr (Rig) rig = rig_new ("clmean mode=frame message=true draw=false");

  push_numbered_frames (rig, 200);
  for (gint frame = 0; frame < 200; frame++) {
    g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
        rig->bus, 60 * GST_SECOND, GST_MESSAGE_ELEMENT);

    fail_unless (message, "message %d does not come", frame);
    expect_frame_number (gst_message_get_structure (message), frame);
  }
}
GST_END_TEST;

/* Its buffers now travel on, so a camera must learn how many are held. */
GST_START_TEST (upstream_is_asked_to_allocate_again_when_drawing_stops)
{
  g_autoptr (Rig) rig = rig_new ("clmean mode=frame message=true");
  g_autoptr (Picture) grey = scene_grey (8, 8, 10);

  rig_check (rig, grey);
  gst_pad_check_reconfigure (rig->harness->srcpad);
  rig_set (rig, "draw=false");
  rig_check (rig, grey);
  fail_unless (gst_pad_check_reconfigure (rig->harness->srcpad));
}
GST_END_TEST;

static Suite *
measuring_suite (void)
{
  Suite *suite = suite_create ("measuring");
  TCase *tcase = suite_add_case_with_device (suite, "measuring");

  tcase_add_test (tcase, messages_wait_for_neither_the_next_frame_nor_eos);
  tcase_add_test (
      tcase, upstream_is_asked_to_allocate_again_when_drawing_stops);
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

GST_CHECK_MAIN (measuring);
