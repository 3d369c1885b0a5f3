/* The filter on a CPU: a run of blocks side by side moves down a strip. Each
 * row is transformed once, and serves the two blocks that it lies in.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* For a tool that opens this file alone. */
#ifndef CPU_SHAPE
#define CPU_SHAPE 1
#endif

#include "filter.cl"

/* The outer halves of a run's end blocks belong to the strips beside it. */
#define STRIP_BLOCKS (RUN_LENGTH - 1)

/* Indexed by horizontal frequency, and then by row. */
typedef struct {
  /* The frame, and its change. Two halves take turns as the upper one. */
  Run rows[2][8][8];
  /* For the history and the smooth picture. */
  Run overlap[2][8][4], finished[2][8][4];
  /* The blocks' coefficients. */
  Run values[8][8], change[8][8];
  /* By the sum of the frequencies. */
  Run precision[15];
} Strip;

INLINE void
load_row (global const ushort *from, Run *samples)
{
  load_fours (from, samples);
  load_fours (from + BLOCK_STEP, samples + 4);
  PREFETCH (from + 96);
  PREFETCH (from + 128);
}

/* Transforms the 4 rows from @at on. */
INLINE void
take_rows (Strip *strip, SHEET_IN (current), SHEET_IN (predicted),
    Channel channel, int2 at)
{
#pragma unroll 1
  for (int y = at.y; y < at.y + BLOCK_STEP; y++) {
    Run frame[8], prediction[8];

    load_row (SHEET_AT (current, channel, at.x, y), frame);
    load_row (SHEET_AT (predicted, channel, at.x, y), prediction);
    forward_dct (frame);
    forward_dct (prediction);
#pragma unroll
    for (int u = 0; u < 8; u++) {
      strip->rows[0][u][y & 7] = frame[u];
      strip->rows[1][u][y & 7] = frame[u] - prediction[u];
    }
  }
}

INLINE void
look_up_noise (Strip *strip, global const float4 *precisions, int channel)
{
  Run sums = 0;
  float means[RUN_LENGTH];
  float4 found[RUN_LENGTH];

#pragma unroll
  for (int y = 0; y < 8; y++)
    sums += strip->rows[0][0][y];
  STORE_VECTOR (float, 16, sums * (C4 / 8), means);
#pragma unroll
  for (int i = 0; i < RUN_LENGTH; i++)
    found[i] = look_up_precision (precisions, channel, means[i]);

#define FOUR(i) ((Run) (found[i], found[i + 1], found[i + 2], found[i + 3]))
#define GATHER(part) \
  ((Run) (FOUR (0).part, FOUR (4).part, FOUR (8).part, FOUR (12).part))
#pragma unroll
  for (int sum = 0; sum < 15; sum++) {
    strip->precision[sum] = OF_SUBBAND (
        sum, GATHER (s048c), GATHER (s159d), GATHER (s26ae), GATHER (s37bf));
  }
}

INLINE Run
recall_variances (Past past, int2 block)
{
  float found[RUN_LENGTH];

  SCALAR_LOOP
  for (int i = 0; i < RUN_LENGTH; i++)
    found[i] = recall_variance (past, (int2) (block.x + i, block.y));
  return LOAD_VECTOR (float, 16, found);
}

INLINE void
transform_column (Run *column, const Run *rows, int upper)
{
#pragma unroll
  for (int y = 0; y < 4; y++) {
    column[y] = rows[upper + y];
    column[y + 4] = rows[(upper ^ 4) + y];
  }
  forward_dct (column);
}

INLINE void
finish_column (Strip *strip, int picture, int u, Run *column)
{
  overlap_rows (column, strip->overlap[picture][u]);
#pragma unroll
  for (int y = 0; y < 4; y++)
    strip->finished[picture][u][y] = column[y];
}

/* Filters the blocks whose @upper half starts at that place among the rows, and
 * returns their new variance. */
