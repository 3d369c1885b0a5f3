/* Rotation that weighs colour by alpha, for planes of one or four lanes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define BY_ALPHA 1

#if CPU_SHAPE
#include "rotate-cpu.cl"
#else
#include "rotate-gpu.cl"
#endif

#if STEP == 1 && SAMPLE_BYTES == 1

/* The sums of the pairs of samples in word @index of @row, in 16 bits each. */
INLINE uint
sum_pairs (global const uint *row, int index, int width)
{
  uint word = row[index];
  uint even = word & 0x00ff00ff, odd = word >> 8 & 0x00ff00ff;
  /* A last sample that has no partner counts twice. */
  uint paired = (4 * index + 1 < width ? 0x0000ffff : 0) |
      (4 * index + 3 < width ? 0xffff0000 : 0);

  return even + ((odd & paired) | (even & ~paired));
}

/* Puts the low bytes of four halves side by side. */
INLINE uint
join_halves (uint first, uint second)
{
  first &= 0x00ff00ff;
  second &= 0x00ff00ff;
  return ((first | first >> 8) & 0xffff) | (second | second >> 8) << 16;
}

/* The mean alpha of each sample of 4:2:0 chroma: its whole part in the first
 * plane, and the quarters that are left in the second. An item makes a word of
 * each. */
GRID_KERNEL
rotate_mean_alpha (PICTURE_OUT (means), PICTURE_IN (whole))
{
  global const uchar *in_bytes = whole_bytes;
  global uchar *out_bytes = means_bytes;
  Plane in = whole.planes[3], out = means.planes[0];
  int x = get_global_id (0), y = get_global_id (1);

  if (x >= row_words (out) || y >= out.height)
    return;

  global const uint *upper = ROW_AS_WORDS (in, 2 * y);
  global const uint *lower =
      ROW_AS_WORDS (in, clamp_index (2 * y + 1, in.height));
  uint first =
      sum_pairs (upper, 2 * x, in.width) + sum_pairs (lower, 2 * x, in.width);
  uint second = sum_pairs (upper, 2 * x + 1, in.width) +
      sum_pairs (lower, 2 * x + 1, in.width);
  global uint *to = ROW_AS_WORDS (out, y) + x;

  to[0] = join_halves (first >> 2, second >> 2);
  to[means.planes[1].offset / 4] = join_halves (first, second) & 0x03030303;
}

#elif STEP == 1

/* The same for a shrunk picture, whose 16 bits need no quarters. */
GRID_KERNEL
rotate_mean_alpha (PICTURE_OUT (means), PICTURE_IN (whole))
{
  global const uchar *in_bytes = whole_bytes;
  global uchar *out_bytes = means_bytes;
  Plane in = whole.planes[3], out = means.planes[0];
  int x = get_global_id (0), y = get_global_id (1);
  uint word = 0;

  if (x >= row_words (out) || y >= out.height)
    return;

  global const Sample *upper = ROW (in, 2 * y);
  global const Sample *lower = ROW (in, clamp_index (2 * y + 1, in.height));

#pragma unroll
  for (int i = 0; i < WORD_SAMPLES; i++) {
    int left = clamp_index (4 * x + 2 * i, in.width);
    int right = clamp_index (left + 1, in.width);
    uint sum = upper[left] + upper[right] + lower[left] + lower[right];

    word |= (sum + 2) / 4 << (i * SAMPLE_BITS);
  }
  ROW_AS_WORDS (out, y)[x] = word;
}

#endif
