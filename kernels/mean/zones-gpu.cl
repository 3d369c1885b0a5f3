/* Means along the rows and columns of zones on a GPU, with a work-group for
 * each task. The grid is one work-group high.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lines-gpu.cl"
#include "zones.cl"

/* With no table, the zone is empty. */
INLINE Zone
zone_of_task (global const uchar *table, int2 counts, int *first)
{
  if (get_group_id (0) >= counts.y)
    return (Zone){ 0 };

  *first = TASK (get_group_id (0)).first;
  return ZONE (TASK (get_group_id (0)).zone);
}

GRID_KERNEL
sum_zone_rows (INPUT (in), ALPHA, ZONES)
{
  local Shared shared;
  int first = 0;
  Zone zone = zone_of_task (table, counts, &first);
  int row = first + get_local_id (1);
  float4 sum = 0;
  Weight weight = 0;

  if (row < zone.height) {
    sum_row (PASS (in), PASS_ALPHA, table, zone, row, get_local_id (0),
        GROUP_COLUMNS, &sum, &weight);
  }
  sum_span (&shared, GROUP_COLUMNS, &sum, &weight);
  if (row < zone.height && get_local_id (0) == 0) {
    store_line (
        results, PLACE (zone), row, first_pixel (PASS (in), zone), sum, weight);
  }
}

/* A work-group for each zone. */
GRID_KERNEL
merge_zone_rows (INPUT (in), ZONES)
{
  local Shared shared;
  Zone zone = { 0 };

  if (get_group_id (0) < counts.x)
    zone = ZONE (get_group_id (0));
  merge_lines (&shared, results, PLACE (zone), zone.height);
}

/* The rows of a work-group take turns at the chunks of rows. */
GRID_KERNEL
sum_zone_columns (INPUT (in), ALPHA, ZONES)
{
  local Total shared[GROUP_ROWS][TASK_PACKS];
  int first = 0;
  Zone zone = zone_of_task (table, counts, &first);
  int column = get_local_id (0), turn = get_local_id (1), pack = first + column;
  bool inside = pack < zone_packs (zone);
  float4 pivot = 0;
  Total total = { 0 };

  if (inside) {
    pivot = first_pixel (PASS (in), zone);
    for (int row = turn * CHUNK_ROWS; row < zone.height;
         row += GROUP_ROWS * CHUNK_ROWS)
      add_chunk (&total, PASS (in), PASS_ALPHA, table, zone, row, pack, pivot);
  }
  shared[turn][column] = total;
  barrier (CLK_LOCAL_MEM_FENCE);

  if (inside && turn == 0) {
#pragma unroll
    for (int i = 1; i < GROUP_ROWS; i++) {
      total.sum += shared[i][column].sum;
      total.weight += shared[i][column].weight;
    }
    store_columns (
        results, PLACE (zone), pack, EVERY_PIXEL (pivot + BIAS), total);
  }
}
