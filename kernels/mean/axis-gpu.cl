/* Means along rows and columns on a GPU.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "axis.cl"
#include "lines-gpu.cl"

/* Loads that a work-item has in flight, which hide the memory's latency. */
#define LOADS 8

/* This work-item's share of a row that its whole work-group sums. */
INLINE Total
sum_row (INPUT (in), int y, Floats pivot, global const Floats *table, int alpha)
{
  Total total = { 0 };
  int packs = row_packs (in);

  for (int x = group_index (); x < packs; x += LOADS * GROUP_ITEMS) {
    Samples samples[LOADS];
    Floats weights[LOADS];

#pragma unroll
    for (int i = 0; i < LOADS; i++) {
      int pack = x + i * GROUP_ITEMS;

      samples[i] = load_pack (PASS (in), y, min (pack, packs - 1));
      weights[i] = pack < packs ? table[pack] : 0;
    }
#pragma unroll
    for (int i = 0; i < LOADS; i++)
      add_pack (&total, samples[i], pivot, weights[i], alpha);
  }
  return total;
}

/* Its share of a row that GROUP_COLUMNS work-items sum, 16 bytes at a time
 * from the aligned address before the row. */
INLINE uint4
sum_bytes (INPUT (in), int y)
{
  const int step = sizeof (Words) * GROUP_COLUMNS;
  int skipped = (in.offset + y * in.stride) & 15;
  int end = skipped + in.width * STEP;
  global const uchar *bytes = (global const uchar *) ROW (in, y) - skipped;
  Words even = 0, odd = 0;

  for (int x = 16 * get_local_id (0); x < end; x += LOADS * step) {
    Words words[LOADS];

#pragma unroll
    for (int i = 0; i < LOADS; i++) {
      int at = x + i * step;

      words[i] = at < end ? *(global const Words *) (bytes + at) : 0;
    }
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
      int at = x + i * step;

      if (at < skipped || at + 16 > end)
        words[i] &= first_bytes (end - at) & ~first_bytes (skipped - at);
      add_words (words[i], &even, &odd);
    }
  }
  return lanes_of_places (even & 0xffff, odd & 0xffff, even >> 16, odd >> 16);
}

/* The grid is one work-group wide. @as_bytes, each @line_rows rows make a line
 * of the results: 1 or GROUP_ROWS. Else each work-group makes one from a row.
 */
GRID_KERNEL
sum_rows (INPUT (in), WEIGHTS, RESULTS, int line_rows, int as_bytes)
{
  local Shared shared;
  int y = as_bytes ? get_global_id (1) : get_group_id (1);
  int span = as_bytes ? GROUP_COLUMNS * line_rows : GROUP_ITEMS;
  float4 sum = 0, pivot = 0;
  Weight weight = 0;

  if (SAMPLE_BYTES == 1 && STEP != 3 && as_bytes && y < in.height) {
    /* The first work-item stands for the whole row's pixels. */
    int count = get_local_id (0) == 0 ? in.width : 0;

    pivot = load_pivot (PASS (in));
    sum = about_pivot (sum_bytes (PASS (in), y), count, pivot);
    weight = count;
  } else if (y < in.height) {
    float row_weight = WEIGHTS_DOWN (table, in)[y];

    pivot = load_pivot (PASS (in));
    Total row = sum_row (PASS (in), y, pivot, WEIGHTS_ACROSS (table), alpha);
    sum = row_weight * fold_pack (row.sum);
    weight = row_weight *
        (weighs_by (alpha) ? WEIGHT_OF (row.weight)
                           : (Weight) (weight_sum / GROUP_ITEMS));
  }

  sum_span (&shared, span, &sum, &weight);
  if (y < in.height && place_in_span (span) == 0)
    store_line (results, place, y / line_rows, pivot - BIAS, sum, weight);
}

GRID_KERNEL
merge_rows (INPUT (in), RESULTS, int lines)
{
  local Shared shared;

  merge_lines (&shared, results, place, lines);
}

/* Totals each column over each slice of @slice_rows rows. */
GRID_KERNEL
sum_columns (
    INPUT (in), WEIGHTS, global uchar *restrict partials, int slice_rows)
{
  int pack = get_global_id (0), slice = get_global_id (1);
  int top = slice * slice_rows, end = min (top + slice_rows, in.height);

  if (pack >= row_packs (in) || top >= end)
    return;

  Floats pivot = load_pivot (PASS (in));
  Total total = { 0 };

  for (int y = top; y < end; y += LOADS) {
    Samples samples[LOADS];

#pragma unroll
    for (int i = 0; i < LOADS; i++)
      samples[i] = load_pack (PASS (in), min (y + i, end - 1), pack);
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
      if (y + i < end)
        add_pack (
            &total, samples[i], pivot, WEIGHTS_DOWN (table, in)[y + i], alpha);
    }
  }

  global Total *to = CONTENTS (Total, partials) + slice * row_packs (in) + pack;
  to->sum = total.sum;
  if (weighs_by (alpha))
    to->weight = total.weight;
}

GRID_KERNEL
merge_columns (INPUT (in), WEIGHTS, global const uchar *restrict partials,
    int slices, RESULTS)
{
  int pack = get_global_id (0);

  if (pack < row_packs (in) && get_global_id (1) == 0) {
    merge_pack (PASS (in), CONTENTS (Total, partials), slices, weight_sum,
        alpha, results, place, pack);
  }
}

GRID_KERNEL
paint_columns (INPUT (in), OUTPUT (out), RESULTS)
{
  int pack = get_global_id (0);

  if (pack >= row_packs (in))
    return;

  Paint paint = paint_of_columns (in, results, place, pack);
  bool covering = covers (in, results, place, 0);

#pragma unroll 4
  for (int y = get_global_id (1); y < in.height; y += get_global_size (1))
    paint_pack (PASS (in), PASS (out), y, pack, paint, covering);
}
