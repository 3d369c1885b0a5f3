/* Measures each tile's vector as exactly as it can, whatever the light does,
 * and says how far to trust it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "tiles.cl"

#define TRACK_STEPS 5
#define TRACKED 0.04f
/* The near search tries so many places each way, so far apart. Each pixel of
 * the way counts as this share of a mismatch. */
#define NEAR_PLACES 5
#define NEAR_SPACING 3
#define NEAR_COST 0.1f
/* A match that leaves less of the contrast is taken. Else a further one must
 * leave less than this share of what it does. */
#define GOOD_MISMATCH 0.1f
#define FAR_SHARE 0.7f
/* As shares of the contrast too: the most that a match worth a vote leaves, and
 * what a true one can leave in fine detail. */
#define SOUND_MISMATCH 0.5f
#define ROUGH_MISMATCH 0.08f
/* A rival is sought so many times as far off as the match, on the other side.
 * It is at least so many pixels from the match, and what was expected lies at
 * least this share of the way to it. It may leave so many times the mismatch. */
#define RIVAL_REACH 1.2f
#define RIVAL_DISTANCE 3
#define RIVAL_SHARE 0.36f
#define RIVAL_MISMATCH 2
#define TILE_SAMPLES (TILE * TILE)
/* The squared deviations of a tile that has nothing but its rounding. */
#define FLAT (TILE_SAMPLES * CODE_VALUE * CODE_VALUE / 32)

#define VECTOR_OF(track) (float2) ((track).x, (track).y)

/* Where a tile is sought, in this order: bricks match as well far off. */
enum { AS_EXPECTED, NEAR_BY, FAR_OFF, OPPOSITE, N_TRIES };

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
  float gain = 1 + ed / ee, contrast = ee + 2 * ed + dd;
  /* A tile that is still far off fits too low a gain. */
  float least_gain = 0.7f * sqrt (GREATER (contrast, FLAT) / ee);

  *track = (GstClTrack){ 0, 0, xx * to_code, xy * to_code, yy * to_code,
    contrast * to_code, (left + FLAT) * to_code,
    d / (TILE_SAMPLES * CODE_VALUE) };
  step /= GREATER (gain, least_gain);
  step = GREATER (step, -LONGEST_STEP);
  return LESSER (step, LONGEST_STEP);
}

/* All of a group must call this and the next, even if it is not @wanted. */
INLINE float2
search_near (
    Tile tile, float2 expected, bool wanted, local float (*rows)[RUN_LENGTH])
{
  int2 middle = round_down (expected + 0.5f), best = middle;
  float least = INFINITY;

#pragma unroll 1
  for (int y = -NEAR_PLACES / 2; y <= NEAR_PLACES / 2; y++) {
    int2 first = middle + NEAR_SPACING * (int2) (-NEAR_PLACES / 2, y);

    team_barrier ();
#pragma unroll 1
    for (int i = 0; wanted && i < NEAR_PLACES; i++)
      compare_tile (tile, first + (int2) (NEAR_SPACING * i, 0), rows + 2 * i);
    team_barrier ();

    for (int i = 0; wanted && i < NEAR_PLACES; i++) {
      int x = i - NEAR_PLACES / 2, way = GREATER (x, -x) + GREATER (y, -y);
      float d = team_sum (rows[2 * i + D]);
      float cost = (centred (rows + 2 * i, DD, d, d) + FLAT) *
          (1 + NEAR_COST * NEAR_SPACING * way);

      best = cost < least ? first + (int2) (NEAR_SPACING * i, 0) : best;
      least = LESSER (cost, least);
    }
  }
  return CONVERT_VECTOR (float, 2, best);
}

