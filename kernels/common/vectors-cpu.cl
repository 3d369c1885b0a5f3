/* Runs of samples as vectors, for the CPU's kernels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "picture.cl"

/* A file that keeps its samples narrow can ask for a cache line of them. */
#if HAS_WIDE_VECTORS && defined(LINE_VECTORS) && SAMPLE_BYTES == 1
#define VECTOR_SAMPLES 64
#elif HAS_WIDE_VECTORS && (defined(LINE_VECTORS) || SAMPLE_BYTES == 1)
#define VECTOR_SAMPLES 32
#else
#define VECTOR_SAMPLES 16
#endif

typedef JOIN (SAMPLE_TYPE, VECTOR_SAMPLES) Vector;

/* Macros, because they serve every address space. */
#define LOAD(from) LOAD_VECTOR (SAMPLE_TYPE, VECTOR_SAMPLES, from)
#define STORE(vector, to) STORE_VECTOR (SAMPLE_TYPE, VECTOR_SAMPLES, vector, to)

/* Writes the low three bytes of each of 16 words side by side. */
#define STORE_TRIPLES(pixels, to) \
  do { \
    uchar16 a = as_uchar16 ((pixels).s0123), b = as_uchar16 ((pixels).s4567); \
    uchar16 c = as_uchar16 ((pixels).s89ab), d = as_uchar16 ((pixels).scdef); \
    STORE_VECTOR (uchar, 16, ((uchar16) (a.s01245689, a.sacde, b.s0124)), to); \
    STORE_VECTOR (uchar, 16, ((uchar16) (b.s5689acde, c.s01245689)), to + 16); \
    STORE_VECTOR ( \
        uchar, 16, ((uchar16) (c.sacde, d.s0124, d.s5689acde)), to + 32); \
  } while (0)

/* Where in a row of @plane the samples to filter are: all ones in those of
 * LOAD (pattern.samples + x % STEP) for the vector at sample x. */
typedef struct {
  Sample samples[VECTOR_SAMPLES + STEP];
} LanePattern;

INLINE void
find_lanes (LanePattern *pattern, Plane plane)
{
  for (int i = 0; i < VECTOR_SAMPLES + STEP; i++)
    pattern->samples[i] = filters_lane (plane, i % STEP) ? ~0 : 0;
}

/* Takes the lanes to filter from @filtered, and the others from @row. */
INLINE Vector
merge_lanes (Vector filtered, global const Sample *row, int x,
    const LanePattern *pattern)
{
  if (STEP == 1)
    return filtered;

  Vector lanes = LOAD (pattern->samples + (uint) x % STEP);
  return (filtered & lanes) | (LOAD (row + x) & ~lanes);
}

/* Stores at sample @x what fits in a row of @length samples. */
INLINE void
store_clipped (Vector vector, global Sample *row, int x, int length)
{
  if (x + VECTOR_SAMPLES <= length) {
    STORE (vector, row + x);
  } else {
    Sample samples[VECTOR_SAMPLES];

    STORE (vector, samples);
    for (int i = 0; x + i < length; i++)
      row[x + i] = samples[i];
  }
}
