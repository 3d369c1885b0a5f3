/* What happens to a pipeline while it plays: seeks, gaps, new caps, new
 * elements, new settings, and more frames than there is time for.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"
#include "layer/layer.h"

#include <gst/base/gstbasetransform.h>

#define ENDLESS SOURCE " ! " SMALL ("I420")
#define N_KNOWN 40

static GPtrArray *
first_frames (void)
{
  return pictures_from (
      SOURCE " num-buffers=" G_STRINGIFY (N_KNOWN) " ! " SMALL ("I420"));
}

static guint
frame_number (GstSample *sample)
{
  return GST_BUFFER_PTS (gst_sample_get_buffer (sample)) / RIG_FRAME_DURATION;
}

GST_START_TEST (a_seek_gives_the_frames_of_a_fresh_start_there)
{
  static const guint targets[] = { 20, 3, 3, 31, 0 };
  g_autoptr (GPtrArray) inputs = first_frames ();

  FOR_EACH_FILTER (filter, app_filters ()) {
    g_autoptr (App) app =
        app_new (ENDLESS " ! %s ! queue ! " SINK " max-buffers=2", filter);

    app_set_state (app, GST_STATE_PLAYING);
    for (gsize i = 0; i < G_N_ELEMENTS (targets); i++) {
      g_autoptr (Rig) fresh = rig_new ("%s", filter);

      app_set_state (app, i % 2 ? GST_STATE_PAUSED : GST_STATE_PLAYING);
      fail_unless (gst_element_seek_simple (app->pipeline, GST_FORMAT_TIME,
          GST_SEEK_FLAG_FLUSH, targets[i] * RIG_FRAME_DURATION));
      app_set_state (app, GST_STATE_PLAYING);

      for (guint n = targets[i]; n < targets[i] + 4; n++) {
        g_autoptr (GstSample) sample = app_pull (app, "sink");
        g_autoptr (Picture) actual = picture_from_sample (sample);
        g_autoptr (Picture) expected = rig_filter (fresh, inputs->pdata[n]);

        assert_equals_int (frame_number (sample), n);
        assert_same_picture (app->label, actual, expected);
      }
    }
  }
}
GST_END_TEST;

GST_START_TEST (gaps_pass_and_flagged_frames_are_still_filtered)
{
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_I420, 50, 38, 1);

  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);
    g_autoptr (GstEvent) gap = gst_event_new_gap (GST_SECOND, GST_SECOND);
    gboolean passed = FALSE;

    rig_check (rig, input);
    fail_unless (gst_harness_push_event (rig->harness, gst_event_ref (gap)));
    for (GstEvent *event; (event = gst_harness_try_pull_event (rig->harness));
         gst_event_unref (event))
      passed |= event == gap;
    fail_unless (passed, "%s", filter);

    GstBuffer *buffer = rig_pack (rig, input);
    GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_GAP);
    g_autoptr (GstBuffer) output = rig_process (rig, buffer);
    rig_verify (rig, input, output);
  }
}
GST_END_TEST;

GST_START_TEST (an_empty_gap_buffer_passes_among_frames)
{
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_I420, 50, 38, 1);

  FOR_EACH_FILTER (filter, filters_with (TYPICAL | OWN_STATE)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);
    g_autoptr (GstBuffer) gap = gst_buffer_new ();

    GST_BUFFER_FLAG_SET (gap, GST_BUFFER_FLAG_GAP);
    rig_check (rig, input);
    g_autoptr (GstBuffer) output = rig_process (rig, gst_buffer_ref (gap));
    fail_unless (output == gap, "%s", filter);
    rig_check (rig, input);
  }
}
GST_END_TEST;

GST_START_TEST (an_application_changes_caps_with_frames_in_flight)
{
  g_autoptr (GPtrArray) inputs = pictures_new ();

  for (gint i = 0; i < 24; i++) {
    g_ptr_array_add (inputs,
        picture_new_noise (
            i / 3 % 2 ? GST_VIDEO_FORMAT_NV12 : GST_VIDEO_FORMAT_I420,
            20 + i / 4 * 13, 70 - i / 4 * 9, i));
  }

  FOR_EACH_FILTER (filter, app_filters ()) {
    g_autoptr (GPtrArray) expected = pictures_filter (inputs, filter);
    g_autoptr (App) app =
        app_new ("appsrc name=source ! %s ! queue ! " SINK, filter);
    GstAppSrc *source = GST_APP_SRC (app_get (app, "source"));

    gst_element_set_state (app->pipeline, GST_STATE_PLAYING);
    for (guint i = 0; i < inputs->len; i++) {
      const Picture *input = inputs->pdata[i];
      g_autoptr (GstCaps) caps = gst_video_info_to_caps (&input->info);

      gst_app_src_set_caps (source, caps);
      gst_app_src_push_buffer (source, layout_pack (NULL, input));
    }
    gst_app_src_end_of_stream (source);

    g_autoptr (GPtrArray) actual = app_collect (app, "sink");
    assert_same_pictures (app->label, actual, expected);
  }
}
GST_END_TEST;

typedef struct {
  const gchar *description;
  GstElement *before, *filter, *after;
  guint count;
} Splice;

static GstPadProbeReturn
splice_every_fourth_frame (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Splice *splice = data;
  GstBin *bin = GST_BIN (GST_ELEMENT_PARENT (splice->before));

  if (++splice->count % 4 != 1)
    return GST_PAD_PROBE_OK;

  if (splice->filter) {
    gst_element_set_state (splice->filter, GST_STATE_NULL);
    gst_bin_remove (bin, g_steal_pointer (&splice->filter));
    fail_unless (gst_element_link (splice->before, splice->after));
  } else {
    /* Caps cannot end a bin. */
    g_autofree gchar *line =
        g_strconcat (splice->description, " ! identity", NULL);

    splice->filter = gst_parse_bin_from_description (line, TRUE, NULL);
    gst_element_unlink (splice->before, splice->after);
    gst_bin_add (bin, splice->filter);
    fail_unless (gst_element_link_many (
        splice->before, splice->filter, splice->after, NULL));
    gst_element_set_state (splice->filter, GST_STATE_PLAYING);
  }
  return GST_PAD_PROBE_OK;
}

