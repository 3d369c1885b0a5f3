/* The first half of a tile on a CPU: its rows of a plane, resampled down and
 * then turned, so that a vector holds one column.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#define AT_ONCE 16

#include "values.cl"

/* Vectors that share the work of finding a tap. */
#define RUN_VECTORS 4

/* The places in two vectors of what the first and the second get, when they
 * exchange blocks of @size elements. */
#define FIRST_GETS(size, i) (i & size ? 16 + i - size : i)
#define SECOND_GETS(size, i) (i & size ? 16 + i : i + size)
#define FOUR(gets, size, i) \
  gets (size, (i)), gets (size, (i + 1)), gets (size, (i + 2)), \
      gets (size, (i + 3))
#define ALL(gets, size) \
  FOUR (gets, size, 0), FOUR (gets, size, 4), FOUR (gets, size, 8), \
      FOUR (gets, size, 12)

#define EXCHANGE(vectors, size) \
  _Pragma ("unroll") for (int i = 0; i < 16; i++) { \
    Ints a = vectors[i], b = vectors[i | size]; \
\
    if (!(i & size)) { \
      vectors[i] = SHUFFLE (a, b, ALL (FIRST_GETS, size)); \
      vectors[i | size] = SHUFFLE (a, b, ALL (SECOND_GETS, size)); \
    } \
  }

/* Swaps the rows and columns of 16 vectors. */
INLINE void
transpose (Ints *vectors)
{
  EXCHANGE (vectors, 1)
  EXCHANGE (vectors, 2)
  EXCHANGE (vectors, 4)
  EXCHANGE (vectors, 8)
}

/* What a plane's samples are multiplied by. */
typedef enum {
  NO_WEIGHTS,
  PACKED_ALPHA,
  PLANAR_ALPHA,
  /* The same, with no samples: they are the weights of its colour. */
  ONLY_WEIGHTS,
} Weighing;

/* The rows of a tile in one plane of the input. */
typedef struct {
  global const uchar *in_bytes;
  Plane plane, alpha;
  int alpha_lane;
  bool is_interlaced;
  Weighing weighing;
  /* In samples; the second is a multiple of 16. */
  int start, length;
} Source;

INLINE Floats
load_values (INPUT (in), int x, int y, const bool is_deep)
{
  global const uchar *row = COMPONENT_ROW (in, in, y);

  if (!is_deep)
    return TO_FLOATS (
        CONVERT_VECTOR (int, 16, LOAD_VECTOR (uchar, 16, row + x)));
  return TO_FLOATS (
      CONVERT_VECTOR (
          int, 16, LOAD_VECTOR (ushort, 16, (global const ushort *) row + x)) >>
      (int) in.shift);
}

/* The sums of alpha's pairs in a row, for 16 samples of chroma from @x on. */
INLINE Floats
sum_alpha_pairs (INPUT (alpha), int x, int y)
{
  Floats first = load_values (PASS (alpha), 2 * x, y, false);
  Floats second = load_values (PASS (alpha), 2 * x + 16, y, false);
  Floats left = (Floats) (first.even, second.even);

  return left +
      (2 * (x + PLACES) + 1 < alpha.width ? (Floats) (first.odd, second.odd)
                                          : left);
}

INLINE Floats
load_weighed (const Source *source, int x, int y)
{
  global const uchar *bytes = source->in_bytes;
  bool is_deep = source->plane.depth > 8;
  Floats values = load_values (bytes, source->plane, x, y, is_deep), alphas;

  if (source->weighing == PACKED_ALPHA) {
    alphas = source->alpha_lane == 0 ? values.s000044448888cccc
                                     : values.s33337777bbbbffff;
    values = PLACES % 4 == source->alpha_lane ? (Floats) 1 : values;
  } else if (source->plane.sub_x == 1) {
    alphas = load_values (bytes, source->alpha, x, y, is_deep);
  } else {
    int2 rows = alpha_rows_of (y, source->alpha, source->is_interlaced);

    alphas = 0.25f *
        (sum_alpha_pairs (bytes, source->alpha, x, rows.x) +
            sum_alpha_pairs (bytes, source->alpha, x, rows.y));
  }
  return (alphas + LEAST_ALPHA) *
      (source->weighing == ONLY_WEIGHTS ? (Floats) 1 : values);
}

