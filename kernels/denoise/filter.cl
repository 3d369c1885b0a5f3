/* The filter's arithmetic, on the DCT of overlapping blocks of 8 by 8 samples.
 *
 * In time, each coefficient takes a Kalman step from the moved history towards
 * the frame: a short one where they differ by no more than noise explains, and
 * all the way where they differ by much more. That is the new history. In
 * space, the coefficients that do not rise above the noise left are dropped.
 *
 * The functions take a column: the 8 coefficients of horizontal frequency @u.
 * A Run holds one block in each of its columns.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "blocks.cl"

/* The evidence of change in a coefficient is its own energy, and the mean of
 * its block's and its block's low subband's, in these shares. */
#define OWN_CHANGE 0.12f
#define BLOCK_CHANGE 0.5f
#define LOW_CHANGE 0.25f
/* A block's mean adds no more than this, since it changes with the light. */
#define MOST_MEAN_CHANGE 8.0f
/* Noise alone gives the sum of the shares, and often somewhat more. */
#define TOLERANCE 1.25f
/* The low subband's part in a block's variance. */
#define LOW_PART 0.3f
/* A history never counts for more than 1 / this frames. */
#define LEAST_HISTORY_VARIANCE 0.03f

/* The energy, in variances of the noise, at which a coefficient is halved. */
#define THRESHOLD 3.2f
#define LOW_THRESHOLD 0.7f
/* It is raised by so many times itself in a block with no detail. */
#define FLAT_RAISE 1.0f
/* The part of a coefficient's two neighbours in the energy that counts. */
#define NEIGHBOURS_PART 0.62f
/* One coefficient cannot make a block count as detailed. */
#define MOST_DETAIL 12.0f

#define LOW_COEFFICIENTS 6
#define DETAIL_COEFFICIENTS 14

/* How much a block gives to each of its rows and columns. Blocks overlap by
 * half, so these add up to 1. */
#define WINDOW(i) \
  ((i) == 0 || (i) == 7       ? 0.2513f \
          : (i) == 1 || (i) == 6 ? 0.3970f \
          : (i) == 2 || (i) == 5 ? 0.6030f \
                                 : 0.7487f)

#define ODD_TERMS(a, b, c, d, out, stride) \
  out[0 * stride] = C1 * a + C3 * b + C5 * c + C7 * d; \
  out[1 * stride] = C3 * a - C7 * b - C1 * c - C5 * d; \
  out[2 * stride] = C5 * a - C1 * b + C7 * c + C3 * d; \
  out[3 * stride] = C7 * a - C5 * b + C3 * c - C1 * d

INLINE void
forward_dct (Run *x)
{
  Run s0 = x[0] + x[7], s1 = x[1] + x[6], s2 = x[2] + x[5], s3 = x[3] + x[4];
  Run d0 = x[0] - x[7], d1 = x[1] - x[6], d2 = x[2] - x[5], d3 = x[3] - x[4];
  Run outer = s0 + s3, inner = s1 + s2, wide = s0 - s3, narrow = s1 - s2;

  x[0] = C4 * (outer + inner);
  x[2] = C2 * wide + C6 * narrow;
  x[4] = C4 * (outer - inner);
  x[6] = C6 * wide - C2 * narrow;
  ODD_TERMS (d0, d1, d2, d3, (x + 1), 2);
}

/* The result is windowed. */
INLINE void
inverse_dct (Run *x)
{
  Run outer = C4 * (x[0] + x[4]), inner = C4 * (x[0] - x[4]);
  Run wide = C2 * x[2] + C6 * x[6], narrow = C6 * x[2] - C2 * x[6];
  Run even[] = { outer + wide, inner + narrow, inner - narrow, outer - wide };
  Run odd[4];

  ODD_TERMS (x[1], x[3], x[5], x[7], odd, 1);
#pragma unroll
  for (int i = 0; i < 4; i++) {
    x[i] = (even[i] + odd[i]) * WINDOW (i);
    x[7 - i] = (even[i] - odd[i]) * WINDOW (i);
  }
}

INLINE float
if_below (int u, int v, int end, float then, float otherwise)
{
  return v < end && u + v < end ? then : otherwise;
}

/* The column's part in its block's evidence of change. */
INLINE Run
weigh_change (const Run *change, const Run *precision, int u)
{
  Run sum = 0;

#pragma unroll
  for (int v = 0; v < 8; v++) {
    Run energy = change[v] * change[v] * precision[v];

    if (v == 0)
      energy = LESSER (energy, (Run) (u == 0 ? MOST_MEAN_CHANGE : UNKNOWN));
    sum += energy *
        if_below (u, v, LOW_SUBBAND_END,
            BLOCK_CHANGE / 64 + LOW_CHANGE / LOW_COEFFICIENTS,
            BLOCK_CHANGE / 64);
  }
  return sum;
}

