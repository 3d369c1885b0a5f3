/* Small results of kernels, handed to the CPU without holding up the stream.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/memory/gstclblock.h"

/* Belongs to one thread, and calls back, in order, from one of its own. A call
 * may wait for the first thread, which therefore never waits for one for long.
 */
typedef struct _GstClResults GstClResults;

/* @call counts from 0. Each call should post one message at most, since the
 * application may answer any with a seek. */
typedef void (*GstClResultFunc) (
    gconstpointer contents, guint call, gpointer user_data);

/* @owner is kept alive during each call. Freeing finishes first. */
GstClResults *gst_cl_results_new (
    GstClDevice *device, GstClReporter *reporter, GObject *owner);
void gst_cl_results_free (GstClResults *self);

/* Begins a result of @size bytes, at *@offset in the block that this returns,
 * or NULL on failure. @user_data is freed with g_free (), even if @func is
 * never called. */
GstClBlock *gst_cl_results_begin (GstClResults *self, gsize size, gsize *offset,
    guint n_calls, GstClResultFunc func, gpointer user_data);

/* Ends the result that was begun, if any, and drops it unless it is @written:
 * its kernels are enqueued and flushed. */
void gst_cl_results_end (GstClResults *self, gboolean written);

/* Waits at most @timeout microseconds if the calls have fallen behind. Returns
 * whether a frame that has @waited so long before may go on. */
gboolean gst_cl_results_throttle (
    GstClResults *self, gint64 waited, gint64 timeout);

/* Returns whether all results that have ended are handed over, within @timeout
 * microseconds. A call that outlasts GST_CL_PATIENCE_US is overtaken. */
gboolean gst_cl_results_wait (GstClResults *self, gint64 timeout);

/* Hands over what it can in a quarter of a second, and drops the rest. */
void gst_cl_results_finish (GstClResults *self);
