/* OpenCL failures in words.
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
