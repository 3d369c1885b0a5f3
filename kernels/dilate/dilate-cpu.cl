/* Morphology on a CPU.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define LINE_VECTORS
#include "../common/vectors-cpu.cl"
#include "dilate.cl"

/* Vectors that share the work of finding a tap. They span at most GUARD. */
#define CHUNK_VECTORS (GUARD / (int) sizeof (Vector))
#define CHUNK_SAMPLES (CHUNK_VECTORS * VECTOR_SAMPLES)
/* Rows that share their loads in a 3x3. */
#define BATCH_ROWS 4

#define EVERY_SAMPLE(value) ((Vector) (Sample) (value))

#define COUNT_8(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7
constant Sample positions[] = { COUNT_8 (0), COUNT_8 (8), COUNT_8 (16),
  COUNT_8 (24), COUNT_8 (32), COUNT_8 (40), COUNT_8 (48), COUNT_8 (56) };

INLINE Vector
larger (Vector a, Vector b)
{
  return a > b ? a : b;
}

/* The inverted samples from @x on, which may lie partly outside the row. */
INLINE Vector
load_at_edge (global const Sample *row, int x, int length, int2 mode)
{
  Vector position = LOAD (positions);
  Vector first = EVERY_SAMPLE (clamp_index (-x, VECTOR_SAMPLES + 1));
  Vector end = EVERY_SAMPLE (clamp_index (length - x, VECTOR_SAMPLES + 1));

  return (position >= first) & (position < end)
      ? LOAD (row + x) ^ EVERY_SAMPLE (mode.x)
      : EVERY_SAMPLE (mode.y);
}

/* Past the end of an output's row, another band may be writing. */
INLINE Vector
load_output (OUTPUT (out), int x, int y)
{
  if (x + VECTOR_SAMPLES <= row_samples (out))
    return LOAD (ROW (out, y) + x);

  Sample samples[VECTOR_SAMPLES] = { 0 };

  for (int i = 0; x + i < row_samples (out); i++)
    samples[i] = ROW (out, y)[x + i];
  return LOAD (samples);
}

INLINE void
store_vector (OUTPUT (out), INPUT (original), const LanePattern *pattern, int x,
    int y, Vector vector)
{
  vector &= EVERY_SAMPLE (HIGH_BITS (out));
  if (!filters_all_lanes (out))
    vector = merge_lanes (vector, ROW (original, y), x, pattern);
  store_clipped (vector, ROW (out, y), x, row_samples (out));
}

INLINE void
add_tap (Vector *best, INPUT (in), int x, int y, int2 mode)
{
  int length = in.width * STEP;

  if (y < 0 || y >= in.height || x <= -CHUNK_SAMPLES || x >= length) {
#pragma unroll
    for (int i = 0; i < CHUNK_VECTORS; i++)
      best[i] = larger (best[i], EVERY_SAMPLE (mode.y));
  } else if (x < 0 || x + CHUNK_SAMPLES > length) {
    /* Positions before the first wrap round, and so are past the last too. */
    int first = clamp_index (-x, CHUNK_SAMPLES);
    int last = clamp_index (length - 1 - x, CHUNK_SAMPLES);
    Vector position = LOAD (positions) - EVERY_SAMPLE (first);

#pragma unroll
    for (int i = 0; i < CHUNK_VECTORS; i++) {
      Vector samples = LOAD (ROW (in, y) + x + i * VECTOR_SAMPLES);

      best[i] = larger (best[i],
          position <= EVERY_SAMPLE (last - first)
              ? samples ^ EVERY_SAMPLE (mode.x)
              : EVERY_SAMPLE (mode.y));
      position += EVERY_SAMPLE (VECTOR_SAMPLES);
    }
  } else {
#pragma unroll
    for (int i = 0; i < CHUNK_VECTORS; i++) {
      best[i] = larger (best[i],
          LOAD (ROW (in, y) + x + i * VECTOR_SAMPLES) ^ EVERY_SAMPLE (mode.x));
    }
  }
}

