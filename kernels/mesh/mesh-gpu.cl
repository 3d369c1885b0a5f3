/* A mesh on a GPU: a work-item draws a few @rows of one column.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "mesh.cl"

INLINE Pixel
resample (const Gather *gather, float x, float y, const int taps)
{
  global const uint *words = find_first_word (gather, gather->in);
  uint offset = find_first_tap (gather, x, y, taps);
  Words tap_rows[MAX_TAPS][TAP_ROW_WORDS];

#pragma unroll
  for (int row = 0; row < MAX_TAPS; row++) {
    if (row < taps) {
      read_tap_row (tap_rows[row], words, offset + row * gather->in.stride,
          taps * PIXEL_BYTES);
    }
  }
  return interpolate_taps (tap_rows, gather->in, find_fraction (x),
      find_fraction (y), gather->curve, taps);
}

/* The loads of so many rows are under way together. */
#define BATCH_ROWS(taps) (HAS_MANY_REGISTERS ? 8 / (taps) : 1)

INLINE int
draw_batches (
    const Gather *gather, Strip strip, const Track *track, const int taps)
{
  float v = find_v (gather, strip.facet, strip.top);
  float pace = gather->to_sites.y * find_pace (strip.facet).y;
  bool has_rim = strip.facet->kind == GST_CL_FACET_RIM;

#pragma unroll 1
  for (int top = strip.top; top < strip.bottom; top += BATCH_ROWS (taps)) {
    Pixel pixels[BATCH_ROWS (2)];
    bool is_direct = true;

#pragma unroll
    for (int i = 0; i < BATCH_ROWS (2); i++) {
      if (i >= BATCH_ROWS (taps))
        continue;

      float own = v + (top + i - strip.top) * pace;
      float x = evaluate (&track->x, own, false);
      float y = evaluate (&track->y, own, false);

      is_direct &= top + i >= strip.bottom ||
          (find_room (gather, x, y, taps) > 0 &&
              !(has_rim && evaluate (&track->margin, own, false) <= 0));
      pixels[i] = resample (gather, x, y, taps);
    }
    if (!is_direct)
      return top;
#pragma unroll
    for (int i = 0; i < BATCH_ROWS (2); i++) {
      if (i < BATCH_ROWS (taps) && top + i < strip.bottom)
        write_row (gather, strip, top + i, pixels[i]);
    }
  }
  return strip.bottom;
}

INLINE int
draw_directly (const Gather *gather, Strip strip)
{
  Track track;

  find_track (&track, gather, strip);
  return gather->taps == 2 ? draw_batches (gather, strip, &track, 2)
                           : draw_batches (gather, strip, &track, 4);
}

INLINE bool
has_halves (const Gather *gather, uint index)
{
  uint second = gather->facets[index].second_half;

  return gather->facets[index].kind == GST_CL_FACET_SPLIT && second > index &&
      second < gather->n_facets;
}

/* That of the sample in column @x and row @y. */
INLINE global const GstClFacet *
find_facet (const Gather *gather, int x, int y)
{
  global const GstClFacet *facets = gather->facets;
  uint index = 0;

  x = x * (int) gather->to_sites.x + (int) gather->to_sites.z;
  y = y * (int) gather->to_sites.y + (int) gather->to_sites.w;
  while (has_halves (gather, index)) {
    index = x < facets[index + 1].right && y < facets[index + 1].bottom
        ? index + 1
        : facets[index].second_half;
  }
  return facets + index;
}

INLINE void
draw_plane (const Gather *gather, int rows, Part part)
{
  Strip strip = { 0, get_global_id (0), 1, part_row (part) * rows };
  int end = min (strip.top + rows, gather->out.height);

  for (; strip.left < gather->out.width && strip.top < end;
       strip.top = strip.bottom) {
    strip.facet = find_facet (gather, strip.left, strip.top);
    strip.bottom = clamp (
        first_sample (gather, 0, strip.facet->bottom).y, strip.top + 1, end);
    draw_strip (gather, strip);
  }
}
