/* Compiles programs for a device, each on a thread of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/memory/gstclpicture.h"
#include "gstclcompiler.h"

/* What a program is compiled for. One of step 2 serves step 1 too. */
typedef struct {
  gint step, bytes;
} GstClSampleType;

static inline GstClSampleType
gst_cl_plane_get_sample_type (const GstClPlane *plane)
{
  return (GstClSampleType){ plane->step, gst_cl_plane_sample_bytes (plane) };
}

/* Thread-safe. It must not outlive its device. */
typedef struct _GstClProgram GstClProgram;

/* Returns a reference to the program with this @text for samples of @type, in
 * groups of @group_rows. If the device has none, its build starts, and goes on
 * in the background. For @by_user, see GstClRecipe. */
GstClProgram *gst_cl_program_get (GstClDevice *device, const gchar *text,
    gboolean by_user, const GstClSampleType *type, guint group_rows);
/* The device does not keep @program for a restart: it ends with its users. */
void gst_cl_program_forget (GstClProgram *program);
/* Undoes gst_cl_program_get (). The build of a user's program ends when nobody
 * wants it any more. */
void gst_cl_program_let_go (GstClProgram *program);
/* For the device's own references. */
void gst_cl_program_unref (GstClProgram *program);

/* Returns whether the build has ended by the monotonic time @deadline. */
gboolean gst_cl_program_wait (GstClProgram *program, gint64 deadline);

/* Once it has, returns GstClBuiltKernels that are the caller's alone. */
GArray *gst_cl_program_new_kernels (GstClProgram *program, GError **error);
