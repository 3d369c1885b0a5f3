/* Turns a dilation or an erosion into a few launches.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/gstcljob.h"
#include "gstclmask.h"

G_BEGIN_DECLS

extern const GstClSource gst_cl_morphology_source;

typedef struct {
  /* The runs of any shape, or NULL for a rectangle or cross of @extent. */
  GBytes *mask;
  gboolean cross;
  GstClExtent extent;

  gint iterations;
  /* The code value of samples outside, or -1 if they take no part. */
  gint border;
} GstClMorphology;

typedef enum {
  GST_CL_STEP_DILATE = 0,
  GST_CL_STEP_ERODE = 1 << 0,
  GST_CL_STEP_REFLECTED = 1 << 1,
} GstClMorphologyStep;

/* The lanes of @out that are not to be filtered come from @original. */
void gst_cl_morphology_apply (const GstClMorphology *morphology,
    GstClMorphologyStep step, GstClJob *job, const GstClPlane *original,
    const GstClPlane *in, const GstClPlane *out);

/* Makes @out the dilation of @in less its erosion. */
void gst_cl_morphology_gradient (const GstClMorphology *morphology,
    GstClJob *job, const GstClPlane *in, const GstClPlane *out);

G_END_DECLS
