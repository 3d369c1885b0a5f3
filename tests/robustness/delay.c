/* GStreamer's rules for an element that holds frames back.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "app.h"

#include <gst/base/gstbasetransform.h>

#define AHEAD 3
#define DELAYED "clstabilize lookahead=" G_STRINGIFY (AHEAD)

/* Writes down all that leaves the element: a frame as the digit that its pixels
 * stand for, with ! if it is DISCONT, and an event as its name in brackets. */
typedef struct {
  Rig *rig;
  GString *log;
  gint width;
} Trial;

static GstPadProbeReturn
note (GstPad *pad, GstPadProbeInfo *info, gpointer log)
{
  guint8 level = 0;

  if (info->type & GST_PAD_PROBE_TYPE_BUFFER) {
    gst_buffer_extract (info->data, 0, &level, 1);
    g_string_append_printf (
        log, "%d%s", level / 10, GST_BUFFER_IS_DISCONT (info->data) ? "!" : "");
    if (level > 0)
      assert_equals_uint64 (
          GST_BUFFER_PTS (info->data), level / 10 * RIG_FRAME_DURATION);
  } else {
    g_string_append_printf (log, "[%s]", GST_EVENT_TYPE_NAME (info->data));
  }
  return GST_PAD_PROBE_OK;
}

static GstBuffer *
pack (Trial *trial, gint digit)
{
  g_autoptr (Picture) picture = scene_grey (trial->width, 20, 10 * digit);

  picture->info.fps_n = 25;
  GstBuffer *buffer = rig_pack (trial->rig, picture);
  GST_BUFFER_PTS (buffer) = digit * RIG_FRAME_DURATION;
  return buffer;
}

static void
push (Trial *trial, const gchar *digits)
{
  for (; *digits; digits++) {
    GstBuffer *buffer = pack (trial, *digits - '0');

    if (digits[1] == '!') {
      GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_DISCONT);
      digits++;
    }
    assert_equals_int (
        gst_harness_push (trial->rig->harness, buffer), GST_FLOW_OK);
  }
}

static Trial
start (void)
{
  Trial trial = { rig_new (DELAYED), g_string_new (NULL), 24 };

  gst_buffer_unref (pack (&trial, 0));
  gst_pad_add_probe (GST_BASE_TRANSFORM_SRC_PAD (trial.rig->element),
      GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, note,
      trial.log, NULL);
  return trial;
}

static void
trial_clear (Trial *trial)
{
  rig_free (trial->rig);
  g_string_free (trial->log, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Trial, trial_clear)

static void
send_event (Trial *trial, GstEvent *event)
{
  fail_unless (gst_harness_push_event (trial->rig->harness, event));
}

static void
expect (Trial *trial, const gchar *log)
{
  assert_equals_string (trial->log->str, log);
  g_string_truncate (trial->log, 0);
}

static GstEvent *
new_segment (gdouble rate)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.rate = rate;
  segment.stop = GST_SECOND;
  return gst_event_new_segment (&segment);
}

static GstEvent *
new_tag (void)
{
  return gst_event_new_tag (gst_tag_list_new (GST_TAG_TITLE, "clip", NULL));
}

GST_START_TEST (frames_leave_late_with_their_own_flags_and_all_by_the_end)
{
  g_auto (Trial) trial = start ();

  push (&trial, "1!23");
  expect (&trial, "");
  push (&trial, "45!6");
  expect (&trial, "1!23");
  send_event (&trial, gst_event_new_eos ());
  expect (&trial, "45!6[eos]");
}
GST_END_TEST;

GST_START_TEST (a_pause_in_the_stream_pushes_them_out)
{
  g_auto (Trial) trial = start ();
  g_autoptr (GstQuery) drain = gst_query_new_drain ();
  GstBuffer *empty = gst_buffer_new ();

  push (&trial, "12");
  gst_pad_peer_query (trial.rig->harness->srcpad, drain);
  expect (&trial, "12");
  push (&trial, "3");
  send_event (&trial, gst_event_new_gap (4 * RIG_FRAME_DURATION, 1));
  push (&trial, "5");
  GST_BUFFER_FLAG_SET (empty, GST_BUFFER_FLAG_GAP);
  gst_harness_push (trial.rig->harness, empty);
  expect (&trial, "3[gap]50");
  push (&trial, "6");
  trial.width = 30;
  push (&trial, "7");
  send_event (&trial, new_segment (1));
  push (&trial, "8");
  send_event (&trial, gst_event_new_segment_done (GST_FORMAT_TIME, GST_SECOND));
  push (&trial, "9");
  send_event (&trial, gst_event_new_stream_start ("next"));
  expect (&trial, "6[caps]7[segment]8[segment-done]9[stream-start]");
}
GST_END_TEST;

GST_START_TEST (other_events_keep_their_place)
{
  g_auto (Trial) trial = start ();

  push (&trial, "1");
  send_event (&trial, new_tag ());
  push (&trial, "2");
  send_event (&trial,
      gst_event_new_custom (
          GST_EVENT_CUSTOM_DOWNSTREAM, gst_structure_new_empty ("mark")));
  push (&trial, "3");
  expect (&trial, "");
  push (&trial, "456");
  expect (&trial, "1[tag]2[custom-downstream]3");
}
GST_END_TEST;

