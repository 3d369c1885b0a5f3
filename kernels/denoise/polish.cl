/* Finishes the filter's picture, sample by sample.
 *
 * A bilateral filter with a few distant taps smooths the blotches that are too
 * wide for a block to see. Its opposite taps share a weight, so that a slope
 * stays as it is. Then points come back: a block spreads a star so thinly over
 * its coefficients that none of them rises above the noise.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "maps.cl"

/* The squared bend, in variances of the noise, at which a pair weighs 0. */
#define LUMA_RANGE 1.8f
#define CHROMA_RANGE 6.0f

/* The taps lie about a circle. */
#define STRAIGHT 4
#define DIAGONAL 3

/* The squared heights, in variances of the noise, from which a point comes back
 * in part, and in full. */
#define FAINT_POINT 16.0f
#define CLEAR_POINT 36.0f

/* What the filter has read and written. */
typedef struct {
  global const uchar *current_bytes, *history_bytes, *smooth_bytes;
  global const float *variances, *residues;
  Picture sheet;
} Filtered;

INLINE void
add_pair (global const ushort *middle, int offset, Run centre, Run sharpness,
    Run *sum, Run *weights)
{
  Run bend =
      load_run (middle + offset) + load_run (middle - offset) - 2 * centre;
  Run weight = 1 - bend * bend * sharpness;

  weight = GREATER (weight, (Run) 0);
  weight *= weight;
  *sum += weight * bend;
  *weights += weight;
}

INLINE Run
smooth_blotches (global const ushort *middle, int down, Run sharpness)
{
  Run centre = load_run (middle), sum = 0, weights = 1;

#define PAIR(offset) \
  add_pair (middle, offset, centre, sharpness, &sum, &weights)
  PAIR (STRAIGHT);
  PAIR (STRAIGHT * down);
  PAIR (DIAGONAL * (down + 1));
  PAIR (DIAGONAL * (down - 1));
  return centre + 0.5f * sum / weights;
}

/* @precision is that of the @source's noise. */
INLINE Run
restore_points (Run smooth, global const ushort *source, Run precision)
{
  Run height = load_run (source) - smooth;
  Run share = (height * height * precision - FAINT_POINT) *
      (1 / (CLEAR_POINT - FAINT_POINT));

  return smooth + height * clamp_run (share, 0, 1);
}

/* The run at @at of the channel @index. */
INLINE Run
polish (Filtered from, int index, int2 at)
{
  Channel channel = channel_of (from.sheet, index);
  int entry = map_start (from.sheet, index) +
      (at.y >> 2) * blocks_of (channel).x + (at.x >> 2);
  Run residue = load_map (CONTENTS (float, from.residues) + entry);
  Run variance = load_map (CONTENTS (float, from.variances) + entry);
  Run run = smooth_blotches (SHEET_AT (from.smooth, channel, at.x, at.y),
      channel.stride >> 1,
      residue * (index == 0 ? 1 / LUMA_RANGE : 1 / CHROMA_RANGE));

  /* Faint points that stand still, and then bright ones that move. */
  run = restore_points (
      run, SHEET_AT (from.history, channel, at.x, at.y), residue);
  return restore_points (
      run, SHEET_AT (from.current, channel, at.x, at.y), residue * variance);
}
