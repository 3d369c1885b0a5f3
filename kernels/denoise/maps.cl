/* Maps, which have a float for each of the filter's blocks.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../motion/run.cl"
#include "denoise.h"

INLINE int2
blocks_of (Channel channel)
{
  return cells_of (channel.size, BLOCK_STEP) + 1;
}

/* A map has a float for each block of each channel. */
INLINE int
map_start (Picture sheet, int index)
{
  int2 luma = blocks_of (channel_of (sheet, 0));
  int2 chroma = blocks_of (channel_of (sheet, 1));

  return index == 0 ? 0 : luma.x * luma.y + (index - 1) * chroma.x * chroma.y;
}

/* Gives each of a map's entries to the BLOCK_STEP columns of its block. */
INLINE Run
load_map (global const float *from)
{
#if CPU_SHAPE
  float4 four = LOAD_VECTOR (float, 4, from);

  return (Run) (four.xxxx, four.yyyy, four.zzzz, four.wwww);
#else
  return from[OWN_COLUMN / BLOCK_STEP];
#endif
}
