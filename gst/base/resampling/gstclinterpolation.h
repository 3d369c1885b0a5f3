/* The interpolations.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

typedef enum {
  GST_CL_INTERPOLATION_NEAREST,
  GST_CL_INTERPOLATION_LOWER,
  GST_CL_INTERPOLATION_BILINEAR,
  GST_CL_INTERPOLATION_COSINE,
  GST_CL_INTERPOLATION_BICUBIC,
  GST_CL_INTERPOLATION_CATMULL_ROM,
  GST_CL_INTERPOLATION_LANCZOS,
} GstClInterpolation;

/* An interpolation as the kernels know it. */
typedef struct {
  /* Along each axis. 1 picks a sample. */
  gint taps;
  /* Keys' a for four taps; for two, whether to ease by a cosine. */
  gfloat curve;
} GstClCurve;

static inline GstClCurve
gst_cl_interpolation_get_curve (GstClInterpolation interpolation)
{
  static const GstClCurve curves[] = {
    [GST_CL_INTERPOLATION_NEAREST] = { 1 },
    [GST_CL_INTERPOLATION_LOWER] = { 1 },
    [GST_CL_INTERPOLATION_BILINEAR] = { 2, 0 },
    [GST_CL_INTERPOLATION_COSINE] = { 2, 1 },
    [GST_CL_INTERPOLATION_BICUBIC] = { 4, -1 },
    [GST_CL_INTERPOLATION_CATMULL_ROM] = { 4, -0.5f },
    [GST_CL_INTERPOLATION_LANCZOS] = { 6 },
  };

  return curves[interpolation];
}