/* One vector of each row from @top up to @end, BATCH_ROWS at most. */
INLINE void
gather_batch (OUTPUT (out), INPUT (in), INPUT (original),
    const LanePattern *pattern, int2 mode, int x, int top, int end,
    bool at_edge)
{
  Vector invert = EVERY_SAMPLE (mode.x), rows[BATCH_ROWS + 2];

#pragma unroll
  for (int i = 0; i < BATCH_ROWS + 2; i++) {
    global const Sample *row = ROW (in, clamp_index (top + i - 1, in.height));
    Vector sides = at_edge
        ? larger (load_at_edge (row, x - STEP, in.width * STEP, mode),
              load_at_edge (row, x + STEP, in.width * STEP, mode))
        : larger (
              LOAD (row + x - STEP) ^ invert, LOAD (row + x + STEP) ^ invert);

    rows[i] = larger (LOAD (row + x) ^ invert, sides);
  }

#pragma unroll
  for (int i = 0; i < BATCH_ROWS; i++) {
    Vector best = larger (larger (rows[i], rows[i + 1]), rows[i + 2]);

    /* So many rows at once defeat the CPU's own prefetching. */
    if (!at_edge && top + 2 * BATCH_ROWS < in.height) {
      PREFETCH (ROW (in, top + i + BATCH_ROWS + 1) + x);
      PREFETCH (ROW (out, top + i + BATCH_ROWS) + x);
    }
    if (at_edge && is_edge_row (in, top + i))
      best = larger (best, EVERY_SAMPLE (mode.y));
    if (!at_edge || top + i < end) {
      store_vector (
          PASS (out), PASS (original), pattern, x, top + i, best ^ invert);
    }
  }
}

STAGE void
gather_band_3x3 (
    OUTPUT (out), INPUT (in), INPUT (original), int2 mode, int2 band)
{
  LanePattern pattern;

  find_lanes (&pattern, out);
  for (int y = band.x; y < band.y; y += BATCH_ROWS) {
    bool inner_rows = y > 0 && y + BATCH_ROWS < band.y;

    for (int x = 0; x < row_samples (out); x += VECTOR_SAMPLES) {
      for (; inner_rows && x > 0 && x + VECTOR_SAMPLES <= (in.width - 1) * STEP;
           x += VECTOR_SAMPLES) {
        gather_batch (PASS (out), PASS (in), PASS (original), &pattern, mode, x,
            y, band.y, false);
      }
      gather_batch (PASS (out), PASS (in), PASS (original), &pattern, mode, x,
          y, band.y, true);
    }
  }
}

INLINE void
gather_plane_3x3 (OUTPUT (out), INPUT (in), INPUT (original), int2 mode)
{
  gather_band_3x3 (
      PASS (out), PASS (in), PASS (original), mode, band_rows (out.height));
}

INLINE void
fill (global Sample *line, int length, int value)
{
  for (int x = 0; x < length; x += VECTOR_SAMPLES)
    STORE (EVERY_SAMPLE (value), line + x);
}

/* Adds the input's row @y to @running, and returns the new vector at @x. */
INLINE Vector
add_row (global Sample *running, INPUT (in), int x, int y, int2 mode)
{
  Vector best = larger (LOAD (running + x),
      y >= 0 && y < in.height ? LOAD (ROW (in, y) + x) ^ EVERY_SAMPLE (mode.x)
                              : EVERY_SAMPLE (mode.y));

  STORE (best, running + x);
  return best;
}

/* From a @line whose samples stand for @covered pixels each, the largest of
 * four times as many, or of @wanted. */
INLINE Vector
widen (global const Sample *line, int covered, int wanted)
{
#define TAP(n) \
  LOAD (line + clamp_index (n * covered, wanted - covered + 1) * STEP)
  return larger (larger (LOAD (line), TAP (1)), larger (TAP (2), TAP (3)));
}

