/* The base class of a filter that sees frames before it draws them.
 *
 * It pushes its frames itself, because GstBaseTransform would give each the
 * DISCONT flag of a later one.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldelay.h"

#include "gstclfilter-private.h"

#define GST_CAT_DEFAULT gst_cl_filter_debug

typedef struct {
  /* Under the object lock. */
  GstClockTime latency;
  /* Under the stream lock. */
  guint frames;
  gboolean has_dropped;
} GstClDelayPrivate;

typedef struct {
  GstClInput pixels;
  /* All of the buffer but its memory. */
  GstBuffer *shell;
  /* The serialized events that came after it. */
  GQueue events;
} Held;

#define parent_class gst_cl_delay_parent_class
G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (
    GstClDelay, gst_cl_delay, GST_TYPE_CL_FILTER)

static GQueue *
get_held (gpointer self)
{
  return &gst_cl_filter_get_private (self)->held;
}

static GstClockTime
get_latency (gpointer self)
{
  GstClDelayPrivate *priv = gst_cl_delay_get_instance_private (self);

  GST_OBJECT_LOCK (self);
  GstClockTime latency = priv->latency;
  GST_OBJECT_UNLOCK (self);
  return latency;
}

static void
held_free (gpointer data)
{
  Held *held = data;

  g_clear_pointer (&held->pixels.block, gst_cl_block_unref);
  gst_buffer_unref (held->shell);
  g_queue_clear_full (&held->events, (GDestroyNotify) gst_event_unref);
  g_free (held);
}

static void
check_room (GstClLauncher *launcher, const GstVideoInfo *info, guint frames)
{
  const GstClDeviceInfo *device = &gst_cl_launcher_get_device (launcher)->info;
  guint64 needed = (guint64) frames * info->size,
          room = gst_cl_device_info_get_room (device);

  if (needed <= room)
    return;

  g_autofree gchar *needed_text = g_format_size (needed);
  g_autofree gchar *room_text = g_format_size (room);
  gst_cl_launcher_fail (launcher, GST_CL_ERROR_NO_MEMORY,
      "A look-ahead of %u frames of %dx%d needs %s, but %s has room for %s. "
      "Lower \"lookahead\", or use a smaller size or another device.",
      frames, info->width, info->height, needed_text, device->name, room_text);
}

void
gst_cl_delay_set_frames (
    GstClDelay *delay, GstClLauncher *launcher, guint frames)
{
  GstClDelayPrivate *priv = gst_cl_delay_get_instance_private (delay);
  const GstVideoInfo *info = &GST_VIDEO_FILTER (delay)->in_info;
  GstClockTime latency = info->fps_n > 0
      ? gst_util_uint64_scale_int_ceil (
            frames * GST_SECOND, info->fps_d, info->fps_n)
      : frames * GST_SECOND / GST_CL_USUAL_RATE;
  gboolean changes = latency != get_latency (delay);

  check_room (launcher, info, frames);
  priv->frames = frames;
  GST_OBJECT_LOCK (delay);
  priv->latency = latency;
  GST_OBJECT_UNLOCK (delay);
  if (changes)
    gst_element_post_message (
        GST_ELEMENT (delay), gst_message_new_latency (GST_OBJECT (delay)));
}

static GstFlowReturn
push (GstClFilter *filter, GstBuffer *buffer)
{
  GstBaseTransform *trans = GST_BASE_TRANSFORM (filter);

  if (trans->segment.format == GST_FORMAT_TIME &&
      GST_BUFFER_PTS_IS_VALID (buffer))
    trans->segment.position = GST_BUFFER_PTS (buffer);
  return gst_pad_push (trans->srcpad, buffer);
}

/* Any call that leaves the element may stop it, and so empty the queue. */
static GstFlowReturn
release_oldest (GstClFilter *filter)
{
  GstBaseTransform *trans = GST_BASE_TRANSFORM (filter);
  Held *held = g_queue_pop_head (get_held (filter));
  GstBuffer *outbuf = NULL;

  gst_cl_deferral_begin ();
  GstFlowReturn flow =
      gst_cl_filter_draw_held (filter, held->shell, &held->pixels, &outbuf);
  g_clear_pointer (&held->pixels.block, gst_cl_block_unref);
  gst_cl_deferral_end (TRUE);

  if (flow == GST_FLOW_OK)
    flow = push (filter, g_steal_pointer (&outbuf));
  gst_clear_buffer (&outbuf);
  while (held->events.length > 0)
    gst_pad_push_event (trans->srcpad, g_queue_pop_head (&held->events));
  held_free (held);
  return flow;
}

