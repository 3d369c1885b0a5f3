/* Runs of a sheet's samples.
 *
 * A Run is RUN_LENGTH neighbouring columns. On a CPU it is a vector; on a GPU
 * each work-item of a team holds one column. So most stages are written once.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#if CPU_SHAPE
#include "run-cpu.cl"
#else
#include "run-gpu.cl"
#endif

INLINE Run
clamp_run (Run run, float least, float most)
{
  run = GREATER (run, (Run) least);
  return LESSER (run, (Run) most);
}

/* For a row that all of a team have put, before a team_barrier (). */
INLINE float
team_sum (local const float *row)
{
  float16 all = LOAD_VECTOR (float, 16, row);
  float8 eight = all.lo + all.hi;
  float4 four = eight.lo + eight.hi;

  return four.x + four.z + (four.y + four.w);
}

/* Rounds to the nearest sample that a sheet can hold. */
INLINE IntRun
round_run (Run run)
{
  return TO_INT_RUN (clamp_run (run + 0.5f, 0, 65535));
}
