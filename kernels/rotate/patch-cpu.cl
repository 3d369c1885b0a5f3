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
fill_layer (local uint *words, const Patch *patch, const Warp *warp, INPUT (in),
    Pixel background)
{
  int columns = 4 * warp->patch_words / PIXEL_BYTES;

  for (int y = 0; y < warp->patch_rows; y++) {
    local uchar *to = (local uchar *) (words + y * warp->patch_words);
    int row = resolve_index (patch->top + y, in.height, warp->edge);

    if (patch->inside) {
      copy_pixels (to, ROW (in, row) + patch->left * STEP, columns);
      continue;
    }

    for (int done = 0, count; done < columns; done += count) {
      int x = patch->left + done;
      int column = resolve_index (x, in.width, warp->edge);
      local uchar *next = to + done * PIXEL_BYTES;

      count = columns - done;
      if (row >= 0 && column >= 0 &&
          (column == x || warp->edge == GST_CL_EDGE_WRAP)) {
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

INLINE bool
has_part (int part, const int taps)
{
  return 16 * part < taps * PIXEL_BYTES;
}

/* Copies the tap rows of the pixels at each of @count @offsets. Scalar loads
 * beat a gather instruction, and beat inserting them into vectors. */
INLINE void
gather_tap_rows (uint gathered[MAX_TAPS][4 * CPU_TILE_WIDTH],
    local const uint *words, int patch_words, const uint *offsets, int count,
    const int taps)
{
  SCALAR_LOOP
  for (int i = 0; i < count; i++) {
    local const uchar *from = (local const uchar *) words + offsets[i];

#pragma unroll
    for (int row = 0; row < MAX_TAPS; row++) {
      uchar *to = (uchar *) (gathered[row] + i * tap_row_words (taps));

      if (row >= taps)
        continue;
      if (tap_row_words (taps) == 1)
        STORE_VECTOR (uchar, 4, LOAD_VECTOR (uchar, 4, from), to);
      else if (tap_row_words (taps) == 2)
        STORE_VECTOR (uchar, 8, LOAD_VECTOR (uchar, 8, from), to);
      else
        STORE_VECTOR (uchar, 16, LOAD_VECTOR (uchar, 16, from), to);
      from += 4 * (long) patch_words;
    }
  }
}

/* Asks the cache for rows @first to @end of @patch. */
INLINE void
prefetch_patch (
    const Patch *patch, const Warp *warp, INPUT (in), int first, int end)
{
  for (int y = first; patch->inside && y < end && y < warp->patch_rows; y++) {
    global const uchar *from =
        (global const uchar *) (ROW (in, patch->top + y) + patch->left * STEP);

    for (int i = 0; i < 4 * warp->patch_words + 63; i += 64)
      PREFETCH (from + i);
  }
}
