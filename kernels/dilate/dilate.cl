/* What both shapes of the morphology kernels share.
 *
 * They only ever take a maximum. An erosion inverts the bits mode.x of each
 * sample on the way in and out. A tap outside the plane reads mode.y, which is
 * already inverted. Lanes that the output does not filter come from @original.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../common/part.cl"
#include "dilate.h"

#define VALUE_BITS (MAX_VALUE << SHIFT)

/* Taps run from number taps.x up to taps.y. Without a @table they lie on a line
 * from line.xy in the direction line.zw, taps.z apart, up to taps.w away. */
INLINE int2
tap_offset (int tap, int4 line, int4 taps, global const int2 *table)
{
  int distance = tap * taps.z < taps.w ? tap * taps.z : taps.w;

  return table ? CONTENTS (int2, table)[tap] : line.xy + line.zw * distance;
}

INLINE bool
is_edge_row (Plane plane, int y)
{
  return y == 0 || y == plane.height - 1;
}
