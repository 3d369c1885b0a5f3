/* Conversion and blurring on a CPU, row by row, which is faster than tiles.
 *
 * The size stays, so along a row a channel keeps its rate, doubles it or halves
 * it. Its taps repeat, and so a vector can hold neighbouring samples.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define AT_ONCE 16

#include "../common/vectors-cpu.cl"
#include "light.cl"

#define LOADF(from) LOAD_VECTOR (float, 16, from)
#define STOREF(vector, to) STORE_VECTOR (float, 16, vector, to)

#define WOVEN_PLACES(i) \
  i, i + 16, i + 1, i + 17, i + 2, i + 18, i + 3, i + 19, i + 4, i + 20, \
      i + 5, i + 21, i + 6, i + 22, i + 7, i + 23

/* Vectors that share the work of finding a tap. */
#define RUN_VECTORS 4
#define FOR_EACH_VECTOR(i) \
  _Pragma ("unroll") for (int i = 0; i < RUN_VECTORS; i++)

INLINE Ints
load_pixels (global const uchar *row, int x, const int bytes)
{
  if (bytes == 1)
    return CONVERT_VECTOR (int, 16, LOAD_VECTOR (uchar, 16, row + x));
  if (bytes == 4)
    return LOAD_VECTOR (int, 16, (global const int *) row + x);
  return CONVERT_VECTOR (
      int, 16, LOAD_VECTOR (ushort, 16, (global const ushort *) row + x));
}

INLINE void
sum_down (global float *line, INPUT (in), int lane, int y, GstClTaps taps,
    global const float *weights, const int bytes)
{
  int bits = in.depth > 8 ? 16 : 8, shift = lane * bits + in.shift;
  int mask = (1 << (bits - in.shift)) - 1, apart = taps.spacing * in.stride;

  /* The shorter of two fields can lack the last tap. */
  taps.count -= y + (taps.count - 1) * taps.spacing >= in.height;
  for (int x = 0; x < in.width; x += 16 * RUN_VECTORS) {
    global const uchar *row = COMPONENT_ROW (in, in, y);
    Floats sums[RUN_VECTORS] = { 0 };

    /* The row that the next line adds. */
    for (int i = 0; i < bytes; i++)
      PREFETCH (row + taps.count * apart + x * bytes + 64 * i);

#pragma unroll 1
    for (int tap = 0; tap < taps.count; tap++, row += apart) {
      FOR_EACH_VECTOR (i) {
        Ints pixels = load_pixels (row, x + 16 * i, bytes);

        sums[i] += weights[tap] *
            TO_FLOATS (bytes == 1 ? pixels : pixels >> shift & mask);
      }
    }
    FOR_EACH_VECTOR (i) STOREF (sums[i], line + x + 16 * i);
  }
}

/* Makes the @line of output row @y, and repeats its ends in a @margin. */
WIDE_STAGE void
make_line (global float *line, INPUT (in), int lane, Plan plan, GstClTaps taps,
    int y, int margin)
{
#define SUM_DOWN(bytes) \
  sum_down (line, PASS (in), lane, FIRSTS (plan, taps)[y], taps, \
      WEIGHTS (plan, taps, y), bytes)

  int bytes = in.depth > 8 ? 2 * in.step : in.step;

  if (bytes == 1)
    SUM_DOWN (1);
  else if (bytes == 2)
    SUM_DOWN (2);
  else
    SUM_DOWN (4);
  for (int x = 0; x < margin; x += 16) {
    STOREF ((Floats) line[0], line - margin + x);
    STOREF ((Floats) line[in.width - 1], line + in.width + x);
  }
}

INLINE void
sum_across (Floats *sums, global const float *from, global const float *weights,
    int count)
{
  FOR_EACH_VECTOR (i) sums[i] = weights[0] * LOADF (from + 16 * i);
#pragma unroll 1
  for (int tap = 1; tap < count; tap++)
    FOR_EACH_VECTOR (i) sums[i] += weights[tap] * LOADF (from + tap + 16 * i);
}

