/* Finds where each tile of the luma was in the previous, denoised picture.
 * Vectors are in luma pixels, and point from this frame to that one.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "run.cl"

#define AREA_PIXELS (AREA / THUMBNAIL_SCALE)
/* The search tries a run of shifts each way, from -REACH on. */
#define REACH (RUN_LENGTH / 2)
/* A shift must match better by this share for each pixel of its length. */
#define DISTANCE_COST 0.02f

#define REFINEMENTS 3
#define SETTLED 0.25f
#define LONGEST_STEP 1.5f
#define LONGEST_VECTOR 96.0f
/* Shortens the steps in a tile whose gradients are weak beside its noise. */
#define DAMPING 5.0f
/* A tile rests unless motion explains the mismatch of so many of its samples.
 * Following noise would blur a still picture, a little with each frame. */
#define REST_BIAS 6.0f
/* The share of a difference in mean brightness that a match ignores. */
#define MEAN_IGNORED 0.8f

/* Makes two thumbnails of @size, one after the other. */
SHAPED_KERNEL
make_thumbnails (PICTURE_IN (current), SHEET_IN (previous),
    global float *restrict thumbnails, int2 size)
{
  Channel luma = channel_of (current, 0);
  int2 cells = (int2) (size.x / RUN_LENGTH, 2 * size.y);

  FOR_EACH_CELL (cell, cells) {
    bool is_previous = cell.y >= size.y;
    global const uchar *sheet_bytes =
        is_previous ? previous_bytes : current_bytes;
    int2 at = (int2) (cell.x * RUN_LENGTH, cell.y - is_previous * size.y);
    Run sum = 0;

    at = (at - THUMBNAIL_MARGIN) * THUMBNAIL_SCALE;
    for (int y = at.y; y < at.y + THUMBNAIL_SCALE; y++) {
      Run four[4];

      load_fours (
          SHEET_AT (sheet, luma, at.x, mirror_index (y, luma.size.y)), four);
      sum += four[0] + four[1] + (four[2] + four[3]);
    }
    store_floats (sum,
        CONTENTS (float, thumbnails) + cell.y * size.x + cell.x * RUN_LENGTH);
  }
}

/* Puts the mismatch of each shift in @costs, four rows of shifts at a time. */
INLINE void
try_shifts (global const float *area, global const float *earlier, int stride,
    local float *costs)
{
#pragma unroll 1
  for (int down = 0; down < RUN_LENGTH; down += 4) {
    global const float *shifted = earlier + (down - REACH) * stride - REACH;
    Run sums[4] = { 0, 0, 0, 0 };

#pragma unroll 1
    for (int x = 0; x < AREA_PIXELS; x++) {
#pragma unroll
      for (int y = 0; y < AREA_PIXELS; y++) {
#pragma unroll
        for (int i = 0; i < 4; i++) {
          Run difference = load_floats (shifted + ((y + i) * stride + x)) -
              area[y * stride + x];

          sums[i] += difference * difference;
        }
      }
    }

#pragma unroll
    for (int i = 0; i < 4; i++) {
      Run across = RUN_COLUMNS - REACH;
      Run distance =
          GREATER (across, -across) + (float) abs (down + i - REACH);

      /* The 1 makes rest win in a flat picture too. */
      team_put ((sums[i] + 1) * (1 + DISTANCE_COST * distance),
          costs + (down + i) * RUN_LENGTH);
    }
  }
}

/* The shift at the lowest point of a parabola through three costs. */
INLINE float
find_vertex (local const float *cost, int place, int step)
{
  if (place == 0 || place == RUN_LENGTH - 1)
    return place - REACH;

  float before = cost[-step] - *cost, after = cost[step] - *cost;
  return place - REACH + 0.5f * (before - after) / (before + after + 1);
}

INLINE float2
find_best_shift (local const float *costs)
{
  float least = costs[0];
  int best = 0;

  for (int i = 1; i < RUN_LENGTH * RUN_LENGTH; i++) {
    best = costs[i] < least ? i : best;
    least = LESSER (costs[i], least);
  }
  return (float2) (find_vertex (costs + best, best % RUN_LENGTH, 1),
      find_vertex (costs + best, best / RUN_LENGTH, RUN_LENGTH));
}

