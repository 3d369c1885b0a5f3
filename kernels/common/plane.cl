/* Samples, planes and kernels, as every program sees them.
 *
 * A program is built for one GstClSampleType: STEP, DEPTH and SHIFT. Every
 * kernel must do nothing when all its arguments are zero, because that is how
 * it is warmed up.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "plane.h"
#include "portability.cl"

/* The host defines these; the defaults let a tool open any file alone. */
#ifndef STEP
#define STEP 1
#define DEPTH 8
#define SHIFT 0
#define GROUP_ROWS 4
#endif

#if DEPTH > 8
#define SAMPLE_TYPE ushort
#define SAMPLE_BYTES 2
#else
#define SAMPLE_TYPE uchar
#define SAMPLE_BYTES 1
#endif

typedef SAMPLE_TYPE Sample;

#define SAMPLE_BITS (8 * SAMPLE_BYTES)
#define SAMPLE_MASK ((1u << SAMPLE_BITS) - 1)
#define MAX_VALUE ((1 << DEPTH) - 1)
#define PIXEL_BYTES (STEP * SAMPLE_BYTES)
#define WORD_SAMPLES (4 / SAMPLE_BYTES)

typedef GstClPlaneLayout Plane;

#define GUARD GST_CL_GUARD
#define GROUP_COLUMNS GST_CL_GROUP_COLUMNS

/* One work-item for each cell of the grid that the host asks for, and more. */
#define GRID_KERNEL \
  kernel __attribute__ (( \
      reqd_work_group_size (GROUP_COLUMNS, GROUP_ROWS, 1))) void
#define GROUP_ITEMS (GROUP_COLUMNS * GROUP_ROWS)

/* A few work-items, each alone in its group, that share out the rows. */
#define BAND_KERNEL kernel __attribute__ ((reqd_work_group_size (1, 1, 1))) void

/* The parameters for GST_CL_IN () and GST_CL_OUT (), and the arguments that
 * hand them on to a function. */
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
