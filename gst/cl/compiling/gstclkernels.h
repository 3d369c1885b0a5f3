/* An element's own kernel objects, and the builds that it waits for.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclprogram.h"

/* Belongs to one thread. */
typedef struct _GstClKernels GstClKernels;

typedef enum {
  GST_CL_KERNELS_READY,
  GST_CL_KERNELS_FAILED,
  GST_CL_KERNELS_BUILDING,
  /* A kernel needs lower groups, so all must be asked for again. */
  GST_CL_KERNELS_REGROUPED,
} GstClKernelsState;

GstClKernels *gst_cl_kernels_new (GstClDevice *device);
void gst_cl_kernels_free (GstClKernels *self);

/* Adds kernels/@program, a static string, for planes of @type. The build of one
 * that is @needed starts at once. The others are spares. */
void gst_cl_kernels_add (GstClKernels *self, const gchar *program,
    const GstClSampleType *type, gboolean needed);
/* Makes all programs spares. */
void gst_cl_kernels_need_none (GstClKernels *self);

/* Adds a user's program, whose build starts at once. It goes by the address of
 * its whole @text, which is a GRefString. */
void gst_cl_kernels_add_text (GstClKernels *self, gchar *text,
    const GstClSampleType *type, gboolean needed);
/* Says how far the build of such a program is. Never waits. */
GstClKernelsState gst_cl_kernels_poll_text (GstClKernels *self, gchar *text,
    const GstClSampleType *type, GError **error);
/* Frees those that have not been added since gst_cl_kernels_need_none (). */
void gst_cl_kernels_drop_texts (GstClKernels *self);

/* Waits at most @timeout microseconds for the needed programs. */
GstClKernelsState gst_cl_kernels_wait (
    GstClKernels *self, gint64 timeout, GError **error);

/* Builds the spares one at a time, if it is called again and again. Never
 * waits. */
void gst_cl_kernels_build_spares (GstClKernels *self);

guint gst_cl_kernels_get_group_rows (GstClKernels *self);

/* Looks among the needed programs, once they are ready. */
GstClBuiltKernel *gst_cl_kernels_find (
    GstClKernels *self, const gchar *name, const GstClSampleType *type);