/* The source goes on for a while with the pool of an element that is gone. */
GST_START_TEST (elements_are_added_and_removed_while_playing)
{
  g_autoptr (GPtrArray) inputs = first_frames ();

  FOR_EACH_FILTER (filter, app_filters ()) {
    g_autoptr (App) app = app_new (SOURCE
        " num-buffers=%d ! " SMALL (
            "I420") " ! queue max-size-buffers=2 ! identity name=before ! "
                    "queue name=after ! " SINK " async=false",
        N_KNOWN);
    g_autoptr (Rig) rig = rig_new ("%s", filter);
    Splice splice = { filter, app_get (app, "before"), NULL,
      app_get (app, "after") };

    gst_pad_add_probe (GST_BASE_TRANSFORM_SINK_PAD (splice.before),
        GST_PAD_PROBE_TYPE_BUFFER, splice_every_fourth_frame, &splice, NULL);
    /* The probe changes the bin, so the bin must not be changing state. */
    GstPad *gate = GST_BASE_TRANSFORM_SINK_PAD (splice.before)->peer;
    gulong closed = gst_pad_add_probe (
        gate, GST_PAD_PROBE_TYPE_BLOCK_DOWNSTREAM, NULL, NULL, NULL);
    app_set_state (app, GST_STATE_PLAYING);
    gst_pad_remove_probe (gate, closed);

    for (guint i = 0; i < N_KNOWN; i++) {
      g_autoptr (GstSample) sample = app_pull (app, "sink");
      g_autoptr (Picture) actual = picture_from_sample (sample);
      g_autoptr (Picture) expected = i / 4 % 2
          ? picture_ref (inputs->pdata[i])
          : rig_filter (rig, inputs->pdata[i]);

      assert_same_picture (filter, actual, expected);
      if (i % 8 == 7)
        rig_flush (rig);
    }
  }
}
GST_END_TEST;

typedef struct {
  GstElement *element;
  const gchar *const *settings;
  gint stop;
} Setter;

static gpointer
set_at_full_rate (gpointer data)
{
  Setter *setter = data;

  for (guint i = 0; !g_atomic_int_get (&setter->stop); i++) {
    element_set (setter->element, setter->settings[i % RACE_CHOICES]);
    element_stat (setter->element, "uploads");
    if (i % 16 == 0)
      g_usleep (1);
  }
  return NULL;
}

static guint
find_picture (GPtrArray *candidates, const Picture *picture)
{
  for (guint i = 0; i < candidates->len; i++) {
    g_autofree gchar *mismatch =
        picture_compare (picture, candidates->pdata[i], 0);

    if (!mismatch)
      return i;
  }
  return candidates->len;
}

