/* Measures each tile's vector as exactly as it can, whatever the light does,
 * and says how far to trust it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "tiles.cl"

#define TRACK_STEPS 5
#define TRACKED 0.04f
#define TILE_SAMPLES (TILE * TILE)
/* The squared deviations of a tile that has nothing but its rounding. */
#define FLAT (TILE_SAMPLES * CODE_VALUE * CODE_VALUE / 32)

/* The sum of @products, without what the means of @a and @b explain. */
INLINE float
centred (local float (*rows)[RUN_LENGTH], int products, float a, float b)
{
  return team_sum (rows[products]) - a * b / TILE_SAMPLES;
}

/* Fits a step together with a gain and an offset, and returns the step. */
INLINE float2
fit_tile (local float (*rows)[RUN_LENGTH], GstClTrack *track)
{
  const float to_code = 1 / (CODE_VALUE * CODE_VALUE);
  float d = team_sum (rows[D]), e = team_sum (rows[E]);
  float x = team_sum (rows[X]), y = team_sum (rows[Y]);
  float ee = centred (rows, EE, e, e) + FLAT, ed = centred (rows, ED, e, d);
  float ex = centred (rows, EX, e, x), ey = centred (rows, EY, e, y);
  float dd = centred (rows, DD, d, d), left = dd - ed / ee * ed;
  float xx = 0.25f * (centred (rows, XX, x, x) - ex / ee * ex);
  float xy = 0.25f * (centred (rows, XY, x, y) - ex / ee * ey);
  float yy = 0.25f * (centred (rows, YY, y, y) - ey / ee * ey);
  float2 pull = 0.5f *
      (float2) (centred (rows, XD, x, d) - ex / ee * ed,
          centred (rows, YD, y, d) - ey / ee * ed);
  /* Along an edge, noise must not move the tile. */
  float damping = 0.002f * (xx + yy) + (left + FLAT) / TILE_SAMPLES;
  float2 step = (float2) ((yy + damping) * pull.x - xy * pull.y,
                    (xx + damping) * pull.y - xy * pull.x) /
      ((xx + damping) * (yy + damping) - xy * xy);
  float gain = 1 + ed / ee;

  *track = (GstClTrack){ 0, 0, xx * to_code, xy * to_code, yy * to_code,
    (ee + 2 * ed + dd) * to_code, (left + FLAT) * to_code };
  step /= GREATER (gain, 0.7f);
  step = GREATER (step, -LONGEST_STEP);
  return LESSER (step, LONGEST_STEP);
}

/* Fills the @index-th set of @tracks. The picture is @expected to have moved by
 * .xy at its corner, and by .zw more for each pixel across. */
SHAPED_KERNEL
track_tiles (PICTURE_IN (current), SHEET_IN (previous),
    global const float2 *restrict guesses, float4 expected,
    global uchar *restrict tracks, int index)
{
  local float all_rows[TEAMS][N_SUMS][RUN_LENGTH];
  local float (*rows)[RUN_LENGTH] = all_rows[TEAM_INDEX];
  Channel luma = channel_of (current, 0);
  int2 tiles = cells_of (luma.size, TILE);

  FOR_EACH_CELL_IN_STEP (cell, tiles) {
    int2 at = cell * TILE;
    Tile tile = { SHEET_AT (current, luma, at.x, at.y), previous_bytes, luma,
      at };
    float2 middle = CONVERT_VECTOR (float, 2, at) + 0.5f * (TILE - 1), unused;
    float2 vector = choose_candidate (tile, cell,
        expected.xy + middle.x * expected.zw +
            middle.y * (float2) (-expected.w, expected.z),
        CONTENTS (float2, guesses), rows, &unused);
    GstClTrack track = { 0 };
    bool is_settled = false;

#pragma unroll 1
    for (int i = 0; i < TRACK_STEPS; i++) {
      team_barrier ();
      if (!is_settled)
        sum_gradients (tile, vector, rows, N_SUMS);
      team_barrier ();
      if (!is_settled) {
        float2 step = fit_tile (rows, &track);

        vector += step;
        is_settled = step.x * step.x + step.y * step.y < TRACKED * TRACKED;
      }
    }

    track.x = vector.x;
    track.y = vector.y;
    if (leads_team (tiles)) {
      CONTENTS (GstClTrack, tracks)
      [(index * tiles.y + cell.y) * tiles.x + cell.x] = track;
    }
  }
}
