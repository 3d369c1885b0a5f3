/* The area that a sample averages where the picture shrinks.
 *
 * It is a square along the input's axes, whatever the angle, so a tap's weight
 * is that of its column times that of its row. Neighbours share few taps, which
 * are therefore read where they lie, with no patch.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "pixels.cl"

typedef struct {
  /* Positions in the input, with 32 bits of fraction: the first pixel's, and
   * the steps to its neighbours. The whole part is an area's first tap. */
  long2 origin, across, down;
  /* Along each side. */
  int taps;
  /* Weights rise from 0 for @fade samples, and are 0 again after @span. */
  float span, fade;
  int edge;
  Pixel background;
  Alpha alpha;
  /* Only for its depth. */
  Plane in;
} Area;

/* Macros, because they serve vectors of any length. */
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
/* The weight of a tap that lies @depth samples into the area. */
#define WEIGHT_AT(type, area, depth) \
  LESSER (LESSER (depth, (type) ((area)->fade)), \
      GREATER ((area)->span - (depth), (type) 0))

/* The depth of the first tap, from the low half of a position. */
INLINE Floats
first_depth (Words fraction)
{
  return 1.0f - fraction_of (fraction >> (32 - FRACTION_BITS));
}

/* What is summed for a tap: its lanes; with packed alpha, that, and the others
 * times it; with planar @alpha, the colour times it, and then it. */
INLINE float4
terms_of (Pixel pixel, float alpha, const Area *area)
{
  int shift = SHIFT (area->in);
  float4 lanes = (float4) (lane_of (pixel, 0) >> shift,
      STEP > 1 ? lane_of (pixel, 1) >> shift : 0,
      STEP > 2 ? lane_of (pixel, 2) >> shift : 0,
      STEP > 3 ? lane_of (pixel, 3) >> shift : 0);

  if (PLANAR_ALPHA)
    return (float4) (lanes.x, 1, 0, 0) * AS_WEIGHT (alpha);
  if (!PACKED_ALPHA)
    return lanes;
  return area->alpha.leads ? (float4) (1, lanes.yzw) * AS_WEIGHT (lanes.x)
                           : (float4) (lanes.xyz, 1) * AS_WEIGHT (lanes.w);
}

INLINE global const Sample *
alpha_at (const Area *area, int x, int y)
{
  return CONTENTS (Sample,
             area->alpha.bytes +
                 (area->alpha.plane.offset + y * area->alpha.plane.stride)) +
      x;
}

INLINE bool
has_quarters (const Area *area)
{
  return SAMPLE_BYTES == 1 && area->alpha.quarters != 0;
}

/* The terms of the pixel at (@x, @y), or the background's if either is -1. */
INLINE float4
terms_at (const Area *area, INPUT (in), int x, int y)
{
  float alpha = 0;

  if ((x | y) < 0)
    return terms_of (
        area->background, area->alpha.background >> SHIFT (in), area);

  if (PLANAR_ALPHA) {
    global const Sample *from = alpha_at (area, x, y);

    alpha = from[0] >> SHIFT (in);
    if (has_quarters (area))
      alpha += 0.25f * from[area->alpha.quarters];
  }
  return terms_of (read_pixel (ROW (in, y) + x * STEP), alpha, area);
}

/* The taps to take along an axis: one will do where all read the same. */
INLINE int
count_taps (const Area *area, int first, int length)
{
  bool is_outside = first >= length || first + area->taps <= 0;

  return is_outside && area->edge != GST_CL_EDGE_WRAP ? 1 : area->taps;
}

/* The mean of the terms in an area anywhere, tap by tap. */
INLINE float4
average_at_edge (const Area *area, INPUT (in), int2 first, float2 depth)
{
  int columns = count_taps (area, first.x, in.width);
  int rows = count_taps (area, first.y, in.height);
  float2 total = 0;
  float4 sum = 0;

  for (int x = 0; x < columns; x++)
    total.x += WEIGHT_AT (float, area, depth.x + x);

  for (int y = 0; y < rows; y++) {
    int row = resolve_index (first.y + y, in.height, area->edge);
    float weight = WEIGHT_AT (float, area, depth.y + y);
    float4 row_sum = 0;

    for (int x = 0; x < columns; x++) {
      row_sum += WEIGHT_AT (float, area, depth.x + x) *
          terms_at (area, PASS (in),
              resolve_index (first.x + x, in.width, area->edge), row);
    }
    sum += weight * row_sum;
    total.y += weight;
  }
  return sum / (total.x * total.y);
}

/* Makes pixels from the @sums of their terms, whose weights come to @total. */
INLINE Pixels
finish_pixels (const Floats *sums, Floats total, const Area *area)
{
  Floats share = 1.0f / total, colour_share = share;
  Words samples[STEP];

  if (PLANAR_ALPHA)
    colour_share = 1.0f / sums[1];
  if (PACKED_ALPHA)
    colour_share = 1.0f / (area->alpha.leads ? sums[0] : sums[3]);

#pragma unroll
  for (int lane = 0; lane < STEP; lane++) {
    bool is_alpha = PACKED_ALPHA && (area->alpha.leads ? lane == 0 : lane == 3);

    samples[lane] = round_to_sample (area->in,
        sums[lane] * (is_alpha ? share : colour_share), SAMPLE_BYTES > 1);
  }
  return pack_samples (samples);
}

/* Each shape has its own. */
INLINE void shrink (const Area *area, INPUT (in), OUTPUT (out));

INLINE void
shrink_plane (PLANE_WARP)
{
  const Area area = { map.s01, map.s23, map.s45, sizes.x, form.x, form.y, edge,
    (Pixel) background, ALPHA, { .depth = in.depth, .shift = in.shift } };

  shrink (&area, PASS (in), PASS (out));
}

#if BY_ALPHA
SHAPED_KERNEL
rotate_shrink_by_alpha (WARP_PARAMETERS)
{
  FOR_EACH_PLANE (in, shrink_plane, (WARP_OF_PLANE));
}
#else
SHAPED_KERNEL
rotate_shrink (WARP_PARAMETERS)
{
  FOR_EACH_PLANE (in, shrink_plane, (WARP_OF_PLANE));
}
#endif
