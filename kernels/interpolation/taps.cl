/* Reads the taps of pixels: the samples that each is interpolated from.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "pixels.cl"

/* The address space that taps are in. */
#ifndef TAP_SPACE
#define TAP_SPACE global
#endif

/* Along each axis. A program that defines this as 6 has only Lanczos. */
#ifndef MAX_TAPS
#define MAX_TAPS 4
#endif

/* Room for the taps of a pixel in one row, in parts of four words. */
#define MAX_PARTS ((MAX_TAPS * PIXEL_BYTES + 15) / 16)
#define TAP_ROW_WORDS (4 * MAX_PARTS)

#if CPU_SHAPE

/* A tap row, the taps of a pixel in one row, is gathered in parts of 1, 2 or
 * 4 words. */
INLINE int
tap_row_words (const int taps)
{
  return taps * PIXEL_BYTES <= 4 ? 1 : taps * PIXEL_BYTES <= 8 ? 2 : 4;
}

/* Sorts 16 gathered tap rows by word. */
INLINE void
read_tap_rows (Words *tap_row, const uint *gathered, const int taps)
{
  Words a = LOAD_VECTOR (uint, 16, gathered);

  if (tap_row_words (taps) == 1) {
    tap_row[0] = a;
    return;
  }

  Words b = LOAD_VECTOR (uint, 16, gathered + 16);
  Words even = (Words) (a.even, b.even), odd = (Words) (a.odd, b.odd);

  if (tap_row_words (taps) == 2) {
    tap_row[0] = even;
    tap_row[1] = odd;
    return;
  }

  Words c = LOAD_VECTOR (uint, 16, gathered + 32);
  Words d = LOAD_VECTOR (uint, 16, gathered + 48);

  tap_row[0] = (Words) (even.even, c.s048c, d.s048c);
  tap_row[1] = (Words) (odd.even, c.s159d, d.s159d);
  tap_row[2] = (Words) (even.odd, c.s26ae, d.s26ae);
  tap_row[3] = (Words) (odd.odd, c.s37bf, d.s37bf);
}

INLINE bool
has_part (int part, const int taps)
{
  return 16 * part < taps * PIXEL_BYTES;
}

/* Copies the tap rows of the pixels at each of @count @offsets. Scalar loads
 * beat a gather instruction, and beat inserting them into vectors. */
INLINE void
gather_tap_rows (uint gathered[MAX_TAPS][4 * CPU_GATHERED_PIXELS],
    TAP_SPACE const uint *words, int stride_words, const uint *offsets,
    int count, const int taps)
{
  SCALAR_LOOP
  for (int i = 0; i < count; i++) {
    TAP_SPACE const uchar *from = (TAP_SPACE const uchar *) words + offsets[i];

#pragma unroll
    for (int row = 0; row < MAX_TAPS; row++) {
      uchar *to = (uchar *) (gathered[row] + i * tap_row_words (taps));

      if (row >= taps)
        continue;
      if (tap_row_words (taps) == 1)
        STORE_VECTOR (uchar, 4, LOAD_VECTOR (uchar, 4, from), to);
      else if (tap_row_words (taps) == 2)
        STORE_VECTOR (uchar, 8, LOAD_VECTOR (uchar, 8, from), to);
      else
        STORE_VECTOR (uchar, 16, LOAD_VECTOR (uchar, 16, from), to);
      from += 4 * (long) stride_words;
    }
  }
}

#else

/* Reads @length bytes, from the pixel at byte @offset on. */
INLINE void
read_tap_row (Words *tap_row, TAP_SPACE const uint *words, Words offset,
    const int length)
{
  TAP_SPACE const uint *from = words + offset / 4;
  TAP_SPACE const Sample *samples =
      (TAP_SPACE const Sample *) ((TAP_SPACE const uchar *) words + offset);

  /* Two samples are no more loads than two words, and need no shifts. */
  if (PIXEL_BYTES < 4 && length <= 2 * SAMPLE_BYTES) {
    tap_row[0] = samples[0];
    if (length > SAMPLE_BYTES)
      tap_row[0] |= (uint) samples[1] << SAMPLE_BITS;
    return;
  }

#pragma unroll
  for (int i = 0; i < TAP_ROW_WORDS; i++) {
    if (4 * i < length) {
      tap_row[i] = PIXEL_BYTES >= 4
          ? from[i]
          : (uint) (((ulong) from[i + 1] << 32 | from[i]) >> (offset % 4 * 8));
    }
  }
}

#endif
