/* Runs as vectors. A team is one work-item, which takes a band of cells.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "sheet.cl"

typedef float16 Run;
typedef int16 IntRun;

#define TO_RUN(integers) CONVERT_VECTOR (float, 16, integers)
#define TO_INT_RUN(run) CONVERT_VECTOR (int, 16, run)
#define RUN_COLUMNS \
  ((Run) (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))


#define FOR_EACH_CELL(cell, cells) \
  for (int2 band_ = band_rows ((cells).y), cell = (int2) (0, band_.x); \
       cell.y < band_.y; \
       cell = cell.x + 1 < (cells).x ? (int2) (cell.x + 1, cell.y) \
                                     : (int2) (0, cell.y + 1))
#define FOR_EACH_CELL_IN_STEP FOR_EACH_CELL

#define TEAMS 1
#define TEAM_INDEX 0

INLINE bool
leads_team (int2 cells)
{
  return true;
}

/* Such a team has no cell of its own, and only keeps to the barriers. */
INLINE bool
is_spare_team (int2 cells)
{
  return false;
}

INLINE void
team_barrier (void)
{
}

INLINE void
team_put (Run run, local float *row)
{
  STORE_VECTOR (float, 16, run, row);
}

INLINE Run
load_floats (global const float *from)
{
  return LOAD_VECTOR (float, 16, from);
}

INLINE void
store_floats (Run run, global float *to)
{
  STORE_VECTOR (float, 16, run, to);
}

INLINE Run
load_run (global const ushort *from)
{
  return TO_RUN (CONVERT_VECTOR (int, 16, LOAD_VECTOR (ushort, 16, from)));
}

/* The runs that start at @from and at each of the next columns, up to 6. */
INLINE void
load_runs (global const ushort *from, Run *runs, int count)
{
  Run first = load_run (from), next = load_run (from + RUN_LENGTH);

  runs[0] = first;
  runs[1] = (Run) (first.s12345678, first.s9abc, first.sdef, next.s0);
  runs[2] = (Run) (first.s23456789, first.sabcd, first.sef, next.s01);
  runs[3] = (Run) (first.s3456789a, first.sbcde, first.sf, next.s012);
  if (count > 4) {
    runs[4] = (Run) (first.s456789ab, first.scdef, next.s0123);
    runs[5] = (Run) (first.s56789abc, first.sdef, next.s0123, next.s4);
  }
}

/* Column i of @runs[j] is @from[4 i + j]. */
INLINE void
load_fours (global const ushort *from, Run *runs)
{
  uint16 left = LOAD_VECTOR (uint, 16, (global const uint *) from);
  uint16 right = LOAD_VECTOR (uint, 16, (global const uint *) from + 16);
  uint16 first = (uint16) (left.even, right.even);
  uint16 second = (uint16) (left.odd, right.odd);

  runs[0] = TO_RUN (as_int16 (first & 0xffff));
  runs[1] = TO_RUN (as_int16 (first >> 16));
  runs[2] = TO_RUN (as_int16 (second & 0xffff));
  runs[3] = TO_RUN (as_int16 (second >> 16));
}

/* Stores @columns. The rest spill over, for the next cell to overwrite. */
INLINE void
store_run (IntRun samples, global ushort *to, int columns)
{
  STORE_VECTOR (ushort, 16, CONVERT_VECTOR (ushort, 16, samples), to);
}

/* Fills @columns at @x of the row @to with what the row @from has there, or
 * would have in a mirror. */
INLINE void
mirror_run (
    global const ushort *from, global ushort *to, int x, int columns, int width)
{
  int first = mirror_index (x, width);
  int last = mirror_index (x + columns - 1, width);

  if (last - first == 15) {
    STORE_VECTOR (ushort, 16, LOAD_VECTOR (ushort, 16, from + first), to + x);
  } else if (first - last == 15) {
    ushort16 samples = LOAD_VECTOR (ushort, 16, from + last);

    STORE_VECTOR (ushort, 16, samples.sfedcba9876543210, to + x);
  } else {
    SCALAR_LOOP
    for (int i = x; i < x + columns; i++)
      to[i] = from[mirror_index (i, width)];
  }
}

RARE IntRun
gather_samples (global const uchar *from, int count, int step, int bytes)
{
  int samples[RUN_LENGTH] = { 0 };

  SCALAR_LOOP
  for (int i = 0; i < count; i++, from += step)
    samples[i] = bytes == 1 ? *from : *(global const ushort *) from;
  return LOAD_VECTOR (int, 16, samples);
}

RARE void
scatter_samples (IntRun run, global uchar *to, int count, int step, int bytes)
{
  int samples[RUN_LENGTH];

  STORE_VECTOR (int, 16, run, samples);
  SCALAR_LOOP
  for (int i = 0; i < count; i++, to += step) {
    if (bytes == 1)
      *to = samples[i];
    else
      *(global ushort *) to = samples[i];
  }
}

/* Whether a vector of @step bytes to a column can be moved at once. It starts
 * at the sample, not at its pixel, and so reaches into the pixel after. */
INLINE bool
moves_at_once (int columns, int step, int bytes)
{
  return step <= 4 && step != 3 && columns >= RUN_LENGTH + (step > bytes);
}

INLINE IntRun
load_steps (global const uchar *from, int step)
{
  if (step == 1)
    return CONVERT_VECTOR (int, 16, LOAD_VECTOR (uchar, 16, from));
  if (step == 2) {
    return CONVERT_VECTOR (
        int, 16, LOAD_VECTOR (ushort, 16, (global const ushort *) from));
  }
  return LOAD_VECTOR (int, 16, (global const int *) from);
}

/* Samples of a frame, @step bytes apart, of which @columns are in the row. */
INLINE IntRun
load_samples (global const uchar *from, int columns, int step, int bytes)
{
  if (!moves_at_once (columns, step, bytes))
    return gather_samples (from, LESSER (columns, RUN_LENGTH), step, bytes);
  return load_steps (from, step) & ((1 << 8 * bytes) - 1);
}

INLINE void
store_samples (IntRun run, global uchar *to, int columns, int step, int bytes)
{
  if (!moves_at_once (columns, step, bytes)) {
    scatter_samples (run, to, LESSER (columns, RUN_LENGTH), step, bytes);
    return;
  }

  if (step > bytes)
    run |= load_steps (to, step) & -(1 << 8 * bytes);
  if (step == 1) {
    STORE_VECTOR (uchar, 16, CONVERT_VECTOR (uchar, 16, run), to);
  } else if (step == 2) {
    STORE_VECTOR (
        ushort, 16, CONVERT_VECTOR (ushort, 16, run), (global ushort *) to);
  } else {
    STORE_VECTOR (int, 16, run, (global int *) to);
  }
}
