/* A strip: some rows of the pixels in hand, all in one facet.
 *
 * For one column, a facet's polynomial has only v left. So a strip works out
 * those few terms once, and each row then costs five steps for each value.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../interpolation/interpolate.cl"
#include "mesh.h"

#define TERMS GST_CL_FACET_TERMS

/* What is the same for all of a plane. */
typedef struct {
  global const uchar *in_bytes;
  global uchar *out_bytes;
  Plane in, out;
  global const GstClFacet *facets;
  uint n_facets;
  /* A factor in .xy and an offset in .zw: from the output's samples to its
   * sites, and from the input's luma to its samples. */
  float4 to_sites, from_luma;
  int taps, edge;
  float curve;
  Pixel background;
  /* Whether alpha weighs the plane, from a lane or from a plane of its own. */
  bool by_alpha, alpha_leads;
  Plane alpha;
  float background_alpha;
} Gather;

typedef struct {
  global const GstClFacet *facet;
  /* In samples of the output's plane. */
  int left, columns, top, bottom;
} Strip;

/* The first sample at or past the site (@x, @y). */
INLINE int2
first_sample (const Gather *gather, int x, int y)
{
  return (int2) (
      div_up (x - (int) gather->to_sites.z, (int) gather->to_sites.x),
      div_up (y - (int) gather->to_sites.w, (int) gather->to_sites.y));
}

INLINE Floats
least_of (Floats a, Floats b)
{
  return a < b ? a : b;
}

INLINE Floats
most_of (Floats a, Floats b)
{
  return a > b ? a : b;
}

/* The largest among the pixels in hand. */
INLINE float
largest (Floats values)
{
#if CPU_SHAPE
  values = most_of (values, values.s89abcdef01234567);
  values = most_of (values, values.s4567012345670123);
  values = most_of (values, values.s2301230123012301);
  return values.s0 > values.s1 ? values.s0 : values.s1;
#else
  return values;
#endif
}

/* How much u and v change from one site to the next. */
INLINE float2
find_pace (global const GstClFacet *facet)
{
  return 2.0f /
      (float2) (facet->right - facet->left, facet->bottom - facet->top);
}

/* Columns past the strip repeat its last. */
INLINE Floats
find_u (const Gather *gather, Strip strip)
{
  global const GstClFacet *facet = strip.facet;
  Floats x = strip.left;

#if CPU_SHAPE
  x += least_of (COLUMN_NUMBERS (Floats), strip.columns - 1);
#endif
  return (x * gather->to_sites.x + (gather->to_sites.z + 0.5f - facet->left)) *
      find_pace (facet).x - 1.0f;
}

INLINE float
find_v (const Gather *gather, global const GstClFacet *facet, int y)
{
  return (y * gather->to_sites.y + (gather->to_sites.w + 0.5f - facet->top)) *
      find_pace (facet).y - 1.0f;
}

/* A polynomial in v, for each column in hand. */
typedef struct {
  Floats terms[TERMS];
} Column;

/* That of the facet's @value, or with @is_slope of its change along u. */
INLINE void
find_column (Column *column, global const GstClFacet *facet, int value,
    Floats u, const bool is_slope)
{
#pragma unroll
  for (int row = 0; row < TERMS; row++) {
    global const float *terms = facet->terms[value][row];
    Floats sum = terms[TERMS - 1] * (is_slope ? TERMS - 1 : 1);

#pragma unroll
    for (int i = TERMS - 2; i >= (int) is_slope; i--)
      sum = sum * u + terms[i] * (is_slope ? i : 1);
    column->terms[row] = sum;
  }
}

/* Its value at @v, or with @is_slope its change along v. */
INLINE Floats
evaluate (const Column *column, float v, const bool is_slope)
{
  Floats sum = column->terms[TERMS - 1] * (float) (is_slope ? TERMS - 1 : 1);

#pragma unroll
  for (int i = TERMS - 2; i >= (int) is_slope; i--)
    sum = sum * v + column->terms[i] * (float) (is_slope ? i : 1);
  return sum;
}

/* Where a strip's columns are in the input's plane. */
typedef struct {
  Column x, y, margin;
} Track;

INLINE void
find_track (Track *track, const Gather *gather, Strip strip)
{
  Floats u = find_u (gather, strip);

  find_column (&track->x, strip.facet, GST_CL_FACET_X, u, false);
  find_column (&track->y, strip.facet, GST_CL_FACET_Y, u, false);
#pragma unroll
  for (int i = 0; i < TERMS; i++) {
    track->x.terms[i] *= gather->from_luma.x;
    track->y.terms[i] *= gather->from_luma.y;
    track->margin.terms[i] = 0;
  }
  track->x.terms[0] += gather->from_luma.z;
  track->y.terms[0] += gather->from_luma.w;
  if (strip.facet->kind == GST_CL_FACET_RIM)
    find_column (&track->margin, strip.facet, GST_CL_FACET_MARGIN, u, false);
}

/* Above 0 for the pixels that are not background. */
INLINE Floats
find_margin (const Track *track, Strip strip, float v)
{
  if (strip.facet->kind == GST_CL_FACET_RIM)
    return evaluate (&track->margin, v, false);
  return 1;
}

/* The square of the samples of the input, along one axis, to a sample of the
 * output. That axis changes by @across and @down for a site. */
#define SQUARED_SHRINKING(gather, axis, across, down) \
  (((across) * (across) * ((gather)->to_sites.x * (gather)->to_sites.x) + \
       (down) * (down) * ((gather)->to_sites.y * (gather)->to_sites.y)) * \
      ((gather)->from_luma.axis * (gather)->from_luma.axis))

INLINE bool
may_widen (const Gather *gather, global const GstClFacet *facet)
{
  const float mild = GST_CL_MILD_SHRINKING * GST_CL_MILD_SHRINKING;
  global const float *slopes = facet->slopes;

  return gather->taps > 1 &&
      (SQUARED_SHRINKING (gather, x, slopes[0], slopes[1]) > mild ||
          SQUARED_SHRINKING (gather, y, slopes[2], slopes[3]) > mild);
}

/* The byte at which the sample in @column and @row of @plane starts. */
INLINE Words
find_offset (Plane plane, Words column, Words row)
{
  return row * (uint) plane.stride + column * (uint) PIXEL_BYTES;
}

INLINE global const uint *
find_first_word (const Gather *gather, Plane plane)
{
  return CONTENTS (const uint, gather->in_bytes + plane.offset);
}

INLINE void
write_row (const Gather *gather, Strip strip, int y, Pixels pixels)
{
  global uchar *out_bytes = gather->out_bytes;
  Plane out = gather->out;
  global Sample *to = ROW (out, y) + strip.left * STEP;

#if CPU_SHAPE
  write_pixels (pixels, (global uchar *) to, strip.columns * PIXEL_BYTES,
      kept_lanes (out));
#else
  if (PIXEL_BYTES % 4 == 0 && !kept_lanes (out)) {
    ((global uint *) to)[0] = (uint) pixels;
    if (PIXEL_BYTES == 8)
      ((global uint *) to)[1] = (uint) ((ulong) pixels >> 32);
    return;
  }
#pragma unroll
  for (int lane = 0; lane < STEP; lane++) {
    if (STEP < 4 || filters_lane (out, lane))
      to[lane] = lane_of (pixels, lane);
  }
#endif
}
