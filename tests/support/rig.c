/* An element in a GstHarness, with the reference beside it.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "rig.h"

#include <gst/base/gstbasetransform.h>

static gchar *
pop_error_text (GstBus *bus)
{
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR);
  g_autoptr (GError) error = NULL;
  g_autofree gchar *debug = NULL;

  if (!message)
    return g_strdup ("");
  gst_message_parse_error (message, &error, &debug);
  return g_strdup_printf (
      "; error: %s (%s)", error->message, GST_STR_NULL (debug));
}

void
rig_fail (Rig *rig, const gchar *format, ...)
{
  va_list args;
  GstVideoInfo info;

  va_start (args, format);
  g_autofree gchar *what = g_strdup_vprintf (format, args);
  va_end (args);

  g_autofree gchar *error = pop_error_text (rig->bus);
  if (!rig->caps || !gst_video_info_from_caps (&info, rig->caps))
    gst_video_info_init (&info);
  /* Precisions keep the text within what check can pass between processes. */
  ck_abort_msg ("%.900s: frame %" G_GUINT64_FORMAT ", %s %dx%d: %.400s%.600s",
      rig->label, rig->n_packed, info.finfo->name, info.width, info.height,
      what, error);
  g_assert_not_reached ();
}

/* Takes `description`. */
static Rig *
start (gchar *description)
{
  Rig *rig = g_new0 (Rig, 1);
  g_autoptr (GError) error = NULL;

  rig->label = description;

  const gchar *caps = NULL;
  g_autofree gchar *elements = filter_split_caps (rig->label, &caps);
  gboolean is_chain = strchr (elements, '!') != NULL;
  rig->bus = gst_bus_new ();
  rig->element = is_chain
      ? gst_parse_bin_from_description (elements, TRUE, &error)
      : gst_parse_launch (elements, &error);
  if (error)
    rig_fail (rig, "%s", error->message);
  gst_object_ref_sink (rig->element);
  gst_element_set_bus (rig->element, rig->bus);

  /* GstHarness would abort without the error's text. */
  if (gst_element_set_state (rig->element, GST_STATE_PAUSED) ==
      GST_STATE_CHANGE_FAILURE)
    rig_fail (rig, "did not start");
  rig->harness = gst_harness_new_with_element (rig->element, "sink", "src");
  /* A live stream would build the other modes too. */
  gst_harness_set_live (rig->harness, FALSE);
  if (caps)
    gst_harness_set_sink_caps_str (rig->harness, caps);
  return rig;
}

Rig *
rig_new (const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  Rig *rig = start (g_strdup_vprintf (format, args));
  va_end (args);

  if (!GST_IS_BIN (rig->element) && filter_find (rig->label)) {
    rig->reference = filter_new_reference (rig->label);
    if (!rig->reference)
      rig->twin = start (g_strdup (rig->label));
  }
  return rig;
}

static void
drop_pool (Rig *rig)
{
  if (rig->pool)
    gst_buffer_pool_set_active (rig->pool, FALSE);
  gst_clear_object (&rig->pool);
}

static void
stop (Rig *rig)
{
  drop_pool (rig);
  gst_harness_teardown (rig->harness);
  gst_element_set_state (rig->element, GST_STATE_NULL);
  gst_bus_set_flushing (rig->bus, TRUE);
  gst_object_unref (rig->element);
  gst_object_unref (rig->bus);
  gst_clear_caps (&rig->caps);
  g_clear_pointer (&rig->reference, reference_free);
  g_free (rig->label);
  g_free (rig);
}

void
rig_free (Rig *rig)
{
  g_clear_pointer (&rig->twin, stop);
  stop (rig);
}

void
element_set (GstElement *element, const gchar *assignments)
{
  g_auto (GStrv) words = NULL;

  if (!g_shell_parse_argv (assignments, NULL, &words, NULL))
    g_error ("Cannot read the settings '%s'", assignments);
  for (gchar **word = words; *word; word++) {
    g_auto (GStrv) pair = g_strsplit (*word, "=", 2);

    if (!g_object_class_find_property (G_OBJECT_GET_CLASS (element), pair[0]))
      g_error ("%s has no property %s", GST_OBJECT_NAME (element), pair[0]);
    gst_util_set_object_arg (G_OBJECT (element), pair[0], pair[1]);
  }
}

void
rig_set (Rig *rig, const gchar *assignments)
{
  g_autofree gchar *before = rig->label;

  rig->label = g_strdup_printf ("%s, then %s", before, assignments);
  element_set (rig->element, assignments);
  rig_assume (rig, assignments);
}

void
rig_assume (Rig *rig, const gchar *assignments)
{
  if (rig->reference)
    reference_set (rig->reference, assignments);
  if (rig->twin)
    element_set (rig->twin->element, assignments);
}

static void
take_offered_pool (Rig *rig)
{
  g_autoptr (GstQuery) query = gst_query_new_allocation (rig->caps, TRUE);
  guint size = 0, min = 0, max = 0;

  if (gst_pad_peer_query (rig->harness->srcpad, query) &&
      gst_query_get_n_allocation_pools (query) > 0)
    gst_query_parse_nth_allocation_pool (
        query, 0, &rig->pool, &size, &min, &max);
  if (!rig->pool) {
    if (GST_IS_BASE_TRANSFORM (rig->element) &&
        !gst_base_transform_is_passthrough (GST_BASE_TRANSFORM (rig->element)))
      rig_fail (rig, "no pool is offered");
    return;
  }

  GstStructure *config = gst_buffer_pool_get_config (rig->pool);
  gst_buffer_pool_config_set_params (config, rig->caps, size, min, max);
  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  if (!gst_buffer_pool_set_config (rig->pool, config) ||
      !gst_buffer_pool_set_active (rig->pool, TRUE))
    rig_fail (rig, "the offered pool does not start");
}

