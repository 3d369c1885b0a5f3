/* Means along rows and columns on a CPU.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/vectors-cpu.cl"
#include "axis.cl"
#include "lines-cpu.cl"

/* Rows that are walked side by side. */
#define ROWS_AT_ONCE 8
/* Packs whose paint is mixed at a time. */
#define STRIP_PACKS 512

INLINE Total
sum_row (
    INPUT (in), int y, Floats pivot, global const Floats *weights, int alpha)
{
  /* Several, so that no addition waits for the one before. */
  Total totals[4] = { 0 };
  int packs = row_packs (in), pack = 0;

  for (; pack + 4 <= packs; pack += 4) {
#pragma unroll
    for (int i = 0; i < 4; i++)
      add_pack (&totals[i], load_pack (PASS (in), y, pack + i), pivot,
          weights[pack + i], alpha);
  }
  for (; pack < packs; pack++)
    add_pack (&totals[0], load_pack (PASS (in), y, pack), pivot, weights[pack],
        alpha);

  return (
      Total){ (totals[0].sum + totals[1].sum) + (totals[2].sum + totals[3].sum),
    (totals[0].weight + totals[1].weight) +
        (totals[2].weight + totals[3].weight) };
}

INLINE Total
sum_weighted (INPUT (in), int top, int end, Floats pivot, WEIGHTS)
{
  Total total = { 0 };

  for (int y = top; y < end; y++) {
    float weight = WEIGHTS_DOWN (table, in)[y];

    if (weight == 0)
      continue;

    Total row = weighs_by (alpha)
        ? sum_row (PASS (in), y, pivot, WEIGHTS_ACROSS (table), alpha)
        : sum_row (PASS (in), y, pivot, WEIGHTS_ACROSS (table), -1);
    total.sum += weight * row.sum;
    total.weight += weight * (weighs_by (alpha) ? row.weight : weight_sum);
  }
  return total;
}

#if SAMPLE_BYTES == 1
/* The bytes that count in a vector of Words, and those whose sums fit 16 bits.
 */
#define WORDS_BYTES (4 * PACK_SAMPLES)
#define CHUNK_BYTES (256 * WORDS_BYTES)
/* A CPU does not fetch across a page by itself. */
#define PREFETCH_BYTES 4096

/* Adds to each of @sums the bytes at that place in their words. */
INLINE void
add_chunk (global const uchar *bytes, int count, uint16 sums[4])
{
  uint16 even = 0, odd = 0;
  int x = 0;

#pragma unroll 2
  for (; x + WORDS_BYTES <= count; x += WORDS_BYTES) {
    PREFETCH (bytes + x + PREFETCH_BYTES);
    add_words (
        LOAD_VECTOR (uint, 16, (global const uint *) (bytes + x)), &even, &odd);
  }
  if (x < count) {
    add_words (LOAD_VECTOR (uint, 16, (global const uint *) (bytes + x)) &
            first_bytes (count - x),
        &even, &odd);
  }
  sums[0] += even & 0xffff;
  sums[1] += odd & 0xffff;
  sums[2] += even >> 16;
  sums[3] += odd >> 16;
}

/* Returns the sum of each lane. */
INLINE uint4
sum_bytes (INPUT (in), int top, int end)
{
  int length = in.width * STEP;
  uint16 sums[4] = { 0 };

  for (int y = top; y < end; y++) {
    for (int x = 0; x < length; x += CHUNK_BYTES)
      add_chunk (ROW (in, y) + x,
          length - x < CHUNK_BYTES ? length - x : CHUNK_BYTES, sums);
  }
  return lanes_of_places (sums[0], sums[1], sums[2], sums[3]);
}
#endif

/* Each @line_rows rows make a line of the results. */
BAND_KERNEL
sum_rows (INPUT (in), WEIGHTS, RESULTS, int line_rows, int as_bytes)
{
  if (in.height == 0)
    return;

  Floats pivot = load_pivot (PASS (in));

  FOR_MY_ROWS (line, div_up (in.height, line_rows)) {
    int top = line * line_rows;
    int end = top + line_rows < in.height ? top + line_rows : in.height;

#if SAMPLE_BYTES == 1
    if (as_bytes) {
      int count = (end - top) * in.width;

      store_line (results, place, line, pivot.s0123 - BIAS,
          about_pivot (sum_bytes (PASS (in), top, end), count, pivot), count);
      continue;
    }
#endif

    Total total =
        sum_weighted (PASS (in), top, end, pivot, table, weight_sum, alpha);
    store_line (results, place, line, pivot.s0123 - BIAS, fold_pack (total.sum),
        weighs_by (alpha) ? WEIGHT_OF (fold_pack (total.weight))
                          : (Weight) (total.weight.x));
  }
}

BAND_KERNEL
merge_rows (INPUT (in), RESULTS, int lines)
{
  merge_lines (results, place, lines);
}

INLINE void
add_rows (INPUT (in), int y, int count, Floats pivot,
    global const float *weights, int alpha, global Total *totals)
{
  for (int pack = 0; pack < row_packs (in); pack++) {
    Total total = { 0 };

#pragma unroll
    for (int i = 0; i < count; i++)
      add_pack (&total, load_pack (PASS (in), y + i, pack), pivot,
          weights[y + i], alpha);
    totals[pack].sum += total.sum;
    if (weighs_by (alpha))
      totals[pack].weight += total.weight;
  }
}

/* Totals each column over each slice of @slice_rows rows. */
BAND_KERNEL
sum_columns (
    INPUT (in), WEIGHTS, global uchar *restrict partials, int slice_rows)
{
  if (in.height == 0)
    return;

  Floats pivot = load_pivot (PASS (in));
  global const float *weights = WEIGHTS_DOWN (table, in);

  FOR_MY_ROWS (slice, div_up (in.height, slice_rows)) {
    global Total *totals = CONTENTS (Total, partials) + slice * row_packs (in);
    int y = slice * slice_rows;
    int end = y + slice_rows < in.height ? y + slice_rows : in.height;

    for (int pack = 0; pack < row_packs (in); pack++)
      totals[pack] = (Total){ 0 };
    for (; y + ROWS_AT_ONCE <= end; y += ROWS_AT_ONCE)
      add_rows (PASS (in), y, ROWS_AT_ONCE, pivot, weights, alpha, totals);
    for (; y < end; y++)
      add_rows (PASS (in), y, 1, pivot, weights, alpha, totals);
  }
}

BAND_KERNEL
merge_columns (INPUT (in), WEIGHTS, global const uchar *restrict partials,
    int slices, RESULTS)
{
  for (int pack = 0; pack < row_packs (in); pack++) {
    merge_pack (PASS (in), CONTENTS (Total, partials), slices, weight_sum,
        alpha, results, place, pack);
  }
}

BAND_KERNEL
paint_columns (INPUT (in), OUTPUT (out), RESULTS)
{
  Paint paints[STRIP_PACKS];

  for (int first = 0; first < row_packs (in); first += STRIP_PACKS) {
    int count = row_packs (in) - first < STRIP_PACKS ? row_packs (in) - first
                                                     : STRIP_PACKS;
    bool covering = covers (in, results, place, 0);

    for (int i = 0; i < count; i++)
      paints[i] = paint_of_columns (in, results, place, first + i);
    FOR_MY_ROWS (y, in.height) {
      for (int i = 0; i < count; i++)
        paint_pack (PASS (in), PASS (out), y, first + i, paints[i], covering);
    }
  }
}
