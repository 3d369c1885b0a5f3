/* Device memory of another API's, which OpenCL copies to and from blocks.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/queueing/gstcllauncher.h"

#define GST_CL_UUID_SIZE 16

/* Belongs to one thread. Failures go to the launcher that is passed in. */
typedef struct _GstClExternal GstClExternal;

/* Returns whether the device can import memory, and if so gives the UUID of the
 * card whose memory that must be. */
gboolean gst_cl_external_get_card (
    GstClLauncher *launcher, guint8 uuid[GST_CL_UUID_SIZE]);

/* Takes @fd, an opaque descriptor of @size bytes. Returns NULL on failure. */
GstClExternal *gst_cl_external_new (
    GstClLauncher *launcher, gint fd, gsize size);
/* Waits for its copies. */
void gst_cl_external_free (GstClExternal *self);

/* Starts a copy of its first @size bytes. With GST_CL_WRITE they go to @offset
 * in @block, and with GST_CL_READ they come from there. Wait for each before
 * the next. */
gboolean gst_cl_external_copy (GstClExternal *self, GstClLauncher *launcher,
    GstClBlock *block, GstClAccess access, gsize offset, gsize size);

/* After this the other API may use the memory, until the next copy. Returns
 * FALSE if the last copy, or anything that led to it, has failed. */
gboolean gst_cl_external_wait (GstClExternal *self);
