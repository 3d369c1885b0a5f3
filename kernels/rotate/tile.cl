/* The tiles of a rotation.
 *
 * The output is made tile by tile. First a patch of the input that holds all
 * the taps of a tile goes to local memory, with what lies off the edge filled
 * in. So the input is read along its rows at any angle, no tap needs a bounds
 * check, and only a tile's first position needs 64 bits.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#define TAP_SPACE local

#include "../interpolation/taps.cl"
#include "parameters.cl"

/* A patch has a layer for the colour. With planar alpha, one for that follows,
 * and one for any quarters. */
#define MAX_LAYERS (!PLANAR_ALPHA ? 1 : SAMPLE_BYTES == 1 ? 3 : 2)

/* That of a float between 1 and 2. */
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
  Pixel background;
  float curve;
  Alpha alpha;
  Plane in;
} Turn;

typedef struct {
  /* The input's pixel that the patch starts with. */
  int left, top;
  /* As in Turn, but in the patch and with FRACTION_BITS. Steps count modulo
   * 2 ^ 32. */
  uint2 origin, across, down;
  bool inside, background_only;
} Patch;

INLINE uint2
to_patch_precision (long2 position)
{
  position = (position + (1 << (31 - FRACTION_BITS))) >> (32 - FRACTION_BITS);
  return (uint2) ((uint) position.x, (uint) position.y);
}

/* The patch of the tile that starts at the output's pixel (@x, @y). */
INLINE Patch
find_patch (const Turn *turn, Plane in, int x, int y)
{
  long2 first = turn->origin + (long) x * turn->across + (long) y * turn->down;
  long2 corner = (first + turn->corner) >> 32;
  int columns = div_up (4 * turn->patch_words, PIXEL_BYTES);
  Patch patch;

  patch.left = (int) corner.x;
  patch.top = (int) corner.y;
  if (turn->edge == GST_CL_EDGE_WRAP) {
    patch.left = wrap_index (patch.left, in.width);
    patch.top = wrap_index (patch.top, in.height);
  }
  corner.x -= patch.left & (UNIT_PIXELS - 1);
  patch.left &= -UNIT_PIXELS;

  patch.origin = to_patch_precision (first - (corner << 32));
  patch.across =
      turn->tile.x > 1 ? to_patch_precision (turn->across) : (uint2) 0;
  patch.down = to_patch_precision (turn->down);
  patch.inside = patch.left >= 0 && patch.left + columns <= in.width &&
      patch.top >= 0 && patch.top + turn->patch_rows <= in.height;
  patch.background_only = turn->edge == GST_CL_EDGE_IGNORE &&
      (patch.left >= in.width || patch.left + columns <= 0 ||
          patch.top >= in.height || patch.top + turn->patch_rows <= 0);
  return patch;
}

INLINE bool
has_layer (const Turn *turn, int layer)
{
  return layer < MAX_LAYERS && (layer < 2 || turn->alpha.quarters != 0);
}

INLINE int
layer_words (const Turn *turn)
{
  return turn->patch_words * turn->patch_rows;
}
