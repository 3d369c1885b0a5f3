/* The OpenCL buffers behind a block, and their recycling.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclcommand.h"

/* OpenCL promises this alignment, which the host side therefore has. */
#define GST_CL_ALIGNMENT 128

/* Its user locks it. */
typedef struct {
  cl_mem buffer;
  gsize capacity;
  /* Where memory is not shared: page-locked memory, mapped for good. */
  cl_mem pinned;
  /* The mapping of @pinned, or of @buffer while the CPU has that. */
  guint8 *host;
  /* The latest command on each queue that touches it, even from an earlier
   * life: storage is recycled without waiting. */
  GstClCommand *latest[GST_CL_N_QUEUES];
  GList link;
} GstClStorage;

/* Returns storage for @size bytes and the guards, with any contents. If it is
 * new and @counted, it counts in the device's statistics. */
GstClStorage *gst_cl_storage_acquire (GstClDevice *device, guint64 size,
    gboolean with_host_side, gboolean counted, GstClReporter *reporter,
    GError **error);
void gst_cl_storage_release (GstClDevice *device, GstClStorage *storage);
void gst_cl_storage_free_idle (GstClDevice *device);

/* Records the outcome of a clEnqueue call on a transfer @queue, and flushes. */
gboolean gst_cl_storage_submit (GstClDevice *device, GstClStorage *storage,
    GstClQueue queue, cl_int code, cl_event event, const gchar *call,
    GstClReporter *reporter, GError **error);
