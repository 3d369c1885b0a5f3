/* The host's view of kernels/mean/alpha.cl: alpha as a weight.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/memory/gstclframe.h"

typedef struct {
  GstClPlane plane;
  /* Alpha's lane in @plane, or -1 if nothing is weighted by it. */
  gint lane;
  /* Whether @plane and what it weighs each hold two fields. */
  gboolean has_fields;
} GstClMeanAlpha;

/* From one row of alpha to the next for subsampled chroma, and else 0. */
static inline gint
gst_cl_mean_alpha_row_step (
    const GstClMeanAlpha *alpha, const GstClPlane *weighted)
{
  if (weighted->sub_x == 1)
    return 0;
  return alpha->has_fields && weighted->layout.height > 1 ? 2 : 1;
}

/* The arguments for ALPHA, to weigh the plane @weighted. */
#define GST_CL_MEAN_ALPHA(alpha, weighted) \
  GST_CL_IN (&(alpha)->plane), \
      GST_CL_INT ((alpha)->lane, gst_cl_mean_alpha_row_step (alpha, weighted))

/* Alpha is in the last plane, if the format has any. */
static inline GstClMeanAlpha
gst_cl_mean_find_alpha (const GstClFrame *frame, gboolean by_alpha)
{
  GstClMeanAlpha alpha = { frame->planes[frame->n_planes - 1], -1 };

  for (gint lane = 0; by_alpha && lane < alpha.plane.type.step; lane++) {
    if (alpha.plane.components[lane] == GST_VIDEO_COMP_A)
      alpha.lane = lane;
  }
  return alpha;
}

/* What weighs the samples of @plane. A plane of alpha gets the plain mean. */
static inline GstClMeanAlpha
gst_cl_mean_alpha_for (GstClMeanAlpha alpha, const GstClPlane *plane)
{
  if (plane->components[0] == GST_VIDEO_COMP_A && plane->type.step == 1)
    alpha.lane = -1;
  return alpha;
}
