/* A rectangle on a GPU, in one launch. A work-group is one line of items. Each
 * takes the maxima down a column of words, and then they combine their columns.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "words-gpu.cl"

INLINE Halves
load_halves (INPUT (in), int x, int y, int2 mode)
{
  uint word = ROW_AS_WORDS (in, clamp_index (y, in.height))[x];

  return split ((uint) y < in.height ? word ^ EVERY_SAMPLE (mode.x)
                                     : EVERY_SAMPLE (mode.y));
}

/* The next two make best[i] the maximum of the taps from i to before i + @taps,
 * which lie @spacing rows apart from @y on. Each tap is read once. */
#define TAP(tap) load_halves (PASS (in), x, y + (tap) * spacing, mode)

/* For up to ITEM_ROWS taps. */
STAGE void
gather_short_column (
    Halves *best, INPUT (in), int x, int y, int taps, int spacing, int2 mode)
{
  Halves column[2 * ITEM_ROWS - 1];

#pragma unroll
  for (int i = 0; i < ITEM_ROWS; i++)
    best[i] = column[i] = TAP (i);

#pragma unroll
  for (int tap = 1; tap < ITEM_ROWS; tap++) {
    if (tap < taps) {
      column[tap + ITEM_ROWS - 1] = TAP (tap + ITEM_ROWS - 1);
#pragma unroll
      for (int i = 0; i < ITEM_ROWS; i++)
        best[i] = larger (best[i], column[tap + i]);
    }
  }
}

/* For more. All rows then have the middle taps in common. */
STAGE void
gather_long_column (
    Halves *best, INPUT (in), int x, int y, int taps, int spacing, int2 mode)
{
  Halves above = 0, below = 0;

#pragma unroll 8
  for (int tap = ITEM_ROWS; tap < taps; tap++)
    above = larger (above, TAP (tap));
#pragma unroll
  for (int i = ITEM_ROWS - 1; i >= 0; i--)
    best[i] = above = larger (above, TAP (i));
#pragma unroll
  for (int i = 1; i < ITEM_ROWS; i++) {
    below = larger (below, TAP (taps - 1 + i));
    best[i] = larger (best[i], below);
  }
}

#undef TAP

typedef uint Lines[ITEM_ROWS][GROUP_ITEMS];

/* Takes in what lies @bytes to the right. The last items get no valid result.
 */
STAGE void
take_beside (Halves *best, local Lines lines, int item, int bytes, bool replace)
{
  int low = min (item + bytes / 4, GROUP_ITEMS - 1);
  int high = min (low + 1, GROUP_ITEMS - 1);

#pragma unroll
  for (int i = 0; i < ITEM_ROWS; i++) {
    Halves beside = split (straddle (lines[i][low], lines[i][high], bytes & 3));

    best[i] = replace ? beside : larger (best[i], beside);
  }
}

STAGE void
store_column (OUTPUT (out), INPUT (original), Halves *best, int x, int end,
    int top, int spacing, int2 mode, int accumulate)
{
  if (x >= end || x >= row_words (out))
    return;

  /* Apart from the stores, which would hold up each load. */
  if (accumulate) {
#pragma unroll
    for (int i = 0; i < ITEM_ROWS; i++) {
      int y = top + i * spacing;
      uint word = y < out.height ? ROW_AS_WORDS (out, y)[x] : 0;

      best[i] = larger (best[i], split (word ^ EVERY_SAMPLE (mode.x)));
    }
  }

#pragma unroll
  for (int i = 0; i < ITEM_ROWS; i++) {
    if (top + i * spacing < out.height) {
      store_word (PASS (out), PASS (original), x, top + i * spacing,
          join (best[i]) ^ EVERY_SAMPLE (mode.x));
    }
  }
}

/* @columns and @rows are the window's first offset and its number of taps. Its
 * rows lie @spacing apart, and so do an item's. A group makes @words a row.
 * With @accumulate, what @out holds counts as one more tap. */
INLINE void
gather_windows (OUTPUT (out), INPUT (in), INPUT (original), int2 mode,
    int2 columns, int2 rows, int spacing, int words, int accumulate,
    local Lines lines)
{
  int item = group_index (), x = get_group_id (0) * words + item;
  int first_byte = columns.x * PIXEL_BYTES, from = x + (first_byte >> 2);
  int line = get_group_id (1), stride = max (spacing, 1);
  int top = line / stride * stride * ITEM_ROWS + line % stride;
  int above = top + rows.x, skew = first_byte & 3;
  uint inside = bytes_inside (in, 4 * from);
  Halves best[ITEM_ROWS] = { 0 };

  if (get_group_id (0) * words >= row_words (out) || top >= out.height)
    return;

  if (inside && rows.y <= ITEM_ROWS)
    gather_short_column (best, PASS (in), from, above, rows.y, spacing, mode);
  else if (inside)
    gather_long_column (best, PASS (in), from, above, rows.y, spacing, mode);
#pragma unroll
  for (int i = 0; i < ITEM_ROWS; i++)
    best[i] = split (bitselect (EVERY_SAMPLE (mode.y), join (best[i]), inside));

  /* A first round may have to move the columns into place. Each other one
   * doubles the number that a sample stands for. */
  for (int done = skew ? 0 : 1, more; done < columns.y; done += more) {
    more = clamp (columns.y - done, 1, max (done, 1));
#pragma unroll
    for (int i = 0; i < ITEM_ROWS; i++)
      lines[i][item] = join (best[i]);
    barrier (CLK_LOCAL_MEM_FENCE);
    take_beside (best, lines, item, done ? more * PIXEL_BYTES : skew, !done);
    barrier (CLK_LOCAL_MEM_FENCE);
  }

  store_column (PASS (out), PASS (original), best, x, x - item + words, top,
      spacing, mode, accumulate);
  END_OF_GROUP;
}

GRID_KERNEL
gather_window (PICTURES, int2 mode, int2 columns, int2 rows, int spacing,
    int words, int accumulate)
{
  local Lines lines;

  FILTER_PLANES (original, out, gather_windows,
      (PLANES, mode, columns, rows, spacing, words, accumulate, lines));
}
