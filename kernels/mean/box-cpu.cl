/* The mean over a window on a CPU. A line of column sums moves down a band, and
 * each row is made from that line.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/vectors-cpu.cl"
#include "box.cl"

#if SAMPLE_BYTES == 1
#define COLUMN_TYPE ushort
#else
#define COLUMN_TYPE uint
#endif

#define TOTAL_TYPE uint
#include "box-line-cpu.cl"

typedef JOIN (COLUMN_TYPE, VECTOR_SAMPLES) Columns;

#define LOAD_COLUMNS(from) LOAD_VECTOR (COLUMN_TYPE, VECTOR_SAMPLES, from)
#define STORE_COLUMNS(vector, to) \
  STORE_VECTOR (COLUMN_TYPE, VECTOR_SAMPLES, vector, to)

/* Up to this width, adding every tap beats a running sum. */
#define MAX_TAPS 8
/* The taps are added in a Column. */
#define MAX_TAPS_AREA ((Column) ~0 / MAX_VALUE (in))

typedef enum {
  /* For a constant size, which lets the compiler unroll and divide cheaply. */
  FIXED_TAPS,
  TAPS,
  RUNNING_SUM,
} Method;

INLINE Columns
load_samples (Plane in, global const Sample *from)
{
  return CONVERT_VECTOR (
      COLUMN_TYPE, VECTOR_SAMPLES, LOAD (from) >> (Vector) (Sample) SHIFT (in));
}

INLINE void
sum_columns (INPUT (in), int y, int2 size, global Column *line)
{
  for (int x = 0; x < row_samples (in); x += VECTOR_SAMPLES)
    STORE_COLUMNS ((Columns) 0, line + x);

  for (int i = 0; i < size.y; i++) {
    global const Sample *row = WINDOW_ROW (in, y, size, i);

    for (int x = 0; x < row_samples (in); x += VECTOR_SAMPLES) {
      STORE_COLUMNS (
          LOAD_COLUMNS (line + x) + load_samples (in, row + x), line + x);
    }
  }
}

/* Moves the sums from the row above @y to @y. */
INLINE void
advance_columns (INPUT (in), int y, int2 size, global Column *line)
{
  global const Sample *entering = WINDOW_ROW (in, y, size, size.y - 1);
  global const Sample *leaving = WINDOW_ROW (in, y, size, -1);

  for (int x = 0; x < row_samples (in); x += VECTOR_SAMPLES) {
    Columns change =
        load_samples (in, entering + x) - load_samples (in, leaving + x);

    STORE_COLUMNS (LOAD_COLUMNS (line + x) + change, line + x);
  }
}

INLINE Columns
sum_taps (global const Column *first, int width)
{
  Columns sums = LOAD_COLUMNS (first);

#pragma unroll
  for (int i = 1; i < MAX_TAPS; i++) {
    if (i < width)
      sums += LOAD_COLUMNS (first + i * STEP);
  }
  return sums;
}

/* The means of the windows that start at @first and at the samples after it. */
INLINE Vector
average (Plane in, global const Column *first, int2 size, Method method,
    uint16 *carry)
{
  Column taps[VECTOR_SAMPLES];
  Sample means[VECTOR_SAMPLES];

  if (method == FIXED_TAPS) {
    Columns sums = sum_taps (first, size.x) + (Column) half_area (size);

    return CONVERT_VECTOR (SAMPLE_TYPE, VECTOR_SAMPLES,
        sums / (Column) area_of (size) << (Columns) (Column) SHIFT (in));
  }

  if (method == TAPS)
    STORE_COLUMNS (sum_taps (first, size.x), taps);

#pragma unroll
  for (int i = 0; i < VECTOR_SAMPLES; i += 16) {
    global const Column *leaving = first + i - STEP;
    global const Column *entering = leaving + size.x * STEP;
    uint16 sums = method == TAPS
        ? LOAD_WIDENED (taps + i)
        : accumulate (LOAD_WIDENED (entering) - LOAD_WIDENED (leaving), carry);
    /* Signed numbers convert faster. */
    float16 totals = DEPTH (in) < 16
        ? CONVERT_VECTOR (float, 16, as_int16 (sums))
        : CONVERT_VECTOR (float, 16, sums);
    int16 rounded =
        CONVERT_VECTOR (int, 16, totals * (1.0f / area_of (size)) + 0.5f);

    STORE_VECTOR (SAMPLE_TYPE, 16,
        CONVERT_VECTOR (SAMPLE_TYPE, 16, rounded << SHIFT (in)), means + i);
  }
  return LOAD (means);
}

INLINE void
make_row (INPUT (in), OUTPUT (out), int y, global const Column *line,
    const LanePattern *lanes, int2 size, Method method)
{
  global const Column *first = line - size.x / 2 * STEP;
  global const Sample *from = ROW (in, y);
  global const Sample *next_in = WINDOW_ROW (in, y, size, size.y);
  global Sample *to = ROW (out, y), *next_out = ROW (out, y + 1);
  uint16 carry = method == RUNNING_SUM ? start_carry (first, size.x) : 0;
  int x = 0, length = row_samples (in);

  for (; x + VECTOR_SAMPLES <= length; x += VECTOR_SAMPLES) {
    Vector means = average (in, first + x, size, method, &carry);

    /* Memory would otherwise be idle here, and hold up the next row. */
    PREFETCH (next_in + x);
    PREFETCH (next_out + x);
    STORE (merge_lanes (means, from, x, lanes), to + x);
  }
  if (x < length) {
    Vector means = average (in, first + x, size, method, &carry);

    store_clipped (merge_lanes (means, from, x, lanes), to, x, length);
  }
}

STAGE void
make_band (INPUT (in), OUTPUT (out), int2 size, global Column *line, int2 band)
{
  LanePattern lanes;

  find_lanes (&lanes, in);
  for (int y = band.x; y < band.y; y++) {
    if (y == band.x)
      sum_columns (PASS (in), y, size, line);
    else
      advance_columns (PASS (in), y, size, line);
    replicate (line, size.x / 2 + 1, -1);
    replicate (line + (in.width - 1) * STEP, size.x / 2, 1);

    if (size.x == 3 && size.y == 3)
      make_row (PASS (in), PASS (out), y, line, &lanes, 3, FIXED_TAPS);
    else if (size.x == 5 && size.y == 5)
      make_row (PASS (in), PASS (out), y, line, &lanes, 5, FIXED_TAPS);
    else if (size.x <= MAX_TAPS && area_of (size) <= MAX_TAPS_AREA)
      make_row (PASS (in), PASS (out), y, line, &lanes, size, TAPS);
    else
      make_row (PASS (in), PASS (out), y, line, &lanes, size, RUNNING_SUM);
  }
}

/* Each band has @line_bytes of @lines, of which LINE_MARGIN at either end are
 * for the border. */
BAND_KERNEL
box (BOXES, global uchar *lines, int line_bytes)
{
  FILTER_PLANES (in, out, make_band,
      (BOX_OF_PLANE,
          CONTENTS (
              Column, lines + get_global_id (0) * line_bytes + LINE_MARGIN),
          band_rows (OF_PLANE (in).height)));
}