INLINE GstClTrack
settle (Tile tile, float2 vector, bool wanted, local float (*rows)[RUN_LENGTH])
{
  GstClTrack track = { 0 }, unused;
  bool moves = wanted;

#pragma unroll 1
  for (int i = 0; i < TRACK_STEPS; i++) {
    team_barrier ();
    if (moves)
      sum_gradients (tile, vector, rows, N_SUMS);
    team_barrier ();
    if (moves) {
      float2 step = fit_tile (rows, &unused);

      vector += step;
      moves = step.x * step.x + step.y * step.y >= TRACKED * TRACKED;
    }
  }
  /* Intel's GPUs lack the registers to keep this from the last step. */
  if (wanted)
    fit_tile (rows, &track);
  track.x = vector.x;
  track.y = vector.y;
  return track;
}

/* The product of two vectors, as far as they cross the edges of @track. */
INLINE float
multiply_across (GstClTrack track, float2 a, float2 b)
{
  return (track.xx * a.x * b.x + track.xy * (a.x * b.y + a.y * b.x) +
             track.yy * a.y * b.y) /
      (track.xx + track.yy);
}

/* Blinds and grids match again at each of their spacings. Once a step nears
 * half of that, the nearest match may be the wrong one. */
INLINE bool
may_have_rival (GstClTrack track, float2 expected)
{
  const float least = RIVAL_SHARE * RIVAL_DISTANCE;
  float2 back = expected - VECTOR_OF (track);

  return track.mismatch < SOUND_MISMATCH * track.contrast &&
      multiply_across (track, back, back) > least * least;
}

INLINE bool
is_rival (GstClTrack rival, GstClTrack track, float2 expected)
{
  float2 way = VECTOR_OF (rival) - VECTOR_OF (track);
  float squared = multiply_across (track, way, way);

  return squared > RIVAL_DISTANCE * RIVAL_DISTANCE &&
      multiply_across (track, expected - VECTOR_OF (track), way) >
      RIVAL_SHARE * squared &&
      rival.mismatch <
      RIVAL_MISMATCH * track.mismatch + ROUGH_MISMATCH * track.contrast;
}

/* In code values. All of a group must call this. */
INLINE float
find_darkest (Tile tile, local float (*rows)[RUN_LENGTH])
{
  Run columns = load_run (tile.samples);
  float darkest = INFINITY;

  for (int y = 1; y < TILE; y++) {
    Run row = load_run (tile.samples + y * (tile.luma.stride >> 1));

    columns = LESSER (columns, row);
  }
  team_barrier ();
  team_put (columns, rows[0]);
  team_barrier ();
  for (int x = 0; x < RUN_LENGTH; x++)
    darkest = LESSER (darkest, rows[0][x]);
  return darkest / CODE_VALUE;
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
    float2 near =
        expected.xy + middle.x * expected.zw +
        middle.y * (float2) (-expected.w, expected.z);
    float2 far = choose_candidate (
        tile, cell, near, CONTENTS (float2, guesses), rows, &unused);
    GstClTrack track = { 0 };

#pragma unroll 1
    for (int i = 0; i < N_TRIES; i++) {
      bool wanted = i == AS_EXPECTED ? !is_spare_team (tiles)
          : i == OPPOSITE            ? may_have_rival (track, near)
                          : track.mismatch > GOOD_MISMATCH * track.contrast;
      float2 start = i == AS_EXPECTED ? near : far;

      if (i == NEAR_BY)
        start = search_near (tile, near, wanted, rows);
      else if (i == OPPOSITE)
        start = near + RIVAL_REACH * (near - VECTOR_OF (track));

      GstClTrack next = settle (tile, start, wanted, rows);
      float2 way = VECTOR_OF (next) - near;

      /* After a long way it has not settled yet. */
      if (i == AS_EXPECTED &&
          way.x * way.x + way.y * way.y > NEAR_SPACING * NEAR_SPACING)
        next.mismatch = INFINITY;
      if (i == OPPOSITE)
        track.has_rival = wanted && is_rival (next, track, near);
      else if (i == AS_EXPECTED ||
          (wanted && next.mismatch < FAR_SHARE * track.mismatch))
        track = next;
    }

    track.darkest = find_darkest (tile, rows);
    if (leads_team (tiles)) {
      CONTENTS (GstClTrack, tracks)
      [(index * tiles.y + cell.y) * tiles.x + cell.x] = track;
    }
  }
}
