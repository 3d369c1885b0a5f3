/* The tiles of a rotation.
 *
 * The output is made tile by tile. First a patch of the input that holds all
 * the taps of a tile goes to local memory, with what lies off the edge filled
 * in. So the input is read along its rows at any angle, no tap needs a bounds
 * check, and only a tile's first position needs 64 bits.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../common/plane.cl"
#include "rotate.h"

/* The fewest pixels that fill whole words, and those words. */
#define UNIT_PIXELS (PIXEL_BYTES == 3 ? 4 : 4 / PIXEL_BYTES)
#define UNIT_WORDS (UNIT_PIXELS * PIXEL_BYTES / 4)

/* Positions in a patch have the fraction of a float between 1 and 2. */
#define FRACTION_BITS 23

typedef struct {
  /* Positions of first taps in the input, with 32 bits of fraction: the first
   * pixel's, and the steps to its neighbours. */
  long2 origin, across, down;
  /* From the position of a tile's first pixel to its patch's corner. */
  long2 corner;
  int2 tile;
  int patch_words, patch_rows;
  int edge;
  /* A pixel as it lies in memory. */
  uint background;
  float curve;
} Warp;

#define WARP_PARAMETERS \
  long8 map, int4 sizes, int edge, uint background, float curve
#define WARP \
  { map.s01, map.s23, map.s45, map.s67, sizes.xy, sizes.z, sizes.w, edge, \
    background, curve }

typedef struct {
  /* The input's pixel that the patch starts with. */
  int left, top;
  /* As in Warp, but in the patch. Steps count modulo 2 ^ 32. */
  uint2 origin, across, down;
  bool inside, background_only;
} Patch;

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

INLINE uint2
to_patch_precision (long2 position)
{
  position = (position + (1 << (31 - FRACTION_BITS))) >> (32 - FRACTION_BITS);
  return (uint2) ((uint) position.x, (uint) position.y);
}

/* The patch of the tile that starts at the output's pixel (@x, @y). */
INLINE Patch
find_patch (const Warp *warp, Plane in, int x, int y)
{
  long2 first = warp->origin + (long) x * warp->across + (long) y * warp->down;
  long2 corner = (first + warp->corner) >> 32;
  int columns = div_up (4 * warp->patch_words, PIXEL_BYTES);
  Patch patch;

  patch.left = (int) corner.x;
  patch.top = (int) corner.y;
  if (warp->edge == GST_CL_EDGE_WRAP) {
    patch.left = wrap_index (patch.left, in.width);
    patch.top = wrap_index (patch.top, in.height);
  }
  corner.x -= patch.left & (UNIT_PIXELS - 1);
  patch.left &= -UNIT_PIXELS;

  patch.origin = to_patch_precision (first - (corner << 32));
  patch.across =
      warp->tile.x > 1 ? to_patch_precision (warp->across) : (uint2) 0;
  patch.down = to_patch_precision (warp->down);
  patch.inside = patch.left >= 0 && patch.left + columns <= in.width &&
      patch.top >= 0 && patch.top + warp->patch_rows <= in.height;
  patch.background_only = warp->edge == GST_CL_EDGE_IGNORE &&
      (patch.left >= in.width || patch.left + columns <= 0 ||
          patch.top >= in.height || patch.top + warp->patch_rows <= 0);
  return patch;
}

/* Has ones in the lanes of @out that must keep what they hold. */
INLINE uint
kept_lanes (Plane out)
{
  return STEP == 4 ? ~word_lanes (out, 0) : 0;
}
