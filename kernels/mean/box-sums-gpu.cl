/* A GPU's sums of the samples in a word, and their division.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "box.cl"

/* Sums for the samples of a word: .x for the even ones and .y for the odd. With
 * 8-bit samples, each holds two sums of 16 bits. */
typedef uint2 WordSums;

INLINE WordSums
spread (Plane in, uint word)
{
  if (SAMPLE_BYTES == 1)
    return (WordSums) (word, word >> 8) & 0x00ff00ff;
  return (WordSums) (word & 0xffff, word >> 16) >> SHIFT (in);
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
place_mean (Plane in, uint sum, uint2 divisor, int sample)
{
  return mul_hi (sum, divisor.x) >> divisor.y
      << (SHIFT (in) + sample % WORD_SAMPLES * SAMPLE_BITS);
}
