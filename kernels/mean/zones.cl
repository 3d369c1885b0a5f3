/* Means along the rows and columns of zones: what the two shapes share.
 *
 * One launch serves any number of zones, at any position, with alpha from any
 * source. axis.cl is quicker for a whole picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "alpha.cl"
#include "lines.cl"

typedef GstClMeanZone Zone;
typedef GstClMeanTask Task;

/* The parameters for a table of @counts.x zones, then @counts.y tasks, and then
 * weights; and for results, whose places count from @origin. */
#define ZONES \
  global const uchar *restrict table, int2 counts, \
      global float *restrict results, int origin
#define ZONE(index) CONTENTS (Zone, table)[index]
#define TASK(index) ((global Task *) &ZONE (counts.x))[index]
#define PLACE(zone) (origin + (int2) ((zone).means, (zone).weights))

/* So many rows or packs are added up apart, which keeps long sums precise. */
#define CHUNK_ROWS 8
#define CHUNK_PACKS 64

INLINE int
first_pack (Zone zone)
{
  return zone.x * STEP / PACK_SAMPLES;
}

INLINE int
zone_packs (Zone zone)
{
  return div_up ((zone.x + zone.width) * STEP, PACK_SAMPLES) -
      first_pack (zone);
}

INLINE float4
first_pixel (INPUT (in), Zone zone)
{
  global const Sample *pixel = ROW (in, zone.y) + zone.x * STEP;

  return (float4) (pixel[0] >> SHIFT, pixel[1 % STEP] >> SHIFT,
      pixel[2 % STEP] >> SHIFT, pixel[3 % STEP] >> SHIFT);
}

/* Here and below, rows and packs count from the zone's first. */
INLINE void
add_pack (Total *total, INPUT (in), ALPHA, Zone zone, int row, int pack,
    float4 pivot, Floats weight)
{
  int y = zone.y + row, at = first_pack (zone) + pack;
  Ints values = values_of (load_pack (PASS (in), y, at));

  if (has_alpha (source)) {
    weight *= weights_of_alphas (
        biased (load_alphas (PASS_ALPHA, y, at, values)), source.x);
  }
  total->sum += weight * (biased (values) - EVERY_PIXEL (pivot + BIAS));
  total->weight += weight;
}

/* Adds every @step-th pack of a row, from @first on. */
INLINE void
sum_row (INPUT (in), ALPHA, global const uchar *table, Zone zone, int row,
    int first, int step, float4 *sum, Weight *weight)
{
  global const float *weights = CONTENTS (float, table);
  global const Floats *across = (global const Floats *) (weights + zone.across);
  float4 pivot = first_pixel (PASS (in), zone);
  float row_weight = weights[zone.down + row];
  int packs = zone_packs (zone);

  for (int chunk = first; chunk < packs; chunk += CHUNK_PACKS * step) {
    int end = clamp_index (chunk + CHUNK_PACKS * step, packs + 1);
    Total total = { 0 };

#if !CPU_SHAPE
#pragma unroll 4
#endif
    for (int pack = chunk; pack < end; pack += step) {
      add_pack (
          &total, PASS (in), PASS_ALPHA, zone, row, pack, pivot, across[pack]);
    }
    *sum += row_weight * fold_pack (total.sum);
    *weight += row_weight * WEIGHT_OF (fold_pack (total.weight));
  }
}

/* Adds a pack of each row in the chunk that starts at @first. */
INLINE void
add_chunk (Total *total, INPUT (in), ALPHA, global const uchar *table,
    Zone zone, int first, int pack, float4 pivot)
{
  global const float *down = CONTENTS (float, table) + zone.down;
  int end = clamp_index (first + CHUNK_ROWS, zone.height + 1);
  Total chunk = { 0 };

#if !CPU_SHAPE
#pragma unroll 4
#endif
  for (int row = first; row < end; row++)
    add_pack (&chunk, PASS (in), PASS_ALPHA, zone, row, pack, pivot, down[row]);
  total->sum += chunk.sum;
  total->weight += chunk.weight;
}

/* Has ones in the zone's samples, and in the padding beside them. */
INLINE Samples
mask_of_zone (Plane plane, Zone zone, int pack)
{
  int right = zone.x + zone.width;
  Ints at = pack * PACK_SAMPLES + PACK_INDICES;

  return CONVERT_PACK (SAMPLE_TYPE,
      (PACK_INDICES < PACK_SAMPLES) & (at >= zone.x * STEP) &
          (at < (right < plane.width ? right * STEP : row_samples (plane))));
}

/* Writes only within the zones, and only the lanes of @out. A pack belongs to
 * one work-item, which paints the zones in order. The mean along both @axes is
 * the line after a zone's rows. */
PACK_KERNEL
paint_zones (INPUT (in), OUTPUT (out), ZONES, int axes)
{
  FOR_MY_ROWS (y, in.height) {
    for (int i = 0; i < counts.x; i++) {
      if (y < ZONE (i).y || y >= ZONE (i).y + ZONE (i).height)
        continue;

      Zone zone = ZONE (i);
      int first = first_pack (zone), end = first + zone_packs (zone);
      Paint paint = { 0 };

      /* A plane with nothing to filter has no means, and is copied. */
      if (in.lanes && axes != GST_CL_MEAN_DOWN) {
        paint = paint_of_line (in, results, PLACE (zone),
            axes == GST_CL_MEAN_BOTH ? zone.height : y - zone.y);
      }
      FOR_MY_PACKS_IN (pack, first, end) {
        if (in.lanes && axes == GST_CL_MEAN_DOWN)
          paint = paint_of_columns (in, results, PLACE (zone), pack - first);

        Samples samples =
            blend (paint.samples, load_pack (PASS (in), y, pack), paint.lanes);

        /* A spare element can spill harmlessly into the zone's next pack. */
        if (pack == first || pack == end - 1 || !filters_all_lanes (out)) {
          samples = blend (samples, reload_pack (PASS (out), y, pack),
              mask_of_zone (in, zone, pack) & pack_lanes (out));
        }
        store_pack (samples, PASS (out), y, pack);
      }
    }
  }
}
