/* Samples and planes, as the functions of every program see them.
 *
 * They are compiled for one STEP and one size of sample, SAMPLE_BYTES.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "picture.h"
#include "portability.cl"

#if SAMPLE_BYTES == 2
#define SAMPLE_TYPE ushort
#else
#define SAMPLE_TYPE uchar
#endif

typedef SAMPLE_TYPE Sample;

#define SAMPLE_BITS (8 * SAMPLE_BYTES)
#define SAMPLE_MASK ((1u << SAMPLE_BITS) - 1)
#define PIXEL_BYTES (STEP * SAMPLE_BYTES)
#define WORD_SAMPLES (4 / SAMPLE_BYTES)

typedef GstClPlane Plane;

/* A sample holds DEPTH bits, SHIFT bits up. For bytes, these are constants. */
#define DEPTH(plane) (SAMPLE_BYTES == 1 ? 8 : (int) (plane).depth)
#define SHIFT(plane) (SAMPLE_BYTES == 1 ? 0 : (int) (plane).shift)
#define MAX_VALUE(plane) ((1 << DEPTH (plane)) - 1)

#define GUARD GST_CL_GUARD
#define GROUP_COLUMNS GST_CL_GROUP_COLUMNS
#define GROUP_ITEMS (GROUP_COLUMNS * GROUP_ROWS)

/* The parameters for a plane, and the arguments that hand them on. */
#define INPUT(plane) global const uchar *restrict plane##_bytes, Plane plane
#define OUTPUT(plane) global uchar *restrict plane##_bytes, Plane plane
#define PASS(plane) plane##_bytes, plane

/* GUARD bytes before and after a block's contents may be read and ignored. */
#define CONTENTS(type, block) \
  ((global type *) ((global uchar *) (block) + GUARD))
#define ROW(plane, y) \
  CONTENTS (Sample, plane##_bytes + (plane.offset + (y) * plane.stride))
#define ROW_AS_WORDS(plane, y) ((global uint *) ROW (plane, y))

INLINE int
div_up (int value, int divisor)
{
  return (value + divisor - 1) / divisor;
}

/* Unlike clamp (), this is inlined by every driver. */
INLINE int
clamp_index (int index, int length)
{
  return index < 0 ? 0 : index < length ? index : length - 1;
}

INLINE bool
filters_lane (Plane plane, int lane)
{
  return (plane.lanes >> lane) & 1;
}

INLINE bool
filters_all_lanes (Plane plane)
{
  return STEP == 1 || plane.lanes == (1 << STEP) - 1;
}

INLINE int
row_words (Plane plane)
{
  return div_up (plane.width * PIXEL_BYTES, 4);
}

/* The samples that a kernel writes in each row, padding included. */
INLINE int
row_samples (Plane plane)
{
  return row_words (plane) * WORD_SAMPLES;
}

/* Has ones in the samples of a row's word @index that are to be filtered. */
INLINE uint
word_lanes (Plane plane, int index)
{
  uint mask = 0;

#pragma unroll
  for (int i = 0; i < WORD_SAMPLES; i++) {
    if (filters_lane (plane, (uint) (index * WORD_SAMPLES + i) % STEP))
      mask |= SAMPLE_MASK << (i * SAMPLE_BITS);
  }
  return mask;
}

/* In a GRID_KERNEL: this work-item's place among GROUP_ITEMS. */
INLINE int
group_index (void)
{
  return get_local_id (1) * GROUP_COLUMNS + get_local_id (0);
}

/* In a BAND_KERNEL: this work-item's first row of @rows, and its end. */
INLINE int2
band_rows (int rows)
{
  int band = get_global_id (0), bands = get_global_size (0);

  return (int2) (rows * band / bands, rows * (band + 1) / bands);
}
