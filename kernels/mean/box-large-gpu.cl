/* The mean over a window on a GPU: running sums, which cost the same for every
 * window. box-gpu.cl is quicker for the smallest.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "box-sums-gpu.cl"

/* A work-group moves down a band of rows with the column sums of SPAN pixels,
 * of which each work-item keeps a slot. A slot is a power of two, at least 8.
 */
#define SLOT (SPAN / GROUP_COLUMNS / (GROUP_ROWS == 3 ? 2 : GROUP_ROWS))
/* The work-items that have one. */
#define SLOTS (SPAN / SLOT)
#define SLOT_WORDS (SLOT * PIXEL_BYTES / 4)

/* Whether there are registers to hold two rows ahead of their use. */
#define LOADS_EARLY (HAS_MANY_REGISTERS || PIXEL_BYTES < 8)

/* The widest access that a slot allows, if the plane is aligned for it. */
#if SLOT_WORDS % 4 == 0
#define CHUNK_WORDS 4
#else
#define CHUNK_WORDS 2
#endif

typedef JOIN (uint, CHUNK_WORDS) Chunk;

typedef union {
  uint words[SLOT_WORDS];
  Chunk chunks[SLOT_WORDS / CHUNK_WORDS];
} Slot;

INLINE bool
has_chunks (Plane plane)
{
  return (plane.offset | plane.stride) % sizeof (Chunk) == 0;
}

INLINE Slot
load_slot (global const Sample *row, int index, bool chunked)
{
  global const Slot *from = (global const Slot *) row + index;
  Slot slot;

  if (chunked) {
#pragma unroll
    for (int i = 0; i < SLOT_WORDS / CHUNK_WORDS; i++)
      slot.chunks[i] = from->chunks[i];
  } else {
#pragma unroll
    for (int i = 0; i < SLOT_WORDS; i++)
      slot.words[i] = ((global const uint *) row + index * SLOT_WORDS)[i];
  }
  return slot;
}

STAGE void
store_slot (Slot slot, OUTPUT (out), int y, int index)
{
  global uint *to = ROW_AS_WORDS (out, y) + index * SLOT_WORDS;
  int words = row_words (out) - index * SLOT_WORDS;

  if (has_chunks (out) && words >= SLOT_WORDS) {
#pragma unroll
    for (int i = 0; i < SLOT_WORDS / CHUNK_WORDS; i++)
      ((global Chunk *) to)[i] = slot.chunks[i];
  } else {
#pragma unroll
    for (int i = 0; i < SLOT_WORDS; i++) {
      if (i < words)
        to[i] = slot.words[i];
    }
  }
}

INLINE void
add_slots (WordSums *columns, INPUT (in), int index, int first, int end,
    bool chunked)
{
#pragma unroll 4
  for (int y = first; y < end; y++) {
    Slot slot =
        load_slot (ROW (in, clamp_index (y, in.height)), index, chunked);

#pragma unroll
    for (int i = 0; i < SLOT_WORDS; i++)
      columns[i] += spread (in, slot.words[i]);
  }
}

/* Adds the slot @index of the rows from @first to before @end. */
STAGE void
add_rows (WordSums *columns, INPUT (in), int index, int first, int end)
{
  /* With no branch in the loop, the loads of several rows overlap. */
  if (has_chunks (in))
    add_slots (columns, PASS (in), index, first, end, true);
  else
    add_slots (columns, PASS (in), index, first, end, false);
}

/* In each lane and for each work-item, the sums of its first 1 to SLOT columns.
 * Neighbouring work-items use neighbouring banks. */
typedef uint Prefixes[STEP][SLOT][SLOTS];

/* @columns are those of the slot at @x, or of the nearest one in the row. */
STAGE void
share_columns (
    local Prefixes prefixes, int item, const WordSums *columns, int x, Plane in)
{
#pragma unroll
  for (int lane = 0; lane < STEP; lane++) {
    uint values[SLOT], sum = 0;

    if (STEP > 1 && !filters_lane (in, lane))
      continue;

#pragma unroll
    for (int i = 0; i < SLOT; i++)
      values[i] = sum_at (columns, i * STEP + lane);

    /* Beyond the row, its first or last column stands in. */
    if (x < 0 || x + SLOT > in.width) {
      int last = x < 0 ? 0 : (in.width - 1) % SLOT;
      uint edge = values[0];

#pragma unroll
      for (int i = 1; i < SLOT; i++)
        edge = i <= last ? values[i] : edge;
#pragma unroll
      for (int i = 0; i < SLOT; i++)
        values[i] = (uint) (x + i) < in.width ? values[i] : edge;
    }

#pragma unroll
    for (int i = 0; i < SLOT; i++)
      prefixes[lane][i][item] = sum += values[i];
  }
}

/* Replaces the lanes to filter in @slot. A window's sum is the difference of
 * two prefixes, plus the totals of the slots from the one to the other. */
