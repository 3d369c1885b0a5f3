/* Resampling on a GPU in one launch, with a work-group for each tile.
 *
 * The group resamples its rows down, into local memory. There a vector holds
 * one column, so a work-item then makes a whole column of the tile with one
 * load for each tap.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define AT_ONCE GPU_TILE_ROWS

#include "pixels.cl"

typedef struct {
  Plan plan;
  Lattice lattice;
  /* Its first sample, and its width, which is 0 beyond the lattice. */
  int x, y, width;
} Tile;

/* The first word that the tile takes from a row of @plane. */
INLINE int
first_word (Tile tile, GstClTaps across, Plane plane)
{
  return FIRSTS (tile.plan, across)[tile.x] * plane.step >>
      (plane.depth > 8 ? 1 : 2);
}

/* A work-item takes a word of each row that the tile needs, once for all of the
 * tile's rows. The taps down are the tile's: see merge_rows () on the host. */
INLINE void
make_columns (local Floats *columns, INPUT (in), Tile tile, bool of_chroma,
    const bool is_deep)
{
  const int samples = is_deep ? 2 : 4;
  GstClTaps across = tile.lattice->taps[0][of_chroma];
  GstClTaps down = tile.lattice->taps[1][of_chroma];
  int first = first_word (tile, across, in), row = tile.y / AT_ONCE;
  int last = FIRSTS (tile.plan, across)[tile.x + tile.width - 1];
  int words = div_up ((last + across.count) * in.step, samples) - first;
  global const Floats *weights =
      (global const Floats *) WEIGHTS (tile.plan, down, AT_ONCE * row);

  for (int i = group_index (); i < words; i += GROUP_ITEMS) {
    global const uchar *from =
        COMPONENT_ROW (in, in, FIRSTS (tile.plan, down)[row]) + 4 * (first + i);
    Floats sums[4] = { 0 };

#pragma unroll 8
    for (int tap = 0; tap < down.count; tap++, from += in.stride) {
      uint bits = *(global const uint *) from;
      float4 values = scale_to_floats (is_deep
              ? (uint4) (bits & 0xffff, bits >> 16, 0, 0) >> in.shift
              : CONVERT_VECTOR (uint, 4, as_uchar4 (bits)),
          1);

      sums[0] += weights[tap] * values.x;
      sums[1] += weights[tap] * values.y;
      sums[2] += weights[tap] * values.z;
      sums[3] += weights[tap] * values.w;
    }
#pragma unroll
    for (int j = 0; j < 4; j++) {
      if (j < samples)
        columns[i * samples + j] = sums[j];
    }
  }
}

/* The channels of a plane share its columns. */
INLINE void
make_all_columns (local Floats *columns, PICTURE_IN (in), Tile tile)
{
  int made = -1;

#pragma unroll 1
  for (int c = 0; c < 4; c++) {
    int start = tile.lattice->starts[c];
    Plane plane = PICK (in.planes, c);

    if (!(tile.lattice->channels >> c & 1) || start == made)
      continue;

    made = start;
    if (plane.depth > 8)
      make_columns (columns + start, in_bytes, plane, tile, is_chroma (c), true);
    else
      make_columns (columns + start, in_bytes, plane, tile, is_chroma (c), false);
  }
}

/* Along a row, the weights of neighbouring samples lie side by side. */
INLINE Floats
sum_across (local const Floats *columns, Tile tile, GstClTaps taps, Plane plane,
    int lane, int x)
{
  global const float *weights = WEIGHTS (tile.plan, taps, 0) + x;
  local const Floats *from = columns +
      FIRSTS (tile.plan, taps)[x] * plane.step +
      lane - (first_word (tile, taps, plane) << (plane.depth > 8 ? 1 : 2));
  Floats sum = 0;

#pragma unroll 4
  for (int tap = 0; tap < taps.count; tap++)
    sum += weights[tap * tile.lattice->width] * from[tap * plane.step];
  return sum;
}

INLINE void
write_tile (
    PICTURE_OUT (out), local const Floats *columns, Picture in, Tile tile)
{
  Lattice lattice = tile.lattice;

  for (int x = tile.x + group_index (); x < tile.x + tile.width;
       x += GROUP_ITEMS) {
    Floats sums[4];

#pragma unroll
    for (int c = 0; c < 4; c++) {
      sums[c] = lattice->channels >> c & 1
          ? sum_across (columns + lattice->starts[c], tile,
                lattice->taps[0][is_chroma (c)], PICK (in.planes, c),
                PICK (in.lane_of, c), x)
          : (Floats) 0;
    }
    write_pixels (PASS (out), tile.plan, lattice, sums, x, tile.y);
  }
}

/* The tiles of chroma's lattice lie below the @luma_rows rows of luma's. */
GRID_KERNEL
resample_tiles (PICTURE_IN (in), PICTURE_OUT (out),
    global const uchar *restrict table, int tile_width, int luma_rows)
{
  local Floats columns[GPU_TILE_SAMPLES];
  int row = get_group_id (1), index = row >= luma_rows;
  Plan plan = CONTENTS (GstClPlan, table);
  Tile tile = { plan, &plan->lattices[index], get_group_id (0) * tile_width,
    (row - index * luma_rows) * AT_ONCE, 0 };

  if (tile_width > 0)
    tile.width = clamp_index (tile.lattice->width - tile.x, tile_width + 1);
  if (tile.width > 0)
    make_all_columns (columns, PASS (in), tile);
  barrier (CLK_LOCAL_MEM_FENCE);
  if (tile.width > 0)
    write_tile (PASS (out), columns, in, tile);
  END_OF_GROUP;
}
