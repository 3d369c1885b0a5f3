/* The channels of a sheet, and the grids that lie over them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../common/picture.cl"
#include "motion.h"

#undef QUICK_TO_BUILD
#define QUICK_TO_BUILD

/* Unlike min () and max (), these are inlined by every driver. */
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define LERP(a, b, share) ((a) + ((b) - (a)) * (share))

/* All sheets of a frame are laid out alike, so a kernel takes the first as a
 * picture, and of the others only the bytes. */
#define SHEET_IN(sheet) global const uchar *restrict sheet##_bytes
#define SHEET_OUT(sheet) global uchar *restrict sheet##_bytes

typedef struct {
  /* In bytes. */
  int offset, stride;
  int2 size, shift;
} Channel;

INLINE Channel
channel_of (Picture sheet, int index)
{
  bool is_chroma = index == 1 || index == 2;
  Plane luma = sheet.planes[0], chroma = sheet.planes[1];

  return (Channel){ PICK (sheet.planes, index).offset,
    is_chroma ? chroma.stride : luma.stride,
    is_chroma ? (int2) (chroma.width, chroma.height)
              : (int2) (luma.width, luma.height),
    is_chroma ? (int2) (chroma.sub_x, chroma.sub_y) / 2 : (int2) 0 };
}

/* Replicating the border would turn its noise into streaks. */
INLINE int
mirror_index (int index, int length)
{
  index ^= index >> 31;
  index = LESSER (index, 2 * length - 1 - index);
  return GREATER (index, 0);
}

#define SHEET_AT(sheet, channel, column, row) \
  (CONTENTS (ushort, \
      sheet##_bytes + \
          ((channel).offset + (row) * (channel).stride + 2 * (column))))

/* Moves a window of @size at @corner to within the channel's margin. */
INLINE int2
keep_in_margin (Channel channel, int2 corner, int2 size)
{
  int2 first = (int2) (-LEFT_MARGIN, -MARGIN_ROWS);
  int2 last = channel.size - first - size;

  corner = LESSER (corner, last);
  return GREATER (corner, first);
}

/* How many cells of @cell samples cover @size. */
INLINE int2
cells_of (int2 size, int2 cell)
{
  return (size + cell - 1) / cell;
}

/* The entry of a grid of @size that is nearest to @at. */
INLINE int
nearest_entry (int2 at, int2 size)
{
  return clamp_index (at.y, size.y) * size.x + clamp_index (at.x, size.x);
}
