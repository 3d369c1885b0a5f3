/* Compiles programs for a device, each on a thread of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclplane.h"

typedef struct {
  cl_kernel handle;
  gchar name[64];
  gsize group[3];
} GstClKernel;

/* Thread-safe. It must not outlive its device. */
typedef struct _GstClProgram GstClProgram;

/* Returns a reference to the program with this @text for samples of @type. If
 * the device has none, its build starts, and goes on in the background. */
GstClProgram *gst_cl_program_get (
    GstClDevice *device, const gchar *text, const GstClSampleType *type);
void gst_cl_program_unref (GstClProgram *program);

/* Waits for the build. Returns GstClKernels that are the caller's alone. */
GArray *gst_cl_program_new_kernels (GstClProgram *program, GError **error);
