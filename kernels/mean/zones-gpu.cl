/* Means along the rows and columns of zones on a GPU. The zones lie side by
 * side in the grid, each with as many work-groups as the largest needs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "zones.cl"

/* Loads that a work-item has in flight, which hide the memory's latency. */
#define LOADS (BY_ALPHA && STEP == 1 ? 4 : 8)

/* @span is GROUP_COLUMNS or GROUP_ITEMS. */
INLINE int
place_in_span (int span)
{
  return span == GROUP_ITEMS ? group_index () : get_local_id (0);
}

INLINE void
add_shared (local const Shared *shared, int first, int count, int step,
    float4 *sum, Weight *weight)
{
  for (int i = 1; i < count; i++) {
    *sum += shared->sums[first + i * step];
    *weight += shared->weights[first + i * step];
  }
}

/* Gives the first of every @span work-items the total of them all. */
INLINE void
sum_span (local Shared *shared, int span, float4 *sum, Weight *weight)
{
  int index = group_index (), step = span / 8;
  int position = place_in_span (span);

  shared->sums[index] = *sum;
  shared->weights[index] = *weight;
  barrier (CLK_LOCAL_MEM_FENCE);
  if (position < step) {
    add_shared (shared, index, 8, step, sum, weight);
    shared->sums[index] = *sum;
    shared->weights[index] = *weight;
  }
  barrier (CLK_LOCAL_MEM_FENCE);
  if (position == 0)
    add_shared (shared, index, step, 1, sum, weight);
}

/* This work-item's share of a row that @items of them sum. */
INLINE Total
sum_row (INPUT (in), ALPHA, const Job *job, int row, int items)
{
  Total total = { 0 };

  for (int x = place_in_span (items); x < job->packs; x += LOADS * items) {
    Samples samples[LOADS];
    Floats weights[LOADS];

#pragma unroll
    for (int i = 0; i < LOADS; i++) {
      int pack = x + i * items;

      samples[i] =
          load_in_zone (PASS (in), job, row, min (pack, job->packs - 1));
      weights[i] = pack < job->packs ? job->across[pack] : 0;
    }
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
      add_pack (&total, PASS_ALPHA, job, row,
          min (x + i * items, job->packs - 1), samples[i], weights[i]);
    }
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

/* A zone is one work-group wide. A lone one that is not summed @as_bytes has a
 * work-group for each row. Else a row has GROUP_COLUMNS work-items, and a line
 * has one row or GROUP_ROWS. */
INLINE void
sum_plane_rows (
    INPUT (in), ALPHA, PLANE_ZONES, int as_bytes, local Shared *shared)
{
  bool is_spread = count == 1 && !as_bytes;
  int items = is_spread ? GROUP_ITEMS : GROUP_COLUMNS;
  int y = is_spread ? get_group_id (1) : get_global_id (1);
  /* The first work-item stands for the weight of the whole row. */
  int is_first = place_in_span (items) == 0;
  uint4 bytes = 0;
  float4 sum = 0;
  Weight weight = 0;

  /* These loads need not wait for the zone's. */
  if (MAY_SUM_BYTES && STEP != 3 && as_bytes && y < in.height)
    bytes = sum_bytes (PASS (in), y);

  Job job = open_zone (PASS (in), table, ZONE (get_group_id (0)));
  int span = job.zone.line_rows > 1 ? GROUP_ITEMS : items;

  if (get_group_id (1) * (is_spread ? 1 : GROUP_ROWS) >= job.zone.height)
    return;

  if (y < job.zone.height && as_bytes) {
    sum = about_pivot (bytes, is_first * in.width, job.pivot);
    weight = is_first * in.width;
  } else if (y < job.zone.height) {
    Total row = sum_row (PASS (in), PASS_ALPHA, &job, y, items);

    sum = job.down[y] * fold_pack (row.sum);
    weight = job.down[y] *
        (BY_ALPHA ? WEIGHT_OF (fold_pack (row.weight))
                  : is_first * job.zone.weight_sum);
  }

  sum_span (shared, span, &sum, &weight);
  if (y < job.zone.height && place_in_span (span) == 0) {
    store_line (results, PLACE (job.zone), y / job.zone.line_rows, job.pivot,
        sum, weight);
  }
  END_OF_GROUP;
}

/* A work-group makes the line after its zone's last the mean of those before.
 */
INLINE void
merge_plane_rows (PLANE_ZONES, local Shared *shared)
{
  int2 place = PLACE (ZONE (get_group_id (0)));
  int lines = zone_lines (ZONE (get_group_id (0)));
  float4 sum = 0;
  Weight weight = 0;

  for (int line = group_index (); line < lines; line += GROUP_ITEMS)
    add_line (results, place, line, &sum, &weight);

  sum_span (shared, GROUP_ITEMS, &sum, &weight);
  if (group_index () == 0) {
    store_line (
        results, place, lines, load_line (results, place, 0), sum, weight);
  }
  END_OF_GROUP;
}

/* Along columns, a work-item has one pack of one zone. */
#define ZONE_COLUMNS ((uint) get_global_size (0) / count)
#define MY_ZONE ZONE ((uint) get_global_id (0) / ZONE_COLUMNS)
#define MY_PACK (int) ((uint) get_global_id (0) % ZONE_COLUMNS)

INLINE void
sum_plane_columns (INPUT (in), ALPHA, PLANE_ZONES, global uchar *partials)
{
  Job job = open_zone (PASS (in), table, MY_ZONE);
  int pack = MY_PACK, slice = get_global_id (1);
  int top = slice * job.zone.line_rows;
  int end = min (top + job.zone.line_rows, job.zone.height);
  global Total *to = PARTIALS (job.zone) + slice * job.packs + pack;
  Total total = { 0 };

  if (pack >= job.packs || top >= end)
    return;

  for (int row = top; row < end; row += CHUNK_ROWS) {
    Total chunk = sum_chunk (PASS (in), PASS_ALPHA, &job, row, end, pack);

    total.sum += chunk.sum;
    total.weight += chunk.weight;
  }
  to->sum = total.sum;
  if (BY_ALPHA)
    to->weight = total.weight;
}

INLINE void
merge_plane_columns (INPUT (in), PLANE_ZONES, global uchar *partials)
{
  Job job = open_zone (PASS (in), table, MY_ZONE);

  if (MY_PACK < job.packs && get_global_id (1) == 0)
    merge_pack (in, &job, partials, results, PLACE (job.zone), MY_PACK);
}
