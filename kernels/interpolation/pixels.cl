/* Pixels and edges, as the kernels that interpolate see them.
 *
 * Words, Floats and Pixels hold a value for each pixel in hand: one on a GPU,
 * and sixteen on a CPU.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../common/picture.cl"
#include "interpolation.h"

/* A pixel as it lies in memory, in the low bytes. */
#if PIXEL_BYTES == 8
typedef ulong Pixel;
#else
typedef uint Pixel;
#endif

/* The fewest pixels that fill whole words, and those words. */
#define UNIT_PIXELS \
  (PIXEL_BYTES == 3 ? 4 : PIXEL_BYTES > 4 ? 1 : 4 / PIXEL_BYTES)
#define UNIT_WORDS (UNIT_PIXELS * PIXEL_BYTES / 4)

/* Has ones in the lanes of @out that must keep what they hold. */
INLINE Pixel
kept_lanes (Plane out)
{
#if PIXEL_BYTES == 8
  return ~((ulong) word_lanes (out, 1) << 32 | word_lanes (out, 0));
#else
  return STEP == 4 ? ~word_lanes (out, 0) : 0;
#endif
}

#if CPU_SHAPE
#include "pixels-cpu.cl"
#else
typedef uint Words;
typedef float Floats;
typedef Pixel Pixels;
#define AS_WORDS as_uint
#define AS_FLOATS as_float
#define TO_FLOATS(words) ((float) (int) (words))
#define TO_WHOLE(floats) ((uint) (int) (floats))
#define TO_PIXELS(words) ((Pixel) (words))
#endif

/* The weight of a transparent tap. It tints nothing that can be seen, and yet
 * taps that are all transparent mix as if they had no alpha. */
#define LEAST_ALPHA 0x1p-30f
#define AS_WEIGHT(alpha) ((alpha) + LEAST_ALPHA)

INLINE int
wrap_index (int index, int length)
{
  int rest = index % length;

  return rest < 0 ? rest + length : rest;
}

/* The row or column that a tap at @index reads; -1 for the background. */
INLINE int
resolve_index (int index, int length, int edge)
{
  if ((uint) index < (uint) length)
    return index;
  if (edge == GST_CL_EDGE_IGNORE)
    return -1;
  return edge == GST_CL_EDGE_CLAMP ? clamp_index (index, length)
                                   : wrap_index (index, length);
}

INLINE Pixel
read_pixel (global const Sample *from)
{
  Pixel pixel = 0;

#pragma unroll
  for (int lane = 0; lane < STEP; lane++)
    pixel |= (Pixel) from[lane] << (lane * SAMPLE_BITS);
  return pixel;
}

INLINE uint
lane_of (Pixel pixel, int lane)
{
  return (uint) (pixel >> (lane * SAMPLE_BITS)) & SAMPLE_MASK;
}

INLINE Words
sample_of (const Words *words, int index)
{
  return (words[index / WORD_SAMPLES] >> (index % WORD_SAMPLES * SAMPLE_BITS)) &
      SAMPLE_MASK;
}

INLINE Floats
value_of (Plane in, const Words *tap_row, int tap, int lane)
{
  return TO_FLOATS (sample_of (tap_row, tap * STEP + lane) >> SHIFT (in));
}

/* NaN becomes 0. */
INLINE Floats
saturate_at (Floats value, float limit)
{
  value = value > 0.0f ? value : (Floats) 0;
  return value < limit ? value : (Floats) limit;
}

INLINE Words
round_to_sample (Plane in, Floats value, const bool may_overshoot)
{
  if (may_overshoot)
    value = saturate_at (value, MAX_VALUE (in));
  /* The sum has no bits left for a fraction. */
  return (AS_WORDS (value + 0x1p23f) << SHIFT (in)) & SAMPLE_MASK;
}

INLINE Pixels
pack_samples (const Words *samples)
{
  Words low = 0, high = 0;

#pragma unroll
  for (int lane = 0; lane < STEP; lane++) {
    if (lane < WORD_SAMPLES)
      low |= samples[lane] << (lane * SAMPLE_BITS);
    else
      high |= samples[lane] << ((lane - WORD_SAMPLES) * SAMPLE_BITS);
  }
#if PIXEL_BYTES == 8
  return TO_PIXELS (high) << 32 | TO_PIXELS (low);
#else
  return low;
#endif
}
