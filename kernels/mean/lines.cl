/* The means of lines, which are rows or columns: from totals to paint.
 *
 * Sums are of differences from the picture's first pixel, the pivot, so that a
 * flat picture has exactly its own mean whatever the weights.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "packs.cl"

/* The parameters for a plane's results, which the host reads too. From @place.x
 * on, each line has a mean for each lane, and from @place.y on their weights.
 * A line without weight has the pivot as its mean. */
#define RESULTS global float *restrict results, int2 place
#define MEANS (CONTENTS (float, results) + place.x)
#define MEAN_WEIGHTS (CONTENTS (float, results) + place.y)

typedef struct {
  Floats sum, weight;
} Total;

/* A line's weight. Only beside alpha do the lanes of a pixel differ in it. */
#if STEP == 4
typedef float4 Weight;
#define WEIGHT_OF(four) (four)
#else
typedef float Weight;
#define WEIGHT_OF(four) (four).x
#endif

/* What is transparent weighs this much, which tells only where all is. */
#define FAINTEST_ALPHA 0x1p-110f

/* Makes weights of biased @alphas. Alpha's own @lane gets the plain mean. */
INLINE Floats
weights_of_alphas (Floats alphas, int lane)
{
  Floats weights = alphas > BIAS ? alphas - BIAS : FAINTEST_ALPHA;

  return STEP == 4 ? (PACK_INDICES % 4 == lane ? 1 : weights) : weights;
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

/* Adds up the pixels of a pack. */
INLINE float4
fold_pack (Floats pack)
{
  float4 four = FOLD_PACK (pack);

  return FOLD_FOUR (four);
}

/* @pivot is not biased. */
INLINE void
store_line (RESULTS, int line, float4 pivot, float4 sum, Weight weight)
{
  float4 mean = weight > 0 ? pivot + sum / weight : pivot;
  float means[4], weights[4];

  STORE_VECTOR (float, 4, mean, means);
  STORE_VECTOR (float, 4, (float4) (weight), weights);
#pragma unroll
  for (int lane = 0; lane < STEP; lane++) {
    MEANS[line * STEP + lane] = means[lane];
    MEAN_WEIGHTS[line * STEP + lane] = weights[lane];
  }
}

/* Reads nothing of the next line, which may be being written. */
INLINE float4
load_lanes (global const float *lanes)
{
  return (float4) (lanes[0], lanes[1 % STEP], lanes[2 % STEP], lanes[3 % STEP]);
}

INLINE float4
load_line (RESULTS, int line)
{
  return load_lanes (MEANS + line * STEP);
}

/* Adds line @line to a sum about the mean of line 0. */
INLINE void
add_line (RESULTS, int line, float4 *sum, Weight *weight)
{
  Weight line_weight = WEIGHT_OF (load_lanes (MEAN_WEIGHTS + line * STEP));

  *sum += line_weight *
      (load_line (results, place, line) - load_line (results, place, 0));
  *weight += line_weight;
}

/* Each pixel of @total is a line. @pivot is biased. */
INLINE void
store_columns (RESULTS, int pack, Floats pivot, Total total)
{
  Floats change = total.weight > 0 ? total.sum / total.weight : 0;
  float means[PACK_WIDTH], weights[PACK_WIDTH];

  STORE_VECTOR (float, PACK_WIDTH, pivot - BIAS + change, means);
  STORE_VECTOR (float, PACK_WIDTH, total.weight, weights);
#pragma unroll
  for (int i = 0; i < PACK_SAMPLES; i++) {
    MEANS[pack * PACK_SAMPLES + i] = means[i];
    MEAN_WEIGHTS[pack * PACK_SAMPLES + i] = weights[i];
  }
}

/* What to put in a pack, and in which of its samples. */
typedef struct {
  Samples samples, lanes;
} Paint;

INLINE Paint
paint_of (Plane plane, Floats means, Floats weights)
{
  return (Paint){ samples_of (means),
    pack_lanes (plane) & CONVERT_PACK (SAMPLE_TYPE, weights > 0) };
}

INLINE Paint
paint_of_line (Plane plane, RESULTS, int line)
{
  return paint_of (plane,
      EVERY_PIXEL (LOAD_VECTOR (float, 4, MEANS + line * STEP)),
      MEAN_WEIGHTS[line * STEP]);
}

INLINE Paint
paint_of_columns (Plane plane, RESULTS, int pack)
{
  return paint_of (plane,
      LOAD_VECTOR (float, PACK_WIDTH, MEANS + pack * PACK_SAMPLES),
      LOAD_VECTOR (float, PACK_WIDTH, MEAN_WEIGHTS + pack * PACK_SAMPLES));
}
