/* The bilateral filter on a GPU, where the exponentials are the whole cost.
 * A work-item makes ITEM_PIXELS pixels of a row from loads through the cache.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* One lane of the four pixels from @x, a multiple of 4, on. */
INLINE float4
load_quad (global const Sample *row, int x, int width, int lane, float scale)
{
  uint4 values;

  if (STEP == 1 && x >= 0 && x + 4 <= width) {
    values = convert_uint4 (*(global const JOIN (SAMPLE_TYPE, 4) *) (row + x));
  } else if (x >= 0 && x + 4 <= width) {
    global const Sample *at = row + x * STEP + lane;

    values = (uint4) (at[0], at[STEP], at[2 * STEP], at[3 * STEP]);
  } else {
    int4 at = clamp (x + (int4) (0, 1, 2, 3), 0, width - 1) * STEP + lane;

    values = (uint4) (row[at.x], row[at.y], row[at.z], row[at.w]);
  }

  /* A conversion instruction would compete with exp2 for the same unit. */
  return (as_float4 (values >> SHIFT | 0x4b000000) - 0x1p23f) * scale;
}

INLINE void
add_tap (float8 tap, float8 centre, float spatial, float8 *sum, float8 *weights)
{
  float8 difference = tap - centre;
  float8 weight = native_exp2 (spatial - difference * difference);

  *sum += weight * difference;
  *weights += weight;
}

INLINE uint8
filter_lane (INPUT (in), int x, int y, int lane, int2 radius, float4 falloff)
{
#define QUAD(row, dx) load_quad (row, x + (dx), in.width, lane, falloff.z)
#define TAP(tap, dx) \
  if (abs (dx) <= radius.x) \
  add_tap (tap, centre, spatial_exponent (falloff, dx, dy), &sum, &weights)

  float8 centre = (float8) (QUAD (ROW (in, y), 0), QUAD (ROW (in, y), 4));
  float8 sum = 0, weights = 0;
  int first = -radius.x & ~3;

#pragma unroll 1
  for (int dy = -radius.y; dy <= radius.y; dy++) {
    global const Sample *row = ROW (in, clamp_index (y + dy, in.height));
    float4 a = QUAD (row, first), b = QUAD (row, first + 4);

    for (int dx = first; dx <= radius.x; dx += 4) {
      float4 c = QUAD (row, dx + 8);

      TAP ((float8) (a, b), dx);
      TAP ((float8) (a.yzw, b, c.x), dx + 1);
      TAP ((float8) (a.zw, b, c.xy), dx + 2);
      TAP ((float8) (a.w, b, c.xyz), dx + 3);
      a = b;
      b = c;
    }
  }
  return convert_uint8 (WEIGHTED_MEAN (centre, sum, weights, falloff)) << SHIFT;
}

GRID_KERNEL
bilateral (
    INPUT (in), OUTPUT (out), int2 radius, float4 falloff, global float *unused)
{
  int x = get_global_id (0) * ITEM_PIXELS, y = get_global_id (1);

  if (x >= in.width || y >= in.height)
    return;

  int left = row_samples (in) - x * STEP;
  global Sample *to = ROW (out, y) + x * STEP;

#pragma unroll 1
  for (int lane = 0; lane < STEP; lane++) {
    uint values[ITEM_PIXELS];
    bool filtered = STEP == 1 || filters_lane (in, lane);

    /* The default radius, as a constant, unrolls and loses its tests. */
    if (filtered && radius.x == 3) {
      vstore8 (filter_lane (PASS (in), x, y, lane, (int2) (3, radius.y), falloff),
          0, values);
    } else if (filtered) {
      vstore8 (filter_lane (PASS (in), x, y, lane, radius, falloff), 0, values);
    }

#pragma unroll
    for (int i = 0; i < ITEM_PIXELS; i++) {
      int at = i * STEP + lane;

      if (at < left)
        to[at] = filtered ? values[i] : ROW (in, y)[x * STEP + at];
    }
  }
}