static GstFlowReturn
drain (GstClFilter *filter)
{
  GstFlowReturn flow = GST_FLOW_OK;

  while (get_held (filter)->length > 0) {
    GstFlowReturn next = release_oldest (filter);

    flow = flow == GST_FLOW_OK ? next : flow;
  }
  return flow;
}

/* Where frames are missing, a count alone would exceed the latency. */
static gboolean
is_due (GstClFilter *filter)
{
  GstClDelayPrivate *priv =
      gst_cl_delay_get_instance_private (GST_CL_DELAY (filter));
  GQueue *queue = get_held (filter);

  if (queue->length > priv->frames)
    return TRUE;
  if (queue->length < 2 ||
      (GST_VIDEO_FILTER (filter)->in_info.fps_n == 0 &&
          !gst_cl_filter_get_private (filter)->is_live))
    return FALSE;

  GstClockTime first = GST_BUFFER_PTS (((Held *) queue->head->data)->shell);
  GstClockTime last = GST_BUFFER_PTS (((Held *) queue->tail->data)->shell);

  return GST_CLOCK_TIME_IS_VALID (first) && GST_CLOCK_TIME_IS_VALID (last) &&
      MAX (first, last) - MIN (first, last) >=
      priv->latency - priv->latency / priv->frames / 2;
}

static GstBuffer *
mark_drops (GstClFilter *filter, GstBuffer *buffer)
{
  GstClDelayPrivate *priv =
      gst_cl_delay_get_instance_private (GST_CL_DELAY (filter));

  if (priv->has_dropped) {
    buffer = gst_buffer_make_writable (buffer);
    GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_DISCONT);
  }
  priv->has_dropped = FALSE;
  return buffer;
}

static GstFlowReturn
hold (GstClFilter *filter, GstBuffer *inbuf)
{
  Held *held = g_new0 (Held, 1);

  held->shell = gst_buffer_new ();
  GstFlowReturn flow =
      gst_cl_filter_look (filter, inbuf, &held->pixels, held->shell);

  held->shell = mark_drops (filter, held->shell);
  if (flow == GST_FLOW_OK) {
    g_queue_push_tail (get_held (filter), held);
    gst_cl_filter_build_spares (filter);
  } else {
    held_free (held);
  }
  return flow;
}

static GstFlowReturn
gst_cl_delay_submit_input_buffer (
    GstBaseTransform *trans, gboolean is_discont, GstBuffer *input)
{
  GstClDelayPrivate *priv =
      gst_cl_delay_get_instance_private (GST_CL_DELAY (trans));
  GstFlowReturn flow = GST_BASE_TRANSFORM_CLASS (parent_class)
                           ->submit_input_buffer (trans, is_discont, input);

  priv->has_dropped |= flow == GST_BASE_TRANSFORM_FLOW_DROPPED;
  return flow;
}

/* A controller goes by the time of the frame that is drawn next. */
static void
gst_cl_delay_before_transform (GstBaseTransform *trans, GstBuffer *buffer)
{
  const Held *oldest = g_queue_peek_head (get_held (trans));

  GST_BASE_TRANSFORM_CLASS (parent_class)
      ->before_transform (trans, oldest ? oldest->shell : buffer);
}

static GstFlowReturn
gst_cl_delay_generate_output (GstBaseTransform *trans, GstBuffer **outbuf)
{
  GstClFilter *filter = GST_CL_FILTER (trans);
  g_autoptr (GstBuffer) inbuf = g_steal_pointer (&trans->queued_buf);
  GstFlowReturn flow;

  if (!inbuf)
    return GST_FLOW_OK;

  if (gst_cl_filter_get_private (filter)->effect == GST_CL_EFFECT_DRAW &&
      gst_cl_buffer_has_frame (inbuf)) {
    flow = hold (filter, inbuf);
    gst_clear_buffer (&inbuf);
    gst_cl_deferral_end (TRUE);
    while (flow == GST_FLOW_OK && is_due (filter))
      flow = release_oldest (filter);
  } else if ((flow = drain (filter)) == GST_FLOW_OK) {
    gst_cl_deferral_begin ();
    trans->queued_buf = g_steal_pointer (&inbuf);
    flow = GST_BASE_TRANSFORM_CLASS (parent_class)
               ->generate_output (trans, outbuf);
    if (flow == GST_FLOW_OK)
      return push (filter, mark_drops (filter, g_steal_pointer (outbuf)));
  }
  return flow == GST_FLOW_ERROR && gst_cl_filter_is_flushing (filter)
      ? GST_FLOW_FLUSHING
      : flow;
}

