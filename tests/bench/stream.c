/* A running pipeline between two bare pads, which cost next to nothing.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "stream.h"

#include "content.h"
#include "filters/filter.h"

#define RESIDENT_META "GstClResidentMetaAPI"
#define QUEUE \
  " ! queue silent=true max-size-buffers=3 max-size-bytes=0 max-size-time=0"

struct _Stream {
  Setup setup;
  GstVideoInfo info;
  GstElement *pipeline;
  GstElement *first;
  GstPad *src, *sink;
  GstBufferPool *pool;
  GstBuffer *ring[BENCH_RING];
  GstBuffer *given; /* not owned; goes in place of the usual pictures */
  GHashTable *filled_storage;
  guint64 pushed;

  GMutex lock; /* guards the rest */
  GCond changed;
  guint64 received, awaited;
  gboolean ended;
  GstBuffer *last;
  GstMessage *message;
  GError *error;
};

/* Takes @error; the first one stays. */
static void
fail (Stream *self, GError *error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (&self->lock);

  if (self->error)
    g_error_free (error);
  else
    self->error = error;
  g_cond_signal (&self->changed);
}

static gboolean
fail_with (Stream *self, const gchar *text)
{
  fail (self, g_error_new_literal (BENCH_ERROR, BENCH_ERROR_FAILED, text));
  return FALSE;
}

static gboolean
is_healthy (Stream *self, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (&self->lock);

  if (self->error)
    g_propagate_error (error, g_error_copy (self->error));
  return !self->error;
}

static GstBusSyncReply
on_message (GstBus *bus, GstMessage *message, gpointer data)
{
  Stream *self = data;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    GError *error = NULL;

    gst_message_parse_error (message, &error, NULL);
    fail (self, error);
  } else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ELEMENT) {
    G_GNUC_UNUSED g_autoptr (GMutexLocker) locker =
        g_mutex_locker_new (&self->lock);

    gst_message_replace (&self->message, message);
  }
  gst_message_unref (message);
  return GST_BUS_DROP;
}

static gboolean
read_frame (Stream *self, GstBuffer *buffer)
{
  GstMapInfo map;

  if (!gst_buffer_map (buffer, &map, GST_MAP_READ))
    return fail_with (self, "an output frame cannot be mapped");
  gst_buffer_unmap (buffer, &map);
  return TRUE;
}

static GstFlowReturn
sink_chain (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  Stream *self = gst_pad_get_element_private (pad);
  g_autoptr (GstBuffer) frame = buffer;

  if (self->setup.feed != FEED_RESIDENT && !read_frame (self, frame))
    return GST_FLOW_ERROR;

  g_mutex_lock (&self->lock);
  if (++self->received == self->awaited) {
    gst_buffer_replace (&self->last, frame);
    g_cond_signal (&self->changed);
  }
  g_mutex_unlock (&self->lock);
  return GST_FLOW_OK;
}

static gboolean
sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  Stream *self = gst_pad_get_element_private (pad);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (&self->lock);

  self->ended |= GST_EVENT_TYPE (event) == GST_EVENT_EOS;
  g_cond_signal (&self->changed);
  gst_event_unref (event);
  return TRUE;
}

/* Whichever of the plugin and this program needs it first registers it. */
static GType
resident_meta_api (void)
{
  static const gchar *tags[] = { GST_META_TAG_MEMORY_STR, NULL };
  GType known = g_type_from_name (RESIDENT_META);

  return known ? known : gst_meta_api_type_register (RESIDENT_META, tags);
}

static gboolean
sink_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  Stream *self = gst_pad_get_element_private (pad);

  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION)
    return gst_pad_query_default (pad, parent, query);

  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  if (self->setup.feed == FEED_RESIDENT)
    gst_query_add_allocation_meta (query, resident_meta_api (), NULL);
  return TRUE;
}

static GstPad *
attach_pad (Stream *self, GstPadDirection direction)
{
  gboolean is_source = direction == GST_PAD_SRC;
  g_autoptr (GstPad) peer = gst_bin_find_unlinked_pad (
      GST_BIN (self->pipeline), is_source ? GST_PAD_SINK : GST_PAD_SRC);
  GstPad *pad = gst_object_ref_sink (gst_pad_new (NULL, direction));

  gst_pad_set_element_private (pad, self);
  if (!is_source) {
    gst_pad_set_chain_function (pad, sink_chain);
    gst_pad_set_event_function (pad, sink_event);
    gst_pad_set_query_function (pad, sink_query);
  }
  gst_pad_set_active (pad, TRUE);

  if (!peer ||
      gst_pad_link (is_source ? pad : peer, is_source ? peer : pad) !=
          GST_PAD_LINK_OK)
    fail_with (self, "the launch line is not a filter");
  else if (is_source)
    self->first = gst_pad_get_parent_element (peer);
  return pad;
}

