/* The mean over a window, weighted by alpha, on a GPU. As in box-large-gpu.cl,
 * a work-group moves down a band of rows with the column sums of a span.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "box-alpha.cl"

/* The pixels of which a work-item keeps the sums: whole packs. */
#define SLOT (ALPHA_SPAN / GROUP_COLUMNS / (GROUP_ROWS == 3 ? 2 : GROUP_ROWS))
#define SLOTS (ALPHA_SPAN / SLOT)
#define PACK_PIXELS (STEP == 4 ? 1 : 4)
#define SLOT_PACKS (SLOT / PACK_PIXELS)

/* For one pixel. With alpha in a plane of its own, its sum is .y. */
#if STEP == 4
typedef JOIN (WIDE_TYPE, 4) Sums;
#else
typedef JOIN (WIDE_TYPE, 2) Sums;
#endif

/* For each work-item, the sums of its first 1 to SLOT columns. */
typedef Sums Prefixes[SLOT][SLOTS];

/* Element @index, or the nearest one up to @last. */
INLINE uint
element_at (Products pack, int index, int last)
{
  int at = clamp_index (index, last + 1);

  return at == 0 ? pack.x : at == 1 ? pack.y : at == 2 ? pack.z : pack.w;
}

/* Adds the slot at @x of row @y to @columns, or takes it away. Beyond the row,
 * its first or last pixel stands in. */
INLINE void
change_columns (Sums *columns, INPUT (in), ALPHA, int x, int y, bool add)
{
  y = clamp_index (y, in.height);

#pragma unroll
  for (int i = 0; i < SLOT; i += PACK_PIXELS) {
    int pack = clamp_index (x + i, in.width) / PACK_PIXELS;
    Ints values = load_values (PASS (in), y, pack);
    Ints alphas = load_alphas (PASS_ALPHA, y, pack, values);
    Products products = weigh (values, alphas, source);

#pragma unroll
    for (int j = 0; j < PACK_PIXELS; j++) {
#if STEP == 4
      Sums term = CONVERT_PACK (WIDE_TYPE, products);
#else
      int index = x + i + j - pack * PACK_PIXELS;
      int last = in.width - 1 - pack * PACK_PIXELS;
      Sums term = (Sums) (element_at (products, index, last),
          element_at (as_uint4 (alphas), index, last));
#endif

      columns[i + j] += add ? term : -term;
    }
  }
}

STAGE void
add_window (Sums *columns, INPUT (in), ALPHA, int x, int top, int height)
{
#pragma unroll 2
  for (int y = top; y < top + height; y++)
    change_columns (columns, PASS (in), PASS_ALPHA, x, y, true);
}

/* Shares the sums of the window at @top, and then moves it down a row. */
STAGE void
share_and_advance (local Prefixes prefixes, int item, Sums *columns, INPUT (in),
    ALPHA, int x, int top, int height)
{
  Sums sum = 0;

#pragma unroll
  for (int i = 0; i < SLOT; i++)
    prefixes[i][item] = sum += columns[i];
  change_columns (columns, PASS (in), PASS_ALPHA, x, top + height, true);
  change_columns (columns, PASS (in), PASS_ALPHA, x, top, false);
}

/* A window's sum is the difference of two prefixes, plus the totals of the
 * slots from the one to the other. */
STAGE void
correct_slot (local Prefixes prefixes, int item, OUTPUT (out), int x, int y,
    int width, int2 source)
{
  local const Sums *totals = prefixes[SLOT - 1];
  /* The pixel before the window and its last, counted along the span. */
  uint before = item * SLOT - width / 2 - 1, last = before + width;
  Sums between = 0;

  for (uint i = before / SLOT; i < last / SLOT; i++)
    between += totals[i];

#pragma unroll 1
  for (int i = 0; i < SLOT_PACKS && x + i * PACK_PIXELS < out.width; i++) {
    Sums sums[PACK_PIXELS];

#pragma unroll
    for (int j = 0; j < PACK_PIXELS; j++) {
      sums[j] = between + prefixes[last % SLOT][last / SLOT] -
          prefixes[before % SLOT][before / SLOT];
      if (++last % SLOT == 0)
        between += totals[last / SLOT - 1];
      if (++before % SLOT == 0)
        between -= totals[before / SLOT - 1];
    }

#if STEP == 4
    Floats colours = floats_of_wide (sums[0]);
    Floats weights = alpha_lane (colours, source);
#else
    ulong8 both = (ulong8) (sums[0], sums[1], sums[2], sums[3]);
    Floats colours = floats_of_wide (both.even),
           weights = floats_of_wide (both.odd);
#endif
    correct_pack (PASS (out), y, x / PACK_PIXELS + i, colours, weights);
  }
}

/* A group makes @rows rows of its span but for @margin pixels at either end,
 * which are whole slots and more than half a window. */
INLINE void
correct_span (INPUT (in), OUTPUT (out), int2 size, ALPHA, int margin, int rows,
    local Prefixes prefixes)
{
  int item = group_index (), first = (int) get_group_id (1) * rows;
  int x =
      (int) get_group_id (0) * (ALPHA_SPAN - 2 * margin) - margin + item * SLOT;
  bool in_margin = item * SLOT < margin || item * SLOT >= ALPHA_SPAN - margin;
  Sums columns[SLOT] = { 0 };

  if (get_group_id (0) * (ALPHA_SPAN - 2 * margin) >= in.width ||
      first >= in.height)
    return;

  add_window (columns, PASS (in), PASS_ALPHA, x, first - size.y / 2, size.y);
  for (int y = first; y < min (first + rows, in.height); y++) {
    if (item < SLOTS) {
      share_and_advance (prefixes, item, columns, PASS (in), PASS_ALPHA, x,
          y - size.y / 2, size.y);
    }
    barrier (CLK_LOCAL_MEM_FENCE);
    if (!in_margin)
      correct_slot (prefixes, item, PASS (out), x, y, size.x, source);
    barrier (CLK_LOCAL_MEM_FENCE);
  }
}

GRID_KERNEL
box_by_alpha (BOXES, int margin, int rows)
{
  local Prefixes prefixes;

  FOR_EACH_PLANE (
      in, correct_span, (BOX_OF_PLANE, ALPHA_OF (in), margin, rows, prefixes));
}
