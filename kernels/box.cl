/* The mean over a window. The largest sum, 255 x 255 x 65535, fits 32 bits.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

GRID_KERNEL
sum_columns (INPUT (in), global uint *sums, int height)
{
  int x = get_global_id (0), y = get_global_id (1);
  uint sum = 0;

  if (x >= row_samples (in) || y >= in.height)
    return;

  for (int i = 0; i < height; i++)
    sum += ROW (in, clamp_index (y + i - height / 2, in.height))[x] >> SHIFT;
  CONTENTS (uint, sums)[(size_t) y * row_samples (in) + x] = sum;
}

GRID_KERNEL
average_rows (INPUT (in), OUTPUT (out), global const uint *sums, int2 size)
{
  int x = get_global_id (0), y = get_global_id (1);
  int first = x / STEP - size.x / 2, lane = x % STEP;
  uint area = size.x * size.y, sum = area / 2;

  if (x >= row_samples (in) || y >= in.height)
    return;

  sums = CONTENTS (uint, sums) + (size_t) y * row_samples (in);
  for (int i = 0; i < size.x; i++)
    sum += sums[clamp_index (first + i, in.width) * STEP + lane];
  ROW (out, y)[x] =
      filters_lane (in, lane) ? sum / area << SHIFT : ROW (in, y)[x];
}
