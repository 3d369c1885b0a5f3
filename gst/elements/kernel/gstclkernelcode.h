/* Reads and checks a user's kernel, before any compiler sees it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib-object.h>

/* One reading of a kernel. It is constant, and counts its references. */
typedef struct {
  /* The file's name, or the text. NULL stands for no kernel. */
  gchar *origin;
  gboolean is_file;
  /* A GRefString: the text, after a line that gives the compiler its name. */
  gchar *text;
  /* Why there is no text, with the cure. */
  GError *error;
} GstClKernelCode;

#define GST_TYPE_CL_KERNEL_CODE (gst_cl_kernel_code_get_type ())
GType gst_cl_kernel_code_get_type (void);

GstClKernelCode *gst_cl_kernel_code_read (
    const gchar *origin, gboolean is_file);
GstClKernelCode *gst_cl_kernel_code_ref (GstClKernelCode *code);
void gst_cl_kernel_code_unref (GstClKernelCode *code);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClKernelCode, gst_cl_kernel_code_unref)
