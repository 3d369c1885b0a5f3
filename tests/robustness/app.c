/* A pipeline as an application runs it, and what should come out of one.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"

#define POLL_TIME (20 * GST_MSECOND)

const gchar *const *
app_filters (void)
{
  static GStrv list;

  if (!list) {
    g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

    FOR_EACH_FILTER (filter, filters_with (TYPICAL | OWN_STATE))
      g_strv_builder_add (builder, filter);
    g_strv_builder_add (builder, filters_chain (TYPICAL));
    list = g_strv_builder_end (builder);
  }
  return (const gchar *const *) list;
}

/* Random settings can be without effect, which gets a warning. */
static gboolean
is_of_idle_setting (const GError *error)
{
  return error &&
      g_regex_match_simple ("^\"\\w+\" do(es)? nothing", error->message, 0, 0);
}

/* GstBaseTransform warns when a flush or a stop cuts a renegotiation short. One
 * that really fails is also an error. */
static GstBusSyncReply
drop_harmless_warning (GstBus *bus, GstMessage *message, gpointer unused)
{
  g_autoptr (GError) error = NULL;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING)
    gst_message_parse_warning (message, &error, NULL);
  if (!g_error_matches (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT) &&
      !is_of_idle_setting (error))
    return GST_BUS_PASS;

  gst_message_unref (message);
  return GST_BUS_DROP;
}

App *
app_new (const gchar *format, ...)
{
  App *app = g_new (App, 1);
  g_autoptr (GError) error = NULL;
  va_list args;

  va_start (args, format);
  app->label = g_strdup_vprintf (format, args);
  va_end (args);

  app->pipeline = gst_parse_launch (app->label, &error);
  if (error)
    ck_abort_msg ("%s: %s", app->label, error->message);
  gst_object_ref_sink (app->pipeline);
  app->bus = gst_element_get_bus (app->pipeline);
  gst_bus_set_sync_handler (app->bus, drop_harmless_warning, NULL, NULL);
  return app;
}

void
app_free (App *app)
{
  gst_element_set_state (app->pipeline, GST_STATE_NULL);
  gst_object_unref (app->pipeline);
  gst_object_unref (app->bus);
  g_free (app->label);
  g_free (app);
}

GstElement *
app_get (App *app, const gchar *name)
{
  GstElement *element = gst_bin_get_by_name (GST_BIN (app->pipeline), name);

  fail_unless (element, "%s has no %s", app->label, name);
  gst_object_unref (element);
  return element;
}

static void
assert_no_complaint (App *app)
{
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (app->bus, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
  g_autoptr (GError) error = NULL;
  g_autofree gchar *debug = NULL;

  if (!message)
    return;

  gst_structure_get (gst_message_get_structure (message), "gerror",
      G_TYPE_ERROR, &error, "debug", G_TYPE_STRING, &debug, NULL);
  ck_abort_msg ("%.700s: %s says: %.400s (%.400s)", app->label,
      GST_MESSAGE_SRC_NAME (message), error->message, GST_STR_NULL (debug));
}

void
app_set_state (App *app, GstState state)
{
  GstStateChangeReturn result = gst_element_set_state (app->pipeline, state);

  do {
    if (result == GST_STATE_CHANGE_ASYNC)
      result = gst_element_get_state (app->pipeline, NULL, NULL, POLL_TIME);
    assert_no_complaint (app);
  } while (result == GST_STATE_CHANGE_ASYNC);
  fail_if (result == GST_STATE_CHANGE_FAILURE, "%s did not start", app->label);
}

GstSample *
app_pull (App *app, const gchar *name)
{
  GstAppSink *sink = GST_APP_SINK (app_get (app, name));
  GstSample *sample;

  do {
    sample = gst_app_sink_try_pull_sample (sink, POLL_TIME);
    assert_no_complaint (app);
  } while (!sample && !gst_app_sink_is_eos (sink));
  return sample;
}

GPtrArray *
pictures_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) picture_unref);
}

Picture *
picture_from_sample (GstSample *sample)
{
  GstVideoInfo info;

  fail_unless (sample, "the stream has ended early");
  fail_unless (gst_video_info_from_caps (&info, gst_sample_get_caps (sample)));
  return picture_new_from_buffer (&info, gst_sample_get_buffer (sample));
}

GPtrArray *
app_collect (App *app, const gchar *name)
{
  GPtrArray *pictures = pictures_new ();

  app_set_state (app, GST_STATE_PLAYING);
  for (GstSample *sample; (sample = app_pull (app, name));
       gst_sample_unref (sample))
    g_ptr_array_add (pictures, picture_from_sample (sample));
  return pictures;
}

