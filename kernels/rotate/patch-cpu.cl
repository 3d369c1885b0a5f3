/* Fills and reads a patch on a CPU.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../common/vectors-cpu.cl"
#include "tile.cl"

/* Filling overshoots by less than 16 pixels, or one vector. */
#define PATCH_WORDS (CPU_PATCH_BYTES / 4 + 32)

INLINE void
copy_pixels (local uchar *to, global const Sample *from, int count)
{
  for (int i = 0; i < count * STEP; i += VECTOR_SAMPLES)
    STORE (LOAD (from + i), (local Sample *) to + i);
}

INLINE void
repeat_pixel (local uchar *to, Pixel pixel, int count)
{
  Pixels pixels = pixel;

  for (int i = 0; i < count; i += 16)
    STORE_PIXELS (pixels, to + i * PIXEL_BYTES);
}

/* Goes from left to right and downwards, and so covers what it overshoots. */
static void
fill_layer (local uint *words, const Patch *patch, const Turn *turn, INPUT (in),
    Pixel background)
{
  int columns = 4 * turn->patch_words / PIXEL_BYTES;

  for (int y = 0; y < turn->patch_rows; y++) {
    local uchar *to = (local uchar *) (words + y * turn->patch_words);
    int row = resolve_index (patch->top + y, in.height, turn->edge);

    if (patch->inside) {
      copy_pixels (to, ROW (in, row) + patch->left * STEP, columns);
      continue;
    }

    for (int done = 0, count; done < columns; done += count) {
      int x = patch->left + done;
      int column = resolve_index (x, in.width, turn->edge);
      local uchar *next = to + done * PIXEL_BYTES;

      count = columns - done;
      if (row >= 0 && column >= 0 &&
          (column == x || turn->edge == GST_CL_EDGE_WRAP)) {
        count = count < in.width - column ? count : in.width - column;
        copy_pixels (next, ROW (in, row) + column * STEP, count);
      } else {
        count = x < 0 && count > -x ? -x : count;
        repeat_pixel (next,
            (row | column) < 0 ? background
                               : read_pixel (ROW (in, row) + column * STEP),
            count);
      }
    }
  }
}

/* Asks the cache for rows @first to @end of @patch. */
INLINE void
prefetch_patch (
    const Patch *patch, const Turn *turn, INPUT (in), int first, int end)
{
  for (int y = first; patch->inside && y < end && y < turn->patch_rows; y++) {
    global const uchar *from =
        (global const uchar *) (ROW (in, patch->top + y) + patch->left * STEP);

    for (int i = 0; i < 4 * turn->patch_words + 63; i += 64)
      PREFETCH (from + i);
  }
}
