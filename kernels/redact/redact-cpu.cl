/* Redaction on a CPU, in clmean's packs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../mean/packs.cl"
#include "redact.cl"

#define PACK_PIXELS (PACK_SAMPLES / STEP)

INLINE uint4
sum_slice (INPUT (in), GstClRedactSlice slice)
{
  Ints total = 0;

  for (int x = 0; x < slice.width * STEP; x += PACK_SAMPLES) {
    Ints column = 0;

#pragma unroll 1
    for (int y = slice.y; y < slice.y + slice.height; y++)
      column += values_of (in, load_samples (ROW (in, y), slice.x * STEP + x));
    total += column & (PACK_INDICES < slice.width * STEP - x);
  }

  int4 four = FOLD_PACK (total);
  return as_uint4 (FOLD_FOUR (four));
}

WIDE_STAGE void
sum_slices (INPUT (in), Layout layout, global uint4 *sums, int first, int end)
{
  for (int i = first; i < end; i++)
    sums[i] =
        sum_slice (PASS (in), ARRAY (GstClRedactSlice, layout, slices)[i]);
}

INLINE void
sum_plane (INPUT (in), Layout layout, global uint4 *sums, local uint4 *unused)
{
  int2 band = band_rows (layout->n_slices);

  sum_slices (PASS (in), layout, sums, band.x, band.y);
}

INLINE int
stretch_end (int stretch, int length, int cells, bool blurs)
{
  return blurs ? (uint) ((2 * stretch + 3) * length + cells - 1) / (2 * cells)
               : (uint) ((stretch + 1) * length) / cells;
}

/* Fills @line with the surface along the middle of a row of cells, whose @means
 * these are, from the pixel @left to before @right and a little further. */
INLINE void
make_line (float *line, global const float4 *means, GstClRedactBox box,
    int left, int right, int method, float4 color)
{
  bool blurs = method == GST_CL_REDACT_BLUR;
  bool fills = method == GST_CL_REDACT_FILL;
  int stretch = stretch_at (left, box.width, box.columns, blurs);

  for (int first = left, end; first < right; first = end, stretch++) {
    int4 cells = cells_around (stretch, box.columns);
    Floats before = EVERY_PIXEL (fills ? color : means[cells.x]);
    Floats from = EVERY_PIXEL (fills ? color : means[cells.y]);
    Floats to = EVERY_PIXEL (fills ? color : means[cells.z]);
    Floats after = EVERY_PIXEL (fills ? color : means[cells.w]);

    end = clamp_index (
        stretch_end (stretch, box.width, box.columns, blurs), right + 1);
    for (int x = first; x < end; x += PACK_PIXELS) {
      Ints ways =
          WAY_ALONG (x + PACK_INDICES / STEP, stretch, box.width, box.columns);
      Floats t = CONVERT_PACK (float, ways) * (blurs * 0.5f / box.width);

      STORE_VECTOR (float, PACK_WIDTH, CURVE (before, from, to, after, t),
          line + (x - left) * STEP);
    }
  }
}

#define LINE_FLOATS (TILE_WIDTH * STEP + PACK_WIDTH)

/* Writes @length samples from the @lines of @down. It touches no others, which
 * may be another band's. */
INLINE void
paint_row (global Sample *row, Plane out, float lines[][LINE_FLOATS], Taps down,
    int length)
{
#define LINE(cell) LOAD_VECTOR (float, PACK_WIDTH, lines[(cell) % 4] + at)

  for (int x = 0; x < length; x += PACK_WIDTH) {
    int at = length < PACK_WIDTH ? 0 : clamp_index (x, length - PACK_WIDTH + 1);
    Floats before = LINE (down.cells.x), from = LINE (down.cells.y);
    Floats to = LINE (down.cells.z), after = LINE (down.cells.w);
    Floats values = CURVE (before, from, to, after, down.t);

    values = values > 0 ? values : 0;
    values = values < MAX_VALUE (out) ? values : MAX_VALUE (out);

    Samples samples = samples_of (out, values);
    if (!filters_all_lanes (out))
      samples =
          blend (samples, load_clipped (row, at, length), pack_lanes (out));
    store_samples (samples, row, at, length);
  }
}

/* Going down, it keeps the lines of the latest four rows of cells. */
WIDE_STAGE void
paint_rows (OUTPUT (out), global const float4 *means, GstClRedactBox box,
    int2 corner, int method, float4 color)
{
  int left = clamp_index (corner.x, box.width);
  int right = clamp_index (corner.x + TILE_WIDTH, box.width + 1);
  int bottom = clamp_index (corner.y + TILE_HEIGHT, box.height + 1), next = 0;
  float lines[4][LINE_FLOATS];

  for (int y = clamp_index (corner.y, box.height); y < bottom; y++) {
    Taps down =
        find_taps (y, box.height, box.rows, method == GST_CL_REDACT_BLUR);

    for (next = next > down.cells.x ? next : down.cells.x; next <= down.cells.w;
         next++) {
      make_line (lines[next % 4], means + next * box.columns, box, left, right,
          method, color);
    }
    paint_row (ROW (out, box.y + y) + (box.x + left) * STEP, out, lines, down,
        (right - left) * STEP);
  }
}

INLINE void
paint_box (OUTPUT (out), global const float4 *means, GstClRedactBox box,
    int2 corner, int method, float4 color)
{
  paint_rows (PASS (out), means, box, corner, method, color);
}