/* Resamples @length samples to @width, with the taps from the row's middle. */
WIDE_STAGE void
resample_line (global float *to, global const float *from, int length,
    int width, Plan plan, GstClTaps taps)
{
  int middle = width / 4 * 2;
  global const int *firsts = FIRSTS (plan, taps) + middle;
  global const float *weights = WEIGHTS (plan, taps, middle);

  for (int x = 0; x < length; x += 16 * RUN_VECTORS) {
    Floats even[RUN_VECTORS], odd[RUN_VECTORS];

    if (width > length) {
      sum_across (even, from + x + firsts[0] - middle / 2, weights, taps.count);
      sum_across (odd, from + x + firsts[1] - middle / 2, weights + taps.count,
          taps.count);
      FOR_EACH_VECTOR (i) {
        STOREF (SHUFFLE (even[i], odd[i], WOVEN_PLACES (0)),
            to + 2 * x + 32 * i);
        STOREF (SHUFFLE (even[i], odd[i], WOVEN_PLACES (8)),
            to + 2 * x + 32 * i + 16);
      }
    } else if (width < length) {
      sum_across (even, from + x + firsts[0] - 2 * middle, weights, taps.count);
      STOREF ((Floats) (even[0].even, even[1].even), to + x / 2);
      STOREF ((Floats) (even[2].even, even[3].even), to + x / 2 + 16);
    } else {
      sum_across (even, from + x + firsts[0] - middle, weights, taps.count);
      FOR_EACH_VECTOR (i) STOREF (even[i], to + x + 16 * i);
    }
  }
}

/* A macro, to serve every address space. */
#define STORE_PIXELS(space, pixels, to, bytes) \
  if (bytes == 1) { \
    STORE_VECTOR (uchar, 16, CONVERT_VECTOR (uchar, 16, pixels), to); \
  } else if (bytes == 2) { \
    STORE_VECTOR (ushort, 16, CONVERT_VECTOR (ushort, 16, pixels), \
        (space ushort *) (to)); \
  } else if (bytes == 4) { \
    STORE_VECTOR (int, 16, pixels, (space int *) (to)); \
  } else { \
    STORE_TRIPLES (pixels, to); \
  }

/* Mixes the @lines into row @y of a plane, which has the components from @first
 * on: one, or @count up to three. */
INLINE void
mix_row (OUTPUT (out), int y, global const float *const *lines,
    global const GstClColourPlan *colour, const Picture *picture, int first,
    const int count, const int terms, const int bytes)
{
  global uchar *row = COMPONENT_ROW (out, out, y);
  Floats threshold = threshold_at (PLACES, y, colour->dithers);
  /* A fourth lane is opaque. */
  int fourth = count == 3 && bytes == 4 ? 0xff << 8 * picture->lane_of[3] : 0;
  global const float *from[3] = { lines[terms == 1 ? first : 0], lines[1],
    lines[2] };
  float factors[3][3];
  Floats constants[3];
  int shifts[3];

  FOR_EACH_COLOUR (c) {
    int own = c < count ? first + c : first;
    global const float *encode = colour->encode[own];

    FOR_EACH_COLOUR (i) factors[c][i] = encode[terms == 1 ? first : i];
    constants[c] = encode[3] + threshold;
    shifts[c] = picture->lane_of[own] * (out.depth > 8 ? 16 : 8) + out.shift;
  }

  for (int x = 0; x < out.width; x += 16) {
    Ints pixels = fourth;

    FOR_EACH_COLOUR (c) {
      Floats value = constants[c];

      FOR_EACH_COLOUR (i) {
        if (i < terms)
          value += factors[c][i] * LOADF (from[i] + x);
      }
      if (c < count)
        pixels |= round_to_sample (value, out) << shifts[c];
    }

    if (x + 16 <= out.width) {
      PREFETCH (row + x * bytes + 1024);
      STORE_PIXELS (global, pixels, row + x * bytes, bytes);
    } else {
      uint words[16];

      STORE_PIXELS (private, pixels, (uchar *) words, bytes);
      for (int i = 0; i < (out.width - x) * bytes; i++)
        row[x * bytes + i] = ((uchar *) words)[i];
    }
  }
}

