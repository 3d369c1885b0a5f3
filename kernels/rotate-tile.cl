/* The tiles of a rotation.
 *
 * The output is made tile by tile. First a box of the input that holds all the
 * taps of a tile goes to local memory, with what lies off the edge filled in.
 * So the input is read along its rows at any angle, no tap needs a bounds
 * check, and only a tile's first position needs 64 bits.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* GstClEdge. */
enum { EDGE_IGNORE, EDGE_CLAMP, EDGE_WRAP };

/* The fewest pixels that fill whole words, and those words. */
#define UNIT_PIXELS (PIXEL_BYTES == 3 ? 4 : 4 / PIXEL_BYTES)
#define UNIT_WORDS (UNIT_PIXELS * PIXEL_BYTES / 4)

/* Positions in a box have the fraction of a float between 1 and 2. */
#define FRACTION_BITS 23

typedef struct {
  /* Positions of first taps in the input, with 32 bits of fraction: the first
   * pixel's, and the steps to its neighbours. */
  long2 origin, across, down;
  /* From the position of a tile's first pixel to its box's corner. */
  long2 corner;
  int2 tile;
  int box_words, box_rows;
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
  /* The input's pixel that the box starts with. */
  int left, top;
  /* As in Warp, but in the box. Steps count modulo 2 ^ 32. */
  uint2 origin, across, down;
  bool inside, background_only;
} Box;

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
  if (edge == EDGE_IGNORE)
    return -1;
  return edge == EDGE_CLAMP ? clamp_index (index, length)
                            : wrap_index (index, length);
}

INLINE uint2
to_box_precision (long2 position)
{
  position = (position + (1 << (31 - FRACTION_BITS))) >> (32 - FRACTION_BITS);
  return (uint2) ((uint) position.x, (uint) position.y);
}

/* The box of the tile that starts at the output's pixel (@x, @y). */
INLINE Box
find_box (const Warp *warp, Plane in, int x, int y)
{
  long2 first = warp->origin + (long) x * warp->across + (long) y * warp->down;
  long2 corner = (first + warp->corner) >> 32;
  int columns = div_up (4 * warp->box_words, PIXEL_BYTES);
  Box box;

  box.left = (int) corner.x;
  box.top = (int) corner.y;
  if (warp->edge == EDGE_WRAP) {
    box.left = wrap_index (box.left, in.width);
    box.top = wrap_index (box.top, in.height);
  }
  corner.x -= box.left & (UNIT_PIXELS - 1);
  box.left &= -UNIT_PIXELS;

  box.origin = to_box_precision (first - (corner << 32));
  box.across = warp->tile.x > 1 ? to_box_precision (warp->across) : (uint2) 0;
  box.down = to_box_precision (warp->down);
  box.inside = box.left >= 0 && box.left + columns <= in.width &&
      box.top >= 0 && box.top + warp->box_rows <= in.height;
  box.background_only = warp->edge == EDGE_IGNORE &&
      (box.left >= in.width || box.left + columns <= 0 ||
          box.top >= in.height || box.top + warp->box_rows <= 0);
  return box;
}

/* Has ones in the lanes of @out that another launch has written. */
INLINE uint
foreign_lanes (Plane out)
{
  return STEP == 4 ? ~word_lanes (out, 0) : 0;
}
