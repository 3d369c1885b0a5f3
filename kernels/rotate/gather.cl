/* Picks samples that lie too far apart for a patch.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "parameters.cl"

/* @map is as in a Turn of tile.cl. */
INLINE void
gather_pixel (INPUT (in), OUTPUT (out), long8 map, Pixel background, int edge,
    int x, int y)
{
  long2 at = (map.s01 + (long) x * map.s23 + (long) y * map.s45) >> 32;
  int column = resolve_index ((int) at.x, in.width, edge);
  int row = resolve_index ((int) at.y, in.height, edge);
  Pixel pixel = (column | row) < 0 ? background
                                   : read_pixel (ROW (in, row) + column * STEP);

#pragma unroll
  for (int lane = 0; lane < STEP; lane++) {
    if (filters_lane (out, lane))
      ROW (out, y)[x * STEP + lane] = lane_of (pixel, lane);
  }
}

INLINE void
gather_plane (PLANE_TURN)
{
#if CPU_SHAPE
  int2 band = band_rows (out.height);

  for (int y = band.x; y < band.y; y++) {
    SCALAR_LOOP
    for (int x = 0; x < out.width; x++)
      gather_pixel (PASS (in), PASS (out), map, (Pixel) background, edge, x, y);
  }
#else
  int x = get_global_id (0), y = get_global_id (1);

  if (x < out.width && y < out.height)
    gather_pixel (PASS (in), PASS (out), map, (Pixel) background, edge, x, y);
#endif
}

SHAPED_KERNEL
rotate_gather (TURN_PARAMETERS)
{
  FOR_EACH_PLANE (in, gather_plane, (TURN_OF_PLANE));
}