WIDE_STAGE void
write_row (global uchar *out_bytes, const Picture *out, int index, int y,
    global const float *const *lines, global const GstClColourPlan *colour)
{
#define MIX_ROW(count, terms, bytes) \
  mix_row (out_bytes, plane, y, lines, colour, out, index, count, terms, bytes)

  Plane plane = out->planes[index];
  global const float *encode = colour->encode[index];
  bool is_plain = encode[(index + 1) % 3] == 0 && encode[(index + 2) % 3] == 0;

  if (plane.step == 4)
    MIX_ROW (3, 3, 4);
  else if (plane.step == 3)
    MIX_ROW (3, 3, 3);
  else if (plane.step == 2 && plane.depth > 8)
    MIX_ROW (2, 3, 4);
  else if (plane.step == 2)
    MIX_ROW (2, 3, 2);
  else if (plane.depth > 8)
    MIX_ROW (1, 3, 2);
  else if (is_plain)
    MIX_ROW (1, 1, 1);
  else
    MIX_ROW (1, 3, 1);
}

/* Makes the three @lines the output's R'G'B', from @own on. */
WIDE_STAGE void
convert_lines (global const float **lines, global float *own, int line_floats,
    int width, global const GstClColourPlan *colour)
{
  /* One step at a time is short enough for a CPU to overlap its vectors. */
#pragma unroll
  for (int step = 0; step < LIGHT_STEPS; step++) {
    for (int x = 0; x < width; x += 16) {
      Floats colours[3];

      FOR_EACH_COLOUR (i)
      colours[i] = LOADF ((step == 0 ? lines[i] : own + i * line_floats) + x);
      convert_light (colours, colour, step);
      FOR_EACH_COLOUR (i) STOREF (colours[i], own + i * line_floats + x);
    }
  }
  FOR_EACH_COLOUR (i) lines[i] = own + i * line_floats;
}

/* Each band has ROW_LINES lines of @line_floats in @scratch. */
BAND_KERNEL
resample_rows (PICTURE_IN (in), PICTURE_OUT (out), global const uchar *table,
    global float *scratch, int line_floats, int margin)
{
  Plan plan = CONTENTS (GstClPlan, table);
  global float *spare = CONTENTS (float, scratch) + margin +
      get_global_id (0) * ROW_LINES * line_floats;
  global float *zeros = spare + 4 * line_floats;
  Picture to = out;

  for (int x = 0; x < line_floats - margin; x += 16)
    STOREF ((Floats) 0, zeros + x);

  for (int i = 0; table && i < plan->n_lattices; i++) {
    Lattice lattice = &plan->lattices[i];
    int2 band = band_rows (lattice->height);

    for (int y = band.x; y < band.y; y++) {
      global const float *lines[3] = { zeros, zeros, zeros };

      for (int c = 0; c < 3; c++) {
        global float *line = spare + (c + 1) * line_floats;
        GstClTaps across = lattice->taps[0][c > 0];
        bool is_kept =
            across.count == 1 && in.planes[c].width == lattice->width;

        if (!(lattice->channels >> c & 1))
          continue;

        lines[c] = line;
        make_line (is_kept ? line : spare, in_bytes, in.planes[c],
            in.lane_of[c], plan, lattice->taps[1][c > 0], y, margin);
        if (!is_kept) {
          resample_line (
              line, spare, in.planes[c].width, lattice->width, plan, across);
        }
      }
      if (plan->colour.through_light) {
        convert_lines (lines, spare + line_floats, line_floats, lattice->width,
            &plan->colour);
      }
      for (int index = 0; index < out.n_planes; index++) {
        if (lattice->components >> index & 1)
          write_row (out_bytes, &to, index, y, lines, &plan->colour);
      }
    }
  }
}
