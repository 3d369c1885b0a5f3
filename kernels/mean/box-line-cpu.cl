/* Running sums along a line of column sums, on a CPU. Before including this,
 * define the type of a column's sum and that of a window's.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "box.cl"

#ifndef COLUMN_TYPE
#define COLUMN_TYPE uint
#define TOTAL_TYPE uint
#endif

typedef COLUMN_TYPE Column;
typedef JOIN (TOTAL_TYPE, 16) Totals;

typedef union {
  Totals vector;
  TOTAL_TYPE elements[16];
} Elements;

#define LOAD_WIDENED(from) \
  CONVERT_VECTOR (TOTAL_TYPE, 16, LOAD_VECTOR (COLUMN_TYPE, 16, from))

/* Writes @count copies of @pixel, rounded up to 8, on its @side: -1 or 1. */
INLINE void
replicate (global Column *pixel, int count, int side)
{
  global Column *to = side > 0 ? pixel + STEP : pixel - 8 * STEP;
  Column copies[8 * STEP];

#pragma unroll
  for (int i = 0; i < 8 * STEP; i++)
    copies[i] = pixel[i % STEP];

  for (; count > 0; count -= 8, to += side * 8 * STEP) {
#pragma unroll
    for (int i = 0; i < 8 * STEP; i += 8) {
      STORE_VECTOR (
          COLUMN_TYPE, 8, LOAD_VECTOR (COLUMN_TYPE, 8, copies + i), to + i);
    }
  }
}

/* Moves each element up by @count places, with zeros below. */
INLINE Totals
shift_up (Totals vector, int count)
{
  Elements from = { vector }, to;

#pragma unroll
  for (int i = 0; i < 16; i++)
    to.elements[i] = i < count ? 0 : from.elements[i - count];
  return to.vector;
}

/* For each element of the next vector, the last one of its lane in this. */
INLINE Totals
last_pixel (Totals vector)
{
  Elements from = { vector }, to;

#pragma unroll
  for (int i = 0; i < 16; i++)
    to.elements[i] = from.elements[16 - STEP + i % STEP];
  return to.vector;
}

/* Each lane's running sum of @changes. @carry links one call to the next. */
INLINE Totals
accumulate (Totals changes, Totals *carry)
{
#pragma unroll
  for (int count = STEP; count < 16; count *= 2)
    changes += shift_up (changes, count);

  Totals sums = *carry + changes;

  /* With the second form, the next call does not wait for a shuffle. */
  *carry = 16 % STEP ? last_pixel (sums) : *carry + last_pixel (changes);
  return sums;
}

/* The carry after the window that starts one pixel before @first. */
INLINE Totals
start_carry (global const Column *first, int width)
{
  const int16 places =
      (int16) (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  int length = width * STEP;
  Totals carry = 0;

  for (int x = length - div_up (length, 16) * 16; x < length; x += 16) {
    Totals inside = CONVERT_VECTOR (TOTAL_TYPE, 16, x + places >= 0);

    accumulate (LOAD_WIDENED (first - STEP + x) & inside, &carry);
  }
  return carry;
}