INLINE Run
filter_blocks (Strip *strip, int upper, Run old_variance)
{
  Run evidence = 0;
  Parts sums = { 0, 0 };

#pragma unroll 1
  for (int u = 0; u < 8; u++) {
    transform_column (strip->change[u], strip->rows[1][u], upper);
    evidence += weigh_change (strip->change[u], strip->precision + u, u);
  }

#pragma unroll 1
  for (int u = 0; u < 8; u++) {
    Run column[8];

    transform_column (column, strip->rows[0][u], upper);
    Parts parts = follow_in_time (column, strip->change[u],
        strip->precision + u, u, evidence, old_variance);
    sums.variance += parts.variance;
    sums.detail += parts.detail;
#pragma unroll
    for (int v = 0; v < 8; v++)
      strip->values[u][v] = column[v];
    finish_column (strip, 0, u, column);
  }

  Run threshold = block_threshold (sums);
#pragma unroll 1
  for (int u = 0; u < 8; u++) {
    Run column[8];

    shrink_in_space (column, strip->values[u], strip->change[u],
        strip->precision + u, u, threshold);
    finish_column (strip, 1, u, column);
  }
  return block_variance (sums);
}

/* Writes one of the finished rows. Its last 4 samples spill. */
INLINE void
give_row (Strip *strip, int picture, int y, global ushort *to)
{
  Run row[8];
  IntRun samples[4];

#pragma unroll
  for (int u = 0; u < 8; u++)
    row[u] = strip->finished[picture][u][y];
  inverse_dct (row);
#pragma unroll
  for (int i = 0; i < 4; i++)
    samples[i] = round_run (row[i + 4] + row[i].s123456789abcdeff);

  IntRun first = samples[0] | samples[1] << 16;
  IntRun second = samples[2] | samples[3] << 16;
  STORE_VECTOR (int, 16, ((IntRun) (first.lo, second.lo)).s08192a3b4c5d6e7f,
      (global int *) to);
  STORE_VECTOR (int, 16, ((IntRun) (first.hi, second.hi)).s08192a3b4c5d6e7f,
      (global int *) to + 16);
  PREFETCH (to + 96);
  PREFETCH (to + 128);
}

INLINE void
store_entries (Run run, global float *map, int2 block, int2 blocks)
{
  float entries[RUN_LENGTH];

  map += block.y * blocks.x + block.x;
  if (block.x + RUN_LENGTH <= blocks.x) {
    store_floats (run, map);
    return;
  }
  STORE_VECTOR (float, 16, run, entries);
  SCALAR_LOOP
  for (int i = 0; i < blocks.x - block.x; i++)
    map[i] = entries[i];
}

BAND_KERNEL
filter (FILTER_PARAMETERS)
{
  Strip strip = { 0 };

#pragma unroll 1
  for (int index = 0; index < current.n_planes; index++) {
    Channel channel = channel_of (current, index);
    Past past =
        past_of (current, index, has_history, vectors, old_variances);
    int map = map_start (current, index);
    /* The rows between the centres of these two rows of blocks. */
    int2 band = band_rows (past.blocks.y - 1);

    for (int x = 0; x < past.blocks.x - 1 && band.x < band.y;
         x += STRIP_BLOCKS) {
      for (int2 block = (int2) (x, band.x - 1); block.y <= band.y; block.y++) {
        int2 at = (block - 1) * BLOCK_STEP;

        take_rows (&strip, current_bytes, predicted_bytes, channel,
            (int2) (at.x, at.y + BLOCK_STEP));
        if (block.y < band.x)
          continue;

        look_up_noise (&strip, precisions, index);
        Run variance =
            filter_blocks (&strip, at.y & 4, recall_variances (past, block));

        if (block.y > band.x || block.y == 0) {
          store_entries (
              variance, CONTENTS (float, variances) + map, block, past.blocks);
          store_entries (strip.precision[0] / variance,
              CONTENTS (float, residues) + map, block, past.blocks);
        }

        int rows = block.y > band.x ? LESSER (channel.size.y - at.y, 4) : 0;
#pragma unroll 1
        for (int y = 0; y < rows; y++) {
          give_row (&strip, 0, y,
              SHEET_AT (history, channel, x * BLOCK_STEP, at.y + y));
          give_row (&strip, 1, y,
              SHEET_AT (smooth, channel, x * BLOCK_STEP, at.y + y));
        }
      }
    }
  }
}
