/* Shrinking on a CPU: a work-item makes a band of rows, in runs of 16 pixels.
 * A vector holds a chunk of one area's row. Small areas have a faster way.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/vectors-cpu.cl"
#include "bars.cl"
#include "small-areas-cpu.cl"

/* Areas that are summed side by side, so that no sum waits for itself. */
#define BATCH 4
/* Rows of the output by which the cache is kept ahead. */
#define ROWS_AHEAD 4

/* A chunk has the terms of its pixels in turn; those of planar alpha fill a
 * half each. COLUMNS says whose each is. */
#if PLANAR_ALPHA
#define CHUNK_PIXELS 8
#define COLUMNS (Chunk) (0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7)
#elif STEP == 1
#define CHUNK_PIXELS 8
#define COLUMNS (Chunk) (0, 1, 2, 3, 4, 5, 6, 7)
#elif STEP == 2
#define CHUNK_PIXELS 8
#define COLUMNS (Chunk) (0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7)
#elif STEP == 3
#define CHUNK_PIXELS 5
#define COLUMNS (Chunk) (0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5)
#else
#define CHUNK_PIXELS 4
#define COLUMNS (Chunk) (0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3)
#endif

#if STEP == 1 && !PLANAR_ALPHA
typedef float8 Chunk;
#else
typedef float16 Chunk;
#endif

#define LOAD_FLOATS(length, from) \
  CONVERT_VECTOR (float, length, \
      CONVERT_VECTOR (int, length, LOAD_VECTOR (SAMPLE_TYPE, length, from)) >> \
          SHIFT (area->in))

/* The areas of 16 pixels. */
typedef struct {
  int left[16], top[16];
  /* Of the first tap. */
  float depth_x[16], depth_y[16];
  /* In bytes; 0 for an area that is not within the picture. */
  int offsets[16], alpha_offsets[16];
  int inside[16];
  /* The sums of the terms. Fewer than three are spread over all four. */
  float4 sums[16];
  float row_weights[MAX_AREA_SIDE + MAX_AREA_FADE][16];
} __attribute__ ((aligned (64))) Run;

INLINE bool
any_of (int16 flags)
{
  int8 eight = flags.lo | flags.hi;
  int4 four = eight.lo | eight.hi;

  return (four.x | four.y | four.z | four.w) != 0;
}

INLINE Chunk
load_chunk (
    global const uchar *bytes, global const uchar *alphas, const Area *area)
{
  global const Sample *from = (global const Sample *) bytes;

#if PLANAR_ALPHA
  float8 alpha = LOAD_FLOATS (8, (global const Sample *) alphas);

  if (has_quarters (area)) {
    alpha += 0.25f *
        LOAD_FLOATS (
            8, (global const Sample *) (alphas + area->alpha.quarters));
  }
  alpha = AS_WEIGHT (alpha);
  return (Chunk) (LOAD_FLOATS (8, from) * alpha, alpha);
#elif PACKED_ALPHA
  const int16 lanes = (int16) (0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3);
  Chunk values = LOAD_FLOATS (16, from);
  Chunk alpha =
      area->alpha.leads ? values.s000044448888cccc : values.s33337777bbbbffff;

  return (lanes == (area->alpha.leads ? 0 : 3) ? (Chunk) 1 : values) *
      AS_WEIGHT (alpha);
#elif STEP == 1
  return LOAD_FLOATS (8, from);
#else
  return LOAD_FLOATS (16, from);
#endif
}

INLINE float4
fold_chunk (Chunk chunk)
{
#if PLANAR_ALPHA
  float8 pairs = chunk.s08192a3b + chunk.s4c5d6e7f;

  return pairs.lo + pairs.hi;
#elif STEP == 1
  return chunk.lo + chunk.hi;
#elif STEP == 3
  return chunk.s0123 + chunk.s3456 + chunk.s6789 + chunk.s9abc + chunk.scdef;
#else
  float8 half_sum = chunk.lo + chunk.hi;

  return half_sum.lo + half_sum.hi;
#endif
}

/* Sums the chunks that start at tap @x of the BATCH areas from @first on. */
INLINE void
add_chunks (
    Chunk *sums, const Run *run, const Area *area, INPUT (in), int first, int x)
{
  global const uchar *row = (global const uchar *) (ROW (in, 0) + x * STEP);
  global const uchar *alphas =
      PLANAR_ALPHA ? (global const uchar *) alpha_at (area, x, 0) : row;
  Chunk columns[BATCH] = { 0 };

  for (int y = 0; y < area->taps; y++) {
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      columns[i] += run->row_weights[y][first + i] *
          load_chunk (row + run->offsets[first + i],
              PLANAR_ALPHA ? alphas + run->alpha_offsets[first + i] : row,
              area);
    }
    row += in.stride;
    alphas += area->alpha.plane.stride;
  }

#pragma unroll
  for (int i = 0; i < BATCH; i++) {
    Chunk depth = (COLUMNS + (float) x) + run->depth_x[first + i];

    sums[i] += columns[i] * WEIGHT_AT (Chunk, area, depth);
  }
}

/* Sums the areas as if all were within the picture. Returns their weights. */
INLINE Floats
sum_inside (Run *run, const Area *area, INPUT (in))
{
  Floats depth_x = LOAD_VECTOR (float, 16, run->depth_x), width = 0;
  Floats depth_y = LOAD_VECTOR (float, 16, run->depth_y), height = 0;

  for (int i = 0; i < area->taps; i++) {
    Floats weights = WEIGHT_AT (Floats, area, depth_y + (float) i);

    STORE_VECTOR (float, 16, weights, run->row_weights[i]);
    height += weights;
    width += WEIGHT_AT (Floats, area, depth_x + (float) i);
  }

  for (int first = 0; first < 16; first += BATCH) {
    Chunk sums[BATCH] = { 0 };

    for (int x = 0; x < area->taps; x += CHUNK_PIXELS)
      add_chunks (sums, run, area, PASS (in), first, x);
#pragma unroll
    for (int i = 0; i < BATCH; i++)
      run->sums[first + i] = fold_chunk (sums[i]);
  }
  return width * height;
}

