/* The queues of one streaming thread.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclstream.h"

#include "gstclfence.h"

/* Stands for a thread, and outlasts it. */
typedef struct _GstClOwner {
  gint has_ended;
} Owner;

static void
end_owner (gpointer owner)
{
  g_atomic_int_set (&((Owner *) owner)->has_ended, TRUE);
  g_atomic_rc_box_release (owner);
}

static GPrivate caller = G_PRIVATE_INIT (end_owner);

GstClStream *
gst_cl_stream_new (GstClDevice *device, guint n_queues, GError **error)
{
  GstClStream *stream = g_new0 (GstClStream, 1);
  cl_int code = CL_SUCCESS;

  stream->device = device;
  stream->n_queues = n_queues;
  g_mutex_init (&stream->fence_lock);
  for (guint i = 0; i < GST_CL_N_QUEUES && code == CL_SUCCESS; i++) {
    stream->queues[i] = i < n_queues
        ? clCreateCommandQueue (device->context, device->info.id, 0, &code)
        : stream->queues[0];
  }
  if (!gst_cl_check (code, "clCreateCommandQueue", error))
    g_clear_pointer (&stream, gst_cl_stream_free);
  return stream;
}

void
gst_cl_stream_free (GstClStream *stream)
{
  g_clear_pointer (&stream->open_fence, gst_cl_fence_unref);
  for (guint i = 0; i < stream->n_queues && stream->queues[i]; i++) {
    clFinish (stream->queues[i]);
    clReleaseCommandQueue (stream->queues[i]);
  }
  g_mutex_clear (&stream->fence_lock);
  g_free (stream);
}

gboolean
gst_cl_stream_is_callers (GstClStream *stream)
{
  Owner *owner = g_atomic_pointer_get (&stream->owner);

  return owner && owner == g_private_get (&caller);
}

/* These two need the device's lock. */
static GstClStream *
find_stream (GstClDevice *device, Owner *owner)
{
  for (GSList *link = device->streams; link; link = link->next) {
    if (((GstClStream *) link->data)->owner == owner)
      return link->data;
  }
  return NULL;
}

static void
set_owner (GstClStream *stream, Owner *owner)
{
  Owner *old = stream->owner;

  g_atomic_pointer_set (
      &stream->owner, owner ? g_atomic_rc_box_acquire (owner) : NULL);
  g_atomic_int_add (&stream->device->streams_in_use, !old - !owner);
  g_clear_pointer (&old, g_atomic_rc_box_release);
}

gboolean
gst_cl_stream_join (GstClDevice *device, GstClStream **stream, GError **error)
{
  if (!g_private_get (&caller))
    g_private_set (&caller, g_atomic_rc_box_new0 (Owner));

  g_mutex_lock (&device->lock);
  GstClStream *next = find_stream (device, g_private_get (&caller));
  if (!next && *stream && g_atomic_int_get (&(*stream)->owner->has_ended))
    next = *stream;
  if (!next)
    next = find_stream (device, NULL);
  if (!next) {
    g_mutex_unlock (&device->lock);
    next = gst_cl_stream_new (device, GST_CL_N_QUEUES, error);
    if (!next)
      return FALSE;
    g_mutex_lock (&device->lock);
    device->streams = g_slist_prepend (device->streams, next);
  }
  set_owner (next, g_private_get (&caller));
  next->users++;
  g_mutex_unlock (&device->lock);

  g_clear_pointer (stream, gst_cl_stream_leave);
  *stream = next;
  return TRUE;
}

void
gst_cl_stream_leave (GstClStream *stream)
{
  g_mutex_lock (&stream->device->lock);
  if (--stream->users == 0)
    set_owner (stream, NULL);
  g_mutex_unlock (&stream->device->lock);
}
