/* An open OpenCL device, shared by all elements of a process that use it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstcldiscovery.h"
#include "gstcldriverlock.h"
#include "gstclreporter.h"
#include "kernels/common/picture.h"

#include <glib-object.h>

/* The two ways in which kernels are written. */
typedef enum {
  GST_CL_SHAPE_GPU,
  GST_CL_SHAPE_CPU,
  GST_CL_N_SHAPES,
} GstClShape;

typedef struct _GstClIdle GstClIdle;
typedef struct _GstClStream GstClStream;

#define GST_TYPE_CL_DEVICE (gst_cl_device_get_type ())
G_DECLARE_FINAL_TYPE (GstClDevice, gst_cl_device, GST, CL_DEVICE, GObject)

/* Thread-safe. It closes when its last user, block included, lets go. */
struct _GstClDevice {
  GObject parent;

  /* Constant once open. */
  GstClDeviceInfo info;
  cl_context context;
  /* For storage that no stream is using. Nothing in it waits for a kernel. */
  GstClStream *service;
  GstClIdle *idle;
  /* The CPU and the device see the same bytes, so nothing is copied. */
  gboolean shares_memory;
  GstClShape shape;
  /* Kernels have no events of their own. */
  gboolean uses_fences;
  /* No other process compiles for it, which takes less time in all. */
  gboolean compiles_here;
  /* Height of the work-groups of a GRID_KERNEL, unless it needs a lower. */
  guint group_rows;
  /* Work-items of every BAND_KERNEL. */
  guint bands;

  /* Atomic. */
  gsize uploads, downloads, allocations;
  gint streams_in_use;
  /* Atomic. A failure can leave a context dead, so whoever opens the device
   * after one gets a new context. */
  gint faulty;

  GMutex lock;
  GSList *streams;

  /* Held while a frame is enqueued, on a device that uses fences. NVIDIA's
   * driver takes half as long again for calls that come from many threads at
   * once. */
  GstClDriverLock driver_lock;

  /* Newest first; gstclprogram.c guards it. */
  GQueue recent_programs;
};

/* @wanted is a value of the "device" property. */
GstClDevice *gst_cl_device_open (const gchar *wanted, GError **error);
