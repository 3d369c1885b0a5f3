/* How a GPU walks over packs: neighbouring work-items take neighbouring packs
 * of four samples.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../common/picture.cl"
#include "mean.h"

#define PACK_WIDTH GPU_PACK_WIDTH

/* Loops over this work-item's share of @count rows, and of a row's packs. */
#define FOR_MY_ROWS(row, count) \
  for (int row = get_global_id (1); row < (count); row = (count))
#define FOR_MY_PACKS(pack, count) \
  for (int pack = get_global_id (0); pack < (count); \
       pack += get_global_size (0))
/* Over the same share, as far as it lies from @first to before @end. The grid's
 * width must be a power of two. */
#define FOR_MY_PACKS_IN(pack, first, end) \
  for (int step_ = get_global_size (0), mine_ = get_global_id (0), \
           pack = (first) + ((mine_ - (first)) & (step_ - 1)); \
       pack < (end); pack += step_)

#define PACK_INDICES (int4) (0, 1, 2, 3)

#if STEP == 1
#define EVERY_PIXEL(pixel) (pixel).s0000
#elif STEP == 2
#define EVERY_PIXEL(pixel) (pixel).s0101
#else
#define EVERY_PIXEL(pixel) (pixel)
#define FIRST_LANE(pack) (pack).s0000
#define SECOND_LANE(pack) (pack).s1111
#define THIRD_LANE(pack) (pack).s2222
#define FOURTH_LANE(pack) (pack).s3333
#endif

typedef JOIN (SAMPLE_TYPE, PACK_WIDTH) Samples;

INLINE Samples
load_samples (global const Sample *row, int x)
{
  global const uint *words = (global const uint *) (row + x);

#if STEP == 3
  return (uchar4) (row[x], row[x + 1], row[x + 2], 0);
#elif SAMPLE_BYTES == 1
  return as_uchar4 (words[0]);
#else
  return as_ushort4 ((uint2) (words[0], words[1]));
#endif
}

INLINE Samples
load_clipped (global const Sample *row, int x, int length)
{
#if STEP == 3
  return (uchar4) (row[x], x + 1 < length ? row[x + 1] : 0,
      x + 2 < length ? row[x + 2] : 0, 0);
#elif SAMPLE_BYTES == 1
  return load_samples (row, x);
#else
  global const uint *words = (global const uint *) (row + x);

  return as_ushort4 ((uint2) (words[0], x + 2 < length ? words[1] : 0));
#endif
}

INLINE void
store_samples (Samples pack, global Sample *row, int x, int length)
{
  global uint *words = (global uint *) (row + x);

#if STEP == 3
  row[x] = pack.x;
  if (x + 1 < length)
    row[x + 1] = pack.y;
  if (x + 2 < length)
    row[x + 2] = pack.z;
#elif SAMPLE_BYTES == 1
  words[0] = as_uint (pack);
#else
  words[0] = as_uint (pack.lo);
  if (x + 2 < length)
    words[1] = as_uint (pack.hi);
#endif
}
