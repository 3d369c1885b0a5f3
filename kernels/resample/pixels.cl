/* Makes the pixels of one work-item from its sums, and writes them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "light.cl"

/* Stores @pixels, each of a @type, down from @to. There may be fewer @rows. */
#if AT_ONCE == 4
#define STORE_DOWN(type, pixels, to, stride, rows) \
  do { \
    *(global type *) (to) = (pixels).x; \
    if (rows > 1) \
      *(global type *) (to + stride) = (pixels).y; \
    if (rows > 2) \
      *(global type *) (to + 2 * stride) = (pixels).z; \
    if (rows > 3) \
      *(global type *) (to + 3 * stride) = (pixels).w; \
  } while (0)
#else
#define STORE_DOWN(type, pixels, to, stride, rows) \
  *(global type *) (to) = (pixels)
#endif

/* Writes the components of @lattice, in column @x from row @top on. */
INLINE void
write_pixels (
    PICTURE_OUT (out), Plan plan, Lattice lattice, Floats *sums, int x, int top)
{
  global const GstClColourPlan *colour = &plan->colour;
  Ints y = top + PLACES;
  Floats threshold = threshold_at (x, y, colour->dithers);
  Ints is_bar = ((Ints) x < lattice->left) | ((Ints) x >= lattice->right) |
      (y < lattice->top) | (y >= lattice->bottom);
  int rows = lattice->height - top;
  Ints words = 0;

#pragma unroll
  for (int step = 0; step < LIGHT_STEPS; step++) {
    if (colour->through_light)
      convert_light (sums, colour, step);
  }

#pragma unroll
  for (int c = 0; c < 4; c++) {
    if (!(lattice->components >> c & 1))
      continue;

    Plane plane = PICK (out.planes, c);
    global uchar *row = COMPONENT_ROW (out, plane, top);
    int lane = PICK (out.lane_of, c), index = x * plane.step + lane;
    Floats values = c < 3
        ? mix_colours (sums, colour->encode[c])
        : colour->encode[3][3] + colour->alpha_factor * sums[3];
    Ints samples = is_bar ? (Ints) colour->background[c]
                          : round_to_sample (values + threshold, plane);

    words |= samples << 8 * lane;
    if (plane.depth > 8) {
      STORE_DOWN (
          ushort, samples << plane.shift, row + 2 * index, plane.stride, rows);
    } else if (out.planes[0].step != 4) {
      STORE_DOWN (uchar, samples, row + index, plane.stride, rows);
    } else if (c == 3) {
      STORE_DOWN (int, words, row + 4 * x, plane.stride, rows);
    }
  }
}
