/* Storage that waits to be used again.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclstorage.h"

/* One for each device. Thread-safe. */
GstClIdle *gst_cl_idle_new (GstClDevice *device);
void gst_cl_idle_free (GstClIdle *self);

/* Returns idle or new storage for @size bytes and the guards, with any
 * contents. */
GstClStorage *gst_cl_idle_take (
    GstClIdle *self, guint64 size, GstClBlockKind kind, GError **error);
void gst_cl_idle_add (GstClIdle *self, GstClStorage *storage);
