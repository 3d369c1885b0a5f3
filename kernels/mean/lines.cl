/* The zones' table, and the means of their lines, which are rows or columns.
 *
 * Sums are of differences from a zone's first pixel, the pivot, so that a flat
 * picture has exactly its own mean whatever the weights.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "alpha.cl"

typedef GstClMeanZone Zone;

/* A kernel's parameters for a table with @count zones for each plane, from its
 * @firsts on, and then weights; and for results, whose places count from
 * @origin. */
#define ZONES \
  global const uchar *restrict table, int count, EACH (int) firsts, \
      global float *restrict results, int origin
#define PLANE_ZONES \
  global const uchar *table, int count, int first_zone, global float *results, \
      int origin
#define ZONES_OF_PLANE table, count, OF_PLANE (firsts), results, origin
#define ZONE(index) CONTENTS (Zone, table)[first_zone + (index)]
#define PLACE(zone) (origin + (int2) ((zone).means, (zone).weights))
#define PARTIALS(zone) CONTENTS (Total, partials + (zone).partials)

/* The parameters for a zone's results, which the host reads too. From @place.x
 * on, each line has a mean for each lane, and from @place.y on their weights.
 * A line without weight has the pivot as its mean. */
#define RESULTS global float *restrict results, int2 place
#define MEANS (CONTENTS (float, results) + place.x)
#define MEAN_WEIGHTS (CONTENTS (float, results) + place.y)

typedef struct {
  Floats sum, weight;
} Total;

/* A line's weight. Only beside alpha do the lanes of a pixel differ in it. */
#if STEP == 4
typedef float4 Weight;
#define WEIGHT_OF(four) (four)
#else
typedef float Weight;
#define WEIGHT_OF(four) (four).x
#endif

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

/* Only the program that weighs each pixel gets polygons. */
INLINE bool
is_polygon (Zone zone)
{
  return BY_ALPHA && zone.mask;
}

/* Has ones in the samples of a plane's @pack that lie inside a polygon. */
INLINE Ints
mask_of_polygon (global const uchar *table, Zone zone, int y, int pack)
{
  uint at = pack * (PACK_SAMPLES / STEP) - zone.x + MASK_LEAD;
  global const uint *words = CONTENTS (uint, table) + zone.mask +
      (y - zone.y) * MASK_WORDS (zone.width) + at / 32;
  int bits = ((ulong) words[1] << 32 | words[0]) >> at % 32;

  return -((Ints) bits >> PACK_INDICES / STEP & 1);
}

/* Or, along columns, its slices. */
INLINE int
zone_lines (Zone zone)
{
  return div_up (zone.height, zone.line_rows);
}

/* Adds up the pixels of a pack. */
INLINE float4
fold_pack (Floats pack)
{
  float4 four = FOLD_PACK (pack);

  return FOLD_FOUR (four);
}

INLINE void
store_line (RESULTS, int line, float4 pivot, float4 sum, Weight weight)
{
  float4 mean = weight > 0 ? pivot + sum / weight : pivot;
  float means[4], weights[4];

  STORE_VECTOR (float, 4, mean, means);
  STORE_VECTOR (float, 4, (float4) (weight), weights);
#pragma unroll
  for (int lane = 0; lane < STEP; lane++) {
    MEANS[line * STEP + lane] = means[lane];
    MEAN_WEIGHTS[line * STEP + lane] = weights[lane];
  }
}

/* Reads nothing of the next line, which may be being written. */
INLINE float4
load_lanes (global const float *lanes)
{
  return (float4) (lanes[0], lanes[1 % STEP], lanes[2 % STEP], lanes[3 % STEP]);
}

INLINE float4
load_line (RESULTS, int line)
{
  return load_lanes (MEANS + line * STEP);
}

/* Adds line @line to a sum about the mean of line 0. */
INLINE void
add_line (RESULTS, int line, float4 *sum, Weight *weight)
{
  Weight line_weight = WEIGHT_OF (load_lanes (MEAN_WEIGHTS + line * STEP));

  *sum += line_weight *
      (load_line (results, place, line) - load_line (results, place, 0));
  *weight += line_weight;
}
