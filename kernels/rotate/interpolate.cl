/* Interpolation in a patch, for one pixel or for a vector of them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#if CPU_SHAPE
#include "patch-cpu.cl"
#else
#include "patch-gpu.cl"
#endif

#include "../interpolation/interpolate.cl"

/* For each layer and row, the taps of a pixel as they lie in memory. */
typedef Words Taps[MAX_LAYERS][MAX_TAPS][TAP_ROW_WORDS];

INLINE void
fill_patch (local uint *words, const Patch *patch, const Turn *turn, INPUT (in))
{
  fill_layer (words, patch, turn, PASS (in), turn->background);
  for (int layer = 1; has_layer (turn, layer); layer++) {
    fill_layer (words + layer * layer_words (turn), patch, turn,
        turn->alpha.bytes + (layer - 1) * turn->alpha.quarters,
        turn->alpha.plane, layer == 1 ? turn->alpha.background : 0);
  }
}

INLINE Floats
fraction_of (Words position)
{
  return AS_FLOATS ((position & ((1u << FRACTION_BITS) - 1)) | 0x3f800000u) -
      1.0f;
}

/* The byte of the patch at which a first tap at (@x, @y) starts. */
INLINE Words
offset_of (const Turn *turn, Words x, Words y)
{
  return (y >> FRACTION_BITS) * (uint) (4 * turn->patch_words) +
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
alpha_of (Taps tap_rows, const Turn *turn, int row, int tap)
{
#if PACKED_ALPHA
  return outer_of (turn->in, tap_rows[0][row], tap, turn->alpha.leads);
#else
  Floats alpha = value_of (turn->in, tap_rows[1][row], tap, 0);

  if (has_layer (turn, 2))
    alpha += 0.25f * value_of (turn->in, tap_rows[MAX_LAYERS - 1][row], tap, 0);
  return alpha;
#endif
}

/* In a packed pixel, colour 0 is the outer lane that alpha leaves. */
INLINE Floats
colour_of (Taps tap_rows, const Turn *turn, int row, int tap, int colour)
{
  if (PACKED_ALPHA && colour == 0)
    return outer_of (turn->in, tap_rows[0][row], tap, !turn->alpha.leads);
  return value_of (turn->in, tap_rows[0][row], tap, colour);
}

/* Lobes can all but cancel alpha, and at 16 bits a float then loses
 * the colour. So sums count from that of a tap that shows. */
INLINE Floats
find_base (Taps tap_rows, const Turn *turn, int colour, const int taps)
{
  Floats base = 0;

#pragma unroll
  for (int i = 0; i < MAX_TAPS * MAX_TAPS; i++) {
    if (SAMPLE_BYTES > 1 && taps > 2) {
      base = alpha_of (tap_rows, turn, i / MAX_TAPS, i % MAX_TAPS) > 0.0f
          ? colour_of (tap_rows, turn, i / MAX_TAPS, i % MAX_TAPS, colour)
          : base;
    }
  }
  return DEPTH (turn->in) > 12 ? base : 0;
}

INLINE Pixels
interpolate (Taps tap_rows, const Turn *turn, Words x, Words y, const int taps)
{
  Floats across[MAX_TAPS], down[MAX_TAPS];
  Floats bases[COLOURS], sums[COLOURS], alpha = 0;
  Words samples[4];

  find_weights (across, fraction_of (x), turn->curve, taps);
  find_weights (down, fraction_of (y), turn->curve, taps);
#pragma unroll
  for (int c = 0; c < COLOURS; c++) {
    bases[c] = find_base (tap_rows, turn, c, taps);
    sums[c] = 0;
  }

#pragma unroll
  for (int i = 0; i < MAX_TAPS * MAX_TAPS; i++) {
    int row = i / MAX_TAPS, tap = i % MAX_TAPS;

    if (row < taps && tap < taps) {
      Floats weight = down[row] * across[tap] *
          AS_WEIGHT (alpha_of (tap_rows, turn, row, tap));

      alpha += weight;
#pragma unroll
      for (int c = 0; c < COLOURS; c++)
        sums[c] +=
            weight * (colour_of (tap_rows, turn, row, tap, c) - bases[c]);
    }
  }

  Floats share = 1.0f / alpha;
#pragma unroll
  for (int c = 0; c < COLOURS; c++)
    samples[c] =
        round_to_sample (turn->in, bases[c] + sums[c] * share, taps > 2);

  if (PACKED_ALPHA) {
    Words outer = samples[0];
    Words rounded = round_to_sample (turn->in, alpha, taps > 2);

    samples[0] = turn->alpha.leads ? rounded : outer;
    samples[3] = turn->alpha.leads ? outer : rounded;
  }
  return pack_samples (samples);
}

#else

INLINE Pixels
interpolate (Taps tap_rows, const Turn *turn, Words x, Words y, const int taps)
{
  return interpolate_taps (tap_rows[0], turn->in, fraction_of (x),
      fraction_of (y), turn->curve, taps);
}

#endif
