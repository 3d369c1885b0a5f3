/* The arithmetic of clmean's modes, but for the box. It works on runs: vectors
 * of whole pixels, so that element i always holds lane i % STEP.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* One less than RUN_WIDTH where pixels have three samples. */
#define RUN_SAMPLES (RUN_WIDTH / STEP * STEP)

#define RUN_OF(type) JOIN (type, RUN_WIDTH)
#define CONVERT_RUN(type, run) CONVERT_VECTOR (type, RUN_WIDTH, run)

typedef RUN_OF (float) Floats;
typedef RUN_OF (int) Ints;

/* A float with this added has its integer in the low bits, which converts both
 * ways faster than a GPU's instructions do. It cancels out of differences. */
#define BIAS 0x1p23f

INLINE int
row_runs (Plane plane)
{
  return div_up (row_samples (plane), RUN_SAMPLES);
}

INLINE Samples
load_run (INPUT (in), int y, int run)
{
  return load_samples (ROW (in, y), run * RUN_SAMPLES);
}

INLINE void
store_run (Samples samples, OUTPUT (out), int y, int run)
{
  store_samples (samples, ROW (out, y), run * RUN_SAMPLES, row_samples (out));
}

INLINE Ints
values_of (Samples samples)
{
  return CONVERT_RUN (int, samples) >> SHIFT;
}

/* @values must lie from 0 to BIAS. */
INLINE Floats
biased (Ints values)
{
  return JOIN (as_float, RUN_WIDTH) (values | as_int (BIAS));
}

/* Rounds means, which at 8 bits cannot stray far enough to need saturating. */
INLINE Samples
samples_of (Floats means)
{
  if (DEPTH > 8) {
    means = means > 0 ? means : 0;
    means = means < MAX_VALUE ? means : MAX_VALUE;
  }
  return CONVERT_RUN (
      SAMPLE_TYPE, JOIN (as_int, RUN_WIDTH) (means + BIAS) << SHIFT);
}

/* Has ones in the samples to filter. */
INLINE Samples
run_lanes (Plane plane)
{
  if (STEP == 1)
    return (Samples) ((Sample) ~0);
  return CONVERT_RUN (
      SAMPLE_TYPE, -((Ints) plane.lanes >> RUN_INDICES % STEP & 1));
}

INLINE Samples
blend (Samples filtered, Samples original, Samples lanes)
{
  return (filtered & lanes) | (original & ~lanes);
}
