/* Rays, and the 3x3 matrices that turn them or map one plane to another.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclwarpprojective.h"

#include <math.h>

GstClProjective
gst_cl_projective_multiply (GstClProjective second, GstClProjective first)
{
  GstClProjective product = { 0 };

  for (gint row = 0; row < 3; row++) {
    for (gint column = 0; column < 3; column++) {
      for (gint i = 0; i < 3; i++)
        product.rows[row][column] +=
            second.rows[row][i] * first.rows[i][column];
    }
  }
  return product;
}

static gdouble
find_cofactor (const GstClProjective *self, gint row, gint column)
{
  const gdouble *next = self->rows[(row + 1) % 3],
                *last = self->rows[(row + 2) % 3];

  return next[(column + 1) % 3] * last[(column + 2) % 3] -
      next[(column + 2) % 3] * last[(column + 1) % 3];
}

GstClProjective
gst_cl_projective_invert (const GstClProjective *self)
{
  GstClProjective inverse;
  gdouble determinant = 0;

  for (gint i = 0; i < 3; i++)
    determinant += self->rows[0][i] * find_cofactor (self, 0, i);
  for (gint i = 0; i < 9; i++)
    inverse.rows[i / 3][i % 3] =
        find_cofactor (self, i % 3, i / 3) / determinant;
  return inverse;
}

GstClProjective
gst_cl_projective_turn (GstClRayAxis axis, gdouble radians)
{
  guint from = (axis + 1) % 3, to = (axis + 2) % 3;
  GstClProjective turn = { 0 };

  turn.rows[axis][axis] = 1;
  turn.rows[from][from] = turn.rows[to][to] = cos (radians);
  turn.rows[to][from] = sin (radians);
  turn.rows[from][to] = -sin (radians);
  return turn;
}

/* Takes the three axes and their sum to the four @points. */
static GstClProjective
from_axes (const GstClPoint points[4])
{
  GstClProjective three = { { { points[0].x, points[1].x, points[2].x },
      { points[0].y, points[1].y, points[2].y }, { 1, 1, 1 } } };
  GstClProjective inverse = gst_cl_projective_invert (&three);
  GstClRay lengths = gst_cl_projective_apply (
      &inverse, (GstClRay){ points[3].x, points[3].y, 1 });

  return gst_cl_projective_multiply (three,
      (GstClProjective){
          { { lengths.x }, { 0, lengths.y }, { 0, 0, lengths.z } } });
}

GstClProjective
gst_cl_projective_to_corners (
    gint width, gint height, const GstClPoint corners[4])
{
  /* A side of one pixel has the corners at that pixel's edges. */
  gdouble left = width > 1 ? 0 : -0.5, right = width - 1 - left;
  gdouble top = height > 1 ? 0 : -0.5, bottom = height - 1 - top;
  GstClProjective to_own = from_axes ((GstClPoint[]){
      { left, top }, { right, top }, { right, bottom }, { left, bottom } });

  return gst_cl_projective_multiply (
      from_axes (corners), gst_cl_projective_invert (&to_own));
}
