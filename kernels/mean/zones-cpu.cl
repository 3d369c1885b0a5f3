/* Means along the rows and columns of zones on a CPU.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "zones.cl"

/* Loops over this band's share of the lines of each zone. The bands take turns
 * at the zones that have few. */
#define FOR_MY_LINES(line, zone, index) \
  for (int bands_ = get_global_size (0), \
           band_ = ((int) get_global_id (0) + (index)) % bands_, \
           line = zone_lines (zone) * band_ / bands_, \
           end_ = zone_lines (zone) * (band_ + 1) / bands_; \
       line < end_; line++)
#define FOR_MY_ZONES(index) \
  for (int index = get_global_id (0); index < count; \
       index += get_global_size (0))

INLINE Total
sum_row (INPUT (in), ALPHA, const Job *job, int row)
{
#define ADD_PACK(total, pack) \
  add_pack (total, PASS_ALPHA, job, row, pack, \
      load_in_zone (PASS (in), job, row, pack), job->across[pack])

  /* Several, so that no addition waits for the one before. */
  Total parts[4] = { 0 };
  int pack = 0;

  for (; pack + 4 <= job->packs; pack += 4) {
#pragma unroll
    for (int i = 0; i < 4; i++)
      ADD_PACK (&parts[i], pack + i);
  }
  for (; pack < job->packs; pack++)
    ADD_PACK (&parts[0], pack);

  return (Total){ (parts[0].sum + parts[1].sum) + (parts[2].sum + parts[3].sum),
    (parts[0].weight + parts[1].weight) + (parts[2].weight + parts[3].weight) };
}

/* The bytes that count in a vector of Words, and those whose sums fit 16 bits.
 */
#define WORDS_BYTES (4 * PACK_SAMPLES)
#define CHUNK_BYTES (256 * WORDS_BYTES)
/* A CPU does not fetch across a page by itself. */
#define PREFETCH_BYTES 4096

/* Adds to each of @sums the bytes at that place in their words. */
INLINE void
add_bytes (global const uchar *bytes, int count, uint16 sums[4])
{
#define WORDS_AT(x) LOAD_VECTOR (uint, 16, (global const uint *) (bytes + x))

  uint16 even = 0, odd = 0;
  int x = 0;

#pragma unroll 2
  for (; x + WORDS_BYTES <= count; x += WORDS_BYTES) {
    PREFETCH (bytes + x + PREFETCH_BYTES);
    add_words (WORDS_AT (x), &even, &odd);
  }
  if (x < count)
    add_words (WORDS_AT (x) & first_bytes (count - x), &even, &odd);
  sums[0] += even & 0xffff;
  sums[1] += odd & 0xffff;
  sums[2] += even >> 16;
  sums[3] += odd >> 16;
}

/* Returns the sum of each lane. */
INLINE uint4
sum_bytes (INPUT (in), int top, int end)
{
  int length = in.width * STEP;
  uint16 sums[4] = { 0 };

  for (int y = top; y < end; y++) {
    for (int x = 0; x < length; x += CHUNK_BYTES) {
      add_bytes ((global const uchar *) ROW (in, y) + x,
          clamp_index (length - x, CHUNK_BYTES + 1), sums);
    }
  }
  return lanes_of_places (sums[0], sums[1], sums[2], sums[3]);
}

INLINE void
sum_line (INPUT (in), ALPHA, const Job *job, RESULTS, int line, bool as_bytes)
{
  int top = line * job->zone.line_rows;
  int end = clamp_index (top + job->zone.line_rows, job->zone.height + 1);
  Total total = { 0 };

  if (MAY_SUM_BYTES && as_bytes) {
    int count = (end - top) * in.width;

    store_line (results, place, line, job->pivot,
        about_pivot (sum_bytes (PASS (in), top, end), count, job->pivot),
        count);
    return;
  }

  for (int y = top; y < end; y++) {
    if (job->down[y] != 0) {
      Total row = sum_row (PASS (in), PASS_ALPHA, job, y);

      total.sum += job->down[y] * row.sum;
      total.weight +=
          job->down[y] * (BY_ALPHA ? row.weight : job->zone.weight_sum);
    }
  }
  store_line (results, place, line, job->pivot, fold_pack (total.sum),
      BY_ALPHA ? WEIGHT_OF (fold_pack (total.weight)) : total.weight.x);
}

INLINE void
sum_plane_rows (
    INPUT (in), ALPHA, PLANE_ZONES, int as_bytes, local Shared *unused)
{
  for (int i = 0; i < count; i++) {
    Job job = open_zone (PASS (in), table, ZONE (i));

    FOR_MY_LINES (line, job.zone, i) {
      sum_line (PASS (in), PASS_ALPHA, &job, results, PLACE (job.zone), line,
          as_bytes);
    }
  }
}

/* Makes the line after each zone's last the mean of those before it. */
INLINE void
merge_plane_rows (PLANE_ZONES, local Shared *unused)
{
  FOR_MY_ZONES (i) {
    int2 place = PLACE (ZONE (i));
    float4 sum = 0;
    Weight weight = 0;

    for (int line = 0; line < zone_lines (ZONE (i)); line++)
      add_line (results, place, line, &sum, &weight);
    store_line (results, place, zone_lines (ZONE (i)),
        load_line (results, place, 0), sum, weight);
  }
}

STAGE void
sum_slice (INPUT (in), ALPHA, Job job, global Total *totals, int slice)
{
  int top = slice * job.zone.line_rows;
  int end = clamp_index (top + job.zone.line_rows, job.zone.height + 1);

  for (int row = top; row < end; row += CHUNK_ROWS) {
    for (int pack = 0; pack < job.packs; pack++) {
      Total total = sum_chunk (PASS (in), PASS_ALPHA, &job, row, end, pack);

      totals[pack].sum = total.sum + (row > top ? totals[pack].sum : 0);
      if (BY_ALPHA)
        totals[pack].weight =
            total.weight + (row > top ? totals[pack].weight : 0);
    }
  }
}

INLINE void
sum_plane_columns (INPUT (in), ALPHA, PLANE_ZONES, global uchar *partials)
{
  for (int i = 0; i < count; i++) {
    Job job = open_zone (PASS (in), table, ZONE (i));

    FOR_MY_LINES (slice, job.zone, i) {
      sum_slice (PASS (in), PASS_ALPHA, job,
          PARTIALS (job.zone) + slice * job.packs, slice);
    }
  }
}

INLINE void
merge_plane_columns (INPUT (in), PLANE_ZONES, global uchar *partials)
{
  FOR_MY_ZONES (i) {
    Job job = open_zone (PASS (in), table, ZONE (i));

    for (int pack = 0; pack < job.packs; pack++)
      merge_pack (in, &job, partials, results, PLACE (job.zone), pack);
  }
}
