/* Finds roughly where each area of the luma was in an earlier picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "run.cl"

#define AREA_PIXELS (AREA / THUMBNAIL_SCALE)
/* The search tries a run of shifts each way, from -REACH on. */
#define REACH (RUN_LENGTH / 2)
/* A shift must match better by this share for each pixel of its length. */
#define DISTANCE_COST 0.02f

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

    if (!is_spare_team (areas))
      try_shifts (area, area + size.x * size.y, size.x, costs);
    team_barrier ();
    if (leads_team (areas)) {
      CONTENTS (float2, guesses)[cell.y * areas.x + cell.x] =
          find_best_shift (costs) * THUMBNAIL_SCALE;
    }
  }
}
