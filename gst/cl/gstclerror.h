/* OpenCL failures in words, and where they go.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <CL/cl.h>
#include <glib.h>

#define GST_CL_ERROR (gst_cl_error_quark ())
GQuark gst_cl_error_quark (void);

typedef enum {
  GST_CL_ERROR_NO_DEVICE,
  GST_CL_ERROR_NO_MEMORY,
  GST_CL_ERROR_DRIVER,
  /* The compiler refused a program; the device is as good as before. */
  GST_CL_ERROR_BUILD,
  GST_CL_ERROR_SETTINGS,
  GST_CL_ERROR_FRAME,
} GstClError;

/* Returns whether @code, which @call gave, means success; else sets @error. */
gboolean gst_cl_check (cl_int code, const gchar *call, GError **error);

/* Takes failures from any thread and passes on the first. Commands keep one,
 * because a failure often shows long after its frame has left the element. */
typedef struct _GstClReporter GstClReporter;
typedef void (*GstClReportFunc) (const GError *error, gpointer user_data);

GstClReporter *gst_cl_reporter_new (
    GstClReportFunc func, gpointer user_data, GDestroyNotify destroy);
GstClReporter *gst_cl_reporter_ref (GstClReporter *reporter);
void gst_cl_reporter_unref (GstClReporter *reporter);
void gst_cl_reporter_report (GstClReporter *reporter, const GError *error);
gboolean gst_cl_reporter_has_failed (GstClReporter *reporter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClReporter, gst_cl_reporter_unref)