GST_START_TEST (each_frame_has_one_setting_while_another_thread_changes_them)
{
  g_autoptr (GPtrArray) inputs = first_frames ();

  FOR_EACH_ROW (filter, race, races) {
    g_autoptr (GPtrArray) candidates = pictures_new ();
    g_autoptr (App) app = app_new (SOURCE
        " kt=0 ! " SMALL (
            "I420") " ! %s %s %s name=filter ! queue max-size-buffers=2 ! " SINK
                    " max-buffers=2",
        filter->name, race->settings, race->choices[0]);
    Setter setter = { app_get (app, "filter"), race->choices };
    guint seen = 0;

    for (gint k = 0; k < RACE_CHOICES; k++) {
      g_autoptr (Rig) rig = rig_new (
          "%s %s %s", filter->name, race->settings, setter.settings[k]);

      g_ptr_array_add (candidates, rig_filter (rig, inputs->pdata[0]));
    }

    GThread *thread = g_thread_new (NULL, set_at_full_rate, &setter);
    app_set_state (app, GST_STATE_PLAYING);
    for (gint n = 0; n < 300 || seen != (1 << RACE_CHOICES) - 1; n++) {
      g_autoptr (GstSample) sample = app_pull (app, "sink");
      g_autoptr (Picture) actual = picture_from_sample (sample);
      guint match = find_picture (candidates, actual);

      fail_unless (match < RACE_CHOICES, "%s: frame %d", app->label, n);
      seen |= 1 << match;
    }
    g_atomic_int_set (&setter.stop, TRUE);
    g_thread_join (thread);
  }
}
GST_END_TEST;

GST_START_TEST (no_latency_is_added)
{
  g_autoptr (Picture) input = scene_grey (8, 8, 0);

  FOR_EACH_FILTER (filter, app_filters ()) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);

    /* It fails unless the frame comes out at once. */
    picture_unref (rig_filter (rig, input));
    gst_harness_set_live (rig->harness, TRUE);
    gst_harness_set_upstream_latency (rig->harness, 7 * GST_MSECOND);
    assert_equals_uint64 (
        gst_harness_query_latency (rig->harness), 7 * GST_MSECOND);
  }
}
GST_END_TEST;

GST_START_TEST (late_frames_are_dropped_before_their_upload)
{
  g_autoptr (Picture) input = scene_grey (8, 8, 0);

  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);

    rig_check (rig, input);
    guint64 uploads = rig_stat (rig, "uploads");
    gst_harness_push_upstream_event (rig->harness,
        gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 2, RIG_FRAME_DURATION,
            RIG_FRAME_DURATION / 2));
    assert_equals_int (
        gst_harness_push (rig->harness, rig_pack (rig, input)), GST_FLOW_OK);
    assert_equals_int (gst_harness_buffers_in_queue (rig->harness), 0);
    assert_equals_uint64 (rig_stat (rig, "uploads"), uploads);

    for (gint i = 0; i < 2; i++)
      gst_buffer_unref (rig_pack (rig, input));
    rig_check (rig, input);
  }
}
GST_END_TEST;

/* The source lasts a second, and a frame takes the filter 50 ms or more. If
 * the delay grew, it would work on all 100. A slow machine only drops more. */
GST_START_TEST (an_overloaded_live_pipeline_keeps_up_by_dropping)
{
  layer_install ();
  g_autoptr (Rig) warm = rig_new ("clbilateral");
  g_autoptr (Picture) input = scene_grey (8, 8, 0);
  g_autoptr (App) app =
      app_new (SOURCE " is-live=true num-buffers=100 ! "
                      "video/x-raw, format=GRAY8, framerate=100/1 ! queue ! "
                      "clbilateral name=filter ! appsink name=sink qos=true");

  rig_check (warm, input);
  layer_slow_launches (50 * G_TIME_SPAN_MILLISECOND);
  g_autoptr (GPtrArray) pictures = app_collect (app, "sink");
  guint64 worked_on = element_stat (app_get (app, "filter"), "frames");

  fail_unless (pictures->len > 0 && worked_on <= 30,
      "%u frames were shown and %" G_GUINT64_FORMAT " filtered", pictures->len,
      worked_on);
}
GST_END_TEST;

static Suite *
playing_suite (void)
{
  Suite *suite = suite_create ("playing");
  TCase *tcase = suite_add_case_with_device (suite, "playing");

  tcase_add_test (tcase, a_seek_gives_the_frames_of_a_fresh_start_there);
  tcase_add_test (tcase, gaps_pass_and_flagged_frames_are_still_filtered);
  tcase_add_test (tcase, an_empty_gap_buffer_passes_among_frames);
  tcase_add_test (tcase, an_application_changes_caps_with_frames_in_flight);
  tcase_add_test (tcase, elements_are_added_and_removed_while_playing);
  tcase_add_test (
      tcase, each_frame_has_one_setting_while_another_thread_changes_them);
  tcase_add_test (tcase, no_latency_is_added);
  tcase_add_test (tcase, late_frames_are_dropped_before_their_upload);
  tcase_add_test (suite_add_case (suite, "layer"),
      an_overloaded_live_pipeline_keeps_up_by_dropping);
  return suite;
}

GST_CHECK_MAIN (playing);
