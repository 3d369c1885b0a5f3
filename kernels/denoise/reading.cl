/* What one patch says about the noise.
 *
 * A patch's detail is its noise plus its picture, and its change from the
 * history is its noise plus what was predicted badly. So the lesser of the two
 * is the closer to the noise. It is read in a fine and in a coarse subband.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "blocks.cl"

enum { FINE, COARSE, SUBBANDS };

/* Readings are steps of a logarithmic scale of variances, from less than the
 * rounding of 16 bits on. */
#define BINS 128
#define BINS_PER_OCTAVE 4
#define LOWEST_OCTAVE (-3)

/* Luma's noise is measured apart at so many levels of brightness. */
#define LEVELS 8

typedef struct {
  uchar bins[SUBBANDS], coarse_change, level;
  /* It differs from the last frame. */
  uchar is_new;
  /* It is of one colour, or drawn rather than shot. */
  uchar is_blank;
  /* The history has predicted most of its detail. */
  uchar is_followed;
  /* Its coarse detail is not much stronger than its fine. */
  uchar is_grainy;
} Reading; /* Of READING_BYTES. */

INLINE int
bin_of (float variance)
{
  return clamp_index (
      (int) ((log2 (variance + 1e-9f) - LOWEST_OCTAVE) * BINS_PER_OCTAVE),
      BINS);
}

INLINE float
variance_of (float bin)
{
  return exp2 ((bin + 0.5f) / BINS_PER_OCTAVE + LOWEST_OCTAVE);
}

/* Patches lie half a block off a codec's grid, where its blocks' edges show. */
#define PATCH_OFFSET 4

INLINE int2
patch_grid_of (Channel channel)
{
  return GREATER ((channel.size - PATCH_OFFSET) / PATCH, 1);
}

INLINE int
patches_of (Channel channel)
{
  int2 grid = patch_grid_of (channel);

  return LESSER (grid.x * grid.y, MAX_PATCHES);
}