SHAPED_KERNEL
search_areas (PICTURE_IN (current), global const float *restrict thumbnails,
    int2 size, global float2 *restrict guesses)
{
  local float all_costs[TEAMS][RUN_LENGTH * RUN_LENGTH];
  local float *costs = all_costs[TEAM_INDEX];
  int2 pixels = channel_of (current, 0).size;
  int2 areas = cells_of (pixels, AREA);

  FOR_EACH_CELL_IN_STEP (cell, areas) {
    /* The last areas move back into the picture. */
    int2 at = LESSER (cell * AREA, pixels - AREA) / THUMBNAIL_SCALE;

    at = GREATER (at, 0) + THUMBNAIL_MARGIN;
    global const float *area =
        CONTENTS (float, thumbnails) + at.y * size.x + at.x;

    try_shifts (area, area + size.x * size.y, size.x, costs);
    team_barrier ();
    if (leads_team (areas)) {
      CONTENTS (float2, guesses)[cell.y * areas.x + cell.x] =
          find_best_shift (costs) * THUMBNAIL_SCALE;
    }
  }
}

typedef struct {
  global const ushort *samples;
  global const uchar *previous_bytes;
  Channel luma;
  int2 at;
} Tile;

INLINE int2
round_down (float2 vector)
{
  return CONVERT_VECTOR (int, 2, vector + 256) - 256;
}

/* The previous picture's samples, from @shift off the tile's corner on. */
INLINE global const ushort *
shifted_tile (Tile tile, int2 shift)
{
  int2 from = keep_in_margin (tile.luma, tile.at + shift, TILE + 3);

  return SHEET_AT (tile.previous, tile.luma, from.x, from.y);
}

/* Sums of the difference (D), twice the gradients (X and Y), and products. */
enum { D, DD, X, Y, XX, XY, YY, XD, YD, N_SUMS };

/* Puts the sums of the difference and of its square in two @rows. */
INLINE void
compare_tile (Tile tile, int2 shift, local float (*rows)[RUN_LENGTH])
{
  global const ushort *previous = shifted_tile (tile, shift);
  int stride = tile.luma.stride >> 1;
  Run sum = 0, squares = 0;

#pragma unroll 4
  for (int y = 0; y < TILE; y++) {
    Run difference =
        load_run (tile.samples + y * stride) - load_run (previous + y * stride);

    sum += difference;
    squares += difference * difference;
  }
  team_put (sum, rows[D]);
  team_put (squares, rows[DD]);
}

/* A sum of @products, without what the factors' own sums @a and @b explain. A
 * change of light would else be taken for motion. */
INLINE float
centre_sum (local const float *products, float a, float b)
{
  return team_sum (products) - MEAN_IGNORED / (TILE * TILE) * a * b;
}

INLINE float
mismatch_of (local float (*rows)[RUN_LENGTH])
{
  float d = team_sum (rows[D]);

  return centre_sum (rows[DD], d, d);
}

/* Interpolates the previous picture at @vector, a row at a time. */
INLINE void
sum_gradients (Tile tile, float2 vector, local float (*rows)[RUN_LENGTH])
{
  int2 whole = round_down (vector);
  global const ushort *previous = shifted_tile (tile, whole - 1);
  int stride = tile.luma.stride >> 1;
  float2 part = vector - CONVERT_VECTOR (float, 2, whole);
  Run sums[N_SUMS] = { 0 };
  Run last_value = 0, last_slope = 0, above = 0, here = 0, across = 0;

#pragma unroll 1
  for (int y = -3; y < TILE; y++) {
    Run four[4];

    load_runs (previous + (y + 3) * stride, four, 4);

    Run value = LERP (four[1], four[2], part.x);
    Run slope = LERP (four[2] - four[0], four[3] - four[1], part.x);
    Run below = LERP (last_value, value, part.y);

    if (y >= 0) {
      Run difference = load_run (tile.samples + y * stride) - here;
      Run down = below - above;

      sums[D] += difference;
      sums[X] += across;
      sums[Y] += down;
      sums[DD] += difference * difference;
      sums[XX] += across * across;
      sums[XY] += across * down;
      sums[YY] += down * down;
      sums[XD] += across * difference;
      sums[YD] += down * difference;
    }
    above = here;
    here = below;
    across = LERP (last_slope, slope, part.y);
    last_value = value;
    last_slope = slope;
  }

#pragma unroll
  for (int i = 0; i < N_SUMS; i++)
    team_put (sums[i], rows[i]);
}

