/* The bilateral filter on a CPU.
 *
 * Two pixels give each other the same weight, so each pair is weighed once and
 * added to both. That takes sums for the rows below the current one, which stay
 * in the cache because a band is filtered in strips of STRIP columns.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "bilateral.cl"

#define LOADF(from) LOAD_VECTOR (float, 16, from)
#define STOREF(vector, to) STORE_VECTOR (float, 16, vector, to)

/* A line has a strip's columns, with room on both sides for taps. */
#define MARGIN ((LINE_FLOATS - STRIP) / 2)

/* The radius of the default sigma. */
#define NEAR 3

/* The lines of one row. */
#define VALUES 0
#define SUM LINE_FLOATS
#define WEIGHTS (2 * LINE_FLOATS)
#define ROW_FLOATS (3 * LINE_FLOATS)

/* Exponents are kept as the bits of a float, read as a number. */
#define EXPONENT_ONE 0x1p23f
#define EXPONENT_ROOT 2896.3093757f
#define EXPONENT_BIAS 127

/* Given as constants, these would be loaded again at every use. */
typedef struct {
  /* Smaller weights would do nothing but make slow, denormal products. */
  float16 smallest;
  int16 exponent, one_half;
} Masks;

INLINE Masks
make_masks (float finite)
{
  float16 zero = finite - finite;

  return (Masks){ zero + (EXPONENT_BIAS - 64) * EXPONENT_ONE,
    as_int16 (zero) | 0x7f800000, as_int16 (zero + 0.5f) };
}

/* FULL_WEIGHT * 2 ^ x for x <= 0: the whole part of x is the float's exponent
 * as it stands, and a polynomial bends the fraction. A weight that is off by e
 * moves the result by at most e times half the range. */
INLINE float16
power_of_two (float16 bits, const Masks *masks)
{
  int16 whole = CONVERT_VECTOR (
      int, 16, bits > masks->smallest ? bits : masks->smallest);
  float16 power = as_float16 (whole & masks->exponent);
  float16 m = as_float16 ((whole & ~masks->exponent) | masks->one_half);

#if SAMPLE_BYTES == 1
  /* 1 + 2 m^2, within 0.27%. */
#define FULL_WEIGHT 1.5011f
  return as_float16 (whole) * m + power;
#else
  /* Within 0.008%. */
#define FULL_WEIGHT 1.0f
  return power *
      (((0.62419616f * m - 0.03202564f) * m + 0.95554562f) * m + 0.45213430f);
#endif
}

/* A pixel that is one integer gives up a lane by a shift. */
#if PIXEL_BYTES == 4
#define PIXEL_TYPE uint
#elif PIXEL_BYTES == 2
#define PIXEL_TYPE ushort
#else
#define PIXEL_TYPE uchar
#endif
#define PIXEL_IS_INTEGER (PIXEL_BYTES == sizeof (PIXEL_TYPE))
#define LANE_BITS(lane) (SAMPLE_BITS * (lane))

INLINE uint16
load_pixels (global const Sample *row, int x)
{
  return CONVERT_VECTOR (uint, 16,
      LOAD_VECTOR (PIXEL_TYPE, 16, (global const PIXEL_TYPE *) row + x));
}

INLINE uint16
load_lane (global const Sample *row, int x, int width, int lane)
{
  uint samples[16];

  if (x < 0 || x + 16 > width) {
    for (int i = 0; i < 16; i++)
      samples[i] = row[clamp_index (x + i, width) * STEP + lane];
  } else if (PIXEL_IS_INTEGER) {
    return load_pixels (row, x) >> LANE_BITS (lane) & SAMPLE_MASK;
  } else {
#pragma unroll
    for (int i = 0; i < 16; i++)
      samples[i] = row[(x + i) * STEP + lane];
  }
  return LOAD_VECTOR (uint, 16, samples);
}

INLINE void
store_lane (uint16 values, global Sample *row, int x, int count, int lane)
{
  if (PIXEL_IS_INTEGER && count >= 16) {
    if (STEP > 1) {
      values = values << LANE_BITS (lane) |
          (load_pixels (row, x) & ~(SAMPLE_MASK << LANE_BITS (lane)));
    }
    STORE_VECTOR (PIXEL_TYPE, 16, CONVERT_VECTOR (PIXEL_TYPE, 16, values),
        (global PIXEL_TYPE *) row + x);
  } else {
    uint samples[16];

    STORE_VECTOR (uint, 16, values, samples);
    for (int i = 0; i < 16 && i < count; i++)
      row[(x + i) * STEP + lane] = samples[i];
  }
}

