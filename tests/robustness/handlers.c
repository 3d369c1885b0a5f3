/* What an application does from its bus handler, and when messages reach it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"

#define METER "clmean mode=frame draw=false message=true"
#define ENDLESS SOURCE " ! " SMALL ("GRAY8")
#define FRAMES(count) \
  SOURCE " num-buffers=" G_STRINGIFY (count) " ! " SMALL ("GRAY8")

typedef struct {
  App *app;
  /* Atomic. */
  gint messages, late_messages;
  gint returned, position, done;
  gint steering;
} Watch;

static void
watch (Watch *self, App *app, const gchar *signal, GCallback handler)
{
  self->app = app;
  gst_bus_enable_sync_message_emission (app->bus);
  g_signal_connect (app->bus, signal, handler, self);
}

static void
take_snapshot (GstBus *bus, GstMessage *message, Watch *self)
{
  g_autoptr (GstSample) sample = NULL;

  g_object_get (app_get (self->app, "sink"), "last-sample", &sample, NULL);
  if (sample) {
    g_autoptr (Picture) picture = picture_from_sample (sample);

    fail_unless (picture);
    g_atomic_int_inc (&self->messages);
  }
}

GST_START_TEST (a_handler_reads_the_frame_that_the_meter_is_reading)
{
  g_autoptr (App) app =
      app_new (FRAMES (1500) " ! clbilateral ! tee name=t ! "
                             "fakesink name=sink async=false t. ! " METER
                             " ! fakesink async=false");
  Watch self = { 0 };

  watch (&self, app, "sync-message::element", G_CALLBACK (take_snapshot));
  app_play_to_end (app);
  assert_equals_int (g_atomic_int_get (&self.messages), 1500);
}
GST_END_TEST;

enum {
  STEER_SEEK,
  STEER_EOS,
  STEER_NULL,
  N_STEERINGS
};

static void
steer (GstBus *bus, GstMessage *message, Watch *self)
{
  GstElement *pipeline = self->app->pipeline;

  if (g_atomic_int_add (&self->messages, 1) != 5)
    return;

  g_usleep (20 * G_TIME_SPAN_MILLISECOND);
  if (self->steering == STEER_SEEK)
    gst_element_seek_simple (pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0);
  else if (self->steering == STEER_EOS)
    gst_element_send_event (pipeline, gst_event_new_eos ());
  else
    gst_element_set_state (pipeline, GST_STATE_NULL);
  g_atomic_int_set (&self->returned, TRUE);
}

/* The short stream has reached its end, and waits there for the messages. */
GST_START_TEST (a_handler_steers_the_pipeline)
{
  g_autoptr (App) app = app_new ("%s ! clbilateral ! " METER " ! fakesink",
      __i__ / N_STEERINGS ? FRAMES (8) : ENDLESS);
  Watch self = { .steering = __i__ % N_STEERINGS };

  watch (&self, app, "sync-message::element", G_CALLBACK (steer));
  gst_element_set_state (app->pipeline, GST_STATE_PLAYING);
  fail_unless (EVENTUALLY (g_atomic_int_get (&self.returned)), "it hangs");
  if (self.steering == STEER_EOS)
    app_play_to_end (app);
  gst_element_set_state (app->pipeline, GST_STATE_NULL);
}
GST_END_TEST;

/* Each seek goes to the next hour. */
static void
check_position (GstBus *bus, GstMessage *message, Watch *self)
{
  gint position = g_atomic_int_get (&self->position);
  GstClockTime time;

  gst_structure_get_clock_time (
      gst_message_get_structure (message), "stream-time", &time);
  if (time < (GstClockTime) position * 3600 * GST_SECOND)
    g_atomic_int_inc (&self->late_messages);
  g_atomic_int_inc (&self->messages);
}

GST_START_TEST (no_message_of_the_old_position_follows_a_seek)
{
  g_autoptr (App) app =
      app_new (ENDLESS " ! clbilateral ! " METER " %s ! fakesink",
          __i__ ? "region=0,0,9,9;5,5,9,9" : "");
  Watch self = { 0 };

  watch (&self, app, "sync-message::element", G_CALLBACK (check_position));
  app_set_state (app, GST_STATE_PLAYING);
  for (gint i = 1; i <= 100; i++) {
    gint messages = g_atomic_int_get (&self.messages);

    fail_unless (EVENTUALLY (g_atomic_int_get (&self.messages) > messages + 3));
    fail_unless (gst_element_seek_simple (app->pipeline, GST_FORMAT_TIME,
        GST_SEEK_FLAG_FLUSH, (gint64) i * 3600 * GST_SECOND));
    g_atomic_int_set (&self.position, i);
  }
  app_set_state (app, GST_STATE_NULL);
  assert_equals_int (self.late_messages, 0);
}
GST_END_TEST;

static void
count_until_done (GstBus *bus, GstMessage *message, Watch *self)
{
  GstMessageType type = GST_MESSAGE_TYPE (message);

  if (type == GST_MESSAGE_SEGMENT_DONE || type == GST_MESSAGE_EOS)
    g_atomic_int_set (&self->done, TRUE);
  if (type != GST_MESSAGE_ELEMENT)
    return;

  g_atomic_int_inc (
      g_atomic_int_get (&self->done) ? &self->late_messages : &self->messages);
  g_usleep (2 * G_TIME_SPAN_MILLISECOND);
}

