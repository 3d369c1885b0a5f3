/* Restores the input outside a frame's regions, or inside them, byte by byte.
 *
 * A line of a mask has a bit for each byte of a row, lowest first, which is set
 * in a region. Rows that cross the same regions are a stripe, and share a line.
 * From a plane's @start on, @masks has for each row the index of its line.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "picture.cl"

INLINE global const uint *
mask_line (global const uint *masks, int start, int y)
{
  global const uint *words = CONTENTS (uint, masks);

  return words + words[start + y];
}

/* Makes a byte of each of the lowest four bits, of a uint or a vector. */
#define BITS_TO_BYTES(bits) (((15u & (bits)) * 0x204081u & 0x1010101u) * 255u)

/* Each shape has its own. */
INLINE void restore_plane (INPUT (in), OUTPUT (out), global const uint *masks,
    int start, int invert);

SHAPED_KERNEL
restore (PICTURE_IN (in), PICTURE_OUT (out), global const uint *masks,
    EACH (int) starts, int invert)
{
  FOR_EACH_PLANE (in, restore_plane,
      (PLANE (in), PLANE (out), masks, OF_PLANE (starts), invert));
}
