/* Measures the cells of regions, and paints the regions from those means alone.
 *
 * Sums are whole numbers. So cells of equal means give equal pixels, however
 * their samples differ.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../common/picture.cl"
#include "redact.h"

typedef global const GstClRedactLayout *Layout;

/* The parameters for the table. For each plane, @places says where its layout
 * starts there, and where its sums and its means start in their blocks. */
#define TABLE global const int *restrict table, EACH (int4) places
#define LAYOUT (Layout) (CONTENTS (int, table) + OF_PLANE (places).x)
#define SUMS (CONTENTS (uint4, sums) + OF_PLANE (places).y)
#define MEANS (CONTENTS (float4, means) + OF_PLANE (places).z)

#define ARRAY(type, layout, name) \
  ((global const type *) ((global const int *) (layout) + (layout)->name))

/* A band takes a run of them, since neighbours share their cache lines. On a
 * GPU it is only the @own one. */
#if CPU_SHAPE
#define FOR_MY_SHARE(i, count, own) \
  for (int i = band_rows (count).x, end_ = band_rows (count).y; i < end_; i++)
#else
#define FOR_MY_SHARE(i, count, own) for (int i = own; i < (count); i = (count))
#endif

#define FOR_EACH_LANE(lane) \
  _Pragma ("unroll") for (int lane = 0; lane < STEP; lane++)
#define LANE(four, lane) \
  (lane == 0 ? (four).x : lane == 1 ? (four).y \
      : lane == 2 ? (four).z : (four).w)

/* Each shape has its own. The second paints the part of a box in the tile whose
 * @corner lies there, counted from the box's. */
INLINE void sum_plane (
    INPUT (in), Layout layout, global uint4 *sums, local uint4 *shares);
INLINE void paint_box (OUTPUT (out), global const float4 *means,
    GstClRedactBox box, int2 corner, int method, float4 color);

SHAPED_KERNEL
redact_sum (PICTURE_IN (in), TABLE, global uchar *restrict sums)
{
  local uint4 shares[CPU_SHAPE ? 1 : GROUP_ITEMS];

  FOR_EACH_PLANE (in, sum_plane, (PLANE (in), LAYOUT, SUMS, shares));
}

/* Rounding also keeps the surface from telling a mean more exactly. */
INLINE void
average_plane (Layout layout, global const uint4 *sums, global float4 *means)
{
  FOR_MY_SHARE (i, layout->n_cells,
      get_group_id (0) * GROUP_ITEMS + group_index ()) {
    GstClRedactCell cell = ARRAY (GstClRedactCell, layout, cells)[i];
    ulong4 sum = cell.pixels / 2;
    float mean[4] = { 0 };

    for (int j = 0; j < cell.n_slices; j++)
      sum += CONVERT_VECTOR (ulong, 4, sums[cell.first_slice + j]);
    FOR_EACH_LANE (lane) mean[lane] = (int) (LANE (sum, lane) / cell.pixels);
    means[i] = (float4) (mean[0], mean[1], mean[2], mean[3]);
  }
}

SHAPED_KERNEL
redact_average (PICTURE_IN (in), TABLE, global const uchar *restrict sums,
    global uchar *restrict means)
{
  FOR_EACH_PLANE (in, average_plane, (LAYOUT, SUMS, MEANS));
}

/* An axis of a box has @length pixels and @cells. It is cut into stretches: the
 * cells, or for a blur the ways between their centres, from -1 on. */
INLINE int
stretch_at (int pixel, int length, int cells, bool blurs)
{
  return blurs ? (uint) ((2 * pixel + 1) * cells + length) / (2 * length) - 1
               : (uint) ((pixel + 1) * cells - 1) / length;
}

/* How far @pixels are along a blur's @stretch, times twice the @length. */
#define WAY_ALONG(pixels, stretch, length, cells) \
  ((2 * (pixels) + 1) * (cells) - (2 * (stretch) + 1) * (length))

/* Catmull-Rom's curve, from @from at @t = 0 to @to at 1. It keeps what is flat
 * exactly so. */
#define CURVE(before, from, to, after, t) \
  (from + \
      t * (0.5f * (to - before) + \
              t * (2 * (to - from) + (before - from) - 0.5f * (after - from) + \
                      t * (0.5f * (after - before) - 1.5f * (to - from)))))

/* The four cells along an axis that make a pixel, and its place among them. A
 * flat cell is the second, at @t = 0. */
typedef struct {
  int4 cells;
  float t;
} Taps;

INLINE int4
cells_around (int stretch, int cells)
{
  return (int4) (clamp_index (stretch - 1, cells), clamp_index (stretch, cells),
      clamp_index (stretch + 1, cells), clamp_index (stretch + 2, cells));
}

INLINE Taps
find_taps (int pixel, int length, int cells, bool blurs)
{
  int stretch = stretch_at (pixel, length, cells, blurs);

  return (Taps){ cells_around (stretch, cells),
    blurs * WAY_ALONG (pixel, stretch, length, cells) * (0.5f / length) };
}

/* A pixel belongs to one work-item, which paints the coarsest box last. */
INLINE void
paint_plane (OUTPUT (out), Layout layout, global const float4 *means,
    int method, float4 color)
{
  global const GstClRedactLink *links = ARRAY (GstClRedactLink, layout, links);

  FOR_MY_SHARE (i, layout->n_tiles, get_group_id (0)) {
    GstClRedactTile tile = ARRAY (GstClRedactTile, layout, tiles)[i];

    for (int j = tile.finest; j >= 0; j = links[j].coarser) {
      GstClRedactBox box = ARRAY (GstClRedactBox, layout, boxes)[links[j].box];

      paint_box (PASS (out), means + box.first_cell, box,
          (int2) (tile.x - box.x, tile.y - box.y), method, color);
    }
  }
}

/* Writes only the lanes of @out, and only within the boxes. */
SHAPED_KERNEL
redact_paint (PICTURE_OUT (out), TABLE, global const uchar *restrict means,
    int method, EACH (float4) colors)
{
  FOR_EACH_PLANE (out, paint_plane,
      (PLANE (out), LAYOUT, MEANS, method, OF_PLANE (colors)));
}
