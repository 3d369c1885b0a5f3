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

/* Returns the samples of a @word of the output's row @y: two, or four. */
INLINE float4
sum_down (
    INPUT (in), Plan plan, GstClTaps taps, int word, int y, const bool is_deep)
{
  global const float *weights = WEIGHTS (plan, taps, y);
  int first = FIRSTS (plan, taps)[y], apart = taps.spacing * in.stride;
  global const uchar *from = COMPONENT_ROW (in, in, first) + 4 * word;
  float4 sums = 0;

  /* The shorter of two fields can lack the last tap. */
  taps.count -= first + (taps.count - 1) * taps.spacing >= in.height;
#pragma unroll 4
  for (int tap = 0; tap < taps.count; tap++, from += apart) {
    uint bits = *(global const uint *) from;
    uint4 values = is_deep
        ? (uint4) (bits & 0xffff, bits >> 16, 0, 0) >> in.shift
        : CONVERT_VECTOR (uint, 4, as_uchar4 (bits));

    sums += weights[tap] * scale_to_floats (values, 1);
  }
  return sums;
}

/* A work-item takes one word of one row at a time. */
INLINE void
make_columns (local float *columns, INPUT (in), Tile tile, bool of_chroma,
    const bool is_deep)
{
  const int samples = is_deep ? 2 : 4;
  GstClTaps across = tile.lattice->taps[0][of_chroma];
  int first = first_word (tile, across, in);
  int last = FIRSTS (tile.plan, across)[tile.x + tile.width - 1];
  int words = div_up ((last + across.count) * in.step, samples) - first;
  uint index = group_index (), row = index % AT_ONCE;
  int y = clamp_index (tile.y + row, tile.lattice->height);

  for (int i = index / AT_ONCE; i < words; i += GROUP_ITEMS / AT_ONCE) {
    local float *to = columns + i * samples * AT_ONCE + row;
    float4 sums = sum_down (PASS (in), tile.plan,
        tile.lattice->taps[1][of_chroma], first + i, y, is_deep);

    to[0] = sums.x;
    to[AT_ONCE] = sums.y;
    if (!is_deep) {
      to[2 * AT_ONCE] = sums.z;
      to[3 * AT_ONCE] = sums.w;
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
    local float *own = (local float *) (columns + start);
    Plane plane = PICK (in.planes, c);

    if (!(tile.lattice->channels >> c & 1) || start == made)
      continue;

    made = start;
    if (plane.depth > 8)
      make_columns (own, in_bytes, plane, tile, is_chroma (c), true);
    else
      make_columns (own, in_bytes, plane, tile, is_chroma (c), false);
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
