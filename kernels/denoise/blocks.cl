/* What is known about each block of 8 by 8 samples: its noise, by frequency,
 * and how much noise is left in its history.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "maps.cl"

/* cos (n pi / 16) / 2, of which the orthonormal DCT is made. */
#define C1 0.49039264f
#define C2 0.46193977f
#define C3 0.41573481f
#define C4 0.35355339f
#define C5 0.27778512f
#define C6 0.19134172f
#define C7 0.09754516f

/* A coefficient of the DCT belongs to a subband by the sum of its two
 * frequencies. Each ends before one of these sums; the fourth has the rest. */
#define LOW_SUBBAND_END 3
#define MIDDLE_SUBBAND_END 5
#define HIGH_SUBBAND_END 8

#define OF_SUBBAND(sum, low, middle, high, top) \
  ((sum) < LOW_SUBBAND_END          ? (low) \
          : (sum) < MIDDLE_SUBBAND_END ? (middle) \
          : (sum) < HIGH_SUBBAND_END   ? (high) \
                                    : (top))

/* The variance of no history at all. Like any history's, it is a multiple of
 * the noise's. */
#define UNKNOWN 1e7f

/* What the last frame left behind for one channel. */
typedef struct {
  bool is_known;
  global const float2 *vectors;
  global const float *variances;
  int2 tiles, blocks, shift;
} Past;

INLINE Past
past_of (Picture sheet, int index, int is_known,
    global const float2 *vectors, global const float *variances)
{
  Channel channel = channel_of (sheet, index);

  return (Past){ is_known, CONTENTS (float2, vectors),
    CONTENTS (float, variances) + map_start (sheet, index),
    cells_of (channel_of (sheet, 0).size, TILE), blocks_of (channel),
    channel.shift };
}

/* The variance of the history that has moved to @block. */
INLINE float
recall_variance (Past past, int2 block)
{
  if (!past.is_known)
    return UNKNOWN;

  int2 tile = (block << past.shift) / (TILE / BLOCK_STEP);
  float2 vector = past.vectors[nearest_entry (tile, past.tiles)];
  int2 step = (int2) BLOCK_STEP << past.shift;
  int2 pixels = CONVERT_VECTOR (int, 2, vector + 256.5f) - 256 + step / 2;

  return past.variances[nearest_entry (
      block + (pixels >> (past.shift + 2)), past.blocks)];
}

/* 1 / variance of each subband's noise, in a block of this @mean. */
INLINE float4
look_up_precision (global const float4 *precisions, int channel, float mean)
{
  int step = (int) (mean * (BRIGHTNESS_STEPS / 65536.0f));

  return CONTENTS (float4, precisions)[channel * BRIGHTNESS_STEPS +
      clamp_index (step, BRIGHTNESS_STEPS)];
}
