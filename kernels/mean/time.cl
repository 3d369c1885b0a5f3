/* The mean over time.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "history.cl"

/* The weight of what is transparent: nothing beside any alpha, yet it gives the
 * plain mean where there is no other. */
#define TRANSPARENT 0x1p-64f

/* Subsampled chroma has the sum of four alphas. */
INLINE Floats
float_weights (Ints weights, int2 source)
{
  return CONVERT_PACK (float, weights) + (source.y ? 4 : 1) * TRANSPARENT;
}

/* @shares has each frame's, newest first. */
INLINE Floats
weigh_latest (Ring ring, ALPHA, int index, Ints values, Ints weights,
    global const float *shares)
{
  Floats total = shares[0] * float_weights (weights, source), change = 0;

  for (int age = 1; age < ring.count; age++) {
    int entry = entry_at_age (ring, age, index);
    Floats weight = shares[age];

    if (BY_ALPHA)
      weight *= float_weights (kept_weights (ring, PASS_ALPHA, entry), source);
    change += weight *
        (biased (CONVERT_PACK (int, ring.frames[entry])) - biased (values));
    total += weight;
  }
  return floats_of (values) +
      (BY_ALPHA ? change / (total > 0 ? total : 1) : change);
}

/* @state is a ring's length, the new frame's place in it, the number of frames
 * before that, and where their shares start in @table. @factors are the new
 * frame's share, the rest, and a dither. */
#define HISTORY \
  global uchar *history, int2 strip, int4 state, float4 factors, \
      global const float *table
#define PASS_HISTORY history, strip, state, factors, table

/* @history serves one of the @strip.y strips of rows, number @strip.x. */
INLINE void
push_rows (INPUT (in), OUTPUT (out), ALPHA, HISTORY, const int method)
{
  int packs = row_packs (in), rows = div_up (in.height, strip.y);
  Ring ring = open_ring (history, rows * packs, state);
  Samples lanes = pack_lanes (in);

  FOR_MY_ROWS (row, clamp_index (in.height - strip.x * rows, rows + 1)) {
    FOR_MY_PACKS (pack, packs) {
      int index = row * packs + pack, y = strip.x * rows + row;
      Samples samples = load_pack (PASS (in), y, pack), result;
      Samples narrow = samples >> (Samples) ((Sample) SHIFT (in));
      Ints values = values_of (in, samples);
      Ints weights = load_weights (PASS_ALPHA, y, pack, values);

      if (method == GST_CL_MEAN_OF_LATEST) {
        result = samples_of (in,
            push_pack (ring, PASS_ALPHA, index, narrow, weights, factors.x));
      } else if (method == GST_CL_MEAN_WEIGHTED) {
        result = samples_of (in,
            weigh_latest (ring, PASS_ALPHA, index, values, weights,
                CONTENTS (float, table) + state.w));
        /* The sums are kept up, for when the weights are unset. */
        push_pack (ring, PASS_ALPHA, index, narrow, weights, 0);
      } else if (method == GST_CL_MEAN_OF_ALL) {
        /* At 16 bits, the sums last for 2^48 frames. */
        global PACK_OF (ulong) *kept = CONTENTS (PACK_OF (ulong), history);
        PACK_OF (ulong) sums = CONVERT_PACK (ulong, narrow);

        kept[index] = sums += ring.seen > 0 ? kept[index] : 0;
        result = samples_of (in, CONVERT_PACK (float, sums) * factors.x);
      } else {
        global Ints *kept = CONTENTS (Ints, history) + index;
        global Floats *kept_weight = (global Floats *) (kept + rows * packs);
        Floats share = factors.x, weight = float_weights (weights, source);

        if (BY_ALPHA) {
          *kept_weight = ring.seen == 0
              ? weight
              : fade_weights (
                    *kept_weight, weight, factors.x, factors.y, factors.z);
          share = share * weight / *kept_weight;
        }
        result = fade_pack (in, kept, values, ring.seen == 0, share, factors.z);
      }
      store_pack (blend (result, samples, lanes), PASS (out), y, pack);
    }
  }
}

/* Each method has its own loops. */
INLINE void
push_plane (INPUT (in), OUTPUT (out), ALPHA, HISTORY, int method)
{
#define PUSH(method) \
  push_rows (PASS (in), PASS (out), PASS_ALPHA, PASS_HISTORY, method)

  if (method == GST_CL_MEAN_OF_LATEST)
    PUSH (GST_CL_MEAN_OF_LATEST);
  else if (method == GST_CL_MEAN_WEIGHTED)
    PUSH (GST_CL_MEAN_WEIGHTED);
  else if (method == GST_CL_MEAN_OF_ALL && !BY_ALPHA)
    PUSH (GST_CL_MEAN_OF_ALL);
  else
    PUSH (GST_CL_MEAN_FADING);
}

/* Each plane has a history of its own, which starts when it is first filtered.
 */
SHAPED_KERNEL
mean_over_time (PICTURE_IN (in), PICTURE_OUT (out),
    global uchar *restrict first, global uchar *restrict second,
    global uchar *restrict third, global uchar *restrict fourth, int2 strip,
    EACH (int4) states, EACH (float4) factors,
    global const float *restrict table, int method)
{
  FILTER_PLANES (in, out, push_plane,
      (PLANE (in), PLANE (out), ALPHA_OF (in),
          plane_index < 2 ? plane_index ? second : first
                          : plane_index < 3 ? third : fourth,
          strip, OF_PLANE (states), OF_PLANE (factors), table, method));
}
