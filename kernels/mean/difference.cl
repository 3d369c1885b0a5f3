/* Turns the means that another kernel has drawn into differences.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "packs.cl"

/* The lanes in @chroma go neutral. Unless @limit is negative, the others say
 * whether the difference exceeds it. Not for a STEP of 3, where a pack's spare
 * element would spoil the next pack's mean. */
INLINE void
subtract_means (INPUT (in), OUTPUT (out), int chroma, int limit)
{
  Samples lanes = pack_lanes (in), neutral_lanes = mask_of_lanes (chroma);
  Samples neutral = (Sample) (1 << (DEPTH (in) - 1) << SHIFT (in));

  FOR_MY_ROWS (y, in.height) {
    FOR_MY_PACKS (pack, row_packs (in)) {
      Samples samples = load_pack (PASS (in), y, pack), result = neutral;

      if (chroma != in.lanes) {
        Ints change = values_of (in, samples) -
            values_of (in, reload_pack (PASS (out), y, pack));

        change = change < 0 ? -change : change;
        if (limit >= 0)
          change = (change > limit) & MAX_VALUE (in);
        result = blend (neutral,
            CONVERT_PACK (SAMPLE_TYPE, change << SHIFT (in)), neutral_lanes);
      }
      store_pack (blend (result, samples, lanes), PASS (out), y, pack);
    }
  }
}

SHAPED_KERNEL
difference (PICTURE_IN (in), PICTURE_OUT (out), EACH (int) chroma, int limit)
{
  FOR_EACH_PLANE (in, subtract_means,
      (PLANE (in), PLANE (out), OF_PLANE (chroma), limit));
}
