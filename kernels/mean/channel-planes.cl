/* The mean of each pixel's colours, where each has a plane of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "packs.cl"

INLINE Floats
load_colour (INPUT (in), int y, int pack)
{
  return biased (values_of (load_pack (PASS (in), y, pack))) - BIAS;
}

PACK_KERNEL
mix_planes (INPUT (red), INPUT (green), INPUT (blue), OUTPUT (red_out),
    OUTPUT (green_out), OUTPUT (blue_out), float4 shares)
{
  FOR_MY_ROWS (y, red.height) {
    FOR_MY_PACKS (pack, row_packs (red)) {
      Samples mean = samples_of (shares.x * load_colour (PASS (red), y, pack) +
          shares.y * load_colour (PASS (green), y, pack) +
          shares.z * load_colour (PASS (blue), y, pack));

      store_pack (mean, PASS (red_out), y, pack);
      store_pack (mean, PASS (green_out), y, pack);
      store_pack (mean, PASS (blue_out), y, pack);
    }
  }
}
