/* Means along the rows and columns of zones on a CPU, whose bands take turns at
 * the tasks.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lines-cpu.cl"
#include "zones.cl"

#define FOR_MY_TURNS(i, count) \
  for (int i = get_global_id (0); i < (count); i += get_global_size (0))

BAND_KERNEL
sum_zone_rows (INPUT (in), ALPHA, ZONES)
{
  FOR_MY_TURNS (i, counts.y) {
    Task task = TASK (i);
    Zone zone = ZONE (task.zone);
    int end = clamp_index (task.first + CPU_TASK_ROWS, zone.height + 1);

    for (int row = task.first; row < end; row++) {
      float4 sum = 0;
      Weight weight = 0;

      sum_row (PASS (in), PASS_ALPHA, table, zone, row, 0, 1, &sum, &weight);
      store_line (results, PLACE (zone), row, first_pixel (PASS (in), zone),
          sum, weight);
    }
  }
}

BAND_KERNEL
merge_zone_rows (INPUT (in), ZONES)
{
  FOR_MY_TURNS (i, counts.x)
    merge_lines (results, PLACE (ZONE (i)), ZONE (i).height);
}

BAND_KERNEL
sum_zone_columns (INPUT (in), ALPHA, ZONES)
{
  FOR_MY_TURNS (i, counts.y) {
    Task task = TASK (i);
    Zone zone = ZONE (task.zone);
    int packs = clamp_index (zone_packs (zone) - task.first, TASK_PACKS + 1);
    float4 pivot = first_pixel (PASS (in), zone);
    Total totals[TASK_PACKS];

    for (int j = 0; j < packs; j++)
      totals[j] = (Total){ 0 };
    for (int row = 0; row < zone.height; row += CHUNK_ROWS) {
      for (int j = 0; j < packs; j++) {
        add_chunk (&totals[j], PASS (in), PASS_ALPHA, table, zone, row,
            task.first + j, pivot);
      }
    }
    for (int j = 0; j < packs; j++) {
      store_columns (results, PLACE (zone), task.first + j,
          EVERY_PIXEL (pivot + BIAS), totals[j]);
    }
  }
}
