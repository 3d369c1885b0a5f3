/* Moves the history to where the current frame has it.
 *
 * A cell lies between the centres of four tiles, and fades from the vector of
 * one to that of the next, so that the tiles leave no seams. Their vectors are
 * merged into two, or into one if they agree, which seldom loses anything.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "maps.cl"

/* In pixels. */
#define AGREEMENT 0.3f

/* The share of the second tile at @place in a cell, subsampled by @shift. */
#define FADE(place, shift) \
  (((place) + 0.5f) * ((shift) ? 4.0f / TILE : 2.0f / TILE) - 0.5f)

/* Interpolates the rows from @at + @vector on. */
INLINE void
move_rows (SHEET_IN (history), Channel channel, int2 at, float2 vector,
    global const float *kernels, Run *moved)
{
  int2 steps = CONVERT_VECTOR (int, 2, (vector + 256) * PHASES + 0.5f);
  int2 corner = keep_in_margin (channel,
      at + (steps / PHASES - 256) - (TAPS / 2 - 1),
      (int2) (RUN_LENGTH, PREDICTED_ROWS) + (TAPS - 1));
  global const ushort *from = SHEET_AT (history, channel, corner.x, corner.y);
  int2 phase = steps & (PHASES - 1);
  float across[TAPS], down[TAPS];

#pragma unroll
  for (int i = 0; i < TAPS; i++) {
    across[i] = kernels[phase.x * TAPS + i];
    down[i] = kernels[phase.y * TAPS + i];
  }

#pragma unroll
  for (int y = 0; y < PREDICTED_ROWS + TAPS - 1; y++) {
    Run taps[TAPS];

    load_runs (from + y * (channel.stride >> 1), taps, TAPS);

    Run row = taps[0] * across[0];
#pragma unroll
    for (int i = 1; i < TAPS; i++)
      row += taps[i] * across[i];

#pragma unroll
    for (int i = 0; i < TAPS; i++) {
      if (y >= i && y - i < PREDICTED_ROWS)
        moved[y - i] = i == 0 ? row * down[0] : moved[y - i] + row * down[i];
    }
  }
}

typedef struct {
  float2 first, second;
  /* 1 for each corner that has the second vector, in reading order. */
  float4 is_second;
  bool has_second;
} Motion;

#define SQUARE(x, y) ((x) * (x) + (y) * (y))

/* Of the cell before @tile. The second vector is that of the corners nearer to
 * the one that stands out most than to the mean of all. */
INLINE Motion
merge_vectors (global const float2 *vectors, int2 tiles, int2 tile)
{
#define CORNER(dx, dy) vectors[nearest_entry (tile - (int2) (dx, dy), tiles)]
  float8 all =
      (float8) (CORNER (1, 1), CORNER (0, 1), CORNER (1, 0), CORNER (0, 0));
  float2 sum = all.s01 + all.s23 + all.s45 + all.s67, odd = all.s01;
  float4 off = SQUARE (all.even - sum.x / 4, all.odd - sum.y / 4);
  float most = off.x;

#define FARTHER(distance, vector) \
  odd = distance > most ? vector : odd, most = GREATER (distance, most)
  FARTHER (off.y, all.s23);
  FARTHER (off.z, all.s45);
  FARTHER (off.w, all.s67);
  if (most < AGREEMENT * AGREEMENT)
    return (Motion){ sum / 4, 0, 0, false };

  float4 near =
      SQUARE (all.even - odd.x, all.odd - odd.y) < off ? (float4) 1 : 0;
  float count = near.x + near.y + near.z + near.w;
  float2 second =
      near.x * all.s01 + near.y * all.s23 + near.z * all.s45 + near.w * all.s67;

  return (Motion){ (sum - second) / (4 - count), second / count, near, true };
}

/* Predicts the rows from @at on, which are @top rows down in their cell. */
INLINE void
predict_rows (SHEET_IN (history), Channel channel, int2 at, int top,
    Motion motion, global const float *kernels, Run *rows)
{
  float2 scale =
      (float2) (channel.shift.x ? 0.5f : 1, channel.shift.y ? 0.5f : 1);
  Run second[PREDICTED_ROWS];

  move_rows (history_bytes, channel, at, motion.first * scale, kernels, rows);
  if (!motion.has_second)
    return;

  move_rows (
      history_bytes, channel, at, motion.second * scale, kernels, second);

  float4 corners = motion.is_second;
  Run right = clamp_run (FADE (RUN_COLUMNS, channel.shift.x), 0, 1);
  Run upper = LERP (corners.x, corners.y, right);
  Run lower = LERP (corners.z, corners.w, right);

#pragma unroll
  for (int y = 0; y < PREDICTED_ROWS; y++) {
    Run down = clamp_run (FADE ((float) (top + y), channel.shift.y), 0, 1);

    rows[y] = LERP (rows[y], second[y], LERP (upper, lower, down));
  }
}

SHAPED_KERNEL
predict (PICTURE_IN (history), SHEET_OUT (predicted),
    global const float2 *restrict vectors, global const float *restrict kernels)
{
  int2 tiles = cells_of (channel_of (history, 0).size, TILE);

#pragma unroll 1
  for (int i = 0; i < history.n_planes; i++) {
    Channel channel = channel_of (history, i);
    int2 size = (int2) TILE >> channel.shift,
         step = (int2) (size.x, PREDICTED_ROWS);
    int2 cells = (int2) (tiles.x + 1,
        div_up (channel.size.y + size.y / 2, PREDICTED_ROWS));

    FOR_EACH_CELL (cell, cells) {
      int2 corner = cell * step, at = corner - size / 2;
      int2 tile = (int2) (cell.x, (corner.y << channel.shift.y) / TILE);
      Run rows[PREDICTED_ROWS];

      predict_rows (history_bytes, channel, at, corner.y & (size.y - 1),
          merge_vectors (CONTENTS (float2, vectors), tiles, tile),
          CONTENTS (float, kernels), rows);
#pragma unroll
      for (int y = 0; y < PREDICTED_ROWS; y++) {
        store_run (round_run (rows[y]),
            SHEET_AT (predicted, channel, at.x, at.y + y), size.x);
      }
    }
  }
}