/* Widens the samples of @line until one more widen () reaches @wanted pixels,
 * for the first @width pixels. Returns how many each stands for by then. */
INLINE int
widen_nearly (global Sample *line, int width, int wanted)
{
  int covered = 1;

  for (; 4 * covered < wanted; covered *= 4) {
    int needed = (width + wanted - 4 * covered) * STEP;

    for (int x = 0; x < needed; x += VECTOR_SAMPLES)
      STORE (widen (line + x, covered, wanted), line + x);
  }
  return covered;
}

/* Down the columns this is van Herk's method: every window is the end of one
 * group of rows of its height and the start of the next. The ends wait in
 * @out. */
INLINE void
gather_band_of_windows (OUTPUT (out), INPUT (in), INPUT (original), int2 mode,
    int4 extent, global Sample *running, global Sample *line, int2 band,
    const bool cross)
{
  int2 size = extent.yw - extent.xz + 1;
  int length = row_samples (out), before = -extent.x * STEP;
  LanePattern pattern;

  find_lanes (&pattern, out);
  for (int top = band.x; top < band.y; top += size.y) {
    fill (running, length, 0);
    for (int y = top + size.y - 1; y >= top; y--) {
      for (int x = 0; x < length; x += VECTOR_SAMPLES) {
        Vector end = add_row (running, PASS (in), x, y + extent.z, mode);

        if (y < band.y)
          store_clipped (end, ROW (out, y), x, length);
      }
    }

    fill (running, length, 0);
    for (int y = top; y < top + size.y && y < band.y; y++) {
      fill (line, before, mode.y);
      for (int x = 0; x < length; x += VECTOR_SAMPLES) {
        Vector start = add_row (running, PASS (in), x, y + extent.w, mode);
        Vector column = larger (start, load_output (PASS (out), x, y));

        /* A cross has the column at its middle alone. */
        if (cross) {
          store_clipped (column, ROW (out, y), x, length);
          column = LOAD (ROW (in, y) + x) ^ EVERY_SAMPLE (mode.x);
        }
        STORE (column, line + before + x);
      }
      fill (line + before + in.width * STEP, extent.y * STEP, mode.y);

      int covered = widen_nearly (line, in.width, size.x);

      for (int x = 0; x < length; x += VECTOR_SAMPLES) {
        Vector best = widen (line + x, covered, size.x);

        /* Memory is idle here, and the next group would wait for it. */
        PREFETCH (ROW (in, clamp_index (y + extent.w + 1, in.height)) + x);
        PREFETCH (ROW (out, clamp_index (y + size.y, out.height)) + x);
        if (cross)
          best = larger (best, load_output (PASS (out), x, y));
        store_vector (PASS (out), PASS (original), &pattern, x, y,
            best ^ EVERY_SAMPLE (mode.x));
      }
    }
  }
}

#define WINDOW_STAGE(name, cross) \
  STAGE void name (OUTPUT (out), INPUT (in), INPUT (original), int2 mode, \
      int4 extent, global Sample *running, global Sample *line, int2 band) \
  { \
    gather_band_of_windows (PASS (out), PASS (in), PASS (original), mode, \
        extent, running, line, band, cross); \
  }

WINDOW_STAGE (gather_band_of_rectangles, false)
WINDOW_STAGE (gather_band_of_crosses, true)

INLINE void
gather_band_of_either (OUTPUT (out), INPUT (in), INPUT (original), int2 mode,
    int4 extent, bool cross, global Sample *running, global Sample *line)
{
  if (cross) {
    gather_band_of_crosses (PASS (out), PASS (in), PASS (original), mode,
        extent, running, line, band_rows (out.height));
  } else {
    gather_band_of_rectangles (PASS (out), PASS (in), PASS (original), mode,
        extent, running, line, band_rows (out.height));
  }
}

/* A rectangle or a @cross in one pass over memory; @extent is left, right, top,
 * bottom. Each band has two @lines, for the running maximum and for the work
 * along a row. */
