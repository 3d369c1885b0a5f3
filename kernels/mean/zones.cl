/* Sums along the rows and columns of zones: what the two shapes share.
 *
 * A zone is a rectangle that is a picture of its own: a region, or the whole.
 * One launch serves any number. Rows and packs count from a zone's first.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "paint.cl"

/* So many rows are added up apart, which keeps long sums precise. */
#define CHUNK_ROWS 8

/* What is transparent weighs this much, which tells only where all is. */
#define FAINTEST_ALPHA 0x1p-110f

/* A zone that is being summed. */
typedef struct {
  Zone zone;
  int first_pack, packs;
  float4 pivot;
  global const Floats *across;
  global const float *down;
  global const uchar *table;
} Job;

INLINE Job
open_zone (INPUT (in), global const uchar *table, Zone zone)
{
  global const Sample *pixel = ROW (in, zone.y) + zone.x * STEP;
  global const float *weights = CONTENTS (float, table);
  int4 first = (int4) (pixel[0], pixel[1 % STEP], pixel[2 % STEP],
      pixel[3 % STEP]);

  return (Job){ zone, first_pack (zone), zone_packs (zone),
    CONVERT_VECTOR (float, 4, first >> SHIFT (in)),
    (global const Floats *) (weights + zone.across), weights + zone.down,
    table };
}

INLINE Samples
load_in_zone (INPUT (in), const Job *job, int row, int pack)
{
  return load_pack (PASS (in), job->zone.y + row, job->first_pack + pack);
}

/* In the plain program, the host knows the total weight. */
INLINE void
add_pack (Total *total, ALPHA, const Job *job, int row, int pack,
    Samples samples, Floats weight)
{
  Ints values = values_of (alpha, samples);

  if (BY_ALPHA) {
    Ints alphas = load_weights (
        PASS_ALPHA, job->zone.y + row, job->first_pack + pack, values);

    weight *= alphas > 0 ? floats_of (alphas) : FAINTEST_ALPHA;
    if (is_polygon (job->zone)) {
      Ints inside = mask_of_polygon (
          job->table, job->zone, job->zone.y + row, job->first_pack + pack);

      weight = inside ? weight : 0;
    }
    total->weight += weight;
  }
  total->sum += weight * (biased (values) - EVERY_PIXEL (job->pivot + BIAS));
}

/* The total of a pack in the rows from @row on, as far as they lie before @end.
 * With no branch between them, the loads overlap. */
INLINE Total
sum_chunk (INPUT (in), ALPHA, const Job *job, int row, int end, int pack)
{
  Total total = { 0 };

#pragma unroll
  for (int i = 0; i < CHUNK_ROWS; i++) {
    int at = clamp_index (row + i, end);

    add_pack (&total, PASS_ALPHA, job, at, pack,
        load_in_zone (PASS (in), job, at, pack),
        (row + i < end) * job->down[at]);
  }
  return total;
}

/* Adds up the totals of one pack from all slices of the rows, and leaves its
 * paint in place of the first. */
INLINE void
merge_pack (Plane in, const Job *job, global uchar *partials, RESULTS, int pack)
{
  global Total *first = PARTIALS (job->zone) + pack;
  Total total = { 0, BY_ALPHA ? 0 : job->zone.weight_sum };
  float means[PACK_WIDTH], weights[PACK_WIDTH];

#pragma unroll 4
  for (int slice = 0; slice < zone_lines (job->zone); slice++) {
    total.sum += first[slice * job->packs].sum;
    total.weight += BY_ALPHA ? first[slice * job->packs].weight : 0;
  }

  Floats mean = EVERY_PIXEL (job->pivot) +
      (total.weight > 0 ? total.sum / total.weight : 0);

  *(global Paint *) first = paint_of (in, mean, total.weight);
  STORE_VECTOR (float, PACK_WIDTH, mean, means);
  STORE_VECTOR (float, PACK_WIDTH, total.weight, weights);
#pragma unroll
  for (int i = 0; i < PACK_SAMPLES; i++) {
    MEANS[pack * PACK_SAMPLES + i] = means[i];
    MEAN_WEIGHTS[pack * PACK_SAMPLES + i] = weights[i];
  }
}

