/* One event for many kernels, made only when somebody needs it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclfence.h"

struct _GstClFence {
  GstClStream *stream;
  gint passed;

  /* Under the stream's fence lock. */
  cl_event marker;
  GError *error;
};

GstClFence *
gst_cl_fence_join (GstClStream *stream)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&stream->fence_lock);

  if (!stream->open_fence) {
    stream->open_fence = g_atomic_rc_box_new0 (GstClFence);
    stream->open_fence->stream = stream;
  }
  return g_atomic_rc_box_acquire (stream->open_fence);
}

static void
fence_clear (gpointer data)
{
  GstClFence *fence = data;

  g_clear_pointer (&fence->marker, clReleaseEvent);
  g_clear_error (&fence->error);
}

void
gst_cl_fence_unref (GstClFence *fence)
{
  g_atomic_rc_box_release_full (fence, fence_clear);
}

cl_event
gst_cl_fence_close (GstClFence *fence, GError **error)
{
  GstClStream *stream = fence->stream;
  cl_command_queue queue = stream->queues[GST_CL_COMPUTE];
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&stream->fence_lock);

  if (fence == stream->open_fence) {
    if (gst_cl_check (
            clEnqueueMarkerWithWaitList (queue, 0, NULL, &fence->marker),
            "clEnqueueMarkerWithWaitList", &fence->error))
      gst_cl_check (clFlush (queue), "clFlush", &fence->error);

    /* With no event to wait for, this is how its kernels' memory gets free. */
    gboolean finished = fence->error && clFinish (queue) == CL_SUCCESS;
    g_clear_pointer (&stream->open_fence, gst_cl_fence_unref);

    /* The kernels have run, so only the caller has a failure to report. */
    if (finished) {
      gst_cl_fence_set_passed (fence);
      g_propagate_error (error, g_steal_pointer (&fence->error));
      return NULL;
    }
  }

  if (!fence->error)
    return fence->marker;
  g_propagate_error (error, g_error_copy (fence->error));
  return NULL;
}

void
gst_cl_fence_set_passed (GstClFence *fence)
{
  g_atomic_int_set (&fence->passed, TRUE);
}

gboolean
gst_cl_fence_is_passed (GstClFence *fence)
{
  return g_atomic_int_get (&fence->passed);
}