/* Inverts 8 numbers of 1 or more, two with each division. */
INLINE void
invert (Run *x)
{
#pragma unroll
  for (int v = 0; v < 8; v += 2) {
    Run both = 1 / (x[v] * x[v + 1]), first = x[v + 1] * both;

    x[v + 1] = x[v] * both;
    x[v] = first;
  }
}

/* The column's parts in two figures of its block. */
typedef struct {
  Run variance, detail;
} Parts;

/* Turns the frame's coefficients, @values, into the new history's, and their
 * @change into the variance that is left in each. */
INLINE Parts
follow_in_time (Run *values, Run *change, const Run *precision, int u,
    Run evidence, Run old_variance)
{
  Run least = 1 + old_variance, excess = evidence + (1 - TOLERANCE) * least;
  Parts parts = { 0, 0 };
  Run kept[8];

#pragma unroll
  for (int v = 0; v < 8; v++) {
    Run moved = change[v] * change[v] * precision[v] * OWN_CHANGE + excess;

    kept[v] = GREATER (moved, least);
  }
  invert (kept);

#pragma unroll
  for (int v = 0; v < 8; v++) {
    values[v] -= kept[v] * change[v];
    change[v] = 1 - kept[v];

    Run energy = values[v] * values[v] * precision[v];
    parts.variance += change[v] *
        if_below (u, v, LOW_SUBBAND_END,
            (1 - LOW_PART) / 64 + LOW_PART / LOW_COEFFICIENTS,
            (1 - LOW_PART) / 64);
    if (v < MIDDLE_SUBBAND_END) {
      parts.detail += LESSER (energy, MOST_DETAIL * change[v]) *
          if_below (u, v, MIDDLE_SUBBAND_END, u + v > 0, 0);
    }
  }
  return parts;
}

INLINE Run
block_variance (Parts sums)
{
  return GREATER (sums.variance, (Run) LEAST_HISTORY_VARIANCE);
}

INLINE Run
block_threshold (Parts sums)
{
  Run detail = sums.detail / (DETAIL_COEFFICIENTS * sums.variance) - 1;

  detail = GREATER (detail, (Run) 0);
  return THRESHOLD + THRESHOLD * FLAT_RAISE / (1 + detail * detail);
}

INLINE void
shrink_in_space (Run *shrunk, const Run *values, const Run *variances,
    const Run *precision, int u, Run threshold)
{
  Run energy[8];

  /* The small term keeps the cubes from being slow, denormal numbers. */
#pragma unroll
  for (int v = 0; v < 8; v++)
    energy[v] = values[v] * values[v] * precision[v] + 1e-6f;
  /* A block's mean is no detail. */
  energy[0] = u == 0 ? energy[1] : energy[0];

#pragma unroll
  for (int v = 0; v < 8; v++) {
    Run around = energy[v == 0 ? 1 : v - 1] + energy[v == 7 ? 6 : v + 1];
    Run signal =
        (1 - NEIGHBOURS_PART) * energy[v] + NEIGHBOURS_PART / 2 * around;
    Run noise = variances[v] * threshold *
        if_below (u, v, LOW_SUBBAND_END, LOW_THRESHOLD, 1);

    signal *= signal * signal;
    shrunk[v] = values[v] * (signal / (signal + noise * noise * noise));
  }
  shrunk[0] = u == 0 ? values[0] : shrunk[0];
}

/* Finishes the upper 4 rows of @column, with what the block above has left in
 * @overlap, and leaves the lower 4 there. */
INLINE void
overlap_rows (Run *column, Run *overlap)
{
  inverse_dct (column);
#pragma unroll
  for (int y = 0; y < 4; y++) {
    column[y] += overlap[y];
    overlap[y] = column[y + 4];
  }
}

/* The parameters of both shapes' kernel. It writes the new @history and its
 * @variances, the @smooth picture, and the low subband's @residues: 1 / the
 * variance that is left in it. */
#define FILTER_PARAMETERS \
  PICTURE_IN (current), SHEET_IN (predicted), SHEET_OUT (history), \
      SHEET_OUT (smooth), int has_history, \
      global const float2 *restrict vectors, \
      global const float *restrict old_variances, \
      global const float4 *restrict precisions, \
      global float *restrict variances, global float *restrict residues
