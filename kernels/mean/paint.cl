/* Paints zones with the means of their lines.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "lines.cl"

/* What to put in a pack, and in which of its samples. */
typedef struct {
  Samples samples, lanes;
} Paint;

INLINE Paint
paint_of (Plane plane, Floats means, Floats weights)
{
  return (Paint){ samples_of (plane, means),
    pack_lanes (plane) & CONVERT_PACK (SAMPLE_TYPE, weights > 0) };
}

/* Has ones in the zone's samples, and in the padding beside them. */
INLINE Samples
mask_of_zone (
    Plane plane, global const uchar *table, Zone zone, int y, int pack)
{
  int right = zone.x + zone.width;
  Ints at = pack * PACK_SAMPLES + PACK_INDICES;
  Ints inside =
      is_polygon (zone) ? mask_of_polygon (table, zone, y, pack) : (Ints) -1;

  return CONVERT_PACK (SAMPLE_TYPE,
      inside & (PACK_INDICES < PACK_SAMPLES) & (at >= zone.x * STEP) &
          (at < (right < plane.width ? right * STEP : row_samples (plane))));
}

/* Paints the @packs from .x to before .y, with @paint or else each with that of
 * its column. Only those @at_edge can have samples that must stay. */
INLINE void
paint_packs (INPUT (in), OUTPUT (out), global const uchar *table, Zone zone,
    int y, int2 packs, Paint paint, global const Total *columns, bool covers,
    const bool at_edge)
{
#if !CPU_SHAPE
#pragma unroll 4
#endif
  FOR_MY_PACKS_IN (pack, packs.x, packs.y) {
    if (columns)
      paint = *(global const Paint *) (columns + pack - first_pack (zone));

    Samples samples = covers
        ? paint.samples
        : blend (paint.samples, load_pack (PASS (in), y, pack), paint.lanes);

    if (at_edge) {
      samples = blend (samples, reload_pack (PASS (out), y, pack),
          mask_of_zone (in, table, zone, y, pack) & pack_lanes (out));
    }
    store_pack (samples, PASS (out), y, pack);
  }
}

/* Writes only within the zones, and only the lanes of @out. A pack belongs to
 * one work-item, which paints the zones in order. */
INLINE void
paint_plane (
    INPUT (in), OUTPUT (out), PLANE_ZONES, global uchar *partials, int axes)
{
#define PAINT(from, to, at_edge) \
  paint_packs (PASS (in), PASS (out), table, zone, y, (int2) (from, to), \
      paint, columns, covers, at_edge)

  FOR_MY_ROWS (y, in.height) {
    for (int i = 0; i < count; i++) {
      if (y < ZONE (i).y || y >= ZONE (i).y + ZONE (i).height)
        continue;

      Zone zone = ZONE (i);
      int first = first_pack (zone), end = first + zone_packs (zone);
      /* The packs in which nothing must stay. */
      int inner = filters_all_lanes (out) && !is_polygon (zone)
          ? first + (zone.x > 0)
          : end;
      int inner_end = end - (inner < end && zone.x + zone.width < in.width);
      global const Total *columns = 0;
      Paint paint = { 0 };
      bool covers = false;

      /* A plane with nothing to filter has no means, and is copied. */
      if (in.lanes) {
        int2 place = PLACE (zone);
        int line = axes == GST_CL_MEAN_BOTH ? zone_lines (zone)
            : axes == GST_CL_MEAN_ACROSS    ? y - zone.y
                                            : 0;

        /* In a rectangle, either all lines have weight, or none. */
        covers = filters_all_lanes (in) && !is_polygon (zone) &&
            MEAN_WEIGHTS[line * STEP] > 0;
        if (axes == GST_CL_MEAN_DOWN)
          columns = PARTIALS (zone);
        paint = paint_of (in, EVERY_PIXEL (load_line (results, place, line)),
            MEAN_WEIGHTS[line * STEP]);
      }

      /* A spare element spills harmlessly into the zone's next pack. */
      PAINT (first, inner, true);
      if (covers && !columns) {
        FOR_MY_PACKS_IN (pack, inner, inner_end)
          store_pack (paint.samples, PASS (out), y, pack);
      } else {
        PAINT (inner, inner_end, false);
      }
      PAINT (inner_end, end, true);
    }
  }
}

SHAPED_KERNEL
paint_zones (
    PICTURE_IN (in), PICTURE_OUT (out), ZONES, global uchar *partials, int axes)
{
  FOR_EACH_PLANE (in, paint_plane,
      (PLANE (in), PLANE (out), ZONES_OF_PLANE, partials, axes));
}