static void
push_segment (Stream *self)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_pad_push_event (self->src, gst_event_new_segment (&segment));
}

static gboolean
negotiate (Stream *self)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&self->info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  GstStructure *config;

  gst_pad_push_event (self->src, gst_event_new_stream_start ("bench"));
  gst_pad_push_event (self->src, gst_event_new_caps (caps));
  push_segment (self);

  if (self->setup.feed != FEED_FOREIGN &&
      gst_pad_peer_query (self->src, query) &&
      gst_query_get_n_allocation_pools (query) > 0)
    gst_query_parse_nth_allocation_pool (
        query, 0, &self->pool, NULL, NULL, NULL);
  if (!self->pool)
    self->pool = gst_video_buffer_pool_new ();

  config = gst_buffer_pool_get_config (self->pool);
  gst_buffer_pool_config_set_params (config, caps, self->info.size, 0, 0);
  return (gst_buffer_pool_set_config (self->pool, config) &&
             gst_buffer_pool_set_active (self->pool, TRUE)) ||
      fail_with (self, "the offered pool does not start");
}

Stream *
stream_new (const Setup *setup, GError **error)
{
  gboolean queued = setup->feed != FEED_RESIDENT && setup->feed != FEED_LONE;
  g_autofree gchar *caps = setup->output
      ? g_strdup_printf (" ! capsfilter caps=\"%s\"", setup->output)
      : g_strdup ("");
  g_autofree gchar *line =
      g_strconcat (setup->filter, caps, queued ? QUEUE : "", NULL);
  GstElement *filters = gst_parse_launch_full (line, NULL,
      GST_PARSE_FLAG_FATAL_ERRORS | GST_PARSE_FLAG_PLACE_IN_BIN, error);
  g_autoptr (Stream) self = NULL;
  g_autoptr (GstBus) bus = NULL;

  if (!filters)
    return NULL;

  self = g_new0 (Stream, 1);
  self->setup = *setup;
  self->filled_storage = g_hash_table_new (NULL, NULL);
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  self->info = setup_get_info (setup);
  self->info.fps_n = BENCH_FPS;

  self->pipeline = gst_object_ref_sink (gst_pipeline_new (NULL));
  gst_bin_add (GST_BIN (self->pipeline), filters);
  bus = gst_element_get_bus (self->pipeline);
  gst_bus_set_sync_handler (bus, on_message, self, NULL);
  self->src = attach_pad (self, GST_PAD_SRC);
  self->sink = attach_pad (self, GST_PAD_SINK);

  if (gst_element_set_state (self->pipeline, GST_STATE_PLAYING) ==
      GST_STATE_CHANGE_FAILURE)
    fail_with (self, "the pipeline does not start");
  else
    negotiate (self);
  return is_healthy (self, error) ? g_steal_pointer (&self) : NULL;
}

void
stream_free (Stream *self)
{
  gst_element_set_state (self->pipeline, GST_STATE_NULL);
  for (guint i = 0; i < BENCH_RING; i++)
    gst_clear_buffer (&self->ring[i]);
  gst_clear_buffer (&self->last);
  if (self->pool)
    gst_buffer_pool_set_active (self->pool, FALSE);
  gst_clear_object (&self->pool);
  gst_clear_object (&self->first);
  gst_object_unref (self->pipeline);
  gst_object_unref (self->src);
  gst_object_unref (self->sink);
  g_hash_table_unref (self->filled_storage);
  gst_clear_message (&self->message);
  g_clear_error (&self->error);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
  g_free (self);
}

/* Storage that has held a picture gets one new row only: the limits do not
 * pay for drawing either. */
static gboolean
write_frame (Stream *self, GstBuffer *buffer, guint index, gboolean whole)
{
  GstMapInfo map;

  if (!gst_memory_map (gst_buffer_peek_memory (buffer, 0), &map, GST_MAP_WRITE))
    return fail_with (self, "an input frame cannot be mapped");
  whole |= g_hash_table_add (self->filled_storage, map.data);
  content_fill (&self->info, index, map.data,
      whole ? self->info.size : (gsize) self->info.stride[0]);
  gst_memory_unmap (map.memory, &map);
  return TRUE;
}

