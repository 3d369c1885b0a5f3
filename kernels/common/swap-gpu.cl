/* Turns big-endian samples into little-endian ones, or back, on a GPU: four
 * words a work-item.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "plane.cl"

GRID_KERNEL
swap_bytes (INPUT (in), OUTPUT (out))
{
  int y = get_global_id (1);

  if (y >= in.height)
    return;

#pragma unroll
  for (int i = 0; i < 4; i++) {
    int x = get_global_id (0) + i * get_global_size (0);

    if (x < row_words (in)) {
      uint word = ROW_AS_WORDS (in, y)[x];

      ROW_AS_WORDS (out, y)[x] = (word & 0xff00ff) << 8 | (word >> 8 & 0xff00ff);
    }
  }
}