/* Unweighted bytes of a whole picture are summed as integers, in 16 bits for up
 * to 256 of them. Word i of a vector holds samples 4 i to 4 i + 3. */
#define MAY_SUM_BYTES (SAMPLE_BYTES == 1 && !BY_ALPHA)
typedef PACK_OF (uint) Words;

/* Has ones in the first @count bytes. */
INLINE Words
first_bytes (int count)
{
  Ints left = count - 4 * PACK_INDICES;
  Words some = ((Words) 1 << CONVERT_PACK (uint, 8 * left)) - 1;

  return left >= 4 ? ~0U : left <= 0 ? 0U : some;
}

INLINE void
add_words (Words words, Words *even, Words *odd)
{
  *even += words & 0x00ff00ff;
  *odd += words >> 8 & 0x00ff00ff;
}

/* From the sums of the bytes at each place in a word, those of each lane. */
INLINE uint4
lanes_of_places (Words first, Words second, Words third, Words fourth)
{
  uint4 a = FOLD_PACK (first), b = FOLD_PACK (second);
  uint4 c = FOLD_PACK (third), d = FOLD_PACK (fourth);

  if (STEP == 3)
    return a + b.zxyw + c.yzxw + d;

  uint4 places = (uint4) (a.x + a.y + a.z + a.w, b.x + b.y + b.z + b.w,
      c.x + c.y + c.z + c.w, d.x + d.y + d.z + d.w);
  return FOLD_FOUR (places);
}

/* Makes the @sum of @count pixels one of differences. */
INLINE float4
about_pivot (uint4 sum, int count, float4 pivot)
{
  return CONVERT_VECTOR (
      float, 4, as_int4 (sum) - count * CONVERT_VECTOR (int, 4, pivot));
}

/* For a GPU's work-group to add up its totals. */
typedef struct {
  float4 sums[CPU_SHAPE ? 1 : GROUP_ITEMS];
  Weight weights[CPU_SHAPE ? 1 : GROUP_ITEMS];
} Shared;

/* Each shape has its own. */
INLINE void sum_plane_rows (
    INPUT (in), ALPHA, PLANE_ZONES, int as_bytes, local Shared *shared);
INLINE void merge_plane_rows (PLANE_ZONES, local Shared *shared);
INLINE void sum_plane_columns (
    INPUT (in), ALPHA, PLANE_ZONES, global uchar *partials);
INLINE void merge_plane_columns (
    INPUT (in), PLANE_ZONES, global uchar *partials);

SHAPED_KERNEL
sum_rows (PICTURE_IN (in), ZONES, int as_bytes)
{
  local Shared shared;

  FOR_EACH_PLANE (in, sum_plane_rows,
      (PLANE (in), ALPHA_OF (in), ZONES_OF_PLANE, as_bytes,
          (local void *) &shared));
}

SHAPED_KERNEL
merge_rows (PICTURE_IN (in), ZONES)
{
  local Shared shared;

  FOR_EACH_PLANE (
      in, merge_plane_rows, (ZONES_OF_PLANE, (local void *) &shared));
}

/* Totals each column over each slice of a zone's rows. */
SHAPED_KERNEL
sum_columns (PICTURE_IN (in), ZONES, global uchar *restrict partials)
{
  FOR_EACH_PLANE (in, sum_plane_columns,
      (PLANE (in), ALPHA_OF (in), ZONES_OF_PLANE, partials));
}

SHAPED_KERNEL
merge_columns (PICTURE_IN (in), ZONES, global uchar *restrict partials)
{
  FOR_EACH_PLANE (
      in, merge_plane_columns, (PLANE (in), ZONES_OF_PLANE, partials));
}