STAGE Slot
average_slot (local Prefixes prefixes, int item, int2 size, uint2 divisor,
    Slot slot, Plane in)
{
  /* The pixel before the first window and its last, counted from this slot. */
  int2 ends = (int2) (-(size.x / 2) - 1, (size.x - 1) / 2);
  int2 places = ends & (SLOT - 1), slots = (ends - places) / SLOT;

#pragma unroll
  for (int lane = 0; lane < STEP; lane++) {
    if (STEP > 1 && !filters_lane (in, lane))
      continue;

    local const uint *totals = &prefixes[lane][SLOT - 1][item];
    /* For the ends that move on into the next slot. */
    uint2 passed = (uint2) (totals[slots.x], totals[slots.y]);
    uint between = half_area (size) + passed.x;

#pragma unroll 4
    for (int i = slots.x + 1; i < slots.y; i++)
      between += totals[i];

#pragma unroll
    for (int i = 0; i < SLOT; i++) {
      uint2 at = as_uint2 (places + i);
      uint before = prefixes[lane][at.x % SLOT][item + slots.x + at.x / SLOT] +
          (at.x / SLOT) * passed.x;
      uint last = prefixes[lane][at.y % SLOT][item + slots.y + at.y / SLOT] +
          (at.y / SLOT) * passed.y;
      int sample = i * STEP + lane;
      uint place = SAMPLE_MASK << (sample % WORD_SAMPLES * SAMPLE_BITS);

      slot.words[sample / WORD_SAMPLES] =
          (slot.words[sample / WORD_SAMPLES] & ~place) |
          place_mean (in, between + last - before, divisor, sample);
    }
  }
  return slot;
}

/* The sums of a band, with neighbouring slots side by side. */
#define BAND_SUMS(band, word, index) \
  CONTENTS (WordSums, band_sums) \
  [((band) * SLOT_WORDS + (word)) * div_up (in.width, SLOT) + (index)]

/* Sums bands of @rows rows, from the top of the first window on, so that a tall
 * window can start from a few of those. */
INLINE void
sum_plane_bands (INPUT (in), int height, global uchar *band_sums, int rows)
{
  int index = get_global_id (0), band = get_global_id (1);
  int first = band * rows - height / 2;
  int bands = div_up (in.height, rows) + height / rows - 1;
  WordSums columns[SLOT_WORDS] = { 0 };

  if (index * SLOT >= in.width || band >= bands)
    return;

  add_rows (columns, PASS (in), index, first, first + rows);
#pragma unroll
  for (int i = 0; i < SLOT_WORDS; i++)
    BAND_SUMS (band, i, index) = columns[i];
}

GRID_KERNEL
sum_bands (PICTURE_IN (in), EACH (int4) windows, global uchar *band_sums,
    EACH (int) starts, int rows)
{
  FOR_EACH_PLANE (in, sum_plane_bands,
      (PLANE (in), OF_PLANE (windows).y, band_sums + OF_PLANE (starts), rows));
}

/* A group makes @rows rows of its span but for @margin pixels at either end.
 * The first @summed bands of each window come from sum_bands (). */
INLINE void
filter_span (INPUT (in), OUTPUT (out), int2 size, uint2 divisor, int margin,
    int rows, global const uchar *band_sums, int summed,
    local Prefixes prefixes)
{
  int item = group_index ();
  int x = (int) get_group_id (0) * (SPAN - 2 * margin) - margin + item * SLOT;
  int band = get_group_id (1), top = band * rows - size.y / 2;
  int index = clamp_index (x, in.width) / SLOT;
  bool in_margin = item * SLOT < margin || item * SLOT >= SPAN - margin;
  bool chunked = has_chunks (in);
  WordSums columns[SLOT_WORDS] = { 0 };

  if (get_group_id (0) * (SPAN - 2 * margin) >= in.width ||
      band * rows >= in.height)
    return;

#pragma unroll 4
  for (int j = 0; j < summed; j++) {
#pragma unroll
    for (int i = 0; i < SLOT_WORDS; i++)
      columns[i] += BAND_SUMS (band + j, i, index);
  }
  add_rows (columns, PASS (in), index, top + summed * rows, top + size.y);

  for (int y = band * rows; y < min ((band + 1) * rows, in.height); y++) {
    /* This is @item, but a compiler cannot tell. So it does not work out every
     * address in @prefixes before the loop, and run out of registers. */
    int my_item = item + (!HAS_MANY_REGISTERS && PIXEL_BYTES > 2 && y < 0);
    Slot leaving, entering, own = { 0 };

    /* They then have until the end of the row to arrive. */
    if (LOADS_EARLY) {
      leaving = load_slot (WINDOW_ROW (in, y, size, 0), index, chunked);
      entering = load_slot (WINDOW_ROW (in, y, size, size.y), index, chunked);
    }
    if (!filters_all_lanes (in))
      own = load_slot (ROW (in, y), index, chunked);

    if (SLOTS == GROUP_ITEMS || item < SLOTS)
      share_columns (prefixes, my_item, columns, x, in);
    barrier (CLK_LOCAL_MEM_FENCE);
    if (!in_margin && x < in.width) {
      store_slot (average_slot (prefixes, my_item, size, divisor, own, in),
          PASS (out), y, index);
    }
    barrier (CLK_LOCAL_MEM_FENCE);

    if (!LOADS_EARLY) {
      leaving = load_slot (WINDOW_ROW (in, y, size, 0), index, chunked);
      entering = load_slot (WINDOW_ROW (in, y, size, size.y), index, chunked);
    }
#pragma unroll
    for (int i = 0; i < SLOT_WORDS; i++)
      columns[i] +=
          spread (in, entering.words[i]) - spread (in, leaving.words[i]);
  }
}

GRID_KERNEL
box (BOXES, int margin, int rows, global const uchar *band_sums,
    EACH (int) starts)
{
  local Prefixes prefixes;

  FILTER_PLANES (in, out, filter_span,
      (BOX_OF_PLANE, DIVISOR_OF_PLANE, margin, rows,
          band_sums + OF_PLANE (starts),
          band_sums ? OF_PLANE (windows).y / rows : 0, prefixes));
}
