/* Turns big-endian samples into little-endian ones, or back.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "picture.cl"

INLINE void
swap_plane (INPUT (in), OUTPUT (out))
{
  int2 rows = CPU_SHAPE ? band_rows (in.height)
                        : (int) get_global_id (1) + (int2) (0, 1);
  int spacing = CPU_SHAPE ? 1 : get_global_size (0);

  for (int y = rows.x; y < rows.y && y < in.height; y++) {
#pragma unroll 4
    for (int x = CPU_SHAPE ? 0 : get_global_id (0); x < row_words (in);
         x += spacing) {
      uint word = ROW_AS_WORDS (in, y)[x];

      ROW_AS_WORDS (out, y)
      [x] = (word & 0xff00ff) << 8 | (word >> 8 & 0xff00ff);
    }
  }
}

SHAPED_KERNEL
swap_bytes (PICTURE_IN (in), PICTURE_OUT (out))
{
  FOR_EACH_PLANE (in, swap_plane, (PLANE (in), PLANE (out)));
}
