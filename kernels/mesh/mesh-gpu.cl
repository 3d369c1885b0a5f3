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

INLINE int
draw_directly (const Gather *gather, Strip strip)
{
  Track track;

  find_track (&track, gather, strip);
#pragma unroll 1
  for (int row = strip.top; row < strip.bottom; row++) {
    float v = find_v (gather, strip.facet, row);
    float x = evaluate (&track.x, v, false), y = evaluate (&track.y, v, false);

    if (find_room (gather, x, y, gather->taps) <= 0 ||
        find_margin (&track, strip, v) <= 0)
      return row;
    write_row (gather, strip, row,
        gather->taps == 2 ? resample (gather, x, y, 2)
                          : resample (gather, x, y, 4));
  }
  return strip.bottom;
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
