/* The mean of each pixel's colours. That of chroma is neutral.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "packs.cl"

/* A constant, plus a share of each lane. */
INLINE void
mix_plane (INPUT (in), OUTPUT (out), float4 shares, int constant_part)
{
  Samples lanes = pack_lanes (in);

  FOR_MY_ROWS (y, in.height) {
    FOR_MY_PACKS (pack, row_packs (in)) {
      Samples samples = load_pack (PASS (in), y, pack);
      Floats mean = constant_part;

#if STEP >= 3
      Floats values = floats_of (values_of (in, samples));

      mean += shares.x * FIRST_LANE (values);
      mean += shares.y * SECOND_LANE (values);
      mean += shares.z * THIRD_LANE (values);
#endif
#if STEP == 4
      mean += shares.w * FOURTH_LANE (values);
#endif
      store_pack (
          blend (samples_of (in, mean), samples, lanes), PASS (out), y, pack);
    }
  }
}

SHAPED_KERNEL
mix_lanes (PICTURE_IN (in), PICTURE_OUT (out), float4 shares)
{
  FILTER_PLANES (in, out, mix_plane,
      (PLANE (in), PLANE (out), shares,
          in.is_rgb ? 0 : 1 << (in.planes[0].depth - 1)));
}

#if STEP == 1
#define COLOUR(i) floats_of (load_values (in_bytes, in.planes[i], y, pack))

/* Where R, G and B each have a plane of their own. */
SHAPED_KERNEL
mix_planes (PICTURE_IN (in), PICTURE_OUT (out), float4 shares)
{
  FOR_MY_ROWS (y, in.planes[0].height) {
    FOR_MY_PACKS (pack, row_packs (in.planes[0])) {
      Samples mean = samples_of (in.planes[0],
          shares.x * COLOUR (0) + shares.y * COLOUR (1) +
              shares.z * COLOUR (2));

#pragma unroll
      for (int i = 0; i < 3; i++)
        store_pack (mean, out_bytes, out.planes[i], y, pack);
    }
  }
  if (in.n_planes > 3)
    copy_plane (in_bytes, in.planes[3], out_bytes, out.planes[3]);
}
#endif
