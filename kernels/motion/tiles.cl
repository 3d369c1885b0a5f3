/* Compares a tile of the luma with an earlier picture. Vectors are in luma
 * pixels, and point from this picture to that one.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "run.cl"

#define LONGEST_STEP 1.5f
/* The share of a difference in mean brightness that a match ignores. */
#define MEAN_IGNORED 0.8f

/* With the registers for it, the loads of all rows are under way together. */
#define PRAGMA(text) _Pragma (#text)
#if HAS_MANY_REGISTERS
#define UNROLL_OR(count) PRAGMA (unroll)
#else
#define UNROLL_OR(count) PRAGMA (unroll count)
#endif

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

/* Sums of the difference (D), twice the gradients (X and Y), and products. The
 * rest, with the earlier picture's samples (E), are for a change of gain. */
enum { D, DD, X, Y, XX, XY, YY, XD, YD, E, EE, EX, EY, ED, N_SUMS };

/* Puts the sums of the difference and of its square in two @rows. */
INLINE void
compare_tile (Tile tile, int2 shift, local float (*rows)[RUN_LENGTH])
{
  global const ushort *previous = shifted_tile (tile, shift);
  int stride = tile.luma.stride >> 1;
  Run sum = 0, squares = 0;

  UNROLL_OR (4)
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
sum_gradients (Tile tile, float2 vector, local float (*rows)[RUN_LENGTH],
    const int n_sums)
{
  int2 whole = round_down (vector);
  global const ushort *previous = shifted_tile (tile, whole - 1);
  int stride = tile.luma.stride >> 1;
  float2 part = vector - CONVERT_VECTOR (float, 2, whole);
  Run sums[N_SUMS] = { 0 };
  Run last_value = 0, last_slope = 0, above = 0, here = 0, across = 0;

  UNROLL_OR (1)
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
      if (n_sums > E) {
        /* Floats would lose a faint texture on a bright ground. */
        Run earlier = here - (float) previous[stride + 1];

        sums[E] += earlier;
        sums[EE] += earlier * earlier;
        sums[EX] += earlier * across;
        sums[EY] += earlier * down;
        sums[ED] += earlier * difference;
      }
    }
    above = here;
    here = below;
    across = LERP (last_slope, slope, part.y);
    last_value = value;
    last_slope = slope;
  }

#pragma unroll
  for (int i = 0; i < N_SUMS; i++) {
    if (i < n_sums)
      team_put (sums[i], rows[i]);
  }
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

/* Returns the candidate that matches best. Sets *@mismatches to its mismatch,
 * and to that of rest. */
INLINE float2
choose_candidate (Tile tile, int2 cell, float2 last,
    global const float2 *guesses, local float (*rows)[RUN_LENGTH],
    float2 *mismatches)
{
  int2 areas = cells_of (tile.luma.size, AREA);
  float2 vector = 0;

#define CANDIDATE(index) candidate_of (index, cell, last, guesses, areas)
#pragma unroll 1
  for (int i = 0; i < CANDIDATES; i++)
    compare_tile (tile, round_down (CANDIDATE (i) + 0.5f), rows + 2 * i);
  team_barrier ();

  *mismatches = mismatch_of (rows);
  for (int i = 1; i < CANDIDATES; i++) {
    float sum = mismatch_of (rows + 2 * i);

    if (sum < mismatches->x) {
      mismatches->x = sum;
      vector = CANDIDATE (i);
    }
  }
  return vector;
}