GST_START_TEST (all_messages_of_a_slow_handler_come_before_the_end)
{
  g_autoptr (App) app = app_new (ENDLESS
      " ! clbilateral ! clmean name=meter mode=frame draw=false ! fakesink");
  Watch self = { 0 };

  app_set_state (app, GST_STATE_PAUSED);
  watch (&self, app, "sync-message", G_CALLBACK (count_until_done));
  g_object_set (app_get (app, "meter"), "message", TRUE, NULL);
  fail_unless (gst_element_seek (app->pipeline, 1, GST_FORMAT_TIME,
      GST_SEEK_FLAG_FLUSH | (__i__ ? GST_SEEK_FLAG_SEGMENT : 0),
      GST_SEEK_TYPE_SET, 0, GST_SEEK_TYPE_SET, 8 * GST_SECOND - 1));
  app_set_state (app, GST_STATE_PLAYING);
  fail_unless (EVENTUALLY (g_atomic_int_get (&self.done)));
  app_set_state (app, GST_STATE_NULL);
  assert_equals_int (self.late_messages, 0);
  assert_equals_int (self.messages, 200);
}
GST_END_TEST;

static void
read_kept_buffer (GstBus *bus, GstMessage *message, GstBuffer *buffer)
{
  guint8 sample;

  assert_equals_int (gst_buffer_extract (buffer, 0, &sample, 1), 1);
}

/* The failure shows while the element has claimed that very frame. */
GST_START_TEST (an_error_handler_reads_the_frame_that_was_being_filtered)
{
  g_autoptr (Picture) input = scene_grey (20, 10, 7);

  layer_install ();
  g_autoptr (Rig) rig = rig_new ("cldilate");
  rig->pooled = TRUE;
  rig_check (rig, input);

  g_autoptr (GstBuffer) kept = rig_pack (rig, input);
  gst_bus_enable_sync_message_emission (rig->bus);
  g_signal_connect (
      rig->bus, "sync-message::error", G_CALLBACK (read_kept_buffer), kept);
  g_autoptr (GstBuffer) output G_GNUC_UNUSED =
      rig_process (rig, gst_buffer_ref (kept));
  layer_limit_bytes (0);
  while (gst_harness_push (rig->harness, gst_buffer_ref (kept)) == GST_FLOW_OK)
    continue;
  assert_complaint (rig->bus, GST_MESSAGE_ERROR, "Free some memory", NULL);
}
GST_END_TEST;

static GstPadProbeReturn
count_frame (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  g_atomic_int_inc ((gint *) count);
  return GST_PAD_PROBE_OK;
}

static void
await_frames (gint *frames)
{
  gint start = g_atomic_int_get (frames);

  fail_unless (EVENTUALLY (g_atomic_int_get (frames) > start + 2));
}

/* Five weights do not suit mode=channel, and a frame comes between the two. */
GST_START_TEST (properties_that_are_set_together_take_effect_together)
{
  g_autoptr (App) app = app_new (SOURCE
      " ! " SMALL ("GRAY8") " ! clmean name=mean mode=channel ! fakesink");
  GstElement *mean = app_get (app, "mean");
  g_autofree gchar *weights = NULL;
  gint frames = 0;

  gst_pad_add_probe (mean->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      count_frame, &frames, NULL);
  app_set_state (app, GST_STATE_PLAYING);

  /* As g_object_set () does. */
  g_object_freeze_notify (G_OBJECT (mean));
  element_set (mean, "weights=1,2,3,4,5");
  await_frames (&frames);
  element_set (mean, "mode=row");
  g_object_thaw_notify (G_OBJECT (mean));
  await_frames (&frames);

  g_object_get (mean, "weights", &weights, NULL);
  assert_equals_string (weights, "1,2,3,4,5");
  app_set_state (app, GST_STATE_PAUSED);
}
GST_END_TEST;

static void
send_orientation (Rig *rig)
{
  gst_harness_push_event (rig->harness,
      gst_event_new_tag (
          gst_tag_list_new (GST_TAG_IMAGE_ORIENTATION, "rotate-90", NULL)));
}

/* As GObject does for a call in another thread that ended just before. */
static void
announce_late (Rig *rig)
{
  GObjectClass *klass = G_OBJECT_GET_CLASS (rig->element);
  GParamSpec *pspec = g_object_class_find_property (klass, "scale");

  klass->dispatch_properties_changed (G_OBJECT (rig->element), 1, &pspec);
}

GST_START_TEST (nothing_lets_half_a_call_through)
{
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 20, 10, 1);
  g_autoptr (Rig) rig = rig_new ("clrotate");

  rig_check (rig, input);
  g_object_freeze_notify (G_OBJECT (rig->element));
  g_object_set (rig->element, "degrees", 180.0, NULL);
  (__i__ ? announce_late : send_orientation) (rig);
  rig_expect (rig, input, input, 0);
  g_object_thaw_notify (G_OBJECT (rig->element));
  rig_assume (rig, "degrees=180");
  rig_check (rig, input);
}
GST_END_TEST;

static Suite *
handlers_suite (void)
{
  Suite *suite = suite_create ("handlers");
  TCase *tcase = suite_add_case (suite, "handlers");

  tcase_add_test (tcase, a_handler_reads_the_frame_that_the_meter_is_reading);
  tcase_add_loop_test (
      tcase, a_handler_steers_the_pipeline, 0, 2 * N_STEERINGS);
  tcase_add_loop_test (
      tcase, no_message_of_the_old_position_follows_a_seek, 0, 2);
  tcase_add_loop_test (
      tcase, all_messages_of_a_slow_handler_come_before_the_end, 0, 2);
  tcase_add_test (
      tcase, an_error_handler_reads_the_frame_that_was_being_filtered);
  tcase_add_test (tcase, properties_that_are_set_together_take_effect_together);
  tcase_add_loop_test (tcase, nothing_lets_half_a_call_through, 0, 2);
  return suite;
}

GST_CHECK_MAIN (handlers);
