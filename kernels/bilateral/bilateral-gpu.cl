/* The bilateral filter on a GPU, where the exponentials are the whole cost.
 * A work-item makes ITEM_PIXELS pixels of a row from loads through the cache.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "bilateral.cl"

#if ITEM_PIXELS != 8
#error A work-item holds its pixels in one float8.
#endif

/* One lane of the four pixels from @x on. Whole words would be fewer loads, but
 * need a branch at the edges, which costs more. */
INLINE float4
load_quad (global const Sample *row, int x, Plane in, int lane, float scale)
{
  uint4 at = as_uint4 (clamp (x + (int4) (0, 1, 2, 3), 0, in.width - 1) * STEP);
  global const Sample *samples = row + lane;
  uint4 values =
      (uint4) (samples[at.x], samples[at.y], samples[at.z], samples[at.w]);

  return scale_to_floats (values >> SHIFT (in), scale);
}

/* Step 2 shares its kernel with step 1, which must not pay for its registers. */
#define LOADS_EARLY (HAS_MANY_REGISTERS && STEP != 2)

#define EXP2_4(v) \
  rough_exp2 ((v).x), rough_exp2 ((v).y), rough_exp2 ((v).z), rough_exp2 ((v).w)

INLINE void
add_tap (float8 tap, float8 centre, float spatial, float8 *sum, float8 *weights)
{
  float8 difference = tap - centre;
  float8 exponent = spatial - difference * difference;
  float8 weight = (float8) (EXP2_4 (exponent.lo), EXP2_4 (exponent.hi));

  *sum += weight * difference;
  *weights += weight;
}

INLINE uint8
weigh_window (INPUT (in), int x, int y, int lane, int2 radius, float4 falloff)
{
#define QUAD(row, dx) load_quad (row, x + (dx), in, lane, falloff.z)
#define TAP(tap, i) \
  if (abs (dx + i) <= radius.x) \
  add_tap (tap, centre, spatial_exponent (falloff, across + i, down), &sum, \
      &weights)

  float8 centre = (float8) (QUAD (ROW (in, y), 0), QUAD (ROW (in, y), 4));
  float8 sum = 0, weights = 0;
  /* Loads before the loop would have their addresses kept in registers. To
   * spare those, it starts two steps early, where no tap counts. */
  int first = (-radius.x & ~3) - (LOADS_EARLY ? 0 : 8);
  /* Counted as floats too, to spare the conversions. */
  float down = -radius.y;

#pragma unroll 1
  for (int dy = -radius.y; dy <= radius.y; dy++, down += 1) {
    global const Sample *row = ROW (in, clamp_index (y + dy, in.height));
    float4 a = LOADS_EARLY ? QUAD (row, first) : 0;
    float4 b = LOADS_EARLY ? QUAD (row, first + 4) : 0;
    float across = first;

#pragma unroll
    for (int dx = first; dx <= radius.x; dx += 4, across += 4) {
      float4 c = QUAD (row, dx + 8);

      TAP ((float8) (a, b), 0);
      TAP ((float8) (a.yzw, b, c.x), 1);
      TAP ((float8) (a.zw, b, c.xy), 2);
      TAP ((float8) (a.w, b, c.xyz), 3);
      a = b;
      b = c;
    }
  }
  return convert_uint8 (WEIGHTED_MEAN (centre, sum, weights, falloff))
      << SHIFT (in);
}

/* Common radii, as constants, unroll and lose their tests. The addresses of a
 * whole row of taps then stay in registers, which not every GPU has. */
INLINE uint8
filter_lane (INPUT (in), int x, int y, int lane, int2 radius, float4 falloff)
{
#define WITH_RADIUS(radius_x) \
  weigh_window (PASS (in), x, y, lane, (int2) (radius_x, radius.y), falloff)

  switch (HAS_MANY_REGISTERS && (STEP != 2 || radius.x < 7) ? radius.x : 0) {
    case 1:
      return WITH_RADIUS (1);
    case 3:
      return WITH_RADIUS (3);
    case 7:
      return WITH_RADIUS (7);
    default:
      return WITH_RADIUS (radius.x);
  }
}

#define ITEM_WORDS (ITEM_PIXELS * PIXEL_BYTES / 4)

/* Tries every lane, so that all indices are constant and @words stays in
 * registers. */
INLINE void
insert_lane (uint *words, int lane, uint8 vector)
{
  const uint values[] = { vector.s0, vector.s1, vector.s2, vector.s3, vector.s4,
    vector.s5, vector.s6, vector.s7 };

#pragma unroll
  for (int at = 0; at < ITEM_PIXELS * STEP; at++) {
    if (at % STEP == lane) {
      words[at / WORD_SAMPLES] |= values[at / STEP]
          << at % WORD_SAMPLES * SAMPLE_BITS;
    }
  }
}

INLINE void
filter_plane (INPUT (in), OUTPUT (out), int2 radius, float4 falloff,
    global float *unused, Part part)
{
  int x = get_global_id (0) * ITEM_PIXELS, y = part_row (part);

  if (x >= in.width || y >= in.height)
    return;

  /* The item's pixels, as whole words. */
  int first = x * PIXEL_BYTES / 4, count = row_words (in) - first;
  uint words[ITEM_WORDS];

#pragma unroll
  for (int i = 0; i < ITEM_WORDS; i++) {
    words[i] = STEP > 1 && i < count
        ? ROW_AS_WORDS (in, y)[first + i] & ~word_lanes (in, first + i)
        : 0;
  }

#pragma unroll 1
  for (int lane = 0; lane < STEP; lane++) {
    if (STEP == 1 || filters_lane (in, lane)) {
      insert_lane (
          words, lane, filter_lane (PASS (in), x, y, lane, radius, falloff));
    }
  }

#pragma unroll
  for (int i = 0; i < ITEM_WORDS; i++) {
    if (i < count)
      ROW_AS_WORDS (out, y)[first + i] = words[i];
  }
}
