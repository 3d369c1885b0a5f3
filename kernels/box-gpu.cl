/* The mean over a window on a GPU: running sums, which cost the same for every
 * window. box-small-gpu.cl is quicker for the smallest.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sums for the samples of a word: .x for the even ones and .y for the odd. With
 * 8-bit samples, each holds two sums of 16 bits. */
typedef uint2 WordSums;

INLINE WordSums
spread (uint word)
{
  if (SAMPLE_BYTES == 1)
    return (WordSums) (word, word >> 8) & 0x00ff00ff;
  return (WordSums) (word & 0xffff, word >> 16) >> SHIFT;
}

INLINE uint
sum_at (const WordSums *sums, int sample)
{
  WordSums word = sums[sample / WORD_SAMPLES];
  uint pair = sample % 2 ? word.y : word.x;

  if (SAMPLE_BYTES == 1)
    return sample % 4 < 2 ? pair & 0xffff : pair >> 16;
  return pair;
}

/* The mean, in its place in a word, of a @sum that includes half_area ().
 * @divisor.x is 2 ^ (32 + @divisor.y) / area, rounded up. */
INLINE uint
place_mean (uint sum, uint2 divisor, int sample)
{
  return mul_hi (sum, divisor.x) >> divisor.y
      << (SHIFT + sample % WORD_SAMPLES * SAMPLE_BITS);
}

/* A work-group moves down a band of rows with the column sums of SPAN pixels,
 * of which each work-item keeps a run. A run is a power of two, at least 8. */
#define RUN (SPAN / GROUP_COLUMNS / (GROUP_ROWS == 3 ? 2 : GROUP_ROWS))
#define RUN_WORDS (RUN * PIXEL_BYTES / 4)

/* The widest access that a run allows, if the plane is aligned for it. */
#if RUN_WORDS % 4 == 0
#define CHUNK_WORDS 4
#else
#define CHUNK_WORDS 2
#endif

typedef JOIN (uint, CHUNK_WORDS) Chunk;

typedef union {
  uint words[RUN_WORDS];
  Chunk chunks[RUN_WORDS / CHUNK_WORDS];
} Run;

INLINE bool
has_chunks (Plane plane)
{
  return (plane.offset | plane.stride) % sizeof (Chunk) == 0;
}

INLINE Run
load_run (global const Sample *row, int index, bool chunked)
{
  global const Run *from = (global const Run *) row + index;
  Run run;

  if (chunked) {
#pragma unroll
    for (int i = 0; i < RUN_WORDS / CHUNK_WORDS; i++)
      run.chunks[i] = from->chunks[i];
  } else {
#pragma unroll
    for (int i = 0; i < RUN_WORDS; i++)
      run.words[i] = ((global const uint *) row + index * RUN_WORDS)[i];
  }
  return run;
}

STAGE void
store_run (Run run, OUTPUT (out), int y, int index)
{
  global uint *to = ROW_AS_WORDS (out, y) + index * RUN_WORDS;
  int words = row_words (out) - index * RUN_WORDS;

  if (has_chunks (out) && words >= RUN_WORDS) {
#pragma unroll
    for (int i = 0; i < RUN_WORDS / CHUNK_WORDS; i++)
      ((global Chunk *) to)[i] = run.chunks[i];
  } else {
#pragma unroll
    for (int i = 0; i < RUN_WORDS; i++) {
      if (i < words)
        to[i] = run.words[i];
    }
  }
}

INLINE void
add_runs (WordSums *columns, INPUT (in), int index, int first, int end,
    bool chunked)
{
#pragma unroll 4
  for (int y = first; y < end; y++) {
    Run run = load_run (ROW (in, clamp_index (y, in.height)), index, chunked);

#pragma unroll
    for (int i = 0; i < RUN_WORDS; i++)
      columns[i] += spread (run.words[i]);
  }
}

/* Adds the run @index of the rows from @first to before @end. */
STAGE void
add_rows (WordSums *columns, INPUT (in), int index, int first, int end)
{
  /* With no branch in the loop, the loads of several rows overlap. */
  if (has_chunks (in))
    add_runs (columns, PASS (in), index, first, end, true);
  else
    add_runs (columns, PASS (in), index, first, end, false);
}

/* In each lane and for each work-item, the sums of its first 1 to RUN columns.
 * Neighbouring work-items use neighbouring banks. */
typedef uint Prefixes[STEP][RUN][GROUP_ITEMS];

/* @columns are those of the run at @x, or of the nearest one in the row. */
STAGE void
share_columns (
    local Prefixes prefixes, int item, const WordSums *columns, int x, Plane in)
{
#pragma unroll
  for (int lane = 0; lane < STEP; lane++) {
    uint values[RUN], sum = 0;

    if (STEP > 1 && !filters_lane (in, lane))
      continue;

#pragma unroll
    for (int i = 0; i < RUN; i++)
      values[i] = sum_at (columns, i * STEP + lane);

    /* Beyond the row, its first or last column stands in. */
    if (x < 0 || x + RUN > in.width) {
      int last = x < 0 ? 0 : (in.width - 1) % RUN;
      uint edge = values[0];

#pragma unroll
      for (int i = 1; i < RUN; i++)
        edge = i <= last ? values[i] : edge;
#pragma unroll
      for (int i = 0; i < RUN; i++)
        values[i] = (uint) (x + i) < in.width ? values[i] : edge;
    }

#pragma unroll
    for (int i = 0; i < RUN; i++)
      prefixes[lane][i][item] = sum += values[i];
  }
}

