/* The filter on a GPU: a row of blocks moves down a segment of a strip. Eight
 * work-items share a block. Each keeps one column of it in registers, and also
 * transforms one row on the way in and one on the way out.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "filter.cl"

#define GROUP_BLOCKS (GROUP_ITEMS / 8)
/* The outer halves of a group's end blocks belong to the strips beside it. */
#define STRIP_BLOCKS (GROUP_BLOCKS - 1)

/* What a block's work-items exchange. The padding spreads it over the banks. */
typedef struct {
  /* Four rows of each of two pictures, by horizontal frequency. */
  float rows[8][9];
  float evidence[8], variance[8], detail[8];
  float4 left_halves[8];
  float padding[8];
} Exchange;

/* A work-item's column. Its rows are the frame's and its prediction's on the
 * way in, and the history's and the smooth picture's on the way out. */
typedef struct {
  float upper[2][4], overlap[2][4], upper_sum;
  float values[8], change[8], precision[8];
} Column;

INLINE float
sum_parts (local const float *parts)
{
  local const float4 *fours = (local const float4 *) parts;
  float4 four = fours[0] + fours[1];

  return four.x + four.z + (four.y + four.w);
}

INLINE void
take_row (local float *to, global const ushort *from)
{
  float samples[8];

  load_four (from, samples);
  load_four (from + 4, samples + 4);
  forward_dct (samples);
#pragma unroll
  for (int u = 0; u < 8; u++)
    to[u] = samples[u];
}

/* Adds the new rows to those before, and transforms the column. */
INLINE void
open_column (Column *column, local Exchange *exchange, int u,
    global const float4 *precisions, int channel)
{
  float lower_sum = 0;

#pragma unroll
  for (int y = 0; y < 4; y++) {
    column->values[y] = column->upper[0][y];
    column->change[y] = column->upper[1][y];
    column->upper[0][y] = exchange->rows[y][u];
    column->upper[1][y] = column->upper[0][y] - exchange->rows[y + 4][u];
    column->values[y + 4] = column->upper[0][y];
    column->change[y + 4] = column->upper[1][y];
    lower_sum += exchange->rows[y][0];
  }
  forward_dct (column->values);
  forward_dct (column->change);

  float4 subbands = look_up_precision (
      precisions, channel, (column->upper_sum + lower_sum) * (C4 / 8));
  column->upper_sum = lower_sum;
#pragma unroll
  for (int v = 0; v < 8; v++)
    column->precision[v] =
        OF_SUBBAND (u + v, subbands.x, subbands.y, subbands.z, subbands.w);
  exchange->evidence[u] = weigh_change (column->change, column->precision, u);
}

INLINE void
close_column (Column *column, local Exchange *exchange, int u, Parts sums)
{
  float shrunk[8];

  shrink_in_space (shrunk, column->values, column->change, column->precision, u,
      block_threshold (sums));
  overlap_rows (column->values, column->overlap[0]);
  overlap_rows (shrunk, column->overlap[1]);
#pragma unroll
  for (int y = 0; y < 4; y++) {
    exchange->rows[y][u] = column->values[y];
    exchange->rows[y + 4][u] = shrunk[y];
  }
}

/* Returns the right half of a finished row, and leaves the left for the block
 * before this one. */
INLINE float4
finish_row (local Exchange *exchange, int item)
{
  float row[8];

#pragma unroll
  for (int u = 0; u < 8; u++)
    row[u] = exchange->rows[item][u];
  inverse_dct (row);
  exchange->left_halves[item] = (float4) (row[0], row[1], row[2], row[3]);
  return (float4) (row[4], row[5], row[6], row[7]);
}

/* The grid's rows of groups are the segments of one channel after another.
 * Returns this group's channel. */
INLINE int
find_segment (Picture sheet, int *segment)
{
  int index = 0;

  for (*segment = get_group_id (1); index < sheet.n_planes; index++) {
    int segments =
        div_up (channel_of (sheet, index).size.y, SEGMENT_ROWS);

    if (*segment < segments)
      break;
    *segment -= segments;
  }
  return index;
}

GRID_KERNEL
filter (FILTER_PARAMETERS)
{
  local Exchange exchanges[GROUP_BLOCKS];
  int segment, index = find_segment (current, &segment);
  Channel channel = channel_of (current, index);
  Past past =
      past_of (current, index, has_history, vectors, old_variances);
  int2 first = (int2) ((int) get_group_id (0) * STRIP_BLOCKS,
      segment * (SEGMENT_ROWS / BLOCK_STEP));

  if (index == current.n_planes || first.x >= past.blocks.x - 1)
    return;

  int place = (uint) group_index () / 8, item = group_index () & 7;
  int last = min (first.y + SEGMENT_ROWS / BLOCK_STEP, past.blocks.y - 1);
  int map = map_start (current, index);
  local Exchange *exchange = &exchanges[place];
  global const uchar *in_bytes = item < 4 ? current_bytes : predicted_bytes;
  global uchar *out_bytes = item < 4 ? history_bytes : smooth_bytes;
  Column column = { 0 };

#pragma unroll 1
  for (int row = first.y - 1; row <= last; row++) {
    int2 block = (int2) (first.x + place, row);
    int x = block.x * BLOCK_STEP, y = (row - 1) * BLOCK_STEP + (item & 3);
    float old_variance = recall_variance (past, block);

    take_row (exchange->rows[item],
        SHEET_AT (in, channel, x - BLOCK_STEP, y + BLOCK_STEP));
    barrier (CLK_LOCAL_MEM_FENCE);

    open_column (&column, exchange, item, precisions, index);
    barrier (CLK_LOCAL_MEM_FENCE);

    Parts parts = follow_in_time (column.values, column.change,
        column.precision, item, sum_parts (exchange->evidence), old_variance);
    exchange->variance[item] = parts.variance;
    exchange->detail[item] = parts.detail;
    barrier (CLK_LOCAL_MEM_FENCE);

    Parts sums = { sum_parts (exchange->variance),
      sum_parts (exchange->detail) };
    close_column (&column, exchange, item, sums);
    if (item == 0 && (row > first.y || row == 0) &&
        (place > 0 || block.x == 0) && block.x < past.blocks.x) {
      int entry = map + row * past.blocks.x + block.x;

      CONTENTS (float, variances)[entry] = block_variance (sums);
      CONTENTS (float, residues)[entry] =
          column.precision[0] / block_variance (sums);
    }
    barrier (CLK_LOCAL_MEM_FENCE);

    float4 samples = finish_row (exchange, item);
    barrier (CLK_LOCAL_MEM_FENCE);

    if (row > first.y && place < STRIP_BLOCKS && x < channel.size.x &&
        y < channel.size.y) {
      samples += exchange[1].left_halves[item];
      *(global ushort4 *) SHEET_AT (out, channel, x, y) =
          (ushort4) (round_run (samples.x), round_run (samples.y),
              round_run (samples.z), round_run (samples.w));
    }
  }
}
