/* What both shapes of the morphology kernels share.
 *
 * They only ever take a maximum. An erosion inverts the bits mode.x of each
 * sample on the way in and out. A tap outside the plane reads mode.y, which is
 * already inverted. Lanes that the output does not filter come from @original.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../common/part.cl"
#include "dilate.h"

#define VALUE_BITS(plane) (MAX_VALUE (plane) << SHIFT (plane))
/* All but those below the value. */
#define HIGH_BITS(plane) (SAMPLE_MASK << SHIFT (plane) & SAMPLE_MASK)

/* What all kernels take first, and what they give a plane's function. */
#define PICTURES PICTURE_OUT (out), PICTURE_IN (in), PICTURE_IN (original)
#define PLANES PLANE (out), PLANE (in), PLANE (original)

INLINE bool
is_edge_row (Plane plane, int y)
{
  return y == 0 || y == plane.height - 1;
}
