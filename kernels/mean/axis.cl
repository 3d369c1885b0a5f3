/* Means along rows and columns: what the two shapes share.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "lines.cl"

#define HAS_ALPHA (STEP == 4 && (DEPTH == 8 || DEPTH == 16))

/* The parameters for a table of weights: a pack of them for each pack of a row,
 * with zeros past the last pixel, then one for each row. @weight_sum is that of
 * the weights along a line. @alpha is the lane that weighs too, or -1. */
#define WEIGHTS global const float *restrict table, float weight_sum, int alpha
#define WEIGHTS_ACROSS(table) CONTENTS (Floats, table)
#define WEIGHTS_DOWN(table, plane) \
  ((global const float *) (WEIGHTS_ACROSS (table) + row_packs (plane)))

/* Biased. */
INLINE Floats
load_pivot (INPUT (in))
{
  return EVERY_PIXEL (biased (values_of (load_pack (PASS (in), 0, 0))).s0123);
}

/* Without @alpha, the host knows the total weight, and it is not summed. */
INLINE void
add_pack (Total *total, Samples samples, Floats pivot, Floats weight, int alpha)
{
  Floats values = biased (values_of (samples));

#if HAS_ALPHA
  if (alpha >= 0) {
    weight *= weights_of_alphas (
        alpha == 0 ? FIRST_LANE (values) : FOURTH_LANE (values), alpha);
    total->weight += weight;
  }
#endif
  total->sum += weight * (values - pivot);
}

INLINE bool
weighs_by (int alpha)
{
  return HAS_ALPHA && alpha >= 0;
}

/* Unweighted bytes are summed as integers, in 16 bits for up to 256 of them.
 * Word i of a vector holds samples 4 i to 4 i + 3. */
typedef PACK_OF (uint) Words;

/* Has ones in the first @count bytes. */
INLINE Words
first_bytes (int count)
{
  Ints left = count - 4 * PACK_INDICES;
  Words some = ((Words) 1 << CONVERT_PACK (uint, 8 * left)) - 1;

  return left >= 4 ? ~0U : left <= 0 ? 0U : some;
}

INLINE void
add_words (Words words, Words *even, Words *odd)
{
  *even += words & 0x00ff00ff;
  *odd += words >> 8 & 0x00ff00ff;
}

/* From the sums of the bytes at each place in a word, those of each lane. */
INLINE uint4
lanes_of_places (Words first, Words second, Words third, Words fourth)
{
  uint4 a = FOLD_PACK (first), b = FOLD_PACK (second);
  uint4 c = FOLD_PACK (third), d = FOLD_PACK (fourth);

  if (STEP == 3)
    return a + b.zxyw + c.yzxw + d;

  uint4 places = (uint4) (a.x + a.y + a.z + a.w, b.x + b.y + b.z + b.w,
      c.x + c.y + c.z + c.w, d.x + d.y + d.z + d.w);
  return FOLD_FOUR (places);
}

/* Makes the @sum of @count pixels one of differences. */
INLINE float4
about_pivot (uint4 sum, int count, Floats pivot)
{
  int4 first = CONVERT_VECTOR (int, 4, pivot.s0123 - BIAS);

  return CONVERT_VECTOR (float, 4, as_int4 (sum) - count * first);
}

/* Adds up the totals of one pack from all slices of the rows. */
INLINE void
merge_pack (INPUT (in), global const Total *partials, int slices,
    float weight_sum, int alpha, RESULTS, int pack)
{
  Total total = { 0, weighs_by (alpha) ? 0 : weight_sum };

#pragma unroll 4
  for (int slice = 0; slice < slices; slice++) {
    global const Total *partial = partials + slice * row_packs (in) + pack;

    total.sum += partial->sum;
    if (weighs_by (alpha))
      total.weight += partial->weight;
  }
  store_columns (results, place, pack, load_pivot (PASS (in)), total);
}

/* Whether nothing of the input shows through the paint of @line. Either all
 * lines have weight, or none. */
INLINE bool
covers (Plane plane, RESULTS, int line)
{
  return plane.lanes == (1 << STEP) - 1 && MEAN_WEIGHTS[line * STEP] > 0;
}

INLINE void
paint_pack (
    INPUT (in), OUTPUT (out), int y, int pack, Paint paint, bool covering)
{
  store_pack (covering
          ? paint.samples
          : blend (paint.samples, load_pack (PASS (in), y, pack), paint.lanes),
      PASS (out), y, pack);
}

/* Row y gets the mean of line @lines.x + y * @lines.y. */
PACK_KERNEL
paint_rows (INPUT (in), OUTPUT (out), RESULTS, int2 lines)
{
  FOR_MY_ROWS (y, in.height) {
    int line = lines.x + y * lines.y;
    Paint paint = paint_of_line (in, results, place, line);
    bool covering = covers (in, results, place, line);

#if !CPU_SHAPE
#pragma unroll 4
#endif
    FOR_MY_PACKS (pack, row_packs (in))
      paint_pack (PASS (in), PASS (out), y, pack, paint, covering);
  }
}
