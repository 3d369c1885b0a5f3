/* A driver that fails at each call in turn, through start, streaming and stop.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"
#include "layer/layer.h"

/* One more than the base class leaves unfinished. */
#define N_FRAMES 4
#define HEAD SOURCE " num-buffers=" G_STRINGIFY (N_FRAMES) " ! " SMALL ("GRAY8")

/* The time grows with the square of a chain's length. So the first two filters
 * are chained, and the others are alone. Those with a state of their own are
 * chained too, behind foreign memory. */
static const gchar *
describe_setup (gint setup, const gchar **before)
{
  const gchar *const *alone = filters_with (TYPICAL);
  g_autofree gchar *pair = g_strdup_printf ("%s ! %s", alone[0], alone[1]);

  *before = setup == 0 ? "identity drop-allocation=true" : "identity";
  if (setup < 2)
    return setup == 0 ? filters_chain (OWN_STATE) : g_intern_string (pair);
  return alone[setup];
}

typedef struct {
  App *app;
  GPtrArray *expected;
  gchar *label;

  /* Of the latest run. */
  guint n_frames, n_readable;
  gboolean fault_before_stop;
  GstMessage *first_error;
  guint n_errors;
  GHashTable *complainers;
} Trial;

/* A frame may be unreadable after a fault, but never wrong. */
static void
check_frame (GstElement *sink, GstBuffer *buffer, GstPad *pad, Trial *trial)
{
  const Picture *expected = trial->expected->pdata[trial->n_frames++];
  g_autoptr (Picture) actual =
      picture_new_from_buffer (&expected->info, buffer);

  if (actual) {
    assert_same_picture (trial->label, actual, expected);
    trial->n_readable++;
  }
}

/* A source adds an error of its own when its push fails, as behind any element;
 * that one is not counted. */
static void
note_message (Trial *trial, GstMessage *message)
{
  g_autoptr (GstMessage) owned = message;

  if (!message || GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS)
    return;

  if (trial->first_error &&
      g_str_has_prefix (GST_MESSAGE_SRC_NAME (message), "videotestsrc"))
    return;

  trial->n_errors++;
  g_hash_table_add (trial->complainers, GST_MESSAGE_SRC (message));
  if (!trial->first_error)
    trial->first_error = g_steal_pointer (&owned);
}

static void
run (Trial *trial)
{
  const GstMessageType complaints = GST_MESSAGE_ERROR | GST_MESSAGE_WARNING;
  App *app = trial->app;

  trial->n_frames = trial->n_readable = trial->n_errors = 0;
  gst_clear_message (&trial->first_error);
  g_hash_table_remove_all (trial->complainers);

  if (gst_element_set_state (app->pipeline, GST_STATE_PLAYING) !=
      GST_STATE_CHANGE_FAILURE) {
    note_message (trial,
        gst_bus_timed_pop_filtered (
            app->bus, GST_CLOCK_TIME_NONE, complaints | GST_MESSAGE_EOS));
  }
  trial->fault_before_stop = layer_get_failed_call () != NULL;

  gst_element_set_state (app->pipeline, GST_STATE_NULL);
  for (GstMessage *message;
       (message = gst_bus_pop_filtered (app->bus, complaints));)
    note_message (trial, message);

  /* A stop does not wait for the builds that are still running. */
  fail_unless (EVENTUALLY (layer_count_objects () == 0),
      "%s: %d objects are left", trial->label, layer_count_objects ());
}

/* Nothing is at stake in tidying up, or in a question about another device. */
static gboolean
may_go_unreported (const Trial *trial, const gchar *call)
{
  return !trial->fault_before_stop || g_str_has_prefix (call, "clRelease") ||
      g_str_has_prefix (call, "clGetDevice") ||
      g_str_equal (call, "clGetPlatformInfo");
}

static void
check_report (const Trial *trial, const gchar *call)
{
  g_autoptr (GError) error = NULL;

  if (!trial->first_error) {
    fail_unless (
        may_go_unreported (trial, call) && trial->n_readable == N_FRAMES,
        "%s: no error tells of %s", trial->label, call);
    return;
  }

  /* Then each element has a failure of its own, in whatever it did next. */
  gboolean lost = layer_context_is_lost ();
  fail_unless (
      trial->n_errors == (lost ? g_hash_table_size (trial->complainers) : 1) &&
          GST_MESSAGE_TYPE (trial->first_error) == GST_MESSAGE_ERROR,
      "%s: %u messages tell of %s", trial->label, trial->n_errors, call);
  gst_message_parse_error (trial->first_error, &error, NULL);
  fail_unless (strstr (error->message, lost ? "failed in cl" : call) &&
          strstr (error->message, LAYER_FAULT_NAME),
      "%s: '%s' does not tell of %s", trial->label, error->message, call);
}

/* Gives another thread the time to overtake the error. */
static void
delay_error (GstBus *bus, GstMessage *message, gpointer unused)
{
  if (g_str_has_prefix (GST_MESSAGE_SRC_NAME (message), "cl"))
    g_usleep (20 * G_TIME_SPAN_MILLISECOND);
}

/* So that a fault in asking about a device cannot lead to another. */
static void
pin_device (void)
{
  g_autoptr (Rig) rig = rig_new ("%s", all_filters[0]->name);
  g_autofree gchar *name = NULL;

  g_object_get (rig->element, "device-name", &name, NULL);
  g_setenv ("GST_CL_DEVICE", name, TRUE);
}

