/* The queues of one streaming thread.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclstream.h"

#include "gstclfence.h"

GstClStream *
gst_cl_stream_new (GstClDevice *device, GError **error)
{
  GstClStream *stream = g_new0 (GstClStream, 1);
  cl_int code = CL_SUCCESS;

  stream->device = device;
  g_mutex_init (&stream->fence_lock);
  for (guint i = 0; i < GST_CL_N_QUEUES && code == CL_SUCCESS; i++) {
    stream->queues[i] =
        clCreateCommandQueue (device->context, device->info.id, 0, &code);
  }
  if (!gst_cl_check (code, "clCreateCommandQueue", error))
    g_clear_pointer (&stream, gst_cl_stream_free);
  return stream;
}

void
gst_cl_stream_free (GstClStream *stream)
{
  g_clear_pointer (&stream->open_fence, gst_cl_fence_unref);
  for (guint i = 0; i < GST_CL_N_QUEUES && stream->queues[i]; i++) {
    clFinish (stream->queues[i]);
    clReleaseCommandQueue (stream->queues[i]);
  }
  g_mutex_clear (&stream->fence_lock);
  g_free (stream);
}

/* Needs the device's lock. */
static GstClStream *
find_stream (GstClDevice *device, GThread *thread)
{
  for (GSList *link = device->streams; link; link = link->next) {
    if (((GstClStream *) link->data)->thread == thread)
      return link->data;
  }
  return NULL;
}

GstClStream *
gst_cl_stream_join (GstClDevice *device, GError **error)
{
  g_mutex_lock (&device->lock);
  GstClStream *stream = find_stream (device, g_thread_self ());
  if (!stream)
    stream = find_stream (device, NULL);
  if (!stream) {
    g_mutex_unlock (&device->lock);
    stream = gst_cl_stream_new (device, error);
    if (!stream)
      return NULL;
    g_mutex_lock (&device->lock);
    device->streams = g_slist_prepend (device->streams, stream);
  }

  stream->thread = g_thread_self ();
  if (stream->users++ == 0)
    g_atomic_int_inc (&device->streams_in_use);
  g_mutex_unlock (&device->lock);
  return stream;
}

void
gst_cl_stream_leave (GstClStream *stream)
{
  g_mutex_lock (&stream->device->lock);
  if (--stream->users == 0) {
    stream->thread = NULL;
    g_atomic_int_add (&stream->device->streams_in_use, -1);
  }
  g_mutex_unlock (&stream->device->lock);
}
