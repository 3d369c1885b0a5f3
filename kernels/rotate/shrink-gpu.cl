/* Shrinking on a GPU: a work-item makes a pixel, and reads whole words.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "area.cl"
#include "bars.cl"

/* The terms of pixel @index of the unit in @words. */
INLINE float4
terms_in_unit (
    const uint *words, uint alphas, uint quarters, int index, const Area *area)
{
  Pixel pixel = 0;
  float alpha = 0;

#pragma unroll
  for (int lane = 0; lane < STEP; lane++)
    pixel |= (Pixel) sample_of (words, index * STEP + lane)
        << (lane * SAMPLE_BITS);
  if (PLANAR_ALPHA) {
    alpha = (sample_of (&alphas, index) >> SHIFT (area->in)) +
        0.25f * sample_of (&quarters, index);
  }
  return terms_of (pixel, alpha, area);
}

/* Sums each column of the unit at (@x, @y) over the area's rows. */
INLINE void
sum_columns (
    float4 *columns, const Area *area, INPUT (in), int x, int y, float depth)
{
#pragma unroll
  for (int i = 0; i < UNIT_PIXELS; i++)
    columns[i] = 0;

  for (int row = y; row < y + area->taps; row++, depth += 1.0f) {
    global const uint *from = (global const uint *) (ROW (in, row) + x * STEP);
    uint words[UNIT_WORDS], alphas = 0, quarters = 0;

#pragma unroll
    for (int i = 0; i < UNIT_WORDS; i++)
      words[i] = from[i];
    if (PLANAR_ALPHA) {
      from = (global const uint *) alpha_at (area, x, row);
      alphas = from[0];
      if (has_quarters (area))
        quarters = from[area->alpha.quarters / 4];
    }

#pragma unroll
    for (int i = 0; i < UNIT_PIXELS; i++) {
      columns[i] += WEIGHT_AT (float, area, depth) *
          terms_in_unit (words, alphas, quarters, i, area);
    }
  }
}

/* As average_at_edge (), for an area within the picture. */
INLINE float4
average_inside (const Area *area, INPUT (in), int2 first, float2 depth)
{
  float2 total = 0;
  float4 sum = 0;

  for (int y = 0; y < area->taps; y++)
    total.y += WEIGHT_AT (float, area, depth.y + y);

  for (int x = first.x & -UNIT_PIXELS; x < first.x + area->taps;
       x += UNIT_PIXELS) {
    float4 columns[UNIT_PIXELS];

    sum_columns (columns, area, PASS (in), x, first.y, depth.y);
#pragma unroll
    for (int i = 0; i < UNIT_PIXELS; i++) {
      int tap = x + i - first.x;
      float weight = (uint) tap < (uint) area->taps
          ? WEIGHT_AT (float, area, depth.x + tap)
          : 0.0f;

      sum += weight * columns[i];
      total.x += weight;
    }
  }
  return sum / (total.x * total.y);
}

INLINE void
write_pixel (Pixel pixel, OUTPUT (out), int x, int y)
{
  global Sample *to = ROW (out, y) + x * STEP;

  if (PIXEL_BYTES == 4 && filters_all_lanes (out)) {
    *(global uint *) to = (uint) pixel;
    return;
  }

#pragma unroll
  for (int lane = 0; lane < STEP; lane++) {
    if (filters_lane (out, lane))
      to[lane] = lane_of (pixel, lane);
  }
}

INLINE void
shrink (const Area *area, INPUT (in), OUTPUT (out))
{
  int x = get_global_id (0), y = get_global_id (1);

  if (x >= out.width || y >= out.height)
    return;

  long2 at = area->origin + (long) x * area->across + (long) y * area->down;
  int2 first = (int2) ((int) (at.x >> 32), (int) (at.y >> 32));
  float2 depth =
      (float2) (first_depth ((uint) at.x), first_depth ((uint) at.y));
  float4 mean;

  if (area->edge == GST_CL_EDGE_WRAP) {
    first = (int2) (wrap_index (first.x, in.width),
        wrap_index (first.y, in.height));
  }
  if (first.x >= 0 && first.x + area->taps <= in.width && first.y >= 0 &&
      first.y + area->taps <= in.height)
    mean = average_inside (area, PASS (in), first, depth);
  else
    mean = average_at_edge (area, PASS (in), first, depth);

  float means[4] = { mean.x, mean.y, mean.z, mean.w };
  write_pixel (finish_pixels (means, 1.0f, area), PASS (out), x, y);
}