/* Its compiler stays in the process. Another would start for clkernel at each
 * restart, and no fault reaches that one's calls. */
static void
imitate_gpu (void)
{
  static const LayerDevice gpu = { "GPU", CL_DEVICE_TYPE_GPU };
  g_autofree gchar *force =
      g_strconcat (g_getenv ("GST_CL_FORCE"), ",compile-here", NULL);

  g_setenv ("GST_CL_FORCE", force, TRUE);
  imitate (&gpu, 1);
}

/* Returns the number of faults. */
static guint
fail_each_in_turn (FaultKind kind, gint setup)
{
  const gchar *before;
  const gchar *chain = describe_setup (setup, &before);

  /* A CPU's warming up of kernels is most of the calls, and one setup is enough
   * for it. GST_CL_FORCE still decides on the memory and the shape. */
  if (setup != 1 && g_getenv ("GST_CL_FORCE"))
    imitate_gpu ();

  layer_install ();
  layer_reuse_builds ();
  pin_device ();
  fail_unless (layer_is_loaded (), "the ICD loader ignores OPENCL_LAYERS");

  g_autoptr (GPtrArray) inputs = pictures_from (HEAD);
  g_autoptr (GPtrArray) expected = pictures_filter (inputs, chain);
  g_autoptr (App) app = app_new (HEAD " ! %s ! %s ! fakesink name=sink "
                                      "signal-handoffs=true",
      before, chain);
  g_autoptr (GHashTable) complainers = g_hash_table_new (NULL, NULL);
  Trial trial = { app, expected, .complainers = complainers };

  g_object_set (app->pipeline, "auto-flush-bus", FALSE, NULL);
  g_signal_connect (
      app_get (app, "sink"), "handoff", G_CALLBACK (check_frame), &trial);
  g_signal_connect (
      app->bus, "sync-message::error", G_CALLBACK (delay_error), NULL);
  if (kind == FAULT_IN_EVENT)
    gst_bus_enable_sync_message_emission (app->bus);

  for (guint nth = 1;; nth++) {
    g_autofree gchar *label = g_strdup_printf ("%s, fault %u", chain, nth);

    trial.label = label;
    layer_arm_fault (kind, nth);
    run (&trial);

    const gchar *call = layer_get_failed_call ();
    if (call)
      check_report (&trial, call);

    layer_arm_fault (kind, 0);
    run (&trial);
    fail_unless (trial.n_errors == 0 && trial.n_readable == N_FRAMES,
        "%s: the restart failed", label);
    if (!call)
      return nth - 1;
  }
}

GST_START_TEST (a_failed_call_is_one_error_and_a_restart_works)
{
  fail_unless (fail_each_in_turn (FAULT_IN_CALL, __i__) > 100);
}
GST_END_TEST;

GST_START_TEST (a_failed_event_is_one_error_and_a_restart_works)
{
  guint least_launches = (__i__ < 2 ? 2 : 1) * N_FRAMES;

  fail_unless (fail_each_in_turn (FAULT_IN_EVENT, __i__) >= least_launches);
}
GST_END_TEST;

/* Frames that an application keeps also keep the failed context. */
GST_START_TEST (a_restart_does_not_use_the_failed_context)
{
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 20, 10, 1);

  layer_install ();
  g_autoptr (Rig) failed = rig_new ("cldilate");
  g_autoptr (GstBuffer) kept = rig_process (failed, rig_pack (failed, input));
  GstBuffer *next = rig_pack (failed, input);
  gint builds = layer_count_builds ();

  rig_verify (failed, input, kept);
  layer_arm_fault (FAULT_IN_CALL, 1);
  assert_equals_int (gst_harness_push (failed->harness, next), GST_FLOW_ERROR);

  g_autoptr (Rig) fresh = rig_new ("cldilate");
  rig_check (fresh, input);
  assert_equals_int (layer_count_builds (), 2 * builds);
}
GST_END_TEST;

GST_START_TEST (a_frame_spoilt_on_another_device_is_not_blamed_on_its_maker)
{
  static const LayerDevice pair[] = { { "left" }, { "right" } };
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 20, 10, 1);

  layer_install ();
  layer_imitate (pair, G_N_ELEMENTS (pair));
  g_autoptr (Rig) rig =
      rig_new ("cldilate device=left ! cldilate device=right");
  GstBuffer *buffer = rig_pack (rig, input);

  layer_arm_fault (FAULT_IN_EVENT, 1);
  assert_equals_int (gst_harness_push (rig->harness, buffer), GST_FLOW_ERROR);
  assert_complaint (rig->bus, GST_MESSAGE_ERROR, LAYER_FAULT_NAME, NULL);
}
GST_END_TEST;

static Suite *
faults_suite (void)
{
  Suite *suite = suite_create ("faults");
  TCase *tcase = suite_add_case (suite, "faults");
  gint n_setups = (gint) g_strv_length ((GStrv) filters_with (TYPICAL));

  tcase_add_loop_test (
      tcase, a_failed_call_is_one_error_and_a_restart_works, 0, n_setups);
  tcase_add_loop_test (
      tcase, a_failed_event_is_one_error_and_a_restart_works, 0, n_setups);
  tcase_add_test (tcase, a_restart_does_not_use_the_failed_context);
  tcase_add_test (
      tcase, a_frame_spoilt_on_another_device_is_not_blamed_on_its_maker);
  return suite;
}

GST_CHECK_MAIN (faults);
