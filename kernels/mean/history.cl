/* The two kinds of history: a ring of the latest frames, and a fading mean.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "packs.cl"

/* Holds 128 samples. */
#if SAMPLE_BYTES == 1
#define SUM_TYPE ushort
#else
#define SUM_TYPE uint
#endif

typedef PACK_OF (SUM_TYPE) Sums;

typedef struct {
  global Sums *sums;
  global Samples *frames;
  int frame_packs;
  /* Its number of frames, the place of the new one, and the frames before. */
  int length, place, seen;
} Ring;

INLINE Ring
open_ring (global uchar *history, Plane plane, int4 state)
{
  int frame_packs = row_packs (plane) * plane.height;
  global Sums *sums = CONTENTS (Sums, history);

  return (Ring){ sums, (global Samples *) (sums + frame_packs), frame_packs,
    state.x, state.y, state.z };
}

/* Puts @samples in place of the oldest, and returns the new sums. */
INLINE Sums
push_pack (Ring ring, int index, Samples samples)
{
  global Samples *oldest =
      ring.frames + (ring.place * ring.frame_packs + index);
  Sums sums = CONVERT_PACK (SUM_TYPE, samples);

  if (ring.seen > 0)
    sums += ring.sums[index];
  if (ring.seen == ring.length)
    sums -= CONVERT_PACK (SUM_TYPE, *oldest);
  ring.sums[index] = sums;
  *oldest = samples;
  return sums;
}

INLINE Samples
without_low_bits (Samples samples)
{
  return samples >> (Samples) SHIFT;
}

/* Its frames, with the new one. */
INLINE int
ring_count (Ring ring)
{
  return ring.seen < ring.length ? ring.seen + 1 : ring.length;
}

/* The place of the frame that came @age frames before the new one. */
INLINE int
place_at_age (Ring ring, int age)
{
  return ring.place - age + (age > ring.place ? ring.length : 0);
}

#define FRACTION_BITS (31 - DEPTH)

/* Moves a fixed-point mean towards @values by @share, and returns it rounded.
 * The step can be far below the last place, so it is rounded with a dither: to
 * nearest, the mean would stick, and any other way it would drift. @dither is
 * below 1, and evenly spread from frame to frame. */
INLINE Samples
fade_pack (
    global Ints *kept, Ints values, int first, Floats share, float dither)
{
  Ints mean = (values < MAX_VALUE ? values : MAX_VALUE) << FRACTION_BITS;

  if (!first) {
    Ints before = *kept;
    Floats step = CONVERT_PACK (float, mean - before) * share;

    mean =
        before + CONVERT_PACK (int, step < 0 ? step - dither : step + dither);
  }
  *kept = mean;

  Ints rounded = (mean + (1 << (FRACTION_BITS - 1))) >> FRACTION_BITS;
  return CONVERT_PACK (SAMPLE_TYPE, rounded << SHIFT);
}