/* Replaces the lanes to filter in @run. A window's sum is the difference of two
 * prefixes, plus the totals of the runs from the one to the other. */
STAGE Run
average_run (local Prefixes prefixes, int item, int2 size, uint2 divisor,
    Run run, Plane in)
{
  /* The pixel before the first window and its last, counted from this run. */
  int2 ends = (int2) (-(size.x / 2) - 1, (size.x - 1) / 2);
  int2 places = ends & (RUN - 1), runs = (ends - places) / RUN;

#pragma unroll
  for (int lane = 0; lane < STEP; lane++) {
    if (STEP > 1 && !filters_lane (in, lane))
      continue;

    local const uint *totals = &prefixes[lane][RUN - 1][item];
    /* For the ends that move on into the next run. */
    uint2 passed = (uint2) (totals[runs.x], totals[runs.y]);
    uint between = half_area (size) + passed.x;

#pragma unroll 4
    for (int i = runs.x + 1; i < runs.y; i++)
      between += totals[i];

#pragma unroll
    for (int i = 0; i < RUN; i++) {
      uint2 at = as_uint2 (places + i);
      uint before = prefixes[lane][at.x % RUN][item + runs.x + at.x / RUN] +
          (at.x / RUN) * passed.x;
      uint last = prefixes[lane][at.y % RUN][item + runs.y + at.y / RUN] +
          (at.y / RUN) * passed.y;
      int sample = i * STEP + lane;
      uint place = SAMPLE_MASK << (sample % WORD_SAMPLES * SAMPLE_BITS);

      run.words[sample / WORD_SAMPLES] =
          (run.words[sample / WORD_SAMPLES] & ~place) |
          place_mean (between + last - before, divisor, sample);
    }
  }
  return run;
}

/* The sums of a band, with neighbouring runs side by side. */
#define BAND_SUMS(band, word, index) \
  CONTENTS (WordSums, band_sums) \
  [((band) * RUN_WORDS + (word)) * div_up (in.width, RUN) + (index)]

/* Sums bands of @rows rows, the first of which starts at @top, so that a tall
 * window can start from a few of those. */
GRID_KERNEL
sum_bands (INPUT (in), global WordSums *band_sums, int top, int rows, int bands)
{
  int index = get_global_id (0), band = get_global_id (1);
  int first = top + band * rows;
  WordSums columns[RUN_WORDS] = { 0 };

  if (index * RUN >= in.width || band >= bands)
    return;

  add_rows (columns, PASS (in), index, first, first + rows);
#pragma unroll
  for (int i = 0; i < RUN_WORDS; i++)
    BAND_SUMS (band, i, index) = columns[i];
}

/* A group makes @rows rows of its span but for @margin pixels at either end.
 * The first @summed bands of each window come from sum_bands (). */
GRID_KERNEL
box (INPUT (in), OUTPUT (out), int2 size, uint2 divisor, int margin, int rows,
    global const WordSums *band_sums, int summed)
{
  local Prefixes prefixes;
  int item = group_index ();
  int x = (int) get_group_id (0) * (SPAN - 2 * margin) - margin + item * RUN;
  int band = get_group_id (1), top = band * rows - size.y / 2;
  int index = clamp_index (x, in.width) / RUN;
  bool in_margin = item * RUN < margin || item * RUN >= SPAN - margin;
  bool chunked = has_chunks (in);
  WordSums columns[RUN_WORDS] = { 0 };

#pragma unroll 4
  for (int j = 0; j < summed; j++) {
#pragma unroll
    for (int i = 0; i < RUN_WORDS; i++)
      columns[i] += BAND_SUMS (band + j, i, index);
  }
  add_rows (columns, PASS (in), index, top + summed * rows, top + size.y);

  for (int y = band * rows; y < min ((band + 1) * rows, in.height); y++) {
    /* These two have until the end of the row to arrive. */
    Run leaving = load_run (WINDOW_ROW (in, y, size, 0), index, chunked);
    Run entering = load_run (WINDOW_ROW (in, y, size, size.y), index, chunked);
    Run own = { 0 };

    if (!filters_all_lanes (in))
      own = load_run (ROW (in, y), index, chunked);

    share_columns (prefixes, item, columns, x, in);
    barrier (CLK_LOCAL_MEM_FENCE);
    if (!in_margin && x < in.width) {
      store_run (average_run (prefixes, item, size, divisor, own, in),
          PASS (out), y, index);
    }
    barrier (CLK_LOCAL_MEM_FENCE);

#pragma unroll
    for (int i = 0; i < RUN_WORDS; i++)
      columns[i] += spread (entering.words[i]) - spread (leaving.words[i]);
  }
}
