/* The bilateral filter on a CPU.
 *
 * Two pixels give each other the same weight, so each pair is weighed once and
 * added to both. That takes sums for the rows below the current one, which stay
 * in the cache because a band is filtered in strips of STRIP columns.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define LOADF(from) LOAD_VECTOR (float, 16, from)
#define STOREF(vector, to) STORE_VECTOR (float, 16, vector, to)

/* A line has a strip's columns, with room on both sides for taps. */
#define MARGIN ((LINE_FLOATS - STRIP) / 2)

/* The lines of one row. SUM and WEIGHTS are what earlier pixels gave. */
enum { VALUES = 0, SUM = LINE_FLOATS, WEIGHTS = 2 * LINE_FLOATS };
#define ROW_FLOATS (3 * LINE_FLOATS)

/* Exponents are kept as the bits of a float, read as a number. */
#define EXPONENT_ONE 0x1p23f
#define EXPONENT_ROOT 2896.3093757f
#define EXPONENT_BIAS 127

/* 2 ^ x for x <= 0: its whole part is the float's exponent as it stands, and a
 * polynomial bends the fraction. A weight that is off by e moves the result by
 * at most e times half the range. */
INLINE float16
power_of_two (float16 bits)
{
  /* Smaller weights would do nothing but make slow, denormal products. */
  const float16 smallest = (EXPONENT_BIAS - 64) * EXPONENT_ONE;
  int16 whole = CONVERT_VECTOR (int, 16, bits > smallest ? bits : smallest);
  float16 m = as_float16 ((whole & 0x007fffff) | 0x3f800000);

#if DEPTH == 8
  /* Within 0.18%. */
  float16 bent = (0.33718944f * m - 0.01674260f) * m + 0.68127793f;
#else
  /* Within 0.008%. */
  float16 bent =
      ((0.07802452f * m - 0.00800641f) * m + 0.47777281f) * m + 0.45213430f;
#endif
  return as_float16 (whole & 0x7f800000) * bent;
}

/* Starts a row with one lane of the pixels around @origin. */
INLINE void
open_row (global float *row, global const Sample *from, int origin, int width,
    int reach, float scale)
{
  for (int i = -reach; i < STRIP + reach; i += 16) {
    int x = origin + i;
    float16 values;

    if (STEP == 1 && x >= 0 && x + 16 <= width) {
      values = CONVERT_VECTOR (
          float, 16, LOAD_VECTOR (SAMPLE_TYPE, 16, from + x) >> SHIFT);
    } else {
      int samples[16];

      if (x >= 0 && x + 16 <= width) {
#pragma unroll
        for (int j = 0; j < 16; j++)
          samples[j] = from[(x + j) * STEP];
      } else {
        for (int j = 0; j < 16; j++)
          samples[j] = from[clamp_index (x + j, width) * STEP];
      }
      values =
          CONVERT_VECTOR (float, 16, LOAD_VECTOR (int, 16, samples) >> SHIFT);
    }
    STOREF (values * scale, row + VALUES + i);
    STOREF ((float16) 0, row + SUM + i);
    STOREF ((float16) 0, row + WEIGHTS + i);
  }
}

/* Weighs the pixels of @row against those @dx to the right in @other. */
INLINE void
weigh_pairs (global const float *row, global float *own, global float *other,
    int dx, float spatial, int columns)
{
  other += dx;
  for (int i = 0; i < columns; i += 16) {
    float16 difference = LOADF (other + VALUES + i) - LOADF (row + VALUES + i);
    float16 weight = power_of_two (spatial - difference * difference);

    STOREF (LOADF (own + SUM + i) + weight * difference, own + SUM + i);
    STOREF (LOADF (own + WEIGHTS + i) + weight, own + WEIGHTS + i);
    STOREF (LOADF (other + SUM + i) - weight * difference, other + SUM + i);
    STOREF (LOADF (other + WEIGHTS + i) + weight, other + WEIGHTS + i);
  }
}

INLINE void
close_row (global const float *row, global const float *own, global Sample *to,
    int first, int count, float4 falloff)
{
  for (int i = 0; i < count; i += 16) {
    int at = first + i;
    float16 mean = WEIGHTED_MEAN (LOADF (row + VALUES + at),
        LOADF (row + SUM + at) + LOADF (own + SUM + at),
        LOADF (row + WEIGHTS + at) + LOADF (own + WEIGHTS + at) + 1, falloff);
    JOIN (SAMPLE_TYPE, 16) values = CONVERT_VECTOR (
        SAMPLE_TYPE, 16, CONVERT_VECTOR (int, 16, mean) << SHIFT);

    if (STEP == 1 && i + 16 <= count) {
      STORE_VECTOR (SAMPLE_TYPE, 16, values, to + i);
    } else {
      Sample samples[16];

      STORE_VECTOR (SAMPLE_TYPE, 16, values, samples);
      for (int j = 0; j < 16 && i + j < count; j++)
        to[(i + j) * STEP] = samples[j];
    }
  }
}

/* @own has the sums of the current row's pixels, and a ring of rows follows. */
INLINE void
filter_strip (INPUT (in), OUTPUT (out), int lane, int x, int count, int2 band,
    int2 radius, float4 falloff, global float *own)
{
  int columns = count + 2 * radius.x;
  int reach = div_up (radius.x, 16) * 16;
  int top = band.x - radius.y;

#define RING(row) (own + (1 + ((row) - top) % (radius.y + 1)) * ROW_FLOATS)

  for (int y = top - radius.y; y < band.y; y++) {
    int newest = y + radius.y;

    open_row (RING (newest), ROW (in, clamp_index (newest, in.height)) + lane,
        x - radius.x, in.width, reach, falloff.z);
    if (y < top)
      continue;

    for (int i = 0; i < STRIP + 16; i += 16) {
      STOREF ((float16) 0, own + SUM + i);
      STOREF ((float16) 0, own + WEIGHTS + i);
    }
    for (int dy = y < band.x ? band.x - y : 0; dy <= radius.y; dy++) {
      for (int dx = dy ? -radius.x : 1; dx <= radius.x; dx++) {
        weigh_pairs (RING (y), own, RING (y + dy), dx,
            (spatial_exponent (falloff, dx, dy) + EXPONENT_BIAS) * EXPONENT_ONE,
            columns);
      }
    }
    if (y >= band.x) {
      close_row (RING (y), own, ROW (out, y) + x * STEP + lane, radius.x, count,
          falloff);
    }
  }
}

BAND_KERNEL
bilateral (
    INPUT (in), OUTPUT (out), int2 radius, float4 falloff, global float *lines)
{
  int2 band = band_rows (in.height);
  int strip_pixels = STRIP - 2 * radius.x;
  global float *own = CONTENTS (float, lines) + MARGIN +
      get_global_id (0) * (radius.y + 2) * ROW_FLOATS;

  falloff.zw *= (float2) (EXPONENT_ROOT, 1 / EXPONENT_ROOT);

  if (STEP > 1 && in.lanes != (1 << STEP) - 1) {
    for (int y = band.x; y < band.y; y++) {
      for (int x = 0; x < row_samples (in); x += VECTOR_SAMPLES)
        store_clipped (LOAD (ROW (in, y) + x), ROW (out, y), x, row_samples (in));
    }
  }

  for (int x = 0; x < in.width; x += strip_pixels) {
    for (int lane = 0; lane < STEP; lane++) {
      if (filters_lane (in, lane)) {
        filter_strip (PASS (in), PASS (out), lane, x,
            min (strip_pixels, in.width - x), band, radius, falloff, own);
      }
    }
  }
}
