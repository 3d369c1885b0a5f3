/* Affine maps of the plane.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclaffine.h"

GstClPoint
gst_cl_affine_apply (const GstClAffine *affine, GstClPoint point)
{
  return (GstClPoint){
    affine->origin.x + point.x * affine->across.x + point.y * affine->down.x,
    affine->origin.y + point.x * affine->across.y + point.y * affine->down.y,
  };
}

void
gst_cl_affine_pin (GstClAffine *affine, GstClPoint from, GstClPoint to)
{
  affine->origin = to;
  affine->origin =
      gst_cl_affine_apply (affine, (GstClPoint){ -from.x, -from.y });
}

GstClAffine
gst_cl_affine_invert (const GstClAffine *affine)
{
  GstClPoint across = affine->across, down = affine->down;
  gdouble area = across.x * down.y - across.y * down.x;
  GstClAffine inverse = {
    .across = { down.y / area, -across.y / area },
    .down = { -down.x / area, across.x / area },
  };

  gst_cl_affine_pin (&inverse, affine->origin, (GstClPoint){ 0, 0 });
  return inverse;
}

gboolean
gst_cl_affine_is_oblique (const GstClAffine *affine)
{
  return affine->across.x != 0 && affine->across.y != 0;
}
