/* The mean over a window, weighted by alpha, on a CPU. As in box-cpu.cl, lines
 * of column sums move down a band.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "box-alpha.cl"

#define COLUMN_TYPE WIDE_TYPE
#define TOTAL_TYPE WIDE_TYPE
#include "box-line-cpu.cl"

/* Alpha from a plane of its own is summed in a second line. */
#define LINES (STEP == 4 ? 1 : 2)

/* Adds one pack of row @y to @sums, or takes it away. */
INLINE void
change_sums (Totals sums[LINES], INPUT (in), ALPHA, int y, int pack, bool add)
{
  Ints values = load_values (PASS (in), y, pack);
  Ints alphas = load_alphas (PASS_ALPHA, y, pack, values);
  Totals terms[2] = { CONVERT_PACK (WIDE_TYPE, weigh (values, alphas, source)),
    CONVERT_PACK (WIDE_TYPE, as_uint16 (alphas)) };

#pragma unroll
  for (int i = 0; i < LINES; i++)
    sums[i] += add ? terms[i] : -terms[i];
}

/* Adds row @entering, and takes away row @leaving unless that is -1. */
INLINE void
move_columns (global Column *lines[LINES], INPUT (in), ALPHA, int entering,
    int leaving, bool afresh)
{
  for (int pack = 0; pack < row_packs (in); pack++) {
    Totals sums[LINES];

#pragma unroll
    for (int i = 0; i < LINES; i++)
      sums[i] = afresh ? 0 : LOAD_WIDENED (lines[i] + 16 * pack);
    change_sums (sums, PASS (in), PASS_ALPHA, entering, pack, true);
    if (leaving >= 0)
      change_sums (sums, PASS (in), PASS_ALPHA, leaving, pack, false);
#pragma unroll
    for (int i = 0; i < LINES; i++)
      STORE_VECTOR (WIDE_TYPE, 16, sums[i], lines[i] + 16 * pack);
  }
}

INLINE void
correct_row (
    global Column *lines[LINES], OUTPUT (out), int y, int width, int2 source)
{
  Totals carries[LINES];

#pragma unroll
  for (int i = 0; i < LINES; i++) {
    replicate (lines[i], width / 2 + 1, -1);
    replicate (lines[i] + (out.width - 1) * STEP, width / 2 + WORD_SAMPLES, 1);
    carries[i] = start_carry (lines[i] - width / 2 * STEP, width);
  }

  for (int pack = 0; pack < row_packs (out); pack++) {
    Floats sums[LINES];

#pragma unroll
    for (int i = 0; i < LINES; i++) {
      global const Column *leaving =
          lines[i] + 16 * pack - (width / 2 + 1) * STEP;

      sums[i] = floats_of_wide (accumulate (
          LOAD_WIDENED (leaving + width * STEP) - LOAD_WIDENED (leaving),
          &carries[i]));
    }
    correct_pack (
        PASS (out), y, pack, sums[0], alpha_lane (sums[LINES - 1], source));
  }
}

/* Each band has two lines of @line_bytes in @scratch, of which LINE_MARGIN at
 * either end are for the border. */
INLINE void
correct_band (INPUT (in), OUTPUT (out), int2 size, ALPHA, global uchar *scratch,
    int line_bytes)
{
  int2 band = band_rows (in.height);
  global Column *lines[LINES];

  if (band.x == band.y)
    return;

#pragma unroll
  for (int i = 0; i < LINES; i++) {
    lines[i] = CONTENTS (Column,
        scratch + (2 * get_global_id (0) + i) * line_bytes + LINE_MARGIN);
  }

  /* The rows before the band only fill the window. */
  for (int first = band.x - size.y + 1, y = first; y < band.y; y++) {
    int top = y - size.y / 2;

    move_columns (lines, PASS (in), PASS_ALPHA,
        clamp_index (top + size.y - 1, in.height),
        y > band.x ? clamp_index (top - 1, in.height) : -1, y == first);
    if (y >= band.x)
      correct_row (lines, PASS (out), y, size.x, source);
  }
}

BAND_KERNEL
box_by_alpha (BOXES, global uchar *scratch, int line_bytes)
{
  FOR_EACH_PLANE (
      in, correct_band, (BOX_OF_PLANE, ALPHA_OF (in), scratch, line_bytes));
}