GST_START_TEST (a_flush_drops_the_frames_and_keeps_the_tags)
{
  g_auto (Trial) trial = start ();

  push (&trial, "12");
  send_event (&trial, new_tag ());
  rig_flush (trial.rig);
  push (&trial, "5678");
  expect (&trial, "[segment][tag]5");
}
GST_END_TEST;

GST_START_TEST (frames_played_backwards_keep_their_order)
{
  g_auto (Trial) trial = start ();

  send_event (&trial, new_segment (-1));
  push (&trial, "9!876!54");
  expect (&trial, "[segment]9!87");
}
GST_END_TEST;

static void
expect_latency (Trial *trial, guint frames)
{
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (trial->rig->bus, GST_MESSAGE_LATENCY);

  fail_unless (message);
  assert_equals_uint64 (gst_harness_query_latency (trial->rig->harness),
      frames * RIG_FRAME_DURATION);
}

GST_START_TEST (the_look_ahead_can_change_and_the_latency_follows)
{
  g_auto (Trial) trial = start ();

  push (&trial, "1!23");
  expect_latency (&trial, AHEAD);
  element_set (trial.rig->element, "lookahead=1");
  push (&trial, "4");
  expect (&trial, "1!23");
  expect_latency (&trial, 1);
  element_set (trial.rig->element, "lookahead=2");
  push (&trial, "56");
  expect (&trial, "4");
  expect_latency (&trial, 2);
  element_set (trial.rig->element, "crop=0");
  push (&trial, "78");
  expect (&trial, "5678");
  expect_latency (&trial, 0);
  fail_unless (gst_base_transform_is_passthrough (
      GST_BASE_TRANSFORM (trial.rig->element)));
}
GST_END_TEST;

GST_START_TEST (missing_frames_do_not_add_to_the_latency)
{
  g_auto (Trial) trial = start ();

  push (&trial, "13");
  expect (&trial, "");
  push (&trial, "5");
  expect (&trial, "1");
}
GST_END_TEST;

GST_START_TEST (a_late_sink_has_frames_dropped_before_they_are_held)
{
  g_auto (Trial) trial = start ();

  push (&trial, "1234");
  gst_harness_push_upstream_event (trial.rig->harness,
      gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 2, RIG_FRAME_DURATION * 5 / 4,
          RIG_FRAME_DURATION));
  push (&trial, "56789");
  send_event (&trial, gst_event_new_eos ());
  fail_unless (
      g_regex_match_simple ("^1234[67]![7-9]+\\[eos]$", trial.log->str, 0, 0),
      "%s", trial.log->str);
}
GST_END_TEST;

/* In turn from a pool of ours, from one of another, and shared with the sender.
 */
GST_START_TEST (the_sender_gets_its_buffer_back_at_once)
{
  g_auto (Trial) trial = start ();

  trial.rig->pooled = __i__ != 1;
  for (gint digit = 1; digit <= 6; digit++) {
    GstBuffer *buffer = pack (&trial, digit);
    g_autoptr (GstBuffer) kept = __i__ > 0 ? gst_buffer_ref (buffer) : NULL;

    gst_harness_push (trial.rig->harness, buffer);
    if (kept) {
      fail_unless (gst_buffer_is_writable (kept));
      gst_buffer_memset (kept, 0, 0, gst_buffer_get_size (kept));
    }
  }
  expect (&trial, "123");
}
GST_END_TEST;

static GstPadProbeReturn
stop_element (GstPad *pad, GstPadProbeInfo *info, gpointer element)
{
  gst_element_set_state (element, GST_STATE_NULL);
  return GST_PAD_PROBE_DROP;
}

GST_START_TEST (a_frame_that_is_pushed_out_may_stop_the_element)
{
  g_auto (Trial) trial = start ();

  push (&trial, "123");
  gst_pad_add_probe (trial.rig->harness->sinkpad, GST_PAD_PROBE_TYPE_BUFFER,
      stop_element, trial.rig->element, NULL);
  gst_harness_push_event (trial.rig->harness, gst_event_new_eos ());
  expect (&trial, "1");
}
GST_END_TEST;

static Suite *
delay_suite (void)
{
  Suite *suite = suite_create ("delay");
  TCase *tcase = suite_add_case_with_device (suite, "delay");

  tcase_add_test (
      tcase, frames_leave_late_with_their_own_flags_and_all_by_the_end);
  tcase_add_test (tcase, a_pause_in_the_stream_pushes_them_out);
  tcase_add_test (tcase, other_events_keep_their_place);
  tcase_add_test (tcase, a_flush_drops_the_frames_and_keeps_the_tags);
  tcase_add_test (tcase, frames_played_backwards_keep_their_order);
  tcase_add_test (tcase, the_look_ahead_can_change_and_the_latency_follows);
  tcase_add_test (tcase, missing_frames_do_not_add_to_the_latency);
  tcase_add_test (tcase, a_late_sink_has_frames_dropped_before_they_are_held);
  tcase_add_loop_test (tcase, the_sender_gets_its_buffer_back_at_once, 0, 3);
  tcase_add_test (tcase, a_frame_that_is_pushed_out_may_stop_the_element);
  return suite;
}

GST_CHECK_MAIN (delay);
