/* A mesh on a CPU: a work-item draws a band, in strips that are a vector wide.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "mesh.cl"

#define BATCH_ROWS (CPU_GATHERED_PIXELS / 16)
#define STRIP_ROWS (4 * BATCH_ROWS)
#define STRIPS_AHEAD 2
#define BYTES_AHEAD 128

/* A strip's rows are too short for the CPU to see the next strips coming. The
 * taps of row @y are at 16 @offsets, and those further right lie in line. */
INLINE void
prefetch_ahead (const Gather *gather, Strip strip, int y, const uint *offsets)
{
  global const uchar *from =
      (global const uchar *) find_first_word (gather, gather->in);
  global uchar *out_bytes = gather->out_bytes;
  Plane out = gather->out;

  from += offsets[15] + (long) STRIPS_AHEAD * (int) (offsets[15] - offsets[0]);
  PREFETCH (from + gather->in.stride);
  PREFETCH ((global uchar *) (ROW (out, y) + strip.left * STEP) + BYTES_AHEAD);
}

/* Each step is a loop of its own, so that none waits for the one before.
 * Returns false, and draws nothing, if a pixel needs more than its @taps. */
INLINE bool
draw_batch (const Gather *gather, Strip strip, const Track *track, int top,
    int rows, const int taps)
{
  Floats across[BATCH_ROWS], down[BATCH_ROWS], room = 1;
  uint offsets[CPU_GATHERED_PIXELS] __attribute__ ((aligned (64)));
  uint gathered[MAX_PARTS][MAX_TAPS][4 * CPU_GATHERED_PIXELS]
      __attribute__ ((aligned (64)));
  global const uint *words = find_first_word (gather, gather->in);

  for (int i = 0; i < rows; i++) {
    float v = find_v (gather, strip.facet, top + i);
    Floats x = evaluate (&track->x, v, false);
    Floats y = evaluate (&track->y, v, false);

    room = least_of (least_of (room, find_margin (track, strip, v)),
        find_room (gather, x, y, taps));
    across[i] = find_fraction (x);
    down[i] = find_fraction (y);
    STORE_VECTOR (
        uint, 16, find_first_tap (gather, x, y, taps), offsets + 16 * i);
  }
  if (largest (-room) >= 0)
    return false;

#pragma unroll
  for (int part = 0; part < MAX_PARTS; part++) {
    if (has_part (part, taps)) {
      gather_tap_rows (gathered[part], words + 4 * part, gather->in.stride / 4,
          offsets, 16 * rows, taps);
    }
  }

  for (int i = 0; i < rows; i++) {
    Words tap_rows[MAX_TAPS][TAP_ROW_WORDS];

#pragma unroll
    for (int g = 0; g < MAX_PARTS * MAX_TAPS; g++) {
      int part = g / MAX_TAPS, row = g % MAX_TAPS;

      if (row < taps && has_part (part, taps)) {
        read_tap_rows (tap_rows[row] + 4 * part,
            gathered[part][row] + 16 * i * tap_row_words (taps), taps);
      }
    }
    prefetch_ahead (gather, strip, top + i, offsets + 16 * i);
    write_row (gather, strip, top + i,
        interpolate_taps (
            tap_rows, gather->in, across[i], down[i], gather->curve, taps));
  }
  return true;
}

INLINE int
draw_batches (const Gather *shared, Strip strip, const int taps)
{
  /* A copy, which no store to the picture can be suspected of changing. */
  const Gather gather = *shared;
  Track track;

  find_track (&track, &gather, strip);
  for (int top = strip.top; top < strip.bottom; top += BATCH_ROWS) {
    int rows = strip.bottom - top;

    if (!draw_batch (&gather, strip, &track, top,
            rows < BATCH_ROWS ? rows : BATCH_ROWS, taps))
      return top;
  }
  return strip.bottom;
}

WIDE_STAGE int
draw_linear (const Gather *gather, Strip strip)
{
  return draw_batches (gather, strip, 2);
}

WIDE_STAGE int
draw_cubic (const Gather *gather, Strip strip)
{
  return draw_batches (gather, strip, 4);
}

INLINE int
draw_directly (const Gather *gather, Strip strip)
{
  return gather->taps == 2 ? draw_linear (gather, strip)
                           : draw_cubic (gather, strip);
}

/* Draws what each facet has of the rows from @top to @bottom. */
WIDE_STAGE void
draw_rows (const Gather *gather, int top, int bottom)
{
  for (uint index = 0; index < gather->n_facets; index++) {
    global const GstClFacet *facet = gather->facets + index;
    int2 first = first_sample (gather, facet->left, facet->top);
    int2 end = first_sample (gather, facet->right, facet->bottom);
    int right = end.x < gather->out.width ? end.x : gather->out.width;
    Strip strip = { facet, first.x > 0 ? first.x : 0, 16,
      first.y > top ? first.y : top, end.y < bottom ? end.y : bottom };

    if (facet->kind == GST_CL_FACET_SPLIT || strip.top >= strip.bottom)
      continue;
    for (; strip.left < right; strip.left += 16) {
      strip.columns = right - strip.left < 16 ? right - strip.left : 16;
      draw_strip (gather, strip);
    }
  }
}

INLINE void
draw_plane (const Gather *gather, int rows, Part part)
{
  int height = gather->out.height;
  int2 band = part_of (band_rows (div_up (height, STRIP_ROWS)), part);

  for (int top = band.x * STRIP_ROWS; top < band.y * STRIP_ROWS;
       top += STRIP_ROWS)
    draw_rows (gather, top, min (top + STRIP_ROWS, height));
}