/* Tags and the like outlast a flush. */
static void
drop_held (GstBaseTransform *trans)
{
  for (Held *held; (held = g_queue_pop_head (get_held (trans)));
       held_free (held)) {
    for (const GList *link = held->events.head; link; link = link->next) {
      if (GST_EVENT_IS_STICKY (link->data))
        gst_pad_store_sticky_event (trans->srcpad, link->data);
    }
  }
}

static gboolean
gst_cl_delay_sink_event (GstBaseTransform *trans, GstEvent *event)
{
  GQueue *queue = get_held (trans);

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_FLUSH_STOP: {
      gboolean handled =
          GST_BASE_TRANSFORM_CLASS (parent_class)->sink_event (trans, event);

      drop_held (trans);
      return handled;
    }
    case GST_EVENT_STREAM_START:
    case GST_EVENT_CAPS:
    case GST_EVENT_SEGMENT:
    case GST_EVENT_GAP:
    case GST_EVENT_SEGMENT_DONE:
    case GST_EVENT_STREAM_GROUP_DONE:
      drain (GST_CL_FILTER (trans));
      break;
    case GST_EVENT_EOS: {
      GstFlowReturn flow = drain (GST_CL_FILTER (trans));

      /* No source hears of these any more. */
      if (flow == GST_FLOW_NOT_LINKED || flow == GST_FLOW_NOT_NEGOTIATED)
        GST_ELEMENT_FLOW_ERROR (trans, flow);
      break;
    }
    default:
      if (GST_EVENT_IS_SERIALIZED (event) && queue->length > 0) {
        g_queue_push_tail (&((Held *) queue->tail->data)->events, event);
        return TRUE;
      }
  }
  return GST_BASE_TRANSFORM_CLASS (parent_class)->sink_event (trans, event);
}

/* GstBaseTransform drops the frames that come in, which are so much ahead. */
static gboolean
gst_cl_delay_src_event (GstBaseTransform *trans, GstEvent *event)
{
  GstClockTime time = GST_CLOCK_TIME_NONE;
  GstClockTimeDiff lateness;
  gdouble proportion;

  if (GST_EVENT_TYPE (event) == GST_EVENT_QOS)
    gst_event_parse_qos (event, NULL, &proportion, &lateness, &time);

  gboolean handled =
      GST_BASE_TRANSFORM_CLASS (parent_class)->src_event (trans, event);

  if (GST_CLOCK_TIME_IS_VALID (time) && lateness > 0)
    gst_base_transform_update_qos (
        trans, proportion, lateness, time + get_latency (trans));
  return handled;
}

static gboolean
gst_cl_delay_query (
    GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  GstClockTime least, most;
  gboolean is_live;

  if (GST_QUERY_TYPE (query) == GST_QUERY_DRAIN && direction == GST_PAD_SINK)
    drain (GST_CL_FILTER (trans));
  if (!GST_BASE_TRANSFORM_CLASS (parent_class)->query (trans, direction, query))
    return FALSE;

  if (GST_QUERY_TYPE (query) == GST_QUERY_LATENCY && direction == GST_PAD_SRC) {
    GstClockTime own = get_latency (trans);

    gst_query_parse_latency (query, &is_live, &least, &most);
    gst_query_set_latency (query, is_live, least + own,
        GST_CLOCK_TIME_IS_VALID (most) ? most + own : most);
  }
  return TRUE;
}

static gboolean
gst_cl_delay_stop (GstBaseTransform *trans)
{
  g_autoptr (GRecMutexLocker) locker G_GNUC_UNUSED =
      g_rec_mutex_locker_new (GST_PAD_GET_STREAM_LOCK (trans->sinkpad));
  GstClDelayPrivate *priv =
      gst_cl_delay_get_instance_private (GST_CL_DELAY (trans));

  g_queue_clear_full (get_held (trans), held_free);
  priv->has_dropped = FALSE;
  return GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);
}

static void
gst_cl_delay_class_init (GstClDelayClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);

  trans_class->submit_input_buffer = gst_cl_delay_submit_input_buffer;
  trans_class->before_transform = gst_cl_delay_before_transform;
  trans_class->generate_output = gst_cl_delay_generate_output;
  trans_class->sink_event = gst_cl_delay_sink_event;
  trans_class->src_event = gst_cl_delay_src_event;
  trans_class->query = gst_cl_delay_query;
  trans_class->stop = gst_cl_delay_stop;
  gst_type_mark_as_plugin_api (GST_TYPE_CL_DELAY, 0);
}

static void
gst_cl_delay_init (GstClDelay *self)
{
}
