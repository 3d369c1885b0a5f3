/* Maxima of the samples in a word, for a GPU's morphology.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "maxima.cl"

#define EVERY_SAMPLE(value) ((uint) (value) * (UINT_MAX / (Sample) ~0))

/* The samples of a word, each at the top of 16 bits, where a maximum of halves
 * orders it whatever lies below. 16-bit samples need only the first. */
typedef uint2 Halves;

INLINE Halves
split (uint word)
{
  return (Halves) (word, SAMPLE_BYTES == 1 ? word << 8 : 0);
}

INLINE uint
join (Halves halves)
{
  return SAMPLE_BYTES == 1
      ? (halves.x & 0xff00ff00) | (halves.y >> 8 & 0x00ff00ff)
      : halves.x;
}

INLINE Halves
larger (Halves a, Halves b)
{
  return (Halves) (max_of_halves (a.x, b.x),
      SAMPLE_BYTES == 1 ? max_of_halves (a.y, b.y) : 0);
}

/* Has ones in those of the four bytes from @byte on that are in the row. */
INLINE uint
bytes_inside (Plane plane, int byte)
{
  int first = clamp (-byte, 0, 4);
  int end = clamp (plane.width * PIXEL_BYTES - byte, first, 4);

  return (1ul << 8 * end) - (1ul << 8 * first);
}

/* The word that starts @bytes into @low. */
INLINE uint
straddle (uint low, uint high, int bytes)
{
  return upsample (high, low) >> 8 * bytes;
}

/* The word that starts a constant number of @bytes from @at. */
INLINE uint
word_beside (global const uint *at, int bytes)
{
  at += bytes >> 2;
  return bytes & 3 ? straddle (at[0], at[1], bytes & 3) : at[0];
}

INLINE void
store_word (OUTPUT (out), INPUT (original), int x, int y, uint word)
{
  word &= EVERY_SAMPLE (HIGH_BITS (out));
  if (!filters_all_lanes (out))
    word = bitselect (ROW_AS_WORDS (original, y)[x], word, word_lanes (out, x));
  ROW_AS_WORDS (out, y)[x] = word;
}
