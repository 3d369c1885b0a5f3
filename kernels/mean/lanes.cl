/* Takes back what a pass has drawn in the lanes that it should not filter.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/picture.cl"

/* @drawn has the bits to leave, of a row's even words and of its odd ones. */
INLINE void
restore_plane (INPUT (in), OUTPUT (out), int2 drawn)
{
  int words = in.width / 4;

#if CPU_SHAPE
  int2 band = band_rows (in.height);

  for (int y = band.x; y < band.y; y++) {
    global const uint *from = ROW_AS_WORDS (in, y);
    global uint *to = ROW_AS_WORDS (out, y);
    uint8 mask = as_uint8 ((int8) (drawn, drawn, drawn, drawn));
    int x = 0;

    for (; x + 8 <= words; x += 8) {
      STORE_VECTOR (uint, 8,
          (LOAD_VECTOR (uint, 8, to + x) & mask) |
              (LOAD_VECTOR (uint, 8, from + x) & ~mask),
          to + x);
    }
    SCALAR_LOOP
    for (; x < words; x++)
      to[x] = from[x] ^ ((from[x] ^ to[x]) & (x & 1 ? drawn.y : drawn.x));
  }
#else
  int x = get_global_id (0), y = get_global_id (1);

  if (x < words && y < in.height) {
    global uint *to = ROW_AS_WORDS (out, y) + x;

    *to = bitselect (
        ROW_AS_WORDS (in, y)[x], *to, (uint) (x & 1 ? drawn.y : drawn.x));
  }
#endif
}

SHAPED_KERNEL
restore_lanes (PICTURE_IN (in), PICTURE_OUT (out), EACH (int2) drawn)
{
  FOR_EACH_PLANE (
      in, restore_plane, (PLANE (in), PLANE (out), OF_PLANE (drawn)));
}
