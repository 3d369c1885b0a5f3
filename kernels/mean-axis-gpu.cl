/* Means along rows and columns on a GPU.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define GROUP_SIZE (GROUP_COLUMNS * GROUP_ROWS)
/* Loads that a work-item has in flight, which hide the memory's latency. */
#define LOADS 8

typedef struct {
  float4 sums[GROUP_SIZE];
  float weights[GROUP_SIZE];
} Shared;

INLINE int
group_index (void)
{
  return get_local_id (1) * GROUP_COLUMNS + get_local_id (0);
}

INLINE void
add_shared (local const Shared *shared, int first, int count, int step, float4 *sum,
    float *weight)
{
  for (int i = 1; i < count; i++) {
    *sum += shared->sums[first + i * step];
    *weight += shared->weights[first + i * step];
  }
}

/* Gives the first of every @span work-items the total of them all. */
INLINE void
sum_span (local Shared *shared, int span, float4 *sum, float *weight)
{
  int index = group_index (), step = span / 8;
  int position = index & (span - 1);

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

INLINE Total
sum_row (INPUT (in), int y, global const Floats *table, int alpha)
{
  Floats pivot = load_pivot (PASS (in));
  Total total = { 0 };
  int runs = row_runs (in);

  for (int x = get_local_id (0); x < runs; x += LOADS * GROUP_COLUMNS) {
    Samples samples[LOADS];
    Floats weights[LOADS];

#pragma unroll
    for (int i = 0; i < LOADS; i++) {
      int run = x + i * GROUP_COLUMNS;

      samples[i] = load_run (PASS (in), y, min (run, runs - 1));
      weights[i] = run < runs ? table[run] : 0;
    }
#pragma unroll
    for (int i = 0; i < LOADS; i++)
      add_run (&total, samples[i], pivot, weights[i], alpha);
  }
  return total;
}

/* Each @line_rows rows, a power of two up to GROUP_ROWS, make a line of the
 * results. The grid is one work-group wide. Floats keep up with the memory, so
 * @unweighted needs no way of its own. */
GRID_KERNEL
sum_rows (INPUT (in), WEIGHTS, RESULTS, int line_rows, int unweighted)
{
  local Shared shared;
  int y = get_global_id (1), span = GROUP_COLUMNS * max (line_rows, 1);
  float4 sum = 0;
  float weight = 0;

  if (y < in.height) {
    Total row = sum_row (PASS (in), y, WEIGHTS_ACROSS (table), alpha);
    float row_weight = WEIGHTS_DOWN (table, in)[y];

    sum = row_weight * fold_run (row.sum);
    weight = row_weight * (weighs_by (alpha) ? row.weight.x : weight_sum / GROUP_COLUMNS);
  }

  sum_span (&shared, span, &sum, &weight);
  if (y < in.height && (group_index () & (span - 1)) == 0)
    store_line (results, place, y / line_rows, load_pivot (PASS (in)) - BIAS, sum, weight);
}

/* Makes line @lines the mean of those before it, in one work-group. */
GRID_KERNEL
merge_rows (INPUT (in), RESULTS, int lines)
{
  local Shared shared;
  float4 sum = 0;
  float weight = 0;

  for (int line = group_index (); line < lines; line += GROUP_SIZE)
    add_line (results, place, line, &sum, &weight);

  sum_span (&shared, GROUP_SIZE, &sum, &weight);
  if (lines > 0 && group_index () == 0)
    store_line (results, place, lines, vload4 (0, MEANS), sum, weight);
}

/* Totals each column over each slice of @slice_rows rows. */
GRID_KERNEL
sum_columns (INPUT (in), WEIGHTS, global uchar *restrict partials, int slice_rows)
{
  int run = get_global_id (0), slice = get_global_id (1);
  int top = slice * slice_rows, end = min (top + slice_rows, in.height);

  if (run >= row_runs (in) || top >= end)
    return;

  Floats pivot = load_pivot (PASS (in));
  Total total = { 0 };

  for (int y = top; y < end; y += LOADS) {
    Samples samples[LOADS];

#pragma unroll
    for (int i = 0; i < LOADS; i++)
      samples[i] = load_run (PASS (in), min (y + i, end - 1), run);
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
      if (y + i < end)
        add_run (&total, samples[i], pivot, WEIGHTS_DOWN (table, in)[y + i], alpha);
    }
  }

  global Total *to = CONTENTS (Total, partials) + slice * row_runs (in) + run;
  to->sum = total.sum;
  if (weighs_by (alpha))
    to->weight = total.weight;
}

GRID_KERNEL
merge_columns (INPUT (in), WEIGHTS, global const uchar *restrict partials, int slices,
    RESULTS)
{
  int run = get_global_id (0);

  if (run < row_runs (in) && get_global_id (1) == 0) {
    merge_run (PASS (in), CONTENTS (Total, partials), slices, weight_sum, alpha,
        results, place, run);
  }
}

/* Row y gets the mean of line @lines.x + y * @lines.y. */
GRID_KERNEL
paint_rows (INPUT (in), OUTPUT (out), RESULTS, int2 lines)
{
  FOR_MY_ROWS (y, in.height) {
    int line = lines.x + y * lines.y;
    Paint paint = paint_of_line (in, results, place, line);
    bool covering = covers (in, results, place, line);

#pragma unroll 4
    FOR_MY_RUNS (run, row_runs (in))
      paint_run (PASS (in), PASS (out), y, run, paint, covering);
  }
}

GRID_KERNEL
paint_columns (INPUT (in), OUTPUT (out), RESULTS)
{
  int run = get_global_id (0);

  if (run >= row_runs (in))
    return;

  Paint paint = paint_of_columns (in, results, place, run);
  bool covering = covers (in, results, place, 0);

#pragma unroll 4
  for (int y = get_global_id (1); y < in.height; y += get_global_size (1))
    paint_run (PASS (in), PASS (out), y, run, paint, covering);
}
