/* Takes failures from any thread, and passes on the first.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclerror.h"

/* The longest that a thread waits for another which is calling the application.
 * That call may in turn be waiting for the first thread. */
#define GST_CL_PATIENCE_US G_TIME_SPAN_SECOND

/* Commands keep one, because a failure often shows long after its frame has
 * left the element. */
typedef struct _GstClReporter GstClReporter;
typedef void (*GstClReportFunc) (const GError *error, gpointer user_data);

GstClReporter *gst_cl_reporter_new (
    GstClReportFunc func, gpointer user_data, GDestroyNotify destroy);
GstClReporter *gst_cl_reporter_ref (GstClReporter *reporter);
void gst_cl_reporter_unref (GstClReporter *reporter);

/* Does nothing if @error is NULL. */
void gst_cl_reporter_report (GstClReporter *reporter, const GError *error);

/* A thread that learns of a failure also sees that it is passed on. Else the
 * stream could end, with a vague error from its source, ahead of the cause. */
gboolean gst_cl_reporter_has_failed (GstClReporter *reporter);

/* Start with this any block in which the application must not be called: one
 * that holds a lock or a claim, or uses what a stop frees. What the thread
 * reports or defers in it is passed on when the outermost such block ends. */
#define GST_CL_DEFER_REPORTS \
  g_auto (GstClDeferral) deferral G_GNUC_UNUSED = gst_cl_deferral_begin ()

/* The same for a function that other elements call, under locks that a stop
 * would wait for. Another thread then passes on a failure. */
#define GST_CL_DEFER_REPORTS_ASIDE \
  g_auto (GstClAsideDeferral) deferral G_GNUC_UNUSED = gst_cl_deferral_begin ()

/* Calls @func then, or at once outside such a block. */
typedef void (*GstClDeferredFunc) (gpointer data);
void gst_cl_defer (GstClDeferredFunc func, gpointer data);

/* Whether it is the outermost. */
typedef gboolean GstClDeferral, GstClAsideDeferral;
GstClDeferral gst_cl_deferral_begin (void);
/* Also ends a block early. */
void gst_cl_deferral_end (GstClDeferral unused);
void gst_cl_deferral_end_aside (GstClDeferral unused);

G_DEFINE_AUTO_CLEANUP_FREE_FUNC (GstClDeferral, gst_cl_deferral_end, FALSE)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC (
    GstClAsideDeferral, gst_cl_deferral_end_aside, FALSE)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClReporter, gst_cl_reporter_unref)
