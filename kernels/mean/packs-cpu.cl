/* How a CPU walks over packs: a band of rows, 16 samples at a time.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../common/picture.cl"
#include "mean.h"

#define PACK_WIDTH CPU_PACK_WIDTH

/* Loops over this work-item's share of @count rows, and of a row's packs. */
#define FOR_MY_ROWS(row, count) \
  for (int row = band_rows (count).x, end_ = band_rows (count).y; row < end_; \
       row++)
#define FOR_MY_PACKS(pack, count) for (int pack = 0; pack < (count); pack++)
/* Over the same share, as far as it lies from @first to before @end. */
#define FOR_MY_PACKS_IN(pack, first, end) \
  for (int pack = (first); pack < (end); pack++)

#define PACK_INDICES \
  (int16) (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)

#if STEP == 1
#define EVERY_PIXEL(pixel) (pixel).s0000000000000000
#elif STEP == 2
#define EVERY_PIXEL(pixel) (pixel).s0101010101010101
#elif STEP == 3
#define EVERY_PIXEL(pixel) (pixel).s0120120120120120
#define FIRST_LANE(pack) (pack).s000333666999cccf
#define SECOND_LANE(pack) (pack).s111444777aaadddf
#define THIRD_LANE(pack) (pack).s222555888bbbeeef
#else
#define EVERY_PIXEL(pixel) (pixel).s0123012301230123
#define FIRST_LANE(pack) (pack).s000044448888cccc
#define SECOND_LANE(pack) (pack).s111155559999dddd
#define THIRD_LANE(pack) (pack).s22226666aaaaeeee
#define FOURTH_LANE(pack) (pack).s33337777bbbbffff
#endif

typedef JOIN (SAMPLE_TYPE, PACK_WIDTH) Samples;

INLINE Samples
load_samples (global const Sample *row, int x)
{
  return LOAD_VECTOR (SAMPLE_TYPE, 16, row + x);
}

INLINE Samples
load_clipped (global const Sample *row, int x, int length)
{
  if (x + 16 <= length)
    return load_samples (row, x);

  Sample samples[16] = { 0 };

#pragma unroll 1
  for (int i = 0; x + i < length; i++)
    samples[i] = row[x + i];
  return LOAD_VECTOR (SAMPLE_TYPE, 16, samples);
}

/* A spare element spills into the next pack, which must be stored later. */
INLINE void
store_samples (Samples pack, global Sample *row, int x, int length)
{
  if (x + 16 <= length) {
    STORE_VECTOR (SAMPLE_TYPE, 16, pack, row + x);
  } else {
    Sample samples[16];

    STORE_VECTOR (SAMPLE_TYPE, 16, pack, samples);
#pragma unroll 1
    for (int i = 0; x + i < length; i++)
      row[x + i] = samples[i];
  }
}