/* Adds @count taps to @length vectors of one row, from (@x, @y) of the input
 * on. Its vectors lie 16 apart in @sums, between those of other rows. */
INLINE void
sum_run (global Floats *sums, const Source *source, int x, int y, int spacing,
    global const float *weights, int count, bool afresh, const int length,
    const bool is_deep, const bool is_weighed)
{
  Plane in = source->plane;
  global const uchar *in_bytes = source->in_bytes;
  Floats run[RUN_VECTORS] = { 0 };

#pragma unroll 1
  for (int tap = 0; tap < count; tap++, y += spacing) {
    /* Rows are too short for the CPU to see the next tile coming. */
    PREFETCH (
        COMPONENT_ROW (in, in, y) + ((x + 2 * source->length) << is_deep));
#pragma unroll
    for (int i = 0; i < RUN_VECTORS; i++) {
      if (i >= length)
        continue;
      run[i] += weights[tap] *
          (is_weighed ? load_weighed (source, x + 16 * i, y)
                      : load_values (PASS (in), x + 16 * i, y, is_deep));
    }
  }
#pragma unroll
  for (int i = 0; i < RUN_VECTORS; i++) {
    if (i < length)
      sums[16 * i] = afresh ? run[i] : sums[16 * i] + run[i];
  }
}

INLINE void
sum_down (global Floats *sums, const Source *source, int y, int spacing,
    global const float *weights, int count, bool afresh, const bool is_deep,
    const bool is_weighed)
{
#define SUM_RUN(length) \
  sum_run (sums + x, source, source->start + x, y, spacing, weights, count, \
      afresh, length, is_deep, is_weighed)

  int x = 0;

  /* The shorter of two fields can lack the last tap. */
  count -= y + (count - 1) * spacing >= source->plane.height;
  for (; !is_weighed && x + 16 * RUN_VECTORS <= source->length;
       x += 16 * RUN_VECTORS)
    SUM_RUN (RUN_VECTORS);
  for (; x < source->length; x += 16)
    SUM_RUN (1);
}

/* Fills @columns with a vector for each of @source's samples, which has the
 * output's @rows rows from @top on. */
WIDE_STAGE void
make_columns (global Floats *columns, Source source, Plan plan, GstClTaps taps,
    int top, int rows)
{
  for (int row = 0; row < rows; row++) {
    for (int done = 0; done < taps.count; done += CHUNK_TAPS) {
#define SUM_DOWN(is_deep, is_weighed) \
  sum_down (columns + row, &source, \
      FIRSTS (plan, taps)[top + row] + done * taps.spacing, \
      taps.spacing, WEIGHTS (plan, taps, top + row) + done, \
      clamp_index (taps.count - done, CHUNK_TAPS + 1), done == 0, is_deep, \
      is_weighed)

      if (source.weighing != NO_WEIGHTS)
        SUM_DOWN (source.plane.depth > 8, true);
      else if (source.plane.depth > 8)
        SUM_DOWN (true, false);
      else
        SUM_DOWN (false, false);
    }
  }

  for (int x = 0; x < source.length; x += 16) {
    Ints vectors[16];

    /* Stale scratch could be denormal, and so slow. */
    for (int row = rows; row < 16; row++)
      columns[x + row] = 0;
#pragma unroll
    for (int i = 0; i < 16; i++)
      vectors[i] = AS_INTS (columns[x + i]);
    transpose (vectors);
#pragma unroll
    for (int i = 0; i < 16; i++)
      columns[x + i] = AS_FLOATS (vectors[i]);
  }
}
