/* How a GPU's work-group adds up its totals.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "lines.cl"

typedef struct {
  float4 sums[GROUP_ITEMS];
  Weight weights[GROUP_ITEMS];
} Shared;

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

/* Makes line @lines the mean of those before it, in one work-group. */
INLINE void
merge_lines (local Shared *shared, RESULTS, int lines)
{
  float4 sum = 0;
  Weight weight = 0;

  for (int line = group_index (); line < lines; line += GROUP_ITEMS)
    add_line (results, place, line, &sum, &weight);

  sum_span (shared, GROUP_ITEMS, &sum, &weight);
  if (lines > 0 && group_index () == 0) {
    store_line (
        results, place, lines, load_line (results, place, 0), sum, weight);
  }
}
