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

typedef COLUMN_TYPE Column;
typedef JOIN (COLUMN_TYPE, VECTOR_SAMPLES) Columns;

#define LOAD_COLUMNS(from) LOAD_VECTOR (COLUMN_TYPE, VECTOR_SAMPLES, from)
#define STORE_COLUMNS(vector, to) \
  STORE_VECTOR (COLUMN_TYPE, VECTOR_SAMPLES, vector, to)
#define LOAD_WIDENED(from) \
  CONVERT_VECTOR (uint, 16, LOAD_VECTOR (COLUMN_TYPE, 16, from))

/* Up to this width, adding every tap beats a running sum. */
#define MAX_TAPS 8
/* The taps are added in a Column. */
#define MAX_TAPS_AREA ((Column) ~0 / MAX_VALUE)

typedef enum {
  /* For a constant size, which lets the compiler unroll and divide cheaply. */
  FIXED_TAPS,
  TAPS,
  RUNNING_SUM,
} Method;

typedef union {
  uint16 vector;
  uint elements[16];
} Sums;

INLINE Columns
load_samples (global const Sample *from)
{
  return CONVERT_VECTOR (COLUMN_TYPE, VECTOR_SAMPLES, LOAD (from) >> SHIFT);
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
          LOAD_COLUMNS (line + x) + load_samples (row + x), line + x);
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
    Columns change = load_samples (entering + x) - load_samples (leaving + x);

    STORE_COLUMNS (LOAD_COLUMNS (line + x) + change, line + x);
  }
}

/* Writes @count copies of @pixel, rounded up to 8, on its @side: -1 or 1. */
INLINE void
replicate (global Column *pixel, int count, int side)
{
  global Column *to = side > 0 ? pixel + STEP : pixel - 8 * STEP;
  Column copies[8 * STEP];

#pragma unroll
  for (int i = 0; i < 8 * STEP; i++)
    copies[i] = pixel[i % STEP];

  for (; count > 0; count -= 8, to += side * 8 * STEP) {
#pragma unroll
    for (int i = 0; i < 8 * STEP; i += 8) {
      STORE_VECTOR (
          COLUMN_TYPE, 8, LOAD_VECTOR (COLUMN_TYPE, 8, copies + i), to + i);
    }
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

/* Moves each element up by @count places, with zeros below. */
INLINE uint16
shift_up (uint16 vector, int count)
{
  Sums from = { vector }, to;

#pragma unroll
  for (int i = 0; i < 16; i++)
    to.elements[i] = i < count ? 0 : from.elements[i - count];
  return to.vector;
}

/* For each element of the next vector, the last one of its lane in this. */
INLINE uint16
last_pixel (uint16 vector)
{
  Sums from = { vector }, to;

#pragma unroll
  for (int i = 0; i < 16; i++)
    to.elements[i] = from.elements[16 - STEP + i % STEP];
  return to.vector;
}

/* Each lane's running sum of @changes. @carry links one call to the next. */
INLINE uint16
accumulate (uint16 changes, uint16 *carry)
{
#pragma unroll
  for (int count = STEP; count < 16; count *= 2)
    changes += shift_up (changes, count);

  uint16 sums = *carry + changes;

  /* With the second form, the next call does not wait for a shuffle. */
  *carry = 16 % STEP ? last_pixel (sums) : *carry + last_pixel (changes);
  return sums;
}

/* The carry after the window that starts one pixel before @first. */
INLINE uint16
start_carry (global const Column *first, int width)
{
  const int16 places =
      (int16) (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  int length = width * STEP;
  uint16 carry = 0;

  for (int x = length - div_up (length, 16) * 16; x < length; x += 16) {
    accumulate (
        LOAD_WIDENED (first - STEP + x) & as_uint16 (x + places >= 0), &carry);
  }
  return carry;
}

/* The means of the windows that start at @first and at the samples after it. */
INLINE Vector
average (global const Column *first, int2 size, Method method, uint16 *carry)
{
  Column taps[VECTOR_SAMPLES];
  Sample means[VECTOR_SAMPLES];

  if (method == FIXED_TAPS) {
    Columns sums = sum_taps (first, size.x) + (Column) half_area (size);

    return CONVERT_VECTOR (
        SAMPLE_TYPE, VECTOR_SAMPLES, sums / (Column) area_of (size) << SHIFT);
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
    float16 totals = DEPTH < 16 ? CONVERT_VECTOR (float, 16, as_int16 (sums))
                                : CONVERT_VECTOR (float, 16, sums);
    int16 rounded =
        CONVERT_VECTOR (int, 16, totals * (1.0f / area_of (size)) + 0.5f);

    STORE_VECTOR (SAMPLE_TYPE, 16,
        CONVERT_VECTOR (SAMPLE_TYPE, 16, rounded << SHIFT), means + i);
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
    Vector means = average (first + x, size, method, &carry);

    /* Memory would otherwise be idle here, and hold up the next row. */
    PREFETCH (next_in + x);
    PREFETCH (next_out + x);
    STORE (merge_lanes (means, from, x, lanes), to + x);
  }
  if (x < length) {
    Vector means = average (first + x, size, method, &carry);

    store_clipped (merge_lanes (means, from, x, lanes), to, x, length);
  }
}

/* Each band has @line_bytes of @lines, of which LINE_MARGIN at either end are
 * for the border. */
BAND_KERNEL
box (INPUT (in), OUTPUT (out), int2 size, global uchar *lines, int line_bytes)
{
  int2 band = band_rows (in.height);
  global Column *line =
      CONTENTS (Column, lines + get_global_id (0) * line_bytes + LINE_MARGIN);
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
