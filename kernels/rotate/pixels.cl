/* Pixels, edges and alpha, as all of clrotate's kernels see them.
 *
 * Words, Floats and Pixels hold a value for each pixel in hand: one on a GPU,
 * and sixteen on a CPU.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../common/picture.cl"
#include "rotate.h"

/* A program that defines this as 1 weighs each tap's colour by its alpha. */
#ifndef BY_ALPHA
#define BY_ALPHA 0
#endif
#define PACKED_ALPHA (BY_ALPHA && STEP == 4)
#define PLANAR_ALPHA (BY_ALPHA && STEP == 1)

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

/* That of a float between 1 and 2. */
#define FRACTION_BITS 23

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
#define TO_FLOATS(words) ((float) (words))
#define TO_PIXELS(words) ((Pixel) (words))
#endif

/* Where the weights of a plane's colour are. */
typedef struct {
  /* Planar: a plane on the colour's grid, and its value off the edge. */
  global const uchar *bytes;
  Plane plane;
  uint background;
  /* Unless 0, the bytes from there to a plane of quarters to add. */
  int quarters;
  /* Packed: whether it is the first lane, or else the last. */
  bool leads;
} Alpha;

#if BY_ALPHA
/* Subsampled chroma has its @means: one plane, and one of quarters. */
#define ALPHA_PARAMETERS , PICTURE_IN (means), uint background_alpha
#define ALPHA_OF_PLANE \
  , OF_PLANE (in).sub_x > 1 \
      ? (Alpha){ means_bytes, means.planes[0], background_alpha, \
            means.planes[1].offset } \
      : (Alpha){ in_bytes, in.planes[3], background_alpha, 0, !in.lane_of[3] }
#define WITH_ALPHA , Alpha alpha
#define ALPHA alpha
#else
#define ALPHA_PARAMETERS
#define ALPHA_OF_PLANE
#define WITH_ALPHA
#define ALPHA \
  { \
    0 \
  }
#endif

/* The parameters of a kernel that resamples, those of its function for a plane,
 * and that function's arguments. */
#define WARP_PARAMETERS \
  PICTURE_IN (in), PICTURE_OUT (out), EACH (long8) maps, EACH (int4) sizes, \
      EACH (ulong) backgrounds, EACH (float) curves, int edge ALPHA_PARAMETERS
#define PLANE_WARP \
  INPUT (in), OUTPUT (out), long8 map, int4 sizes, ulong background, \
      int edge WITH_ALPHA
#define WARP_OF_PLANE \
  PLANE (in), PLANE (out), OF_PLANE (maps), OF_PLANE (sizes), \
      OF_PLANE (backgrounds), edge ALPHA_OF_PLANE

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

INLINE Floats
fraction_of (Words position)
{
  return AS_FLOATS ((position & ((1u << FRACTION_BITS) - 1)) | 0x3f800000u) -
      1.0f;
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
