/* The means of time.cl and decay.cl, weighted by alpha.
 *
 * @in is a strip of rows, which starts at row @top of the plane that @alpha
 * weighs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "alpha.cl"
#include "history.cl"

/* Holds 128 samples times their alphas. */
#if SAMPLE_BYTES == 1
#define TOTAL_TYPE uint
#else
#define TOTAL_TYPE ulong
#endif

typedef PACK_OF (TOTAL_TYPE) Totals;

/* The weight of what is transparent: nothing beside any alpha, yet it gives the
 * plain mean where there is no other. */
#define TRANSPARENT 0x1p-64f

/* Alpha itself gets the plain mean. */
INLINE Ints
load_weights (ALPHA, int y, int pack, Ints values)
{
  if (!has_alpha (source))
    return 1;

  Ints alphas = load_alphas (PASS_ALPHA, y, pack, values);
  return STEP == 4 ? (PACK_INDICES % STEP == source.x ? 1 : alphas) : alphas;
}

/* Subsampled chroma has the sum of four alphas. */
INLINE Floats
float_weights (Ints weights, int2 source)
{
  return CONVERT_PACK (float, weights) + (source.y ? 4 : 1) * TRANSPARENT;
}

/* In the order of their places in the block. */
typedef struct {
  global Totals *totals;
  global Ints *total_weights;
  Ring plain;
  /* Each frame's, unless the pixels have their own. */
  global PACK_OF (ushort) *weights;
} AlphaRing;

INLINE AlphaRing
open_alpha_ring (global uchar *history, Plane plane, int4 state)
{
  int frame_packs = row_packs (plane) * plane.height;
  global Totals *totals = CONTENTS (Totals, history);
  Ring plain = open_ring (
      history + frame_packs * (sizeof (Totals) + sizeof (Ints)), plane, state);

  /* The frames are padded to an even number, to align what follows. */
  return (AlphaRing){ totals, (global Ints *) (totals + frame_packs), plain,
    (global PACK_OF (ushort) *) (plain.frames +
        (plain.length + 1) / 2 * 2 * frame_packs) };
}

/* Of the pack at @slot among all frames of the ring. */
INLINE Ints
kept_weights (AlphaRing ring, ALPHA, int slot)
{
  if (STEP == 4)
    return load_weights (
        PASS_ALPHA, 0, 0, CONVERT_PACK (int, ring.plain.frames[slot]));
  return CONVERT_PACK (int, ring.weights[slot]);
}

INLINE Totals
products_of (Samples samples, Ints weights)
{
  return CONVERT_PACK (
      TOTAL_TYPE, CONVERT_PACK (uint, samples) * CONVERT_PACK (uint, weights));
}

/* Puts @samples in place of the oldest, and returns the new mean. */
INLINE Floats
push_weighted_pack (
    AlphaRing ring, ALPHA, int index, Samples samples, Ints weights)
{
  Ring plain = ring.plain;
  int slot = plain.place * plain.frame_packs + index;
  Totals total = products_of (samples, weights);
  Ints weight = weights;

  if (plain.seen > 0) {
    total += ring.totals[index];
    weight += ring.total_weights[index];
  }
  if (plain.seen == plain.length) {
    Ints oldest = kept_weights (ring, PASS_ALPHA, slot);

    total -= products_of (plain.frames[slot], oldest);
    weight -= oldest;
  }
  ring.totals[index] = total;
  ring.total_weights[index] = weight;
  if (STEP != 4)
    ring.weights[slot] = CONVERT_PACK (ushort, weights);

  Floats sum = CONVERT_PACK (float, push_pack (plain, index, samples));
  return (weight > 0 ? CONVERT_PACK (float, total) : sum) /
      CONVERT_PACK (float, weight > 0 ? weight : ring_count (plain));
}

PACK_KERNEL
mean_of_latest_by_alpha (INPUT (in), OUTPUT (out), ALPHA, int top,
    global uchar *restrict history, int4 state)
{
  AlphaRing ring = open_alpha_ring (history, in, state);
  Samples lanes = pack_lanes (in);
  int packs = row_packs (in);

  FOR_MY_ROWS (y, in.height) {
    FOR_MY_PACKS (pack, packs) {
      Samples samples = load_pack (PASS (in), y, pack);
      Floats mean = push_weighted_pack (ring, PASS_ALPHA, y * packs + pack,
          without_low_bits (samples),
          load_weights (PASS_ALPHA, top + y, pack, values_of (samples)));

      store_pack (
          blend (samples_of (mean), samples, lanes), PASS (out), y, pack);
    }
  }
}

PACK_KERNEL
weighted_mean_of_latest_by_alpha (INPUT (in), OUTPUT (out), ALPHA, int top,
    global uchar *restrict history, int4 state,
    global const float *restrict table)
{
  AlphaRing ring = open_alpha_ring (history, in, state);
  global const float *shares = CONTENTS (float, table) + state.w;
  Samples lanes = pack_lanes (in);
  int packs = row_packs (in);

  FOR_MY_ROWS (y, in.height) {
    FOR_MY_PACKS (pack, packs) {
      int index = y * packs + pack;
      Samples samples = load_pack (PASS (in), y, pack);
      Ints values = values_of (samples);
      Ints weights = load_weights (PASS_ALPHA, top + y, pack, values);
      Floats newest = CONVERT_PACK (float, values), change = 0;
      Floats total = shares[0] * float_weights (weights, source);

      for (int age = 1; age < ring_count (ring.plain); age++) {
        int slot =
            place_at_age (ring.plain, age) * ring.plain.frame_packs + index;
        Floats weight = shares[age] *
            float_weights (kept_weights (ring, PASS_ALPHA, slot), source);

        change +=
            weight * (CONVERT_PACK (float, ring.plain.frames[slot]) - newest);
        total += weight;
      }
      push_weighted_pack (
          ring, PASS_ALPHA, index, without_low_bits (samples), weights);
      store_pack (blend (samples_of (newest + change / (total > 0 ? total : 1)),
                      samples, lanes),
          PASS (out), y, pack);
    }
  }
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

/* Also for the mean of all frames, whose weights fade by nothing. */
PACK_KERNEL
fading_mean_by_alpha (INPUT (in), OUTPUT (out), ALPHA, int top,
    global uchar *restrict history, int first, float share, float rest,
    float dither)
{
  Samples lanes = pack_lanes (in);
  int packs = row_packs (in);
  global Ints *means = CONTENTS (Ints, history);
  global Floats *mean_weights = (global Floats *) (means + packs * in.height);

  FOR_MY_ROWS (y, in.height) {
    FOR_MY_PACKS (pack, packs) {
      int index = y * packs + pack;
      Samples samples = load_pack (PASS (in), y, pack);
      Ints values = values_of (samples);
      Floats weights = float_weights (
          load_weights (PASS_ALPHA, top + y, pack, values), source);
      Floats mean_weight = first
          ? weights
          : fade_weights (mean_weights[index], weights, share, rest, dither);
      Samples mean = fade_pack (
          means + index, values, first, share * weights / mean_weight, dither);

      mean_weights[index] = mean_weight;
      store_pack (blend (mean, samples, lanes), PASS (out), y, pack);
    }
  }
}
