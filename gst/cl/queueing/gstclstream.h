/* The queues of one streaming thread.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/device/gstcldevice.h"

/* A queue for each, so that transfers both ways overlap with kernels. */
typedef enum {
  GST_CL_UPLOAD,
  GST_CL_COMPUTE,
  GST_CL_DOWNLOAD,
  GST_CL_N_QUEUES,
} GstClQueue;

typedef struct _GstClFence GstClFence;

/* Filters in one thread share a stream, so their kernels follow each other with
 * no event between. Only that thread launches on it, but any may transfer. It
 * lasts as long as its device. */
struct _GstClStream {
  GstClDevice *device;
  cl_command_queue queues[GST_CL_N_QUEUES];
  guint n_queues;

  /* Under the device's lock. @owner is also atomic. */
  struct _GstClOwner *owner;
  guint users;

  GMutex fence_lock;
  GstClFence *open_fence;
};

/* With fewer than GST_CL_N_QUEUES, the first queue stands in for the rest. Each
 * queue makes every call into NVIDIA's driver a little slower. */
GstClStream *gst_cl_stream_new (
    GstClDevice *device, guint n_queues, GError **error);
void gst_cl_stream_free (GstClStream *stream);

gboolean gst_cl_stream_is_callers (GstClStream *stream);

/* Makes *@stream the calling thread's, leaving the one that it was, if any. */
gboolean gst_cl_stream_join (
    GstClDevice *device, GstClStream **stream, GError **error);
void gst_cl_stream_leave (GstClStream *stream);