/* A step of Lucas and Kanade's method. Gives the mismatch @left too. */
INLINE float2
step_towards_match (local float (*rows)[RUN_LENGTH], float *left)
{
  float d = team_sum (rows[D]), x = team_sum (rows[X]), y = team_sum (rows[Y]);
  float mismatch = centre_sum (rows[DD], d, d);
  float damping = DAMPING * mismatch / (TILE * TILE) + 1;
  /* The factor keeps the determinant clear of rounding along an edge. */
  float xx = 0.2501f * centre_sum (rows[XX], x, x) + damping;
  float yy = 0.2501f * centre_sum (rows[YY], y, y) + damping;
  float xy = 0.25f * centre_sum (rows[XY], x, y);
  float2 pull = 0.5f *
      (float2) (centre_sum (rows[XD], x, d), centre_sum (rows[YD], y, d));
  float2 step =
      (float2) (yy * pull.x - xy * pull.y, xx * pull.y - xy * pull.x) /
      (xx * yy - xy * xy);

  step = GREATER (step, -LONGEST_STEP);
  step = LESSER (step, LONGEST_STEP);
  *left = mismatch - step.x * pull.x - step.y * pull.y;
  return step;
}

/* Rest, the tile's last vector, and those of the four nearest areas. */
#define CANDIDATES 6

INLINE float2
candidate_of (
    int index, int2 tile, float2 last, global const float2 *guesses, int2 areas)
{
  int2 area = (tile + 2) / (AREA / TILE) - (int2) (index & 1, index >> 2);

  return index == 0 ? 0
      : index == 1  ? last
                    : guesses[nearest_entry (area, areas)];
}

/* @vectors are the last frame's if @has_vectors, and become this one's. */
SHAPED_KERNEL
refine_tiles (PICTURE_IN (current), SHEET_IN (previous),
    global const float2 *restrict guesses, global float2 *restrict vectors,
    int has_vectors)
{
  local float all_rows[TEAMS][GREATER (N_SUMS, 2 * CANDIDATES)][RUN_LENGTH];
  local float (*rows)[RUN_LENGTH] = all_rows[TEAM_INDEX];
  Channel luma = channel_of (current, 0);
  int2 tiles = cells_of (luma.size, TILE), areas = cells_of (luma.size, AREA);

  FOR_EACH_CELL_IN_STEP (cell, tiles) {
    int2 at = cell * TILE;
    Tile tile = { SHEET_AT (current, luma, at.x, at.y), previous_bytes, luma,
      at };
    global float2 *own = CONTENTS (float2, vectors) + cell.y * tiles.x + cell.x;
    float2 last = has_vectors ? *own : 0, vector = 0;

#define CANDIDATE(index) \
  candidate_of (index, cell, last, CONTENTS (float2, guesses), areas)
#pragma unroll 1
    for (int i = 0; i < CANDIDATES; i++)
      compare_tile (tile, round_down (CANDIDATE (i) + 0.5f), rows + 2 * i);
    team_barrier ();

    float at_rest = mismatch_of (rows), mismatch = at_rest;
    for (int i = 1; i < CANDIDATES; i++) {
      float sum = mismatch_of (rows + 2 * i);

      if (sum < mismatch) {
        mismatch = sum;
        vector = CANDIDATE (i);
      }
    }

    bool is_settled = false;
#pragma unroll 1
    for (int i = 0; i < REFINEMENTS; i++) {
      team_barrier ();
      if (!is_settled)
        sum_gradients (tile, vector, rows);
      team_barrier ();
      if (!is_settled) {
        float2 step = step_towards_match (rows, &mismatch);

        vector += step;
        is_settled = step.x * step.x + step.y * step.y < SETTLED * SETTLED;
      }
    }

    bool moves = at_rest > mismatch * (1 + REST_BIAS / (TILE * TILE)) &&
        vector.x * vector.x + vector.y * vector.y <
            LONGEST_VECTOR * LONGEST_VECTOR;
    if (leads_team (tiles))
      *own = moves ? vector : 0;
  }
}
