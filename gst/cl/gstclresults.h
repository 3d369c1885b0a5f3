/* Small results of kernels, handed to the CPU without holding up the stream.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclblock.h"

/* Belongs to one thread, and calls back, in order, from one of its own. */
typedef struct _GstClResults GstClResults;

typedef void (*GstClResultFunc) (gconstpointer contents, gpointer user_data);

GstClResults *gst_cl_results_new (GstClDevice *device, GstClReporter *reporter);
void gst_cl_results_free (GstClResults *self);

/* Begins a result of @size bytes, at *@offset in the block that this returns,
 * or NULL on failure. @user_data is freed with g_free (), even if @func is
 * never called. */
GstClBlock *gst_cl_results_begin (GstClResults *self, gsize size, gsize *offset,
    GstClResultFunc func, gpointer user_data);

/* Ends the result that was begun, if any, and drops it unless it is @written:
 * its kernels are enqueued and flushed. */
void gst_cl_results_end (GstClResults *self, gboolean written);

/* Waits until all results that have ended are handed over. */
void gst_cl_results_drain (GstClResults *self);
