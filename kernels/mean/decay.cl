/* The mean over all frames, with weights that fade.
 *
 * A history block holds that mean in fixed point, and each frame moves it by
 * its share.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "history.cl"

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
      Samples mean = fade_pack (means + (y * packs + pack), values_of (samples),
          first, share, dither);

      store_pack (blend (mean, samples, lanes), PASS (out), y, pack);
    }
  }
}
