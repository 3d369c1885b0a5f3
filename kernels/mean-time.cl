/* The mean over time. Sums are integers, so they never drift.
 *
 * A history block holds a sum for each run, and then a ring of frames.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Holds 128 samples. */
#if SAMPLE_BYTES == 1
#define SUM_TYPE ushort
#else
#define SUM_TYPE uint
#endif

typedef RUN_OF (SUM_TYPE) Sums;

typedef struct {
  global Sums *sums;
  global Samples *frames;
  int frame_runs;
  /* Its number of frames, the place of the new one, and the frames before. */
  int length, place, seen;
} Ring;

INLINE Ring
open_ring (global uchar *history, Plane plane, int4 state)
{
  int frame_runs = row_runs (plane) * plane.height;
  global Sums *sums = CONTENTS (Sums, history);

  return (Ring){ sums, (global Samples *) (sums + frame_runs), frame_runs,
    state.x, state.y, state.z };
}

/* Puts @samples in place of the oldest, and returns the new sums. */
INLINE Sums
push_run (Ring ring, int index, Samples samples)
{
  global Samples *oldest = ring.frames + (ring.place * ring.frame_runs + index);
  Sums sums = CONVERT_RUN (SUM_TYPE, samples);

  if (ring.seen > 0)
    sums += ring.sums[index];
  if (ring.seen == ring.length)
    sums -= CONVERT_RUN (SUM_TYPE, *oldest);
  ring.sums[index] = sums;
  *oldest = samples;
  return sums;
}

INLINE Samples
without_low_bits (Samples samples)
{
  return samples >> (Samples) SHIFT;
}

RUN_KERNEL
mean_of_latest (INPUT (in), OUTPUT (out), global uchar *restrict history,
    int4 state, float share)
{
  Ring ring = open_ring (history, in, state);
  Samples lanes = run_lanes (in);
  int runs = row_runs (in);

  FOR_MY_ROWS (y, in.height) {
    FOR_MY_RUNS (run, runs) {
      Samples samples = load_run (PASS (in), y, run);
      Sums sums = push_run (ring, y * runs + run, without_low_bits (samples));
      Floats mean = (biased (CONVERT_RUN (int, sums)) - BIAS) * share;

      store_run (blend (samples_of (mean), samples, lanes), PASS (out), y, run);
    }
  }
}

/* @table has each frame's share, newest first. The sums are kept up, because
 * the weights may be unset at any frame. */
RUN_KERNEL
weighted_mean_of_latest (INPUT (in), OUTPUT (out),
    global uchar *restrict history, int4 state,
    global const float *restrict table)
{
  Ring ring = open_ring (history, in, state);
  global const float *shares = CONTENTS (float, table);
  Samples lanes = run_lanes (in);
  int runs = row_runs (in);
  int count = ring.seen < ring.length ? ring.seen + 1 : ring.length;

  FOR_MY_ROWS (y, in.height) {
    FOR_MY_RUNS (run, runs) {
      int index = y * runs + run;
      Samples samples = load_run (PASS (in), y, run);
      Floats newest = biased (values_of (samples)), change = 0;

      for (int age = 1; age < count; age++) {
        int place = ring.place - age + (age > ring.place ? ring.length : 0);
        Samples older = ring.frames[place * ring.frame_runs + index];

        change += shares[age] * (biased (CONVERT_RUN (int, older)) - newest);
      }
      push_run (ring, index, without_low_bits (samples));
      store_run (blend (samples_of (newest - BIAS + change), samples, lanes),
          PASS (out), y, run);
    }
  }
}

/* At 16 bits, the sums last for 2^48 frames. */
RUN_KERNEL
mean_of_all (INPUT (in), OUTPUT (out), global uchar *restrict history,
    int first, float share)
{
  global RUN_OF (ulong) *totals = CONTENTS (RUN_OF (ulong), history);
  Samples lanes = run_lanes (in);
  int runs = row_runs (in);

  FOR_MY_ROWS (y, in.height) {
    FOR_MY_RUNS (run, runs) {
      Samples samples = load_run (PASS (in), y, run);
      RUN_OF (ulong) sums = CONVERT_RUN (ulong, without_low_bits (samples));

      if (!first)
        sums += totals[y * runs + run];
      totals[y * runs + run] = sums;
      store_run (blend (samples_of (CONVERT_RUN (float, sums) * share), samples,
                     lanes),
          PASS (out), y, run);
    }
  }
}
