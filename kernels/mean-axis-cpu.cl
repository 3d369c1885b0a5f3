/* Means along rows and columns on a CPU.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Rows that are walked side by side. */
#define ROWS_AT_ONCE 8
/* Runs whose paint is mixed at a time. */
#define STRIP_RUNS 512

INLINE Total
sum_row (
    INPUT (in), int y, Floats pivot, global const Floats *weights, int alpha)
{
  /* Several, so that no addition waits for the one before. */
  Total totals[4] = { 0 };
  int runs = row_runs (in), run = 0;

  for (; run + 4 <= runs; run += 4) {
#pragma unroll
    for (int i = 0; i < 4; i++)
      add_run (&totals[i], load_run (PASS (in), y, run + i), pivot,
          weights[run + i], alpha);
  }
  for (; run < runs; run++)
    add_run (
        &totals[0], load_run (PASS (in), y, run), pivot, weights[run], alpha);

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
#define QUAD_BYTES (4 * RUN_SAMPLES)
#define CHUNK_BYTES (256 * QUAD_BYTES)
/* A CPU does not fetch across a page by itself. */
#define PREFETCH_BYTES 4096

/* Adds to each of @sums the bytes at that place in their words. */
INLINE void
add_chunk (global const uchar *bytes, int count, uint16 sums[4])
{
  uint16 even = 0, odd = 0;
  int x = 0;

#pragma unroll 2
  for (; x + QUAD_BYTES <= count; x += QUAD_BYTES) {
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
    store_line (results, place, line, pivot.s0123 - BIAS, fold_run (total.sum),
        weighs_by (alpha) ? fold_run (total.weight).x : total.weight.x);
  }
}

/* Makes line @lines the mean of those before it. */
BAND_KERNEL
merge_rows (INPUT (in), RESULTS, int lines)
{
  float4 sum = 0;
  float weight = 0;

  for (int line = 0; line < lines; line++)
    add_line (results, place, line, &sum, &weight);
  if (lines > 0)
    store_line (
        results, place, lines, LOAD_VECTOR (float, 4, MEANS), sum, weight);
}

INLINE void
add_rows (INPUT (in), int y, int count, Floats pivot,
    global const float *weights, int alpha, global Total *totals)
{
  for (int run = 0; run < row_runs (in); run++) {
    Total total = { 0 };

#pragma unroll
    for (int i = 0; i < count; i++)
      add_run (&total, load_run (PASS (in), y + i, run), pivot, weights[y + i],
          alpha);
    totals[run].sum += total.sum;
    if (weighs_by (alpha))
      totals[run].weight += total.weight;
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
    global Total *totals = CONTENTS (Total, partials) + slice * row_runs (in);
    int y = slice * slice_rows;
    int end = y + slice_rows < in.height ? y + slice_rows : in.height;

    for (int run = 0; run < row_runs (in); run++)
      totals[run] = (Total){ 0 };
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
  for (int run = 0; run < row_runs (in); run++) {
    merge_run (PASS (in), CONTENTS (Total, partials), slices, weight_sum, alpha,
        results, place, run);
  }
}

/* Row y gets the mean of line @lines.x + y * @lines.y. */
BAND_KERNEL
paint_rows (INPUT (in), OUTPUT (out), RESULTS, int2 lines)
{
  FOR_MY_ROWS (y, in.height) {
    int line = lines.x + y * lines.y;
    Paint paint = paint_of_line (in, results, place, line);
    bool covering = covers (in, results, place, line);

    FOR_MY_RUNS (run, row_runs (in))
      paint_run (PASS (in), PASS (out), y, run, paint, covering);
  }
}

BAND_KERNEL
paint_columns (INPUT (in), OUTPUT (out), RESULTS)
{
  Paint paints[STRIP_RUNS];

  for (int first = 0; first < row_runs (in); first += STRIP_RUNS) {
    int count =
        row_runs (in) - first < STRIP_RUNS ? row_runs (in) - first : STRIP_RUNS;
    bool covering = covers (in, results, place, 0);

    for (int i = 0; i < count; i++)
      paints[i] = paint_of_columns (in, results, place, first + i);
    FOR_MY_ROWS (y, in.height) {
      for (int i = 0; i < count; i++)
        paint_run (PASS (in), PASS (out), y, first + i, paints[i], covering);
    }
  }
}
