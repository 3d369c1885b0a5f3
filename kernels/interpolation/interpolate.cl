/* The interpolations, for one pixel or for a vector of them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "taps.cl"

/* (1 - cos (pi f)) / 2, by the series of the sine about f = 1/2. */
INLINE Floats
ease (Floats f)
{
  Floats t = f - 0.5f, square = t * t;
  Floats sum = 0.0410729f * square - 0.2996323f;

  sum = sum * square + 1.2750820f;
  sum = sum * square - 2.5838564f;
  return (sum * square + 1.5707963f) * t + 0.5f;
}

/* A polynomial at @t and at -@t, from the factors of even and odd powers. */
INLINE void
mirror (Floats *ahead, Floats *behind, Floats t, float4 even, float4 odd)
{
  Floats u = t * t;
  Floats same = even.x + u * (even.y + u * (even.z + u * even.w));
  Floats opposite = t * (odd.x + u * (odd.y + u * (odd.z + u * odd.w)));

  *ahead = same + opposite;
  *behind = same - opposite;
}

/* Lanczos's weights over their sum, fitted to within 1e-6 by least squares.
 * Their zeros are factors, and so exact. */
INLINE void
find_lanczos_weights (Floats *weights, Floats f)
{
  Floats t = f - 0.5f, rest = 1.0f - f, arch = f * rest;

  mirror (weights, weights + 5, t,
      (float4) (0.1956521f, -0.1625279f, 0.0725008f, -0.0410979f),
      (float4) (-0.1200875f, 0.1091094f, -0.0496091f, 0.0153321f));
  mirror (weights + 1, weights + 4, t,
      (float4) (-0.5434781f, 0.1091318f, -0.0195040f, 0.0351379f),
      (float4) (0.7246340f, -0.4673350f, 0.2296022f, -0.1227395f));
  mirror (weights + 2, weights + 3, t,
      (float4) (0.4456519f, -0.1479321f, 0.0916957f, -0.0583696f),
      (float4) (-1.3466794f, 0.7940804f, -0.4570956f, 0.2396371f));
  weights[0] *= arch * rest;
  weights[1] *= arch;
  weights[2] = weights[2] * arch + rest;
  weights[3] = weights[3] * arch + f;
  weights[4] *= arch;
  weights[5] *= arch * f;
}

/* For a position that is @f past a sample. See GstClCurve for @curve. */
INLINE void
find_weights (Floats *weights, Floats f, float curve, const int taps)
{
  if (taps == 2) {
    weights[1] = f;
    if (curve != 0)
      weights[1] = saturate_at (ease (f), 1);
    weights[0] = 1.0f - weights[1];
    return;
  }

  if (taps == 6) {
    find_lanczos_weights (weights, f);
    return;
  }

  /* Keys' cubic is a smoothstep between the middle taps, plus two lobes. */
  Floats lobes = curve * f * (1.0f - f), step = f * f * (3.0f - 2.0f * f);
  weights[3] = lobes * f;
  weights[0] = lobes - weights[3];
  weights[1] = 1.0f - step - weights[3];
  weights[2] = step - weights[0];
}

INLINE Floats
blend (const Floats *values, const Floats *weights, const int taps)
{
  if (taps == 2)
    return values[0] + weights[1] * (values[1] - values[0]);

  Floats sum = values[0] * weights[0] + values[1] * weights[1];

#pragma unroll
  for (int i = 2; i < MAX_TAPS; i++)
    sum += values[i] * weights[i];
  return sum;
}

/* @x and @y are fractions. A lane that is not to be filtered has a middle tap's
 * value. */
INLINE Pixels
interpolate_taps (Words tap_rows[MAX_TAPS][TAP_ROW_WORDS], Plane in, Floats x,
    Floats y, float curve, const int taps)
{
  Floats across[MAX_TAPS], down[MAX_TAPS];
  Words samples[STEP];

  if (taps == 1) {
#if PIXEL_BYTES == 8
    return TO_PIXELS (tap_rows[0][1]) << 32 | TO_PIXELS (tap_rows[0][0]);
#else
    return tap_rows[0][0] & (~0u >> (32 - 8 * PIXEL_BYTES));
#endif
  }

  find_weights (across, x, curve, taps);
  find_weights (down, y, curve, taps);

#pragma unroll
  for (int lane = 0; lane < STEP; lane++) {
    samples[lane] = sample_of (tap_rows[1], STEP + lane);

    /* The test pays only where lanes are often padding or another plane's. */
    if (STEP == 1 || STEP == 3 || (STEP == 2 && SAMPLE_BYTES > 1) ||
        filters_lane (in, lane)) {
      Floats values[MAX_TAPS], rows[MAX_TAPS];

#pragma unroll
      for (int row = 0; row < MAX_TAPS; row++) {
#pragma unroll
        for (int i = 0; i < MAX_TAPS; i++) {
          if (row < taps && i < taps)
            values[i] = value_of (in, tap_rows[row], i, lane);
        }
        if (row < taps)
          rows[row] = blend (values, across, taps);
      }
      samples[lane] = round_to_sample (in, blend (rows, down, taps), taps > 2);
    }
  }
  return pack_samples (samples);
}
