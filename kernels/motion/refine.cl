/* Gives each tile a vector that it is safe to move a history by.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "tiles.cl"

#define REFINEMENTS 3
#define SETTLED 0.25f
#define LONGEST_VECTOR 96.0f
/* Shortens the steps in a tile whose gradients are weak beside its noise. */
#define DAMPING 5.0f
/* A tile rests unless motion explains the mismatch of so many of its samples.
 * Following noise would blur a still picture, a little with each frame. */
#define REST_BIAS 6.0f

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

/* @vectors are the last frame's if @has_vectors, and become this one's. */
SHAPED_KERNEL
refine_tiles (PICTURE_IN (current), SHEET_IN (previous),
    global const float2 *restrict guesses, global float2 *restrict vectors,
    int has_vectors)
{
  local float all_rows[TEAMS][GREATER (E, 2 * CANDIDATES)][RUN_LENGTH];
  local float (*rows)[RUN_LENGTH] = all_rows[TEAM_INDEX];
  Channel luma = channel_of (current, 0);
  int2 tiles = cells_of (luma.size, TILE);

  FOR_EACH_CELL_IN_STEP (cell, tiles) {
    int2 at = cell * TILE;
    Tile tile = { SHEET_AT (current, luma, at.x, at.y), previous_bytes, luma,
      at };
    global float2 *own = CONTENTS (float2, vectors) + cell.y * tiles.x + cell.x;
    float2 mismatches;
    float2 vector = choose_candidate (tile, cell, has_vectors ? *own : 0,
        CONTENTS (float2, guesses), rows, &mismatches);
    float mismatch = mismatches.x, at_rest = mismatches.y;
    bool is_settled = false;
#pragma unroll 1
    for (int i = 0; i < REFINEMENTS; i++) {
      team_barrier ();
      if (!is_settled)
        sum_gradients (tile, vector, rows, E);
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
