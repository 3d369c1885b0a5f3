/* Redaction on a GPU, with a work-group for each slice and for each tile.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "redact.cl"

/* This work-item's share of a slice. */
INLINE uint4
sum_share (INPUT (in), GstClRedactSlice slice)
{
  uint sums[4] = { 0 };

  for (int y = get_local_id (1); y < slice.height; y += GROUP_ROWS) {
    global const Sample *row = ROW (in, slice.y + y) + slice.x * STEP;

    for (int x = get_local_id (0); x < slice.width; x += GROUP_COLUMNS)
      FOR_EACH_LANE (lane) sums[lane] += row[x * STEP + lane] >> SHIFT (in);
  }
  return (uint4) (sums[0], sums[1], sums[2], sums[3]);
}

STAGE uint4
add_shares (local const uint4 *shares)
{
  uint4 sum = 0;

  for (int i = 0; i < GROUP_ITEMS; i++)
    sum += shares[i];
  return sum;
}

INLINE void
sum_plane (INPUT (in), Layout layout, global uint4 *sums, local uint4 *shares)
{
  int i = get_group_id (0);
  bool has_slice = i < layout->n_slices;

  shares[group_index ()] = has_slice
      ? sum_share (PASS (in), ARRAY (GstClRedactSlice, layout, slices)[i])
      : (uint4) 0;
  barrier (CLK_LOCAL_MEM_FENCE);
  if (has_slice && group_index () == 0)
    sums[i] = add_shares (shares);
  END_OF_GROUP;
}

INLINE float4
curve_through (float4 before, float4 from, float4 to, float4 after, float t)
{
  return CURVE (before, from, to, after, t);
}

INLINE float4
blur_at (global const float4 *means, int columns, Taps across, Taps down)
{
#define ALONG(row) \
  curve_through (means[row * columns + across.cells.x], \
      means[row * columns + across.cells.y], \
      means[row * columns + across.cells.z], \
      means[row * columns + across.cells.w], across.t)

  return curve_through (ALONG (down.cells.x), ALONG (down.cells.y),
      ALONG (down.cells.z), ALONG (down.cells.w), down.t);
}

INLINE void
paint_box (OUTPUT (out), global const float4 *means, GstClRedactBox box,
    int2 corner, int method, float4 color)
{
  const int2 apart = (int2) (GROUP_COLUMNS, GROUP_ROWS);
  bool blurs = method == GST_CL_REDACT_BLUR;
  int2 first = corner + (int2) (get_local_id (0), get_local_id (1));
  int2 end = min (corner + (int2) (TILE_WIDTH, TILE_HEIGHT),
      (int2) (box.width, box.height));

  first = first < 0 ? (first % apart + apart) % apart : first;
  for (int x = first.x; x < end.x; x += apart.x) {
    Taps across = find_taps (x, box.width, box.columns, blurs);

    for (int y = first.y; y < end.y; y += apart.y) {
      global Sample *pixel = ROW (out, box.y + y) + (box.x + x) * STEP;
      Taps down = find_taps (y, box.height, box.rows, blurs);
      float4 values = color;

      if (blurs)
        values = blur_at (means, box.columns, across, down);
      else if (method == GST_CL_REDACT_PIXELATE)
        values = means[down.cells.y * box.columns + across.cells.y];

      FOR_EACH_LANE (lane) {
        int sample = LANE (values, lane) + 0.5f;

        if (filters_all_lanes (out) || filters_lane (out, lane))
          pixel[lane] =
              clamp_index (sample, MAX_VALUE (out) + 1) << SHIFT (out);
      }
    }
  }
}
