/* The channels of a sheet, and the grids that lie over them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../common/plane.cl"
#include "denoise.h"

/* Unlike min () and max (), these are inlined by every driver. */
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define LERP(a, b, share) ((a) + ((b) - (a)) * (share))

INLINE Channels
as_channels (int8 v)
{
  return (Channels){ v.s0, v.s1, v.s2, v.s3, v.s4, v.s5 };
}

typedef struct {
  /* In bytes. */
  int offset, stride;
  int2 size, shift;
} Channel;

INLINE Channel
channel_of (Plane sheet, Channels channels, int index)
{
  bool is_chroma = index == 1 || index == 2;
  int above = index == 0 ? 0
                         : sheet.stride * (sheet.height + 2 * MARGIN_ROWS) +
          (index - 1) * channels.stride * (channels.height + 2 * MARGIN_ROWS);
  int stride = is_chroma ? channels.stride : sheet.stride;

  return (Channel){ above + MARGIN_ROWS * stride + 2 * LEFT_MARGIN, stride,
    is_chroma ? (int2) (channels.width, channels.height)
              : (int2) (sheet.width, sheet.height),
    is_chroma ? (int2) (channels.shift_x, channels.shift_y) : (int2) 0 };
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

INLINE int2
blocks_of (Channel channel)
{
  return cells_of (channel.size, BLOCK_STEP) + 1;
}

/* A map has a float for each block of each channel. */
INLINE int
map_start (Plane sheet, Channels channels, int index)
{
  int2 luma = blocks_of (channel_of (sheet, channels, 0));
  int2 chroma = blocks_of (channel_of (sheet, channels, 1));

  return index == 0 ? 0 : luma.x * luma.y + (index - 1) * chroma.x * chroma.y;
}

/* The entry of a grid of @size that is nearest to @at. */
INLINE int
nearest_entry (int2 at, int2 size)
{
  return clamp_index (at.y, size.y) * size.x + clamp_index (at.x, size.x);
}
