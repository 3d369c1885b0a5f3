/* The mean over all frames, with weights that fade.
 *
 * A history block holds that mean in fixed point, and each frame moves it by
 * its share. The step can be far below the last place, so it is rounded with a
 * dither: to nearest, the mean would stick, and any other way it would drift.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "packs.cl"

#define FRACTION_BITS (31 - DEPTH)

/* @dither is below 1, and evenly spread from frame to frame. */
PACK_KERNEL
fading_mean (INPUT (in), OUTPUT (out), global uchar *restrict history,
    int first, float share, float dither)
{
  global Ints *means = CONTENTS (Ints, history);
  Samples lanes = pack_lanes (in);
  int packs = row_packs (in);

  FOR_MY_ROWS (y, in.height) {
    FOR_MY_PACKS (pack, packs) {
      Samples samples = load_pack (PASS (in), y, pack);
      Ints values = values_of (samples);
      Ints mean = (values < MAX_VALUE ? values : MAX_VALUE) << FRACTION_BITS;

      if (!first) {
        Ints before = means[y * packs + pack];
        Floats step = CONVERT_PACK (float, mean - before) * share;

        mean = before +
            CONVERT_PACK (int, step < 0 ? step - dither : step + dither);
      }
      means[y * packs + pack] = mean;

      Ints rounded = (mean + (1 << (FRACTION_BITS - 1))) >> FRACTION_BITS;
      store_pack (
          blend (CONVERT_PACK (SAMPLE_TYPE, rounded << SHIFT), samples, lanes),
          PASS (out), y, pack);
    }
  }
}
