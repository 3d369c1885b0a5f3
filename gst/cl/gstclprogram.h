/* Compiles the embedded kernels for a device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclplane.h"

G_BEGIN_DECLS

/* A file of kernels/, embedded by the build. The list ends with NULLs. */
typedef struct {
  const gchar *name;
  const gchar *text;
} GstClKernelFile;

extern const GstClKernelFile gst_cl_kernel_files[];

/* Each name stands for those of NAME.cl and NAME-gpu.cl or NAME-cpu.cl that
 * exist; "features" and "plane" always come first. */
typedef struct {
  const gchar *names[3];
  /* Constants that host and kernels share, as -D options; may be NULL. */
  const gchar *defines;
} GstClSource;

#define GST_CL_DEFINE(macro) " -D" #macro "=" G_STRINGIFY (macro)

typedef struct {
  /* Use it under the device's launch lock. */
  cl_kernel handle;
  gchar name[64];
  gsize group[3];
} GstClKernel;

/* Constant once built. */
typedef struct _GstClProgram GstClProgram;

/* Builds on first use. The device owns the result. */
GstClProgram *gst_cl_program_get (GstClDevice *device,
    const GstClSource *source, const GstClSampleType *type, GError **error);
void gst_cl_program_free (GstClProgram *program);

const GstClKernel *gst_cl_program_find (
    const GstClProgram *program, const gchar *name);

G_END_DECLS
