/* The histories of a mean over time: a ring of the latest frames, or a fading
 * mean. Sums are integers, so they never drift.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "alpha.cl"

/* These hold 128 samples, and as many times their alphas. */
#if SAMPLE_BYTES == 1
#define SUM_TYPE ushort
#define TOTAL_TYPE uint
#else
#define SUM_TYPE uint
#define TOTAL_TYPE ulong
#endif

typedef PACK_OF (SUM_TYPE) Sums;
typedef PACK_OF (TOTAL_TYPE) Totals;

/* In the order of their places in the block. Only alpha needs the first two. */
typedef struct {
  global Totals *totals;
  global Ints *total_weights;
  global Sums *sums;
  global Samples *frames;
  /* Each frame's, if alpha has a plane of its own. */
  global PACK_OF (ushort) *weights;
  int frame_packs;
  /* Its number of frames, the place of the new one, the frames before that, and
   * those with it. */
  int length, place, seen, count;
} Ring;

INLINE Ring
open_ring (global uchar *history, int packs, int4 state)
{
  global Totals *totals = CONTENTS (Totals, history);
  global Ints *total_weights = (global Ints *) (totals + BY_ALPHA * packs);
  global Sums *sums = (global Sums *) (total_weights + BY_ALPHA * packs);
  global Samples *frames = (global Samples *) (sums + packs);

  /* The frames are padded to an even number, to align what follows. */
  return (Ring){ totals, total_weights, sums, frames,
    (global PACK_OF (ushort) *) (frames + (state.x + 1) / 2 * 2 * packs), packs,
    state.x, state.y, state.z, state.z < state.x ? state.z + 1 : state.x };
}

/* Where pack @index is, @age frames before the new one. */
INLINE int
entry_at_age (Ring ring, int age, int index)
{
  int place = ring.place - age + (age > ring.place ? ring.length : 0);

  return place * ring.frame_packs + index;
}

INLINE Ints
kept_weights (Ring ring, ALPHA, int entry)
{
  if (STEP == 4)
    return load_weights (
        PASS_ALPHA, 0, 0, CONVERT_PACK (int, ring.frames[entry]));
  return CONVERT_PACK (int, ring.weights[entry]);
}

INLINE Totals
products_of (Samples values, Ints weights)
{
  return CONVERT_PACK (
      TOTAL_TYPE, CONVERT_PACK (uint, values) * CONVERT_PACK (uint, weights));
}

/* Puts @values in place of the oldest, and returns the new mean. */
INLINE Floats
push_pack (
    Ring ring, ALPHA, int index, Samples values, Ints weight, float share)
{
  int entry = ring.place * ring.frame_packs + index;
  Sums sums = CONVERT_PACK (SUM_TYPE, values);
  Totals total = products_of (values, weight);
  PACK_OF (ushort) own_weight = CONVERT_PACK (ushort, weight);

  if (ring.seen > 0) {
    sums += ring.sums[index];
    total += BY_ALPHA ? ring.totals[index] : 0;
    weight += BY_ALPHA ? ring.total_weights[index] : 0;
  }
  if (ring.seen == ring.length) {
    Ints oldest = BY_ALPHA ? kept_weights (ring, PASS_ALPHA, entry) : 0;

    sums -= CONVERT_PACK (SUM_TYPE, ring.frames[entry]);
    total -= products_of (ring.frames[entry], oldest);
    weight -= oldest;
  }
  ring.sums[index] = sums;
  ring.frames[entry] = values;

  Floats sum = floats_of (CONVERT_PACK (int, sums));
  if (!BY_ALPHA)
    return sum * share;

  ring.totals[index] = total;
  ring.total_weights[index] = weight;
  if (STEP != 4)
    ring.weights[entry] = own_weight;
  return (weight > 0 ? CONVERT_PACK (float, total) : sum) /
      CONVERT_PACK (float, weight > 0 ? weight : ring.count);
}

/* Moves a fixed-point mean towards @values by @share, and returns it rounded.
 * The step can be far below the last place, so it is rounded with a dither: to
 * nearest, the mean would stick, and any other way it would drift. @dither is
 * below 1, and evenly spread from frame to frame. */
INLINE Samples
fade_pack (Plane in, global Ints *kept, Ints values, bool first, Floats share,
    float dither)
{
  int fraction_bits = 31 - DEPTH (in);
  Ints mean = (values < MAX_VALUE (in) ? values : MAX_VALUE (in))
      << fraction_bits;

  if (!first) {
    Ints before = *kept;
    Floats step = CONVERT_PACK (float, mean - before) * share;

    mean =
        before + CONVERT_PACK (int, step < 0 ? step - dither : step + dither);
  }
  *kept = mean;

  Ints rounded = (mean + (1 << (fraction_bits - 1))) >> fraction_bits;
  return CONVERT_PACK (SAMPLE_TYPE, rounded << SHIFT (in));
}

/* The mean of the weights so far. It is a float, because a weight that has
 * faded a long way still decides the colour. Small steps need the dither, and
 * large ones need @rest, which is 1 - @share without the cancellation. */
INLINE Floats
fade_weights (
    Floats before, Floats weights, float share, float rest, float dither)
{
  if (rest < 0.5f)
    return before * rest + weights * share;

  Floats last_place = 0x1p-23f *
      JOIN (as_float, PACK_WIDTH) (
          JOIN (as_int, PACK_WIDTH) (before) & as_int (INFINITY));
  return before + ((weights - before) * share + (dither - 0.5f) * last_place);
}
