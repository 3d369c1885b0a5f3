/* Interpolation in a patch, for one pixel or for a vector of them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#if CPU_SHAPE
#include "patch-cpu.cl"
#else
#include "patch-gpu.cl"
#endif

/* For each layer and row, the taps of a pixel as they lie in memory. */
typedef Words Taps[MAX_LAYERS][MAX_TAPS][TAP_ROW_WORDS];

INLINE void
fill_patch (local uint *words, const Patch *patch, const Warp *warp, INPUT (in))
{
  fill_layer (words, patch, warp, PASS (in), warp->background);
  for (int layer = 1; has_layer (warp, layer); layer++) {
    fill_layer (words + layer * layer_words (warp), patch, warp,
        warp->alpha.bytes + (layer - 1) * warp->alpha.quarters,
        warp->alpha.plane, layer == 1 ? warp->alpha.background : 0);
  }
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

INLINE void
find_weights (Floats *weights, Words position, float curve, const int taps)
{
  Floats f = fraction_of (position);

  if (taps == 2) {
    weights[1] = f;
    if (curve != 0)
      weights[1] = BY_ALPHA ? saturate_at (ease (f), 1) : ease (f);
    weights[0] = 1.0f - weights[1];
    return;
  }

  if (MAX_TAPS == 6) {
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

/* The byte of the patch at which a first tap at (@x, @y) starts. */
INLINE Words
offset_of (const Warp *warp, Words x, Words y)
{
  return (y >> FRACTION_BITS) * (uint) (4 * warp->patch_words) +
      (x >> FRACTION_BITS) * (uint) PIXEL_BYTES;
}

#if BY_ALPHA

#define COLOURS (PACKED_ALPHA ? 3 : 1)

/* The first lane of a packed pixel, or else its last. */
INLINE Floats
outer_of (Plane in, const Words *tap_row, int tap, bool first)
{
  /* Both are read: a choice of index would put the taps in scratch memory. */
  Words head = tap_row[tap * STEP / WORD_SAMPLES];
  Words tail = tap_row[(tap * STEP + STEP - 1) / WORD_SAMPLES];
  Words word = first ? head : tail;

  return TO_FLOATS (
      ((word >> (first ? 0u : 32u - SAMPLE_BITS)) & SAMPLE_MASK) >>
      SHIFT (in));
}

INLINE Floats
alpha_of (Taps tap_rows, const Warp *warp, int row, int tap)
{
#if PACKED_ALPHA
  return outer_of (warp->in, tap_rows[0][row], tap, warp->alpha.leads);
#else
  Floats alpha = value_of (warp->in, tap_rows[1][row], tap, 0);

  if (has_layer (warp, 2))
    alpha += 0.25f * value_of (warp->in, tap_rows[MAX_LAYERS - 1][row], tap, 0);
  return alpha;
#endif
}

/* In a packed pixel, colour 0 is the outer lane that alpha leaves. */
INLINE Floats
colour_of (Taps tap_rows, const Warp *warp, int row, int tap, int colour)
{
  if (PACKED_ALPHA && colour == 0)
    return outer_of (warp->in, tap_rows[0][row], tap, !warp->alpha.leads);
  return value_of (warp->in, tap_rows[0][row], tap, colour);
}

/* Lobes can all but cancel alpha, and at 16 bits a float then loses
 * the colour. So sums count from that of a tap that shows. */
INLINE Floats
find_base (Taps tap_rows, const Warp *warp, int colour, const int taps)
{
  Floats base = 0;

#pragma unroll
  for (int i = 0; i < MAX_TAPS * MAX_TAPS; i++) {
    if (SAMPLE_BYTES > 1 && taps > 2) {
      base = alpha_of (tap_rows, warp, i / MAX_TAPS, i % MAX_TAPS) > 0.0f
          ? colour_of (tap_rows, warp, i / MAX_TAPS, i % MAX_TAPS, colour)
          : base;
    }
  }
  return DEPTH (warp->in) > 12 ? base : 0;
}

INLINE Pixels
interpolate (Taps tap_rows, const Warp *warp, Words x, Words y, const int taps)
{
  Floats across[MAX_TAPS], down[MAX_TAPS];
  Floats bases[COLOURS], sums[COLOURS], alpha = 0;
  Words samples[4];

  find_weights (across, x, warp->curve, taps);
  find_weights (down, y, warp->curve, taps);
#pragma unroll
  for (int c = 0; c < COLOURS; c++) {
    bases[c] = find_base (tap_rows, warp, c, taps);
    sums[c] = 0;
  }

#pragma unroll
  for (int i = 0; i < MAX_TAPS * MAX_TAPS; i++) {
    int row = i / MAX_TAPS, tap = i % MAX_TAPS;

    if (row < taps && tap < taps) {
      Floats weight = down[row] * across[tap] *
          AS_WEIGHT (alpha_of (tap_rows, warp, row, tap));

      alpha += weight;
#pragma unroll
      for (int c = 0; c < COLOURS; c++)
        sums[c] +=
            weight * (colour_of (tap_rows, warp, row, tap, c) - bases[c]);
    }
  }

  Floats share = 1.0f / alpha;
#pragma unroll
  for (int c = 0; c < COLOURS; c++)
    samples[c] =
        round_to_sample (warp->in, bases[c] + sums[c] * share, taps > 2);

  if (PACKED_ALPHA) {
    Words outer = samples[0];
    Words rounded = round_to_sample (warp->in, alpha, taps > 2);

    samples[0] = warp->alpha.leads ? rounded : outer;
    samples[3] = warp->alpha.leads ? outer : rounded;
  }
  return pack_samples (samples);
}

#else

/* A lane that is not to be filtered has a middle tap's value. */
INLINE Pixels
interpolate (Taps tap_rows, const Warp *warp, Words x, Words y, const int taps)
{
  Floats across[MAX_TAPS], down[MAX_TAPS];
  Words samples[STEP];

  if (taps == 1) {
#if PIXEL_BYTES == 8
    return TO_PIXELS (tap_rows[0][0][1]) << 32 | TO_PIXELS (tap_rows[0][0][0]);
#else
    return tap_rows[0][0][0] & (~0u >> (32 - 8 * PIXEL_BYTES));
#endif
  }

  find_weights (across, x, warp->curve, taps);
  find_weights (down, y, warp->curve, taps);

#pragma unroll
  for (int lane = 0; lane < STEP; lane++) {
    samples[lane] = sample_of (tap_rows[0][1], STEP + lane);

    /* The test pays only where lanes are often padding or another plane's. */
    if (STEP == 1 || STEP == 3 || (STEP == 2 && SAMPLE_BYTES > 1) ||
        filters_lane (warp->in, lane)) {
      Floats values[MAX_TAPS], rows[MAX_TAPS];

#pragma unroll
      for (int row = 0; row < MAX_TAPS; row++) {
#pragma unroll
        for (int i = 0; i < MAX_TAPS; i++) {
          if (row < taps && i < taps)
            values[i] = value_of (warp->in, tap_rows[0][row], i, lane);
        }
        if (row < taps)
          rows[row] = blend (values, across, taps);
      }
      samples[lane] =
          round_to_sample (warp->in, blend (rows, down, taps), taps > 2);
    }
  }
  return pack_samples (samples);
}

#endif
