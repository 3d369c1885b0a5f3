/* Restores what is not to be filtered, on a CPU: 32 bytes at a time.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "restore.cl"

INLINE void
restore_row (global const uint *from, global uint *to, int words,
    global const uint *line, uint flip)
{
  int x = 0;

  for (; x + 8 <= words; x += 8) {
    uint filtered = line[x / 8] ^ flip;

    if (filtered == 0) {
      STORE_VECTOR (uint, 8, LOAD_VECTOR (uint, 8, from + x), to + x);
    } else if (filtered != ~0u) {
      uint8 keep = BITS_TO_BYTES (
          (uint8) filtered >> (uint8) (0, 4, 8, 12, 16, 20, 24, 28));
      uint8 kept = LOAD_VECTOR (uint, 8, to + x) & keep;
      uint8 restored = LOAD_VECTOR (uint, 8, from + x) & ~keep;

      STORE_VECTOR (uint, 8, kept | restored, to + x);
    }
  }

  for (; x < words; x++) {
    uint keep = BITS_TO_BYTES ((line[x / 8] ^ flip) >> x % 8 * 4);

    to[x] = (to[x] & keep) | (from[x] & ~keep);
  }
}

INLINE void
restore_plane (
    INPUT (in), OUTPUT (out), global const uint *masks, int start, int invert)
{
  int2 band = band_rows (in.height);

  for (int y = band.x; y < band.y; y++) {
    restore_row (ROW_AS_WORDS (in, y), ROW_AS_WORDS (out, y), row_words (in),
        mask_line (masks, start, y), invert ? ~0u : 0);
  }
}
