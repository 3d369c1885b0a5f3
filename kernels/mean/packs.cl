/* The arithmetic of clmean's modes, but for the plain box. It works on packs:
 * vectors of whole pixels, so that element i always holds lane i % STEP.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#if CPU_SHAPE
#include "packs-cpu.cl"
#else
#include "packs-gpu.cl"
#endif

/* One less than PACK_WIDTH where pixels have three samples. */
#define PACK_SAMPLES (PACK_WIDTH / STEP * STEP)

#define PACK_OF(type) JOIN (type, PACK_WIDTH)
#define CONVERT_PACK(type, pack) CONVERT_VECTOR (type, PACK_WIDTH, pack)

typedef PACK_OF (float) Floats;
typedef PACK_OF (int) Ints;

/* A float with this added has its integer in the low bits, which converts both
 * ways faster than a GPU's instructions do. It cancels out of differences. */
#define BIAS 0x1p23f

INLINE int
row_packs (Plane plane)
{
  return div_up (row_samples (plane), PACK_SAMPLES);
}

INLINE Samples
load_pack (INPUT (in), int y, int pack)
{
  return load_samples (ROW (in, y), pack * PACK_SAMPLES);
}

/* Reads nothing beyond the row, where another work-item may be writing. */
INLINE Samples
reload_pack (OUTPUT (out), int y, int pack)
{
  return load_clipped (ROW (out, y), pack * PACK_SAMPLES, row_samples (out));
}

INLINE void
store_pack (Samples samples, OUTPUT (out), int y, int pack)
{
  store_samples (samples, ROW (out, y), pack * PACK_SAMPLES, row_samples (out));
}

INLINE Ints
values_of (Plane plane, Samples samples)
{
  return CONVERT_PACK (int, samples) >> SHIFT (plane);
}

INLINE Ints
load_values (INPUT (in), int y, int pack)
{
  return values_of (in, load_pack (PASS (in), y, pack));
}

/* @values must lie from 0 to BIAS. */
INLINE Floats
biased (Ints values)
{
  return JOIN (as_float, PACK_WIDTH) (values | as_int (BIAS));
}

INLINE Floats
floats_of (Ints values)
{
  return biased (values) - BIAS;
}

/* Rounds means, which at 8 bits cannot stray far enough to need saturating. */
INLINE Samples
samples_of (Plane plane, Floats means)
{
  if (SAMPLE_BYTES > 1) {
    means = means > 0 ? means : 0;
    means = means < MAX_VALUE (plane) ? means : MAX_VALUE (plane);
  }
  return CONVERT_PACK (
      SAMPLE_TYPE, JOIN (as_int, PACK_WIDTH) (means + BIAS) << SHIFT (plane));
}

/* @lanes has a bit for each lane. */
INLINE Samples
mask_of_lanes (int lanes)
{
  return CONVERT_PACK (SAMPLE_TYPE, -((Ints) lanes >> PACK_INDICES % STEP & 1));
}

/* Has ones in the samples to filter. */
INLINE Samples
pack_lanes (Plane plane)
{
  return STEP == 1 ? (Samples) ((Sample) ~0) : mask_of_lanes (plane.lanes);
}

INLINE Samples
blend (Samples filtered, Samples original, Samples lanes)
{
  return (filtered & lanes) | (original & ~lanes);
}

/* Both add up elements of the same lane: those of a pack into four, and those
 * four into each. */
#if PACK_WIDTH == 4
#define FOLD_PACK(pack) (pack)
#elif STEP == 3
#define FOLD_PACK(pack) \
  (pack.s0123 + pack.s3456 + pack.s6789 + pack.s9abc + pack.scdef)
#else
#define FOLD_PACK(pack) ((pack.s0123 + pack.s4567) + (pack.s89ab + pack.scdef))
#endif

#if STEP == 1
#define FOLD_FOUR(four) ((four + four.s2301) + (four.s1032 + four.s3210))
#elif STEP == 2
#define FOLD_FOUR(four) (four + four.s2301)
#else
#define FOLD_FOUR(four) (four)
#endif