void
app_play_to_end (App *app)
{
  gst_element_set_state (app->pipeline, GST_STATE_PLAYING);

  g_autoptr (GstMessage) end = gst_bus_timed_pop_filtered (
      app->bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  fail_unless (
      GST_MESSAGE_TYPE (end) == GST_MESSAGE_EOS, "%s failed", app->label);
}

static gboolean
has_words (GstMessage *message, const gchar *words)
{
  const GstStructure *structure = gst_message_get_structure (message);
  g_autoptr (GError) error = NULL;

  if (!*words)
    return GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR;
  /* A sink posts one about latency too, under a lock of its own. */
  if (!structure)
    return g_str_equal (GST_MESSAGE_TYPE_NAME (message), words) &&
        g_str_equal (GST_MESSAGE_SRC_NAME (message), "filter");
  return gst_structure_get (structure, "gerror", G_TYPE_ERROR, &error, NULL)
      ? strstr (error->message, words) != NULL
      : gst_structure_has_name (structure, words);
}

static GstBusSyncReply
stop_at_words (GstBus *bus, GstMessage *message, gpointer data)
{
  Stopper *self = data;

  if (has_words (message, self->words) &&
      g_atomic_int_compare_and_exchange (&self->has_begun, FALSE, TRUE)) {
    gst_element_set_state (self->element, self->state);
    g_atomic_int_set (&self->has_ended, TRUE);
  }
  return GST_BUS_PASS;
}

void
stopper_watch (Stopper *self, GstElement *element, GstBus *bus)
{
  self->element = element;
  gst_bus_set_sync_handler (bus, NULL, NULL, NULL);
  gst_bus_set_sync_handler (bus, stop_at_words, self, NULL);
}

void
stopper_check (Stopper *self)
{
  GstState state;

  fail_unless (
      g_atomic_int_get (&self->has_begun), "no message says '%s'", self->words);
  fail_unless (EVENTUALLY (g_atomic_int_get (&self->has_ended)),
      "a stop hangs in '%s'", self->words);
  gst_element_get_state (self->element, &state, NULL, 0);
  fail_unless (state == self->state, "'%s' leaves the state at %s", self->words,
      gst_element_state_get_name (state));
}

void
imitate (const LayerDevice *devices, guint count)
{
  g_unsetenv ("GST_CL_DEVICE");
  layer_install ();
  layer_imitate (devices, count);
}

void
assert_no_start (const gchar *filter, const gchar *word, const gchar *another)
{
  g_autoptr (App) app = app_new (SOURCE " ! %s ! fakesink", filter);

  assert_equals_int (gst_element_set_state (app->pipeline, GST_STATE_PLAYING),
      GST_STATE_CHANGE_FAILURE);
  assert_complaint (app->bus, GST_MESSAGE_ERROR, word, another, NULL);
}

GPtrArray *
pictures_from (const gchar *head)
{
  g_autoptr (App) app = app_new ("%s ! " SINK, head);

  return app_collect (app, "sink");
}

GPtrArray *
pictures_filter (GPtrArray *inputs, const gchar *filter)
{
  g_autoptr (Rig) rig = rig_new ("%s", filter);
  GPtrArray *outputs = pictures_new ();

  for (guint i = 0; i < inputs->len; i++)
    g_ptr_array_add (outputs, rig_filter (rig, inputs->pdata[i]));
  return outputs;
}

void
assert_same_picture (
    const gchar *label, const Picture *actual, const Picture *expected)
{
  fail_unless (actual, "%s: a frame cannot be mapped", label);

  g_autofree gchar *mismatch = picture_compare (actual, expected, 0);
  fail_if (mismatch, "%s: %s", label, mismatch);
}

void
assert_same_pictures (
    const gchar *label, GPtrArray *actual, GPtrArray *expected)
{
  fail_unless (actual->len == expected->len && actual->len > 0,
      "%s: %u frames, not %u", label, actual->len, expected->len);
  for (guint i = 0; i < actual->len; i++) {
    g_autofree gchar *where = g_strdup_printf ("%s: frame %u", label, i);

    assert_same_picture (where, actual->pdata[i], expected->pdata[i]);
  }
}

guint64
element_stat (GstElement *element, const gchar *field)
{
  g_autoptr (GstStructure) stats = NULL;
  guint64 value = 0;

  g_object_get (element, "stats", &stats, NULL);
  fail_unless (gst_structure_get_uint64 (stats, field, &value));
  return value;
}
