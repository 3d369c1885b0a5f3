/* Shrinking on a CPU where a row of an area is one load, as in most planes that
 * shrink up to six times. A vector holds one tap of 16 areas.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../common/vectors-cpu.cl"
#include "area.cl"

#define SMALL_TAPS 8
#define SMALL_ROW_BYTES (SMALL_TAPS * PIXEL_BYTES)
/* The most pixels that are made at once. */
#define STRETCH 128

typedef uchar Gathered[SMALL_TAPS][STRETCH * SMALL_ROW_BYTES];

INLINE bool
is_inside (const Area *area, Plane in, long2 at)
{
  int left = (int) (at.x >> 32), top = (int) (at.y >> 32);

  return left >= 0 && left <= in.width - area->taps && top >= 0 &&
      top <= in.height - area->taps;
}

/* How many of the @room pixels from @at on have small areas within the picture,
 * in whole runs of 16. */
INLINE int
measure_stretch (const Area *area, Plane in, long2 at, int room)
{
  int count = LESSER (room, STRETCH) & -16;

  if (BY_ALPHA || PIXEL_BYTES > 2 || area->taps == 1 ||
      area->taps > SMALL_TAPS || !is_inside (area, in, at))
    return 0;
  while (count > 0 &&
      !is_inside (area, in, at + (long) (count - 1) * area->across))
    count -= 16;
  return count;
}

INLINE void
gather_areas (
    Gathered gathered, const Area *area, INPUT (in), long2 at, int count)
{
  long16 x = at.x + COLUMN_NUMBERS (long16) * area->across.x;
  long16 y = at.y + COLUMN_NUMBERS (long16) * area->across.y;
  global const uchar *row = (global const uchar *) ROW (in, 0);
  uint offsets[STRETCH] __attribute__ ((aligned (64)));

  for (int i = 0; i < count; i += 16) {
    STORE_VECTOR (uint, 16,
        CONVERT_VECTOR (uint, 16, y >> 32) * (uint) in.stride +
            CONVERT_VECTOR (uint, 16, x >> 32) * (uint) PIXEL_BYTES,
        offsets + i);
    x += 16 * area->across.x;
    y += 16 * area->across.y;
  }

  for (int tap = 0; tap < area->taps; tap++, row += in.stride) {
    SCALAR_LOOP
    for (int i = 0; i < count; i++) {
      global const uchar *from = row + offsets[i];
      uchar *to = gathered[tap] + i * SMALL_ROW_BYTES;

      if (PIXEL_BYTES == 1)
        STORE_VECTOR (uchar, 8, LOAD_VECTOR (uchar, 8, from), to);
      else
        STORE_VECTOR (uchar, 16, LOAD_VECTOR (uchar, 16, from), to);
    }
  }
}

/* Makes the 16 pixels from @first on. @x and @y are their positions' low
 * halves.
 */
INLINE Pixels
average_gathered (
    Gathered gathered, const Area *area, int first, Words x, Words y)
{
  Floats depth_x = first_depth (x), width = 0;
  Floats depth_y = first_depth (y), height = 0;
  Floats across[SMALL_TAPS], terms[4] = { 0 };

#pragma unroll
  for (int tap = 0; tap < SMALL_TAPS; tap++) {
    across[tap] = WEIGHT_AT (Floats, area, depth_x + (float) tap);
    width += across[tap];
  }

  for (int row = 0; row < area->taps; row++, depth_y += 1.0f) {
    Floats weight = WEIGHT_AT (Floats, area, depth_y), sums[STEP] = { 0 };
    Words tap_row[SMALL_ROW_BYTES / 4];

    read_tap_rows (tap_row,
        (const uint *) (gathered[row] + first * SMALL_ROW_BYTES), SMALL_TAPS);
#pragma unroll
    for (int i = 0; i < SMALL_TAPS * STEP; i++) {
      if (i / STEP < area->taps)
        sums[i % STEP] +=
            across[i / STEP] * value_of (area->in, tap_row, i / STEP, i % STEP);
    }
#pragma unroll
    for (int lane = 0; lane < STEP; lane++)
      terms[lane] += weight * sums[lane];
    height += weight;
  }
  return finish_pixels (terms, width * height, area);
}

/* Makes the @count pixels of a stretch. Each step is a loop of its own, so that
 * none waits for the one before. */
INLINE void
make_stretch (
    const Area *area, INPUT (in), long2 at, global uchar *to, int count)
{
  Words x = (uint) at.x + COLUMN_NUMBERS (Words) * (uint) area->across.x;
  Words y = (uint) at.y + COLUMN_NUMBERS (Words) * (uint) area->across.y;
  Gathered gathered __attribute__ ((aligned (64)));

  gather_areas (gathered, area, PASS (in), at, count);
  for (uint i = 0; i < count; i += 16) {
    write_pixels (
        average_gathered (gathered, area, i, x + i * (uint) area->across.x,
            y + i * (uint) area->across.y),
        to + i * PIXEL_BYTES, 16 * PIXEL_BYTES, 0);
  }
}
