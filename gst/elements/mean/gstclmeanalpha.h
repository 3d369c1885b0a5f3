/* The host's view of kernels/mean/alpha.cl: alpha as a weight.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/gstclframe.h"

typedef struct {
  GstClPlane plane;
  /* Alpha's lane in @plane, or -1 if nothing is weighted by it. */
  gint lane;
} GstClMeanAlpha;

/* The arguments for ALPHA, to weigh the plane @weighted. */
#define GST_CL_MEAN_ALPHA(alpha, weighted) \
  GST_CL_IN (&(alpha)->plane), GST_CL_INT ((alpha)->lane, (weighted)->sub_x > 1)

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
