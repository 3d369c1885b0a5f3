/* The mean over a window: what both devices share.
 *
 * Sums are whole numbers, so they can run along rows and columns without drift.
 * A column of 8-bit samples fits 16 bits, and the largest window of 16-bit
 * samples fits 32.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../common/picture.cl"
#include "mean.h"

/* What all kernels take first: see GstClMeanBox. */
#define BOXES PICTURE_IN (in), PICTURE_OUT (out), EACH (int4) windows
#define BOX_OF_PLANE PLANE (in), PLANE (out), OF_PLANE (windows).lo
#define DIVISOR_OF_PLANE as_uint2 (OF_PLANE (windows).hi)

/* The row @index of the window of @size around row @y. */
#define WINDOW_ROW(plane, y, size, index) \
  ROW (plane, clamp_index ((y) - (size).y / 2 + (index), plane.height))

INLINE int
area_of (int2 size)
{
  return size.x * size.y;
}

/* Added to a sum, this makes the division by the area round to nearest. */
INLINE int
half_area (int2 size)
{
  return area_of (size) / 2;
}
