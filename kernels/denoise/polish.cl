/* Smooths the blotches that are too wide for a block to see: a bilateral filter
 * with a few distant taps, as strong as the noise that is left.
 *
 * Opposite taps share a weight, so that a slope stays as it is.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "run.cl"

/* The squared bend, in variances of the noise, at which a pair weighs 0. */
#define LUMA_RANGE 1.8f
#define CHROMA_RANGE 6.0f

/* The taps lie about a circle. */
#define STRAIGHT 4
#define DIAGONAL 3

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

/* The run at @at of the channel @index. */
INLINE Run
polish (INPUT (smooth), Channels channels, int index,
    global const float *residues, int2 at)
{
  Channel channel = channel_of (smooth, channels, index);
  int entry = map_start (smooth, channels, index) +
      (at.y >> 2) * blocks_of (channel).x + (at.x >> 2);
  Run sharpness = load_map (CONTENTS (float, residues) + entry) *
      (index == 0 ? 1 / LUMA_RANGE : 1 / CHROMA_RANGE);
  global const ushort *middle = SHEET_AT (smooth, channel, at.x, at.y);
  int down = channel.stride >> 1;
  Run centre = load_run (middle), sum = 0, weights = 1;

#define PAIR(offset) \
  add_pair (middle, offset, centre, sharpness, &sum, &weights)
  PAIR (STRAIGHT);
  PAIR (STRAIGHT * down);
  PAIR (DIAGONAL * (down + 1));
  PAIR (DIAGONAL * (down - 1));
  return centre + 0.5f * sum / weights;
}