INLINE void
open_row (global float *row, INPUT (in), int origin, int y, int lane,
    int2 columns, float scale)
{
  global const Sample *from = ROW (in, clamp_index (y, in.height));

  for (int i = columns.x; i < columns.y; i += 16) {
    int16 values =
        as_int16 (load_lane (from, origin + i, in.width, lane) >> SHIFT (in));

    STOREF (CONVERT_VECTOR (float, 16, values) * scale, row + VALUES + i);
    STOREF ((float16) 0, row + SUM + i);
    STOREF ((float16) 0, row + WEIGHTS + i);
  }
}

INLINE void
close_row (global const float *row, OUTPUT (out), int x, int y, int count,
    int lane, float4 falloff)
{
  global Sample *to = ROW (out, y);

  for (int i = 0; i < count; i += 16) {
    float16 mean = WEIGHTED_MEAN (LOADF (row + VALUES + i),
        LOADF (row + SUM + i), LOADF (row + WEIGHTS + i) + FULL_WEIGHT,
        falloff);

    store_lane (as_uint16 (CONVERT_VECTOR (int, 16, mean)) << SHIFT (out), to,
        x + i, count - i, lane);
  }
}

INLINE void
add_sums (global float *row, float16 sum, float16 weights)
{
  STOREF (LOADF (row + SUM) + sum, row + SUM);
  STOREF (LOADF (row + WEIGHTS) + weights, row + WEIGHTS);
}

/* Adds to 16 pixels of @upper their taps in @lower, from taps.x to taps.y, and
 * leaves each tap's weights in a line of @kept. */
INLINE void
weigh_pairs (global float *upper, global const float *lower, global float *kept,
    const float *spatial, int2 taps, const Masks *masks)
{
  float16 centre = LOADF (upper + VALUES), sum = 0, weights = 0;

  for (int dx = taps.x; dx <= taps.y; dx++, kept += LINE_FLOATS) {
    float16 difference = LOADF (lower + VALUES + dx) - centre;
    float16 weight =
        power_of_two (spatial[dx] - difference * difference, masks);

    STOREF (weight, kept);
    sum += weight * difference;
    weights += weight;
  }
  add_sums (upper, sum, weights);
}

/* Adds the same pairs to 16 pixels of @lower. */
INLINE void
return_pairs (global const float *upper, global float *lower,
    global const float *kept, int2 taps)
{
  float16 sum = 0, weights = 0;

  for (int dx = taps.x; dx <= taps.y; dx++, kept += LINE_FLOATS) {
    float16 weight = LOADF (kept - dx);

    sum += weight * LOADF (upper + VALUES - dx);
    weights += weight;
  }
  add_sums (lower, sum - weights * LOADF (lower + VALUES), weights);
}

/* The second loop trails the first, so that it reads no store still under way,
 * and its loads overlap the first's arithmetic. */
INLINE void
pair_rows (global float *upper, global float *lower, global float *kept, int dy,
    int radius, int columns, float4 falloff)
{
  int2 taps = (int2) (dy ? -radius : 1, radius);
  Masks masks = make_masks (falloff.z);
  float spatial[2 * MARGIN];

  for (int dx = taps.x; dx <= taps.y; dx++) {
    spatial[MARGIN + dx] =
        (spatial_exponent (falloff, dx, dy) + EXPONENT_BIAS) * EXPONENT_ONE;
  }

  for (int i = 0, j = -2 * MARGIN; j < columns; i += 16, j += 16) {
    if (i < columns) {
      weigh_pairs (
          upper + i, lower + i, kept + i, spatial + MARGIN, taps, &masks);
    }
    if (j >= 0)
      return_pairs (upper + j, lower + j, kept + j, taps);
  }
}

/* Moves @now up by one place, and fills that from the end of *@before, which
 * then becomes @now. */
INLINE float16
shift_in (float16 now, float16 *before)
{
  float16 shifted = (float16) (before->sf, now.s01234567, now.s89ab, now.scde);

  *before = now;
  return shifted;
}

/* As pair_rows (), for the constant @taps of a small window. What goes back to
 * @lower moves one place for each tap, in registers, and is never stored. */
