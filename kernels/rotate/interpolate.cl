/* Interpolation in a patch, for one pixel or for a vector of them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#if CPU_SHAPE
#include "patch-cpu.cl"
#else
#include "patch-gpu.cl"
#endif

INLINE Floats
fraction_of (Words position)
{
  return AS_FLOATS ((position & ((1u << FRACTION_BITS) - 1)) | 0x3f800000u) -
      1.0f;
}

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

/* For two taps, only the second's weight is needed. */
INLINE void
find_weights (Floats *weights, Words position, float curve, const int taps)
{
  Floats f = fraction_of (position);

  if (taps == 2) {
    weights[1] = f;
    if (curve != 0)
      weights[1] = ease (f);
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
  return values[0] * weights[0] + values[1] * weights[1] +
      values[2] * weights[2] + values[3] * weights[3];
}

INLINE Words
sample_of (const Words *tap_row, int index)
{
  return (tap_row[index / WORD_SAMPLES] >>
             (index % WORD_SAMPLES * SAMPLE_BITS)) &
      SAMPLE_MASK;
}

INLINE Words
round_to_sample (Floats value, const bool may_overshoot)
{
  if (may_overshoot) {
    value = value > 0.0f ? value : (Floats) 0;
    value = value < (float) MAX_VALUE ? value : (Floats) MAX_VALUE;
  }
  /* The sum has no bits left for a fraction. */
  return (AS_WORDS (value + 0x1p23f) << SHIFT) & SAMPLE_MASK;
}

/* The byte of the patch at which a first tap at (@x, @y) starts. */
INLINE Words
offset_of (const Warp *warp, Words x, Words y)
{
  return (y >> FRACTION_BITS) * (uint) (4 * warp->patch_words) +
      (x >> FRACTION_BITS) * (uint) PIXEL_BYTES;
}

/* Makes pixels, each in the low bytes of a word, from their
 * @tap_rows. A lane that is not to be filtered has a middle tap's value. */
INLINE Words
interpolate (Words tap_rows[4][4], const Warp *warp, Plane in, Words x, Words y,
    const int taps)
{
  Words pixel = 0;
  Floats across[4], down[4];

  if (taps == 1)
    return tap_rows[0][0] & (~0u >> (32 - 8 * PIXEL_BYTES));

  find_weights (across, x, warp->curve, taps);
  find_weights (down, y, warp->curve, taps);

#pragma unroll
  for (int lane = 0; lane < STEP; lane++) {
    Words sample = sample_of (tap_rows[1], STEP + lane);

    /* Only bytes in twos or fours can be padding or another plane's. */
    if (STEP == 1 || STEP == 3 || DEPTH > 8 || filters_lane (in, lane)) {
      Floats values[4], rows[4];

#pragma unroll
      for (int row = 0; row < 4; row++) {
#pragma unroll
        for (int i = 0; i < 4; i++) {
          if (row < taps && i < taps) {
            values[i] =
                TO_FLOATS (sample_of (tap_rows[row], i * STEP + lane) >> SHIFT);
          }
        }
        if (row < taps)
          rows[row] = blend (values, across, taps);
      }
      sample = round_to_sample (blend (rows, down, taps), taps == 4);
    }
    pixel |= sample << (lane * SAMPLE_BITS);
  }
  return pixel;
}

/* Each shape of kernel has its make_tiles (). */
#define ROTATE_KERNEL(KIND, name, taps) \
  KIND name (INPUT (in), OUTPUT (out), WARP_PARAMETERS) \
  { \
    local uint words[PATCH_WORDS]; \
    const Warp warp = WARP; \
\
    make_tiles (words, &warp, PASS (in), PASS (out), taps); \
  }
