/* An open OpenCL device, shared by all elements of a process that use it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstcldiscovery.h"
#include "kernels/common/plane.h"

#include <glib-object.h>

/* A queue for each, so that transfers both ways overlap with kernels. */
typedef enum {
  GST_CL_UPLOAD,
  GST_CL_COMPUTE,
  GST_CL_DOWNLOAD,
  GST_CL_N_QUEUES,
} GstClQueue;

/* The two ways in which kernels are written. */
typedef enum {
  GST_CL_SHAPE_GPU,
  GST_CL_SHAPE_CPU,
  GST_CL_N_SHAPES,
} GstClShape;

typedef struct _GstClFence GstClFence;

#define GST_TYPE_CL_DEVICE (gst_cl_device_get_type ())
G_DECLARE_FINAL_TYPE (GstClDevice, gst_cl_device, GST, CL_DEVICE, GObject)

/* Thread-safe. It closes when its last user, block included, lets go. */
struct _GstClDevice {
  GObject parent;

  /* Constant once open. */
  GstClDeviceInfo info;
  cl_context context;
  cl_command_queue queues[GST_CL_N_QUEUES];
  /* The CPU and the device see the same bytes, so nothing is copied. */
  gboolean shares_memory;
  GstClShape shape;
  /* Kernels have no events of their own. */
  gboolean uses_fences;
  /* Height of the work-groups of every GRID_KERNEL. */
  guint group_rows;
  /* Work-items of every BAND_KERNEL. */
  guint bands;

  /* Atomic. */
  gsize uploads, downloads, allocations;
  gint faulty;

  /* Held from a launch until it is recorded. */
  GMutex launch_lock;

  GMutex fence_lock;
  GstClFence *open_fence;

  /* Newest first; gstclprogram.c guards it. */
  GQueue recent_programs;

  GMutex blocks_lock;
  GQueue idle_blocks;
  guint64 idle_bytes;
};

/* @wanted is a value of the "device" property. */
GstClDevice *gst_cl_device_open (const gchar *wanted, GError **error);

/* A failure can leave a context dead, so whoever opens the device from now on
 * gets a new one. */
void gst_cl_device_mark_faulty (GstClDevice *device);
