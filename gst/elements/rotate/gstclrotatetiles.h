/* Resamples a plane along an affine map: the launches of clrotate.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclrotategeometry.h"
#include "kernels/rotate/rotate.h"

typedef enum {
  GST_CL_INTERPOLATION_NEAREST,
  GST_CL_INTERPOLATION_LOWER,
  GST_CL_INTERPOLATION_BILINEAR,
  GST_CL_INTERPOLATION_COSINE,
  GST_CL_INTERPOLATION_BICUBIC,
  GST_CL_INTERPOLATION_CATMULL_ROM,
} GstClInterpolation;

typedef struct {
  GstClInterpolation interpolation;
  GstClEdge edge;
  /* ARGB. */
  guint background;
} GstClSampling;

/* The launch for one plane; see Warp in kernels/rotate/tile.cl. */
typedef struct {
  const gchar *kernel;
  gint columns, rows, lanes;
  /* Arrays, because GObject does not align an instance for wide vectors. */
  cl_long map[8];
  cl_int sizes[4];
  cl_int edge;
  cl_uint background;
  cl_float curve;
} GstClWarp;

/* Fills in @warps for the planes of @in, which @info describes. Returns FALSE
 * if positions would not fit the kernels' numbers. */
gboolean gst_cl_warps_init (GstClWarp *warps, const GstClDevice *device,
    const GstClTurn *turn, const GstClSampling *sampling,
    const GstVideoInfo *info, const GstClFrame *in);

void gst_cl_warp_launch (const GstClWarp *warp, GstClLauncher *launcher,
    const GstClPlane *in, const GstClPlane *out);
