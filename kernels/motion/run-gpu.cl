/* Runs as teams of work-items, one for each column. A team takes one cell.
 * run-cpu.cl says what each function does.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "sheet.cl"

typedef float Run;
typedef int IntRun;

#define OWN_COLUMN ((int) (get_local_id (0) % RUN_LENGTH))
#define OWN_CELL ((int2) (get_global_id (0) / RUN_LENGTH, get_global_id (1)))

#define TO_RUN(integers) ((float) (integers))
#define TO_INT_RUN(run) ((int) (run))
#define RUN_COLUMNS ((Run) OWN_COLUMN)


#define FOR_EACH_CELL(cell, cells) \
  for (int2 cell = OWN_CELL; cell.x < (cells).x && cell.y < (cells).y; \
       cell.y = (cells).y)
/* For a body with barriers: spare teams repeat the last cell. */
#define FOR_EACH_CELL_IN_STEP(cell, cells) \
  int2 cell = min (OWN_CELL, (cells) - 1); \
  if ((cells).x > 0)

#define TEAMS (GROUP_ITEMS / RUN_LENGTH)
#define TEAM_INDEX (group_index () / RUN_LENGTH)

INLINE bool
is_spare_team (int2 cells)
{
  return OWN_CELL.x >= cells.x || OWN_CELL.y >= cells.y;
}

/* True for one work-item of each team, unless that is spare. */
INLINE bool
leads_team (int2 cells)
{
  return OWN_COLUMN == 0 && !is_spare_team (cells);
}

INLINE void
team_barrier (void)
{
  barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

INLINE void
team_put (Run run, local float *row)
{
  row[OWN_COLUMN] = run;
}

INLINE Run
load_floats (global const float *from)
{
  return from[OWN_COLUMN];
}

INLINE void
store_floats (Run run, global float *to)
{
  to[OWN_COLUMN] = run;
}

INLINE Run
load_run (global const ushort *from)
{
  return from[OWN_COLUMN];
}

INLINE void
load_runs (global const ushort *from, Run *runs, int count)
{
#pragma unroll
  for (int i = 0; i < count; i++)
    runs[i] = load_run (from + i);
}

/* @from is a multiple of 4 columns in. */
INLINE void
load_four (global const ushort *from, float *samples)
{
  ushort4 four = *(global const ushort4 *) from;

  samples[0] = four.x;
  samples[1] = four.y;
  samples[2] = four.z;
  samples[3] = four.w;
}

INLINE void
load_fours (global const ushort *from, Run *runs)
{
  load_four (from + 4 * OWN_COLUMN, runs);
}

INLINE void
store_run (IntRun sample, global ushort *to, int columns)
{
  if (OWN_COLUMN < columns)
    to[OWN_COLUMN] = sample;
}

INLINE void
mirror_run (
    global const ushort *from, global ushort *to, int x, int columns, int width)
{
  if (OWN_COLUMN < columns)
    to[x + OWN_COLUMN] = from[mirror_index (x + OWN_COLUMN, width)];
}

INLINE IntRun
load_samples (global const uchar *from, int columns, int step, int bytes)
{
  from += min (OWN_COLUMN, columns - 1) * step;
  return bytes == 1 ? *from : *(global const ushort *) from;
}

INLINE void
store_samples (IntRun run, global uchar *to, int columns, int step, int bytes)
{
  to += OWN_COLUMN * step;
  if (OWN_COLUMN < columns && bytes == 1)
    *to = run;
  else if (OWN_COLUMN < columns)
    *(global ushort *) to = run;
}
