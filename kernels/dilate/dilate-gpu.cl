/* Morphology on a GPU. A work-item makes one word of ITEM_ROWS rows.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "dilate.cl"
#include "words-gpu.cl"

/* Taps run from number taps.x up to taps.y. Without a @table they lie along the
 * row from @origin on, taps.z apart, up to taps.w away. */
INLINE int2
tap_offset (int tap, int origin, int4 taps, global const int2 *table)
{
  int distance = tap * taps.z < taps.w ? tap * taps.z : taps.w;

  return table ? CONTENTS (int2, table)[tap] : (int2) (origin + distance, 0);
}

INLINE void
gather_plane (OUTPUT (out), INPUT (in), INPUT (original), int2 mode, int origin,
    int4 taps, global const int2 *table, int accumulate, Part part)
{
  int x = get_global_id (0), top = part_row (part) * ITEM_ROWS;
  uint invert = EVERY_SAMPLE (mode.x), outside = EVERY_SAMPLE (mode.y);
  Halves best[ITEM_ROWS], beside = 0;

  if (x >= row_words (out) || top >= out.height)
    return;

#pragma unroll
  for (int i = 0; i < ITEM_ROWS; i++) {
    best[i] = split (accumulate && top + i < out.height
            ? ROW_AS_WORDS (out, top + i)[x] ^ invert
            : 0);
  }

  for (int tap = taps.x; tap < taps.y; tap++) {
    int2 offset = tap_offset (tap, origin, taps, table);
    int byte = 4 * x + offset.x * PIXEL_BYTES, y = top + offset.y;
    int skew = offset.x * PIXEL_BYTES & 3;
    int word = clamp (byte >> 2, -1, row_words (in));
    uint inside = bytes_inside (in, byte);

    beside = larger (beside, split (outside & ~inside));
    if (y >= 0 && y + ITEM_ROWS <= in.height) {
#pragma unroll
      for (int i = 0; i < ITEM_ROWS; i++) {
        global const uint *at = ROW_AS_WORDS (in, y + i) + word;
        uint samples = straddle (at[0], skew ? at[1] : 0, skew);

        best[i] = larger (best[i], split ((samples ^ invert) & inside));
      }
    } else {
#pragma unroll
      for (int i = 0; i < ITEM_ROWS; i++) {
        global const uint *at =
            ROW_AS_WORDS (in, clamp_index (y + i, in.height)) + word;
        uint samples = (straddle (at[0], at[1], skew) ^ invert) & inside;

        best[i] = larger (
            best[i], split ((uint) (y + i) < in.height ? samples : outside));
      }
    }
  }

#pragma unroll
  for (int i = 0; i < ITEM_ROWS; i++) {
    if (top + i < out.height) {
      store_word (PASS (out), PASS (original), x, top + i,
          join (larger (best[i], beside)) ^ invert);
    }
  }
}

GRID_KERNEL
gather (PICTURES, int2 mode, int origin, int4 taps, global const int2 *table,
    int accumulate, Part part)
{
  FILTER_PLANES (original, out, gather_plane,
      (PLANES, mode, origin, taps, table, accumulate, part));
}

INLINE void
gather_plane_3x3 (OUTPUT (out), INPUT (in), INPUT (original), int2 mode)
{
  int x = get_global_id (0), top = get_global_id (1) * ITEM_ROWS;
  uint invert = EVERY_SAMPLE (mode.x), outside = EVERY_SAMPLE (mode.y);
  uint left_inside = bytes_inside (in, 4 * x - PIXEL_BYTES);
  uint right_inside = bytes_inside (in, 4 * x + PIXEL_BYTES);
  Halves beside = split (outside & ~(left_inside & right_inside));
  Halves rows[ITEM_ROWS + 2];

  if (x >= row_words (out) || top >= out.height)
    return;

#pragma unroll
  for (int i = 0; i < ITEM_ROWS + 2; i++) {
    global const uint *at =
        ROW_AS_WORDS (in, clamp_index (top + i - 1, in.height)) + x;
    uint left = word_beside (at, -PIXEL_BYTES) ^ invert;
    uint right = word_beside (at, PIXEL_BYTES) ^ invert;

    rows[i] = larger (split (at[0] ^ invert),
        larger (split (left & left_inside), split (right & right_inside)));
  }

#pragma unroll
  for (int i = 0; i < ITEM_ROWS; i++) {
    Halves best = larger (larger (rows[i], rows[i + 1]),
        larger (rows[i + 2],
            is_edge_row (in, top + i) ? split (outside) : beside));

    if (top + i < out.height) {
      store_word (
          PASS (out), PASS (original), x, top + i, join (best) ^ invert);
    }
  }
}

INLINE void
subtract_plane (OUTPUT (out), INPUT (in), INPUT (original), int reversed)
{
  int x = get_global_id (0), top = get_global_id (1) * ITEM_ROWS;

  if (x >= row_words (out))
    return;

  for (int y = top; y < min (top + ITEM_ROWS, out.height); y++) {
    uint a = ROW_AS_WORDS (out, y)[x] & EVERY_SAMPLE (VALUE_BITS (out));
    uint b = ROW_AS_WORDS (in, y)[x] & EVERY_SAMPLE (VALUE_BITS (out));

    /* No sample of the larger is below either's, so nothing is borrowed. */
    store_word (PASS (out), PASS (original), x, y,
        join (larger (split (a), split (b))) - (reversed ? a : b));
  }
}