INLINE void
pair_near_rows (global float *upper, global float *lower, int dy,
    const int2 taps, int columns, float4 falloff)
{
  Masks masks = make_masks (falloff.z);
  float16 earlier_sums[2 * NEAR] = { 0 }, earlier_weights[2 * NEAR] = { 0 };
  float spatial[2 * NEAR + 1];

#pragma unroll
  for (int dx = taps.x; dx <= taps.y; dx++) {
    spatial[dx - taps.x] =
        (spatial_exponent (falloff, dx, dy) + EXPONENT_BIAS) * EXPONENT_ONE;
  }

  for (int i = 0; i < columns; i += 16) {
    float16 centre = LOADF (upper + VALUES + i), sum, weights;
    float16 back_sum, back_weights;

#pragma unroll
    for (int tap = taps.y - taps.x; tap >= 0; tap--) {
      float16 difference = LOADF (lower + VALUES + i + taps.x + tap) - centre;
      float16 weight =
          power_of_two (spatial[tap] - difference * difference, &masks);

      if (tap == taps.y - taps.x) {
        sum = back_sum = weight * difference;
        weights = back_weights = weight;
      } else {
        sum += weight * difference;
        weights += weight;
        back_sum =
            weight * difference + shift_in (back_sum, &earlier_sums[tap]);
        back_weights = weight + shift_in (back_weights, &earlier_weights[tap]);
      }
    }

    if (taps.x > 0) {
      add_sums (upper + i, sum - shift_in (back_sum, &earlier_sums[taps.y]),
          weights + shift_in (back_weights, &earlier_weights[taps.y]));
    } else {
      add_sums (upper + i, sum, weights);
      add_sums (lower + i + taps.x, -back_sum, back_weights);
    }
  }
}

/* @lines has a ring of rows, and then the kept weights. Each of the @steps
 * takes one more row into the ring, so a later launch can go on from any of
 * them. */
STAGE void
filter_strip (INPUT (in), OUTPUT (out), int lane, int x, int count, int2 band,
    int2 steps, int2 radius, float4 falloff, global float *lines)
{
  int columns = count + 2 * radius.x;
  int reach = div_up (radius.x, 16) * 16;
  int top = band.x - radius.y;
  global float *kept = lines + (radius.y + 1) * ROW_FLOATS;

#define RING(row) (lines + ((row) - top) % (radius.y + 1) * ROW_FLOATS)

  for (int newest = top + steps.x; newest < top + steps.y; newest++) {
    int y = newest - radius.y;

    open_row (RING (newest), PASS (in), x - radius.x, newest, lane,
        (int2) (-reach, columns + reach), falloff.z);
    if (y < top)
      continue;

    for (int dy = y < band.x ? band.x - y : 0; dy <= radius.y; dy++) {
      global float *upper = RING (y), *lower = RING (y + dy);

      if (radius.x != NEAR)
        pair_rows (upper, lower, kept, dy, radius.x, columns, falloff);
      else if (dy == 0)
        pair_near_rows (upper, lower, dy, (int2) (1, NEAR), columns, falloff);
      else
        pair_near_rows (
            upper, lower, dy, (int2) (-NEAR, NEAR), columns, falloff);
    }
    if (y >= band.x)
      close_row (RING (y) + radius.x, PASS (out), x, y, count, lane, falloff);
  }
}

INLINE void
filter_plane (INPUT (in), OUTPUT (out), int2 radius, float4 falloff,
    global float *lines, Part part)
{
  int2 band = band_rows (in.height);
  int strip_pixels = STRIP - 2 * radius.x;
  int strip_steps = band.y - band.x + 2 * radius.y;
  int strips = div_up (in.width, strip_pixels) * popcount (in.lanes);
  int2 steps = part_of ((int2) (0, strips * strip_steps), part);

  lines = CONTENTS (float, lines) + MARGIN;
  falloff.zw *= (float2) (EXPONENT_ROOT, 1 / EXPONENT_ROOT);

  if (part.x == 0 && !filters_all_lanes (in))
    copy_plane (PASS (in), PASS (out));

  for (int x = 0; x < in.width; x += strip_pixels) {
    for (int lane = 0; lane < STEP; lane++) {
      if (filters_lane (in, lane)) {
        filter_strip (PASS (in), PASS (out), lane, x,
            min (strip_pixels, in.width - x), band,
            clamp (steps, 0, strip_steps), radius, falloff, lines);
        steps -= strip_steps;
      }
    }
  }
}
