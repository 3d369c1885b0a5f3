/* Rays, and the 3x3 matrices that turn them or map one plane to another.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/geometry/gstclaffine.h"

/* x is to the right, y down and z ahead. Its length does not matter. */
typedef struct {
  gdouble x, y, z;
} GstClRay;

typedef struct {
  gdouble rows[3][3];
} GstClProjective;

typedef enum {
  GST_CL_AXIS_X,
  GST_CL_AXIS_Y,
  GST_CL_AXIS_Z,
} GstClRayAxis;

static inline GstClRay
gst_cl_projective_apply (const GstClProjective *self, GstClRay ray)
{
  const gdouble (*m)[3] = self->rows;

  return (GstClRay){ m[0][0] * ray.x + m[0][1] * ray.y + m[0][2] * ray.z,
    m[1][0] * ray.x + m[1][1] * ray.y + m[1][2] * ray.z,
    m[2][0] * ray.x + m[2][1] * ray.y + m[2][2] * ray.z };
}

/* The result applies @first, and then @second. */
GstClProjective gst_cl_projective_multiply (
    GstClProjective second, GstClProjective first);
GstClProjective gst_cl_projective_invert (const GstClProjective *self);
GstClProjective gst_cl_projective_turn (GstClRayAxis axis, gdouble radians);
/* Takes the corner pixels of a picture of this size to @corners. */
GstClProjective gst_cl_projective_to_corners (
    gint width, gint height, const GstClPoint corners[4]);