BAND_KERNEL
gather_window (PICTURES, int2 mode, int4 extent, int cross,
    global Sample *lines, int line_samples)
{
  lines = CONTENTS (Sample, lines) + 2 * get_global_id (0) * line_samples;
  FILTER_PLANES (original, out, gather_band_of_either,
      (PLANES, mode, extent, cross, lines, lines + line_samples));
}

/* Adds the first cell of each stroke to a line, the longest strokes first.
 * Between two lengths the line is widened by their difference, so that in the
 * end each cell has grown to its stroke. */
STAGE void
gather_band_of_strokes (OUTPUT (out), INPUT (in), INPUT (original), int2 mode,
    global const GstClStrokeTap *strokes, int count, global Sample *line,
    int2 band)
{
  LanePattern pattern;
  /* With the row's padding, which must not come from stale scratch. */
  int columns = (row_samples (out) + STEP - 1) / STEP;
  int bottom = INT_MIN;

  find_lanes (&pattern, out);
  for (int stroke = 0; stroke < count; stroke++)
    bottom = strokes[stroke].y > bottom ? strokes[stroke].y : bottom;

  for (int y = band.x; y < band.y; y++) {
    global const Sample *next_in =
        ROW (in, clamp_index (y + bottom + 1, in.height));

    for (int first = 0, end = 0, cells = 0; cells != 1; first = end) {
      int longer = cells;

      cells = first < count ? strokes[first].cells : 1;
      while (end < count && strokes[end].cells == cells)
        end++;

      int width = columns + cells - 1, wanted = longer - cells + 1;
      int covered = widen_nearly (line, width, wanted);

      for (int x = 0; x < width * STEP; x += CHUNK_SAMPLES) {
        Vector best[CHUNK_VECTORS] = { 0 };

#pragma unroll
        for (int i = 0; i < CHUNK_VECTORS; i++) {
          if (first > 0)
            best[i] = widen (line + x + i * VECTOR_SAMPLES, covered, wanted);
        }
        for (int stroke = first; stroke < end; stroke++) {
          add_tap (best, PASS (in), x + strokes[stroke].x * STEP,
              y + strokes[stroke].y, mode);
        }
#pragma unroll
        for (int i = 0; i < CHUNK_VECTORS; i++) {
          int at = x + i * VECTOR_SAMPLES;

          if (cells > 1) {
            STORE (best[i], line + at);
          } else if (at < row_samples (out)) {
            PREFETCH (next_in + at);
            PREFETCH (ROW (out, clamp_index (y + 1, out.height)) + at);
            store_vector (PASS (out), PASS (original), &pattern, at, y,
                best[i] ^ EVERY_SAMPLE (mode.x));
          }
        }
      }
    }
  }
}

/* Any mask in one pass over memory. Each band has one of @lines. */
BAND_KERNEL
gather_strokes (PICTURES, int2 mode, global const GstClStrokeTap *strokes,
    int count, global Sample *lines, int line_samples, Part part)
{
  FILTER_PLANES (original, out, gather_band_of_strokes,
      (PLANES, mode, CONTENTS (GstClStrokeTap, strokes), count,
          CONTENTS (Sample, lines) + get_global_id (0) * line_samples,
          part_of (band_rows (OF_PLANE (out).height), part)));
}

INLINE void
subtract_plane (OUTPUT (out), INPUT (in), INPUT (original), int reversed)
{
  Vector value_bits = EVERY_SAMPLE (VALUE_BITS (out));
  int2 band = band_rows (out.height);
  LanePattern pattern;

  find_lanes (&pattern, out);
  for (int y = band.x; y < band.y; y++) {
    for (int x = 0; x < row_samples (out); x += VECTOR_SAMPLES) {
      Vector a = load_output (PASS (out), x, y) & value_bits;
      Vector b = LOAD (ROW (in, y) + x) & value_bits;

      store_vector (PASS (out), PASS (original), &pattern, x, y,
          larger (a, b) - (reversed ? a : b));
    }
  }
}
