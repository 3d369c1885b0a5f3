/* Many streams of H.264 through NVIDIA's decoder, in one pipeline.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cameras.h"

#include <gst/app/app.h>
#include <gst/video/video.h>

#define CUDA_CAPS "video/x-raw(memory:CUDAMemory)"
#define FRAME_DURATION (40 * GST_MSECOND)
/* The most frames that a decoder holds back. */
#define HELD_FRAMES 8
#define POLL_US (20 * G_TIME_SPAN_MILLISECOND)

#define fail(error, code, ...) \
  g_set_error (error, CAMERAS_ERROR, CAMERAS_ERROR_##code, __VA_ARGS__)

typedef struct {
  Cameras *cameras;
  GstElement *source;
  /* Under the lock. The first digest of each frame of the clip, or NULL. */
  guint played;
  GPtrArray *digests;
} Camera;

struct _Cameras {
  GstElement *pipeline, *upload;
  GPtrArray *clip;
  gchar *filter;
  guint count, fed;
  Camera *all;
  guint64 earlier_transfers;

  GMutex lock;
  GCond caught_up;
  /* Atomic. */
  gboolean digesting;
};

gboolean
cameras_are_possible (void)
{
  g_autoptr (GstElementFactory) decoder =
      gst_element_factory_find ("nvh264dec");
  g_autoptr (GstElementFactory) encoder = gst_element_factory_find ("x264enc");

  return decoder && encoder;
}

GPtrArray *
clip_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) gst_sample_unref);
}

static gboolean
has_failed (GstElement *pipeline, GError **error)
{
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (GST_ELEMENT_BUS (pipeline), GST_MESSAGE_ERROR);

  if (message)
    gst_message_parse_error (message, error, NULL);
  return message != NULL;
}

gboolean
clip_record (
    GPtrArray *clip, gint width, gint height, guint frames, GError **error)
{
  g_autofree gchar *line = g_strdup_printf (
      "videotestsrc num-buffers=%u horizontal-speed=3 ! "
      "video/x-raw, format=I420, width=%d, height=%d, framerate=25/1 ! "
      "x264enc speed-preset=superfast bframes=0 bitrate=%d ! "
      "video/x-h264, stream-format=byte-stream ! appsink name=sink sync=false",
      frames, width, height, MAX (width * height / 500, 100));
  g_autoptr (GstElement) pipeline = gst_parse_launch (line, error);

  if (!pipeline)
    return FALSE;

  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  guint end = clip->len + frames;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  while (clip->len < end && !has_failed (pipeline, error)) {
    GstSample *sample =
        gst_app_sink_try_pull_sample (GST_APP_SINK (sink), GST_SECOND);

    if (sample)
      g_ptr_array_add (clip, sample);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return clip->len == end;
}

/* Of the size and the samples of an NV12 frame. */
static gchar *
digest_frame (GstPad *pad, GstBuffer *buffer)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  g_autoptr (GChecksum) sum = g_checksum_new (G_CHECKSUM_MD5);
  GstVideoFrame frame;
  GstVideoInfo info;

  if (!gst_video_info_from_caps (&info, caps) ||
      !gst_video_frame_map (&frame, &info, buffer, GST_MAP_READ))
    return NULL;

  for (gint i = 0; i < 2; i++) {
    for (gssize y = 0; y < GST_VIDEO_INFO_COMP_HEIGHT (&info, i); y++) {
      g_checksum_update (sum,
          (guint8 *) frame.data[i] + y * frame.info.stride[i],
          (gssize) GST_VIDEO_INFO_COMP_WIDTH (&info, i) * (i + 1));
    }
  }
  gst_video_frame_unmap (&frame);
  return g_strdup_printf (
      "%dx%d %s", info.width, info.height, g_checksum_get_string (sum));
}

static void
take_frame (GstElement *sink, GstBuffer *buffer, GstPad *pad, Camera *camera)
{
  Cameras *self = camera->cameras;
  g_autofree gchar *digest =
      g_atomic_int_get (&self->digesting) ? digest_frame (pad, buffer) : NULL;

  g_mutex_lock (&self->lock);
  gpointer *slot = &camera->digests->pdata[camera->played++ % self->clip->len];
  if (!*slot)
    *slot = g_steal_pointer (&digest);
  if (camera->played + HELD_FRAMES >= self->fed)
    g_cond_signal (&self->caught_up);
  g_mutex_unlock (&self->lock);
}

static GstElement *
find_element (Cameras *self, const gchar *kind, guint index)
{
  g_autofree gchar *name = g_strdup_printf ("%s%u", kind, index);

  return gst_bin_get_by_name (GST_BIN (self->pipeline), name);
}

/* Of all that have used the device. */
static guint64
count_transfers (Cameras *self)
{
  g_autoptr (GstStructure) stats = NULL;
  guint64 uploads = 0, downloads = 0;

  if (!self->upload)
    return 0;

  g_object_get (self->upload, "stats", &stats, NULL);
  gst_structure_get_uint64 (stats, "uploads", &uploads);
  gst_structure_get_uint64 (stats, "downloads", &downloads);
  return uploads + downloads;
}

