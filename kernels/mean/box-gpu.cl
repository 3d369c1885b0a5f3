/* The mean over a small window on a GPU, at about the cost of a copy. A
 * work-item makes one word in each of TILE_ROWS rows, and adds every tap in its
 * registers.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "box-sums-gpu.cl"

#define MAX_REACH (SMALL_SIZE / 2)
#define ROWS (TILE_ROWS + 2 * MAX_REACH)
/* Words on either side of a work-item's own. */
#define SIDE ((MAX_REACH * PIXEL_BYTES + 3) / 4)
#define ROW_WORDS (2 * SIDE + 1)
/* The first of a work-item's own samples, among those that it loads. */
#define OWN (SIDE * WORD_SAMPLES)

/* If @outside, sample @to of each row takes the value of sample @from. */
INLINE void
copy_sample (uint words[ROWS][ROW_WORDS], int from, int to, bool outside)
{
  uint mask = outside ? SAMPLE_MASK << (to % WORD_SAMPLES * SAMPLE_BITS) : 0;
  int shift = (to % WORD_SAMPLES - from % WORD_SAMPLES) * SAMPLE_BITS;

#pragma unroll
  for (int j = 0; j < ROWS; j++) {
    uint source = words[j][from / WORD_SAMPLES];
    uint moved = shift < 0 ? source >> -shift : source << shift;

    words[j][to / WORD_SAMPLES] =
        (words[j][to / WORD_SAMPLES] & ~mask) | (moved & mask);
  }
}

/* Repeats the end pixels of rows of @length samples, in which the work-item's
 * own start at @first. */
INLINE void
replicate_ends (uint words[ROWS][ROW_WORDS], int first, int length)
{
#pragma unroll
  for (int i = 1; i <= MAX_REACH * STEP; i++)
    copy_sample (words, OWN - i + STEP, OWN - i, first < i);
#pragma unroll
  for (int i = 1; i < WORD_SAMPLES + MAX_REACH * STEP; i++)
    copy_sample (words, OWN + i - STEP, OWN + i, first + i >= length);
}

/* The .x of spread () for a word that would start at @sample of @words. */
INLINE uint
pair_at (Plane in, const uint *words, int sample)
{
  int index = sample / WORD_SAMPLES, skip = sample % 2 * SAMPLE_BITS;
  uint pair = spread (in, words[index] >> skip).x;

  if (sample % WORD_SAMPLES < 2)
    return pair;
  return pair >> 16 | spread (in, words[index + 1] >> skip).x << 16;
}

/* 1 if a window of @size has a tap at @offset, and else 0. To multiply by this
 * costs no more than to add. */
INLINE uint
has_tap (int size, int offset, int reach)
{
  if (offset < -reach || offset > reach)
    return 0;
  return offset >= -(size / 2) && offset <= (size - 1) / 2;
}

INLINE WordSums
tap_at (Plane in, const uint *words, int width, int offset, int reach)
{
  int at = OWN + offset * STEP;

  return has_tap (width, offset, reach) *
      (WordSums) (pair_at (in, words, at), pair_at (in, words, at + 1));
}

#if MAX_REACH != 2
#error sum_taps () must list every tap
#endif

/* Written out, because around a loop Intel's compiler would not unroll the one
 * over rows, and would then keep them in scratch memory. */
INLINE WordSums
sum_taps (Plane in, const uint *words, int width, int reach)
{
#define TAP(offset) tap_at (in, words, width, offset, reach)
  return TAP (-2) + TAP (-1) + TAP (0) + TAP (1) + TAP (2);
}

INLINE uint
average_word (Plane in, WordSums sums, uint2 divisor)
{
  /* Small sums of bytes need no more precision than this. */
  uint factor = (divisor.x >> 8 >> divisor.y) + 1;
  uint word = 0;

#pragma unroll
  for (int i = 0; i < WORD_SAMPLES; i++) {
    uint sum = sum_at (&sums, i);

    word |= SAMPLE_BYTES == 1 ? sum * factor >> 24 << (8 * i)
                              : place_mean (in, sum, divisor, i);
  }
  return word;
}

/* @reach is a constant, so the compiler drops all that lies beyond it. */
INLINE void
filter_tile (INPUT (in), OUTPUT (out), int2 size, uint2 divisor, int reach)
{
  int x = get_global_id (0), y = get_global_id (1) * TILE_ROWS;
  uint words[ROWS][ROW_WORDS], own[TILE_ROWS];
  WordSums row_sums[ROWS];

  if (x >= row_words (in) || y >= in.height)
    return;

#define TILE_ROW(j) ROW (in, clamp_index (y - MAX_REACH + (j), in.height))

  /* All loads start before any is needed. Those beyond the ends of a row fall
   * into another row or the guard, and are then replaced. */
#pragma unroll
  for (int j = 0; j < ROWS; j++) {
#pragma unroll
    for (int i = 0; i < ROW_WORDS; i++)
      words[j][i] = ((global const uint *) TILE_ROW (j) + x)[i - SIDE];
  }
#pragma unroll
  for (int j = 0; j < TILE_ROWS; j++)
    own[j] = words[MAX_REACH + j][SIDE];
  if (x < SIDE || x + SIDE >= in.width * PIXEL_BYTES / 4)
    replicate_ends (words, x * WORD_SAMPLES, in.width * STEP);

#pragma unroll
  for (int j = 0; j < ROWS; j++)
    row_sums[j] = sum_taps (in, words[j], size.x, reach);

  uint lanes = STEP == 1 ? ~0u : word_lanes (in, x);

#pragma unroll
  for (int j = 0; j < TILE_ROWS; j++) {
    WordSums sums = half_area (size) * (SAMPLE_BYTES == 1 ? 0x10001 : 1);

#pragma unroll
    for (int dy = -MAX_REACH; dy <= MAX_REACH; dy++)
      sums += has_tap (size.y, dy, reach) * row_sums[MAX_REACH + j + dy];
    if (y + j < in.height) {
      ROW_AS_WORDS (out, y + j)[x] =
          (average_word (in, sums, divisor) & lanes) | (own[j] & ~lanes);
    }
  }
}

GRID_KERNEL
box_up_to_3 (BOXES)
{
  FILTER_PLANES (in, out, filter_tile, (BOX_OF_PLANE, DIVISOR_OF_PLANE, 1));
}

GRID_KERNEL
box_small (BOXES)
{
  FILTER_PLANES (
      in, out, filter_tile, (BOX_OF_PLANE, DIVISOR_OF_PLANE, MAX_REACH));
}
