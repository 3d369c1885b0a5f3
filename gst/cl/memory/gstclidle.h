/* Storage that waits to be used again.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclstorage.h"

typedef enum {
  GST_CL_STORAGE_HAS_HOST_SIDE = 1 << 0,
  /* The CPU will use it first, and not the device. */
  GST_CL_STORAGE_STARTS_ON_HOST = 1 << 1,
  /* If it is new, it counts in the device's statistics. Such storage is kept
   * apart, or the number of results under way would change the count. */
  GST_CL_STORAGE_IS_COUNTED = 1 << 2,
} GstClStorageFlags;

/* One for each device. Thread-safe. */
GstClIdle *gst_cl_idle_new (GstClDevice *device);
void gst_cl_idle_free (GstClIdle *self);

/* Returns idle or new storage for @size bytes and the guards, with any
 * contents. */
GstClStorage *gst_cl_idle_take (
    GstClIdle *self, guint64 size, GstClStorageFlags flags, GError **error);
void gst_cl_idle_add (GstClIdle *self, GstClStorage *storage);
