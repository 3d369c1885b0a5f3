/* The values of a resampling: one at a time, or AT_ONCE of them in a program
 * that defines that.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../common/picture.cl"
#include "resample.h"

#undef QUICK_TO_BUILD
#define QUICK_TO_BUILD

#ifdef AT_ONCE
typedef JOIN (float, AT_ONCE) Floats;
typedef JOIN (int, AT_ONCE) Ints;
#define AS_FLOATS JOIN (as_float, AT_ONCE)
#define AS_INTS JOIN (as_int, AT_ONCE)
#define TO_FLOATS(ints) CONVERT_VECTOR (float, AT_ONCE, ints)
#define TO_INTS(floats) CONVERT_VECTOR (int, AT_ONCE, floats)
#else
typedef float Floats;
typedef int Ints;
#define AS_FLOATS as_float
#define AS_INTS as_int
#define TO_FLOATS(ints) ((float) (ints))
#define TO_INTS(floats) ((int) (floats))
#endif

/* Those of a vector's elements. */
#if AT_ONCE == 16
#define PLACES (Ints) (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#elif AT_ONCE == 4
#define PLACES (Ints) (0, 1, 2, 3)
#else
#define PLACES 0
#endif

/* Unlike max () and min (), these are inlined by every driver. NaN gives the
 * bound. */
#define AT_LEAST(value, least) larger_of (value, (Floats) (least))
#define AT_MOST(value, most) smaller_of (value, (Floats) (most))
#define SATURATE(value, most) AT_MOST (AT_LEAST (value, 0.0f), most)

INLINE Floats
larger_of (Floats a, Floats b)
{
  return a > b ? a : b;
}

INLINE Floats
smaller_of (Floats a, Floats b)
{
  return a < b ? a : b;
}

/* The weight of a transparent tap. It tints nothing that can be seen, and yet
 * taps that are all transparent mix as if they had no alpha. */
#define LEAST_ALPHA 0x1p-30f

typedef global const GstClPlan *Plan;
typedef global const GstClLattice *Lattice;

#define FIRSTS(plan, taps) ((global const int *) (plan) + (taps).firsts)
#define WEIGHTS(plan, taps, index) \
  ((global const float *) (plan) + (taps).weights + (index) * (taps).count)

#define FOR_EACH_COLOUR(i) _Pragma ("unroll") for (int i = 0; i < 3; i++)

INLINE bool
is_chroma (int channel)
{
  return channel != 0 && channel != ALPHA_CHANNEL;
}

/* The channel whose sum a colour's is divided by, if alpha weighs. */
INLINE int
alpha_channel_of (int colour, Lattice lattice)
{
  return colour > 0 && (lattice->channels >> CHROMA_ALPHA_CHANNEL & 1)
      ? CHROMA_ALPHA_CHANNEL
      : ALPHA_CHANNEL;
}

INLINE Floats
mix_colours (const Floats *colours, global const float *row)
{
  return row[3] + row[0] * colours[0] + row[1] * colours[1] +
      row[2] * colours[2];
}

/* What to add to a value before it is rounded down: a half, or Bayer's matrix.
 */
INLINE Floats
threshold_at (Ints x, Ints y, bool dithers)
{
  Ints z = x ^ y;
  Ints rank = (z & 1) << 5 | (y & 1) << 4 | (z & 2) << 2 | (y & 2) << 1 |
      (z & 4) >> 1 | (y & 4) >> 2;

  return dithers ? (TO_FLOATS (rank) + 0.5f) * (1.0f / 64) : (Floats) 0.5f;
}

/* @value has its threshold added. */
INLINE Ints
round_to_sample (Floats value, Plane out)
{
  return TO_INTS (SATURATE (value, (float) ((1 << out.depth) - 1)));
}

/* Where a component's row starts. */
#define COMPONENT_ROW(picture, plane, y) \
  CONTENTS (uchar, picture##_bytes + ((plane).offset + (y) * (plane).stride))

/* The mean alpha of chroma's row @y is that of these two rows. */
INLINE int2
alpha_rows_of (int y, Plane alpha, bool is_interlaced)
{
  int apart = is_interlaced ? 2 : 1;
  int top = clamp_index (2 * y - (y & (apart - 1)), alpha.height);

  return (int2) (top, top + apart < alpha.height ? top + apart : top);
}