GstBuffer *
rig_pack (Rig *rig, const Picture *picture)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&picture->info);
  GstBuffer *buffer = NULL;

  if (picture->peak)
    gst_video_content_light_level_add_to_caps (
        &(GstVideoContentLightLevel){ picture->peak }, caps);
  if (!rig->caps || !gst_caps_is_equal (caps, rig->caps)) {
    drop_pool (rig);
    /* Only the first caps come with a segment. */
    if (rig->caps)
      gst_harness_push_event (rig->harness, gst_event_new_caps (caps));
    else
      gst_harness_set_src_caps (rig->harness, gst_caps_ref (caps));
    gst_caps_replace (&rig->caps, caps);
  }
  if (rig->pooled && !rig->pool)
    take_offered_pool (rig);

  if (!rig->pooled || !rig->pool)
    buffer = layout_pack (rig->layout, picture);
  else if (gst_buffer_pool_acquire_buffer (rig->pool, &buffer, NULL) !=
          GST_FLOW_OK ||
      !picture_write (picture, buffer))
    rig_fail (rig, "the offered pool gives no usable buffer");

  picture_attach_regions (picture, buffer);
  GST_BUFFER_PTS (buffer) = rig->n_packed++ * RIG_FRAME_DURATION;
  GST_BUFFER_DURATION (buffer) = RIG_FRAME_DURATION;
  if (picture->interlaced &&
      picture->info.interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED)
    GST_BUFFER_FLAG_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  return buffer;
}

GstBuffer *
rig_process (Rig *rig, GstBuffer *buffer)
{
  GstFlowReturn flow = gst_harness_push (rig->harness, buffer);

  if (flow != GST_FLOW_OK)
    rig_fail (rig, "the push gave %s", gst_flow_get_name (flow));
  if (gst_harness_buffers_in_queue (rig->harness) != 1)
    rig_fail (
        rig, "%u frames came out", gst_harness_buffers_in_queue (rig->harness));
  return gst_harness_pull (rig->harness);
}

Picture *
rig_unpack (Rig *rig, GstBuffer *buffer)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->sinkpad);
  GstVideoInfo info;
  Picture *picture = NULL;

  if (caps && gst_video_info_from_caps (&info, caps))
    picture = picture_new_from_buffer (&info, buffer);
  if (!picture)
    rig_fail (rig, "the output cannot be read");
  return picture;
}

Picture *
rig_filter (Rig *rig, const Picture *input)
{
  g_autoptr (GstBuffer) output = rig_process (rig, rig_pack (rig, input));

  return rig_unpack (rig, output);
}

void
rig_verify (Rig *rig, Picture *input, GstBuffer *output)
{
  g_autoptr (Picture) actual = rig_unpack (rig, output);
  g_autofree gchar *mismatch = NULL;

  if (rig->twin) {
    g_autoptr (Picture) expected = rig_filter (rig->twin, input);

    mismatch = picture_compare (actual, expected, 0);
  } else {
    reference_push (rig->reference, input);
    mismatch = reference_compare (rig->reference, actual, 1);
  }
  if (mismatch)
    rig_fail (rig, "%s", mismatch);
}

void
rig_check (Rig *rig, Picture *input)
{
  g_autoptr (GstBuffer) output = rig_process (rig, rig_pack (rig, input));

  rig_verify (rig, input, output);
}

void
rig_expect (
    Rig *rig, const Picture *input, const Picture *expected, gint tolerance)
{
  g_autoptr (Picture) actual = rig_filter (rig, input);
  g_autofree gchar *mismatch = picture_compare (actual, expected, tolerance);

  if (mismatch)
    rig_fail (rig, "%s", mismatch);
}

static void
flush (GstHarness *harness)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (harness, gst_event_new_flush_start ());
  gst_harness_push_event (harness, gst_event_new_flush_stop (TRUE));
  gst_harness_push_event (harness, gst_event_new_segment (&segment));
}

void
rig_flush (Rig *rig)
{
  flush (rig->harness);
  if (rig->reference)
    reference_flush (rig->reference);
  if (rig->twin && rig->twin->caps)
    flush (rig->twin->harness);
}

void
rig_start_new_stream (Rig *rig)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (rig->harness, gst_event_new_stream_start ("next"));
  gst_harness_push_event (rig->harness, gst_event_new_caps (rig->caps));
  gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
  if (rig->reference)
    reference_flush (rig->reference);
}

guint64
rig_stat (Rig *rig, const gchar *field)
{
  g_autoptr (GstStructure) stats = NULL;
  guint64 value = 0;

  g_object_get (rig->element, "stats", &stats, NULL);
  if (!stats || !gst_structure_get_uint64 (stats, field, &value))
    rig_fail (rig, "stats has no %s", field);
  return value;
}

gboolean
rig_is_on_pocl (Rig *rig)
{
  g_autofree gchar *name = NULL;

  g_object_get (rig->element, "device-name", &name, NULL);
  return g_str_has_prefix (name, "pthread-") || g_str_has_prefix (name, "cpu-");
}
