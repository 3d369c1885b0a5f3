/* The mean of each pixel's colours: a constant, plus a share of each lane.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "packs.cl"

PACK_KERNEL
mix_lanes (INPUT (in), OUTPUT (out), float4 shares, float constant_part)
{
  Samples lanes = pack_lanes (in);

  FOR_MY_ROWS (y, in.height) {
    FOR_MY_PACKS (pack, row_packs (in)) {
      Samples samples = load_pack (PASS (in), y, pack);
      Floats mean = constant_part;

#if STEP >= 3
      Floats values = biased (values_of (samples)) - BIAS;

      mean += shares.x * FIRST_LANE (values);
      mean += shares.y * SECOND_LANE (values);
      mean += shares.z * THIRD_LANE (values);
#endif
#if STEP == 4
      mean += shares.w * FOURTH_LANE (values);
#endif
      store_pack (
          blend (samples_of (mean), samples, lanes), PASS (out), y, pack);
    }
  }
}