INLINE Pixels
finish_run (const Run *run, Floats total, const Area *area)
{
  const float *all = (const float *) run->sums;
  Floats a = LOAD_VECTOR (float, 16, all);
  Floats b = LOAD_VECTOR (float, 16, all + 16);
  Floats c = LOAD_VECTOR (float, 16, all + 32);
  Floats d = LOAD_VECTOR (float, 16, all + 48);
  Floats even[2] = { (Floats) (a.even, b.even), (Floats) (c.even, d.even) };
  Floats odd[2] = { (Floats) (a.odd, b.odd), (Floats) (c.odd, d.odd) };
  Floats sums[4] = { (Floats) (even[0].even, even[1].even),
    (Floats) (odd[0].even, odd[1].even), (Floats) (even[0].odd, even[1].odd),
    (Floats) (odd[0].odd, odd[1].odd) };

  if (STEP < 3) {
    sums[0] += sums[2];
    sums[1] += sums[3];
  }
  if (STEP == 1 && !PLANAR_ALPHA)
    sums[0] += sums[1];
  return finish_pixels (sums, total, area);
}

/* Makes the pixels at the positions @x and @y; only @count of them matter. */
INLINE Pixels
make_run (Run *run, const Area *area, INPUT (in), long16 x, long16 y, int count)
{
  int16 left = CONVERT_VECTOR (int, 16, x >> 32);
  int16 top = CONVERT_VECTOR (int, 16, y >> 32);
  Floats total = 1;

  if (area->edge == GST_CL_EDGE_IGNORE &&
      !any_of ((left > -area->taps) & (left < in.width) & (top > -area->taps) &
          (top < in.height)))
    return area->background;

  STORE_VECTOR (int, 16, left, run->left);
  STORE_VECTOR (int, 16, top, run->top);
  if (area->edge == GST_CL_EDGE_WRAP) {
    for (int i = 0; i < 16; i++) {
      run->left[i] = resolve_index (run->left[i], in.width, area->edge);
      run->top[i] = resolve_index (run->top[i], in.height, area->edge);
    }
    left = LOAD_VECTOR (int, 16, run->left);
    top = LOAD_VECTOR (int, 16, run->top);
  }
  STORE_VECTOR (
      float, 16, first_depth (CONVERT_VECTOR (uint, 16, x)), run->depth_x);
  STORE_VECTOR (
      float, 16, first_depth (CONVERT_VECTOR (uint, 16, y)), run->depth_y);

  /* A chunk would weigh in the neighbours of a lone tap. */
  int16 inside = (left >= 0) & (left <= in.width - area->taps) & (top >= 0) &
      (top <= in.height - area->taps) & ((int16) area->taps > 1);

  if (any_of (inside)) {
    left &= inside;
    top &= inside;
    STORE_VECTOR (int, 16, top *in.stride + left * PIXEL_BYTES, run->offsets);
    if (PLANAR_ALPHA) {
      STORE_VECTOR (int, 16,
          top * area->alpha.plane.stride + left * PIXEL_BYTES,
          run->alpha_offsets);
    }
    total = sum_inside (run, area, PASS (in));
    total = inside ? total : (Floats) 1;
  }

  if (any_of (~inside)) {
    STORE_VECTOR (int, 16, inside, run->inside);
    for (int i = 0; i < 16; i++) {
      if (!run->inside[i]) {
        run->sums[i] = i >= count
            ? (float4) 1
            : average_at_edge (area, PASS (in),
                  (int2) (run->left[i], run->top[i]),
                  (float2) (run->depth_x[i], run->depth_y[i]));
      }
    }
  }
  return finish_run (run, total, area);
}

/* A run crosses the input's rows, so the CPU does not see the next ones coming.
 * Asks for the rows that are new to the area at @at. */
INLINE void
prefetch_area (const Area *area, INPUT (in), long2 at)
{
  int x = (int) (at.x >> 32), y = (int) (at.y >> 32);

  if ((uint) x < (uint) in.width && y >= 0 && y + area->taps <= in.height) {
    for (int row = y; row < y + area->taps - 1; row++)
      PREFETCH (ROW (in, row) + x * STEP);
  }
}

INLINE void
shrink (const Area *area, INPUT (in), OUTPUT (out))
{
  long16 across_x = COLUMN_NUMBERS (long16) * area->across.x;
  long16 across_y = COLUMN_NUMBERS (long16) * area->across.y;
  int2 rows = band_rows (out.height);
  Pixel kept = kept_lanes (out);
  Run run;

  for (int y = rows.x; y < rows.y; y++) {
    for (int x = 0, count; x < out.width; x += count) {
      long2 at = area->origin + (long) x * area->across + (long) y * area->down;
      global uchar *to = (global uchar *) (ROW (out, y) + x * STEP);
      int stretch = measure_stretch (area, in, at, out.width - x);

      count = GREATER (stretch, 16);
      for (long i = 0; i < count; i += 16) {
        prefetch_area (
            area, PASS (in), at + i * area->across + ROWS_AHEAD * area->down);
      }

      if (stretch > 0) {
        make_stretch (area, PASS (in), at, to, stretch);
      } else {
        write_pixels (make_run (&run, area, PASS (in), at.x + across_x,
                          at.y + across_y, out.width - x),
            to, 4 * row_words (out) - x * PIXEL_BYTES, kept);
      }
    }
  }
}
