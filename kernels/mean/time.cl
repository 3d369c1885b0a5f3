/* The mean over time. Sums are integers, so they never drift.
 *
 * A history block holds a sum for each pack, and then a ring of frames.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "history.cl"

PACK_KERNEL
mean_of_latest (INPUT (in), OUTPUT (out), global uchar *restrict history,
    int4 state, float share)
{
  Ring ring = open_ring (history, in, state);
  Samples lanes = pack_lanes (in);
  int packs = row_packs (in);

  FOR_MY_ROWS (y, in.height) {
    FOR_MY_PACKS (pack, packs) {
      Samples samples = load_pack (PASS (in), y, pack);
      Sums sums =
          push_pack (ring, y * packs + pack, without_low_bits (samples));
      Floats mean = (biased (CONVERT_PACK (int, sums)) - BIAS) * share;

      store_pack (
          blend (samples_of (mean), samples, lanes), PASS (out), y, pack);
    }
  }
}

/* From state.w on, @table has each frame's share, newest first. The sums are
 * kept up, because the weights may be unset at any frame. */
PACK_KERNEL
weighted_mean_of_latest (INPUT (in), OUTPUT (out),
    global uchar *restrict history, int4 state,
    global const float *restrict table)
{
  Ring ring = open_ring (history, in, state);
  global const float *shares = CONTENTS (float, table) + state.w;
  Samples lanes = pack_lanes (in);
  int packs = row_packs (in);
  int count = ring_count (ring);

  FOR_MY_ROWS (y, in.height) {
    FOR_MY_PACKS (pack, packs) {
      int index = y * packs + pack;
      Samples samples = load_pack (PASS (in), y, pack);
      Floats newest = biased (values_of (samples)), change = 0;

      for (int age = 1; age < count; age++) {
        int place = place_at_age (ring, age);
        Samples older = ring.frames[place * ring.frame_packs + index];

        change += shares[age] * (biased (CONVERT_PACK (int, older)) - newest);
      }
      push_pack (ring, index, without_low_bits (samples));
      store_pack (blend (samples_of (newest - BIAS + change), samples, lanes),
          PASS (out), y, pack);
    }
  }
}

/* At 16 bits, the sums last for 2^48 frames. */
PACK_KERNEL
mean_of_all (INPUT (in), OUTPUT (out), global uchar *restrict history,
    int first, float share)
{
  global PACK_OF (ulong) *totals = CONTENTS (PACK_OF (ulong), history);
  Samples lanes = pack_lanes (in);
  int packs = row_packs (in);

  FOR_MY_ROWS (y, in.height) {
    FOR_MY_PACKS (pack, packs) {
      Samples samples = load_pack (PASS (in), y, pack);
      PACK_OF (ulong) sums = CONVERT_PACK (ulong, without_low_bits (samples));

      if (!first)
        sums += totals[y * packs + pack];
      totals[y * packs + pack] = sums;
      store_pack (blend (samples_of (CONVERT_PACK (float, sums) * share),
                      samples, lanes),
          PASS (out), y, pack);
    }
  }
}
