/* Resamples a plane along an affine map: the launches of clrotate.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclturn.h"

G_BEGIN_DECLS

typedef enum {
  GST_CL_INTERPOLATION_NEAREST,
  GST_CL_INTERPOLATION_LOWER,
  GST_CL_INTERPOLATION_BILINEAR,
  GST_CL_INTERPOLATION_COSINE,
  GST_CL_INTERPOLATION_BICUBIC,
  GST_CL_INTERPOLATION_CATMULL_ROM,
} GstClInterpolation;

/* As in kernels/rotate-tile.cl. */
typedef enum {
  GST_CL_EDGE_IGNORE,
  GST_CL_EDGE_CLAMP,
  GST_CL_EDGE_WRAP,
} GstClEdge;

typedef struct {
  GstClInterpolation interpolation;
  GstClEdge edge;
  /* ARGB. */
  guint background;
} GstClSampling;

extern const GstClSource gst_cl_warp_source;

/* @info describes @in. */
void gst_cl_warp_frame (GstClJob *job, const GstClTurn *turn,
    const GstClSampling *sampling, const GstVideoInfo *info,
    const GstClFrame *in, const GstClFrame *out);

G_END_DECLS
