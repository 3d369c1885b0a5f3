/* Restores what is not to be filtered, on a GPU: four words a work-item.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "restore.cl"

INLINE void
restore_plane (
    INPUT (in), OUTPUT (out), global const uint *masks, int start, int invert)
{
  int y = get_global_id (1);

  if (y >= in.height)
    return;

  global const uint *line = mask_line (masks, start, y);
  global uint *to = ROW_AS_WORDS (out, y);
  uint flip = invert ? ~0u : 0;

#pragma unroll
  for (int i = 0; i < 4; i++) {
    int x = get_global_id (0) + i * get_global_size (0);
    uint keep = x < row_words (in)
        ? BITS_TO_BYTES ((line[x / 8] ^ flip) >> x % 8 * 4)
        : ~0u;

    if (keep != ~0u)
      to[x] = (keep ? to[x] & keep : 0) | (ROW_AS_WORDS (in, y)[x] & ~keep);
  }
}
