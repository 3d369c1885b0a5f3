/* Fills what a fitted picture leaves of the output.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "parameters.cl"

/* An item makes a word. The grid covers the plane, less the @skip words or rows
 * from @gap on that are all picture. @window is the picture's left, top, right
 * and bottom. */
INLINE void
draw_bars (OUTPUT (out), int4 window, int2 gap, int2 skip, ulong background)
{
  int x = get_global_id (0), y = get_global_id (1);
  uint value = 0, mask = 0;

  x += x >= gap.x ? skip.x : 0;
  y += y >= gap.y ? skip.y : 0;
  if (x >= row_words (out) || y >= out.height)
    return;

#pragma unroll
  for (int i = 0; i < WORD_SAMPLES; i++) {
    uint sample = x * WORD_SAMPLES + i;
    int column = sample / STEP;

    value |= lane_of ((Pixel) background, sample % STEP) << (i * SAMPLE_BITS);
    if (column < window.x || column >= window.z || y < window.y ||
        y >= window.w)
      mask |= SAMPLE_MASK << (i * SAMPLE_BITS);
  }

  global uint *word = ROW_AS_WORDS (out, y) + x;
  mask &= word_lanes (out, x);
  *word = mask == ~0u ? value : (value & mask) | (*word & ~mask);
}

GRID_KERNEL
rotate_bars (PICTURE_OUT (out), EACH (int4) windows, EACH (int4) gaps,
    EACH (ulong) backgrounds)
{
  FOR_EACH_PLANE (out, draw_bars,
      (PLANE (out), OF_PLANE (windows), OF_PLANE (gaps).lo, OF_PLANE (gaps).hi,
          OF_PLANE (backgrounds)));
}
