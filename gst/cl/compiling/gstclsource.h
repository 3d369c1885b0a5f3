/* Puts together the text of a program from the files of kernels/.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/device/gstcldevice.h"

/* Embedded by the build. The list ends with NULLs. */
typedef struct {
  const gchar *path;
  const gchar *text;
} GstClKernelFile;

extern const GstClKernelFile gst_cl_kernel_files[];

/* Returns kernels/NAME-gpu.cl or NAME-cpu.cl, or else NAME.cl, with all that it
 * includes, for planes of @step. */
const gchar *gst_cl_source_get (const gchar *name, GstClShape shape, gint step);