static Cameras *
start (GPtrArray *clip, guint count, const gchar *filter, gboolean on_card,
    GError **error)
{
  g_autoptr (GString) line = g_string_new (NULL);

  for (guint i = 0; i < count; i++) {
    g_string_append_printf (
        line, "appsrc name=source%u format=time max-bytes=0 ! nvh264dec ! ", i);
    if (filter && on_card) {
      g_string_append_printf (
          line, "clupload name=upload%u ! %s ! cldownload ! ", i, filter);
    } else if (filter) {
      g_string_append_printf (line, "video/x-raw ! %s ! ", filter);
    }
    g_string_append_printf (line,
        "%s, format=NV12 ! fakesink name=sink%u sync=false async=false "
        "enable-last-sample=false signal-handoffs=true ",
        on_card ? CUDA_CAPS : "video/x-raw", i);
  }

  GstElement *pipeline = gst_parse_launch_full (
      line->str, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  if (!pipeline)
    return NULL;

  Cameras *self = g_new (Cameras, 1);
  *self = (Cameras){ pipeline, NULL, g_ptr_array_ref (clip), g_strdup (filter),
    count, 0, g_new (Camera, count) };
  g_mutex_init (&self->lock);
  g_cond_init (&self->caught_up);
  self->upload = find_element (self, "upload", 0);

  for (guint i = 0; i < count; i++) {
    g_autoptr (GstElement) sink = find_element (self, "sink", i);

    self->all[i] = (Camera){ self, find_element (self, "source", i), 0,
      g_ptr_array_new_with_free_func (g_free) };
    g_ptr_array_set_size (self->all[i].digests, (gint) clip->len);
    g_signal_connect (sink, "handoff", G_CALLBACK (take_frame), &self->all[i]);
  }
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  self->earlier_transfers = count_transfers (self);
  return self;
}

Cameras *
cameras_new (GPtrArray *clip, guint count, const gchar *filter, GError **error)
{
  return start (clip, count, filter, TRUE, error);
}

void
cameras_free (Cameras *self)
{
  gst_element_set_state (self->pipeline, GST_STATE_NULL);
  for (guint i = 0; i < self->count; i++) {
    gst_object_unref (self->all[i].source);
    g_ptr_array_unref (self->all[i].digests);
  }
  gst_clear_object (&self->upload);
  gst_object_unref (self->pipeline);
  g_ptr_array_unref (self->clip);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->caught_up);
  g_free (self->filter);
  g_free (self->all);
  g_free (self);
}

GstElement *
cameras_get_upload (Cameras *self)
{
  return self->upload;
}

static void
feed (Cameras *self, guint number)
{
  GstSample *sample = self->clip->pdata[number % self->clip->len];

  for (guint i = 0; i < self->count; i++) {
    GstAppSrc *source = GST_APP_SRC (self->all[i].source);
    GstBuffer *buffer = gst_buffer_copy (gst_sample_get_buffer (sample));

    GST_BUFFER_PTS (buffer) = GST_BUFFER_DTS (buffer) = number * FRAME_DURATION;
    GST_BUFFER_FLAG_UNSET (buffer, GST_BUFFER_FLAG_DISCONT);
    gst_app_src_set_caps (source, gst_sample_get_caps (sample));
    gst_app_src_push_buffer (source, buffer);
  }
}

/* Needs the lock. */
static guint
count_played (Cameras *self, gboolean *caught_up)
{
  guint played = 0;

  *caught_up = TRUE;
  for (guint i = 0; i < self->count; i++) {
    played += self->all[i].played;
    *caught_up &= self->all[i].played + HELD_FRAMES >= self->fed;
  }
  return played;
}

guint
cameras_play (Cameras *self, guint frames, GError **error)
{
  gboolean caught_up;

  g_assert (frames > HELD_FRAMES);
  g_mutex_lock (&self->lock);
  guint before = count_played (self, &caught_up), after;
  self->fed += frames;
  g_mutex_unlock (&self->lock);

  for (guint number = self->fed - frames; number < self->fed; number++)
    feed (self, number);

  g_mutex_lock (&self->lock);
  while (after = count_played (self, &caught_up),
      !caught_up && !has_failed (self->pipeline, error)) {
    g_cond_wait_until (
        &self->caught_up, &self->lock, g_get_monotonic_time () + POLL_US);
  }
  g_mutex_unlock (&self->lock);
  return caught_up ? after - before : 0;
}

/* Leaves a digest for every frame of the clip. */
static gboolean
digest_clip (Cameras *self, GError **error)
{
  g_atomic_int_set (&self->digesting, TRUE);
  return cameras_play (self, self->clip->len + HELD_FRAMES + 1, error) > 0;
}

static gboolean
check_transfers (Cameras *self, GError **error)
{
  guint64 transfers = count_transfers (self) - self->earlier_transfers;

  if (transfers > 0)
    fail (error, FAILED, "%" G_GUINT64_FORMAT " frames crossed the bus",
        transfers);
  return transfers == 0;
}

static gboolean
compare (Cameras *self, Cameras *host, GError **error)
{
  g_autoptr (GMutexLocker) ours G_GNUC_UNUSED =
      g_mutex_locker_new (&self->lock);
  g_autoptr (GMutexLocker) its G_GNUC_UNUSED = g_mutex_locker_new (&host->lock);

  for (guint i = 0; i < self->count; i++) {
    for (guint frame = 0; frame < self->clip->len; frame++) {
      const gchar *actual = self->all[i].digests->pdata[frame];
      const gchar *expected = host->all->digests->pdata[frame];

      if (!actual || g_strcmp0 (actual, expected) != 0) {
        fail (error, PIXELS, "frame %u of stream %u is %s, not %s", frame, i,
            GST_STR_NULL (actual), GST_STR_NULL (expected));
        return FALSE;
      }
    }
  }
  return TRUE;
}

/* The way through the host comes last, since it counts in the same device's
 * statistics. */
gboolean
cameras_check (Cameras *self, GError **error)
{
  if (!digest_clip (self, error) || !check_transfers (self, error))
    return FALSE;

  g_autoptr (Cameras) host = start (self->clip, 1, self->filter, FALSE, error);
  return host && digest_clip (host, error) && compare (self, host, error);
}