static GstBuffer *
next_frame (Stream *self, guint index, gboolean fresh)
{
  gboolean keeps = self->setup.feed == FEED_KEPT ||
      self->setup.feed == FEED_FOREIGN || self->setup.feed == FEED_RESIDENT;
  GstBuffer *kept = self->ring[index];
  g_autoptr (GstBuffer) buffer = NULL;

  if (self->given)
    return gst_buffer_ref (self->given);
  if (kept) {
    if (self->setup.feed != FEED_RESIDENT &&
        !write_frame (self, kept, index, FALSE))
      return NULL;
    return gst_buffer_ref (kept);
  }

  if (gst_buffer_pool_acquire_buffer (self->pool, &buffer, NULL) !=
      GST_FLOW_OK) {
    fail_with (self, "the offered pool gives no buffer");
    return NULL;
  }
  if (!write_frame (self, buffer, index, fresh || keeps))
    return NULL;
  GST_BUFFER_PTS (buffer) = self->pushed * GST_SECOND / self->info.fps_n;
  for (guint i = 0; i < self->setup.faces; i++) {
    Region face = content_get_face (&self->info, index, i, self->setup.faces);

    gst_buffer_add_video_region_of_interest_meta (
        buffer, face.label, face.x, face.y, face.width, face.height);
  }
  if (keeps)
    self->ring[index] = gst_buffer_ref (buffer);
  return g_steal_pointer (&buffer);
}

/* The same value costs as much as a new one, and leaves the pixels known. */
static void
set_again (GstElement *element, const gchar *property)
{
  gdouble value;

  g_object_get (element, property, &value, NULL);
  g_object_set (element, property, value, NULL);
}

static gboolean
push (Stream *self, guint frames, gboolean fresh, GError **error)
{
  gint64 start = g_get_monotonic_time ();

  g_mutex_lock (&self->lock);
  gst_clear_buffer (&self->last);
  self->awaited = self->pushed + frames;
  g_mutex_unlock (&self->lock);

  for (guint i = 0; i < frames; i++, self->pushed++) {
    GstBuffer *buffer;

    if (self->setup.feed == FEED_LIVE) {
      gint64 due = start + (gint64) (i + 1) * G_USEC_PER_SEC / self->info.fps_n;
      gint64 early = due - g_get_monotonic_time ();

      g_usleep (MAX (early, 0));
    }
    if (self->setup.animated)
      set_again (self->first, self->setup.animated);
    buffer = next_frame (self, (fresh ? i : self->pushed) % BENCH_RING, fresh);
    if (!buffer || gst_pad_push (self->src, buffer) != GST_FLOW_OK) {
      fail_with (self, "the pipeline refuses a frame");
      break;
    }
  }

  if (filter_holds_frames (self->setup.filter)) {
    g_autoptr (GstQuery) drain = gst_query_new_drain ();

    gst_pad_peer_query (self->src, drain);
  }

  g_mutex_lock (&self->lock);
  while (!self->last && !self->error)
    g_cond_wait (&self->changed, &self->lock);
  g_mutex_unlock (&self->lock);

  if (self->last && self->setup.feed == FEED_RESIDENT)
    read_frame (self, self->last);
  return is_healthy (self, error);
}

gboolean
stream_push (Stream *self, guint frames, GError **error)
{
  return push (self, frames, FALSE, error);
}

gboolean
stream_push_fresh (Stream *self, guint frames, GError **error)
{
  return push (self, frames, TRUE, error);
}

gboolean
stream_push_buffer (Stream *self, GstBuffer *buffer, GError **error)
{
  gboolean pushed;

  self->given = buffer;
  pushed = push (self, 1, FALSE, error);
  self->given = NULL;
  return pushed;
}

void
stream_flush (Stream *self)
{
  gst_pad_push_event (self->src, gst_event_new_flush_start ());
  gst_pad_push_event (self->src, gst_event_new_flush_stop (TRUE));
  push_segment (self);
}

GstSample *
stream_finish (Stream *self, const GstStructure **message, GError **error)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (self->sink);

  gst_pad_push_event (self->src, gst_event_new_eos ());
  g_mutex_lock (&self->lock);
  while (!self->ended && !self->error)
    g_cond_wait (&self->changed, &self->lock);
  *message = self->message ? gst_message_get_structure (self->message) : NULL;
  g_mutex_unlock (&self->lock);

  if (!is_healthy (self, error))
    return NULL;
  return gst_sample_new (self->last, caps, NULL, NULL);
}

const Setup *
stream_get_setup (Stream *self)
{
  return &self->setup;
}

guint64
stream_get_counter (Stream *self, const gchar *name)
{
  g_autoptr (GstStructure) stats = NULL;
  guint64 count = 0;

  /* Stock elements count nothing. */
  if (!g_object_class_find_property (G_OBJECT_GET_CLASS (self->first), "stats"))
    return 0;

  g_object_get (self->first, "stats", &stats, NULL);
  gst_structure_get_uint64 (stats, name, &count);
  return count;
}

GstElement *
stream_get_first (Stream *self)
{
  return self->first;
}
