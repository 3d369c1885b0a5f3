/* Draws a picture by following a mesh.
 *
 * After a failed upload the mesh can hold anything. Every loop must still end,
 * and every access stay in its block.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../common/part.cl"
#include "any-taps.cl"

/* Each shape has its own of these two. */
INLINE void draw_plane (const Gather *gather, int rows, Part part);

/* For the usual case: a fixed number of taps, all in the picture, without
 * alpha. Returns the first row of @strip that is no such case, or its end. */
INLINE int draw_directly (const Gather *gather, Strip strip);

/* Above 0 if all of the @taps about (@x, @y) are in the picture. */
INLINE Floats
find_room (const Gather *gather, Floats x, Floats y, const int taps)
{
  float before = taps / 2 - 1, after = taps / 2;

  return least_of (least_of (x, y) - before,
      least_of (gather->in.width - after - x, gather->in.height - after - y));
}

/* The byte of the first of those taps. */
INLINE Words
find_first_tap (const Gather *gather, Floats x, Floats y, const int taps)
{
  Plane in = gather->in;
  Words first = find_offset (in, TO_WHOLE (x) - (uint) (taps / 2 - 1),
      TO_WHOLE (y) - (uint) (taps / 2 - 1));
  Words last = find_offset (in, in.width - taps, in.height - taps);

  return first < last ? first : last;
}

INLINE Floats
find_fraction (Floats position)
{
  return position - TO_FLOATS (TO_WHOLE (position));
}

INLINE void
draw_strip (const Gather *gather, Strip strip)
{
  bool is_direct = (gather->taps == 2 || gather->taps == 4) &&
      gather->in.width > gather->taps && gather->in.height > gather->taps &&
      !gather->by_alpha && !may_widen (gather, strip.facet);

  if (strip.facet->kind == GST_CL_FACET_BACKGROUND) {
    for (int y = strip.top; y < strip.bottom; y++)
      write_row (gather, strip, y, gather->background);
    return;
  }

  if (is_direct)
    strip.top = draw_directly (gather, strip);
  if (strip.top < strip.bottom)
    draw_by_taps (gather, strip);
}

INLINE void
gather_plane (OUTPUT (out), INPUT (in), global const GstClFacet *facets,
    uint n_facets, float4 to_sites, float4 from_luma, ulong background,
    int taps, int edge, float curve, bool by_alpha, bool alpha_leads,
    Plane alpha, float background_alpha, int rows, Part part)
{
  Gather gather = { in_bytes, out_bytes, in, out, facets, n_facets, to_sites,
    from_luma, taps, edge, curve, (Pixel) background, by_alpha, alpha_leads,
    alpha, background_alpha };

  draw_plane (&gather, rows, part);
}

SHAPED_KERNEL
mesh_gather (PICTURE_OUT (out), PICTURE_IN (in), global const uchar *mesh,
    uint n_facets, EACH (float4) to_sites, EACH (float4) from_luma,
    EACH (ulong) backgrounds, int taps, float curve, int edge,
    float background_alpha, int rows, Part part)
{
  FOR_EACH_PLANE (out, gather_plane,
      (PLANE (out), PLANE (in), CONTENTS (const GstClFacet, mesh), n_facets,
          OF_PLANE (to_sites), OF_PLANE (from_luma), OF_PLANE (backgrounds),
          taps, edge, curve, in.n_components == 4 && plane_index < 3,
          in.lane_of[3] == 0, in.planes[3], background_alpha, rows, part));
}
