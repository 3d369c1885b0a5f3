/* Sixteen pixels at a time, on a CPU.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../common/vectors-cpu.cl"

#if PIXEL_BYTES == 8
typedef ulong16 Pixels;
#else
typedef uint16 Pixels;
#endif

typedef uint16 Words;
typedef float16 Floats;
#define AS_WORDS as_uint16
#define AS_FLOATS as_float16
#define TO_FLOATS(words) CONVERT_VECTOR (float, 16, as_int16 (words))
#define TO_WHOLE(floats) as_uint16 (CONVERT_VECTOR (int, 16, floats))
#define TO_PIXELS(words) CONVERT_VECTOR (ulong, 16, words)
#define COLUMN_NUMBERS(type) \
  (type) (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)

/* Writes 16 pixels side by side. A macro, to serve every address space. */
#if PIXEL_BYTES == 1
#define STORE_PIXELS(pixels, to) \
  STORE_VECTOR (uchar, 16, CONVERT_VECTOR (uchar, 16, pixels), to)
#elif PIXEL_BYTES == 2
#define STORE_PIXELS(pixels, to) \
  do { \
    ushort16 pairs = CONVERT_VECTOR (ushort, 16, pixels); \
    STORE_VECTOR (uchar, 16, as_uchar16 (pairs.lo), to); \
    STORE_VECTOR (uchar, 16, as_uchar16 (pairs.hi), to + 16); \
  } while (0)
#elif PIXEL_BYTES == 3
#define STORE_PIXELS STORE_TRIPLES
#elif PIXEL_BYTES == 4
#define STORE_PIXELS(pixels, to) \
  do { \
    STORE_VECTOR (uchar, 16, as_uchar16 ((pixels).s0123), to); \
    STORE_VECTOR (uchar, 16, as_uchar16 ((pixels).s4567), to + 16); \
    STORE_VECTOR (uchar, 16, as_uchar16 ((pixels).s89ab), to + 32); \
    STORE_VECTOR (uchar, 16, as_uchar16 ((pixels).scdef), to + 48); \
  } while (0)
#else
#define STORE_PAIR(pair, to) STORE_VECTOR (uchar, 16, as_uchar16 (pair), to)
#define STORE_PIXELS(pixels, to) \
  do { \
    STORE_PAIR ((pixels).s01, to); \
    STORE_PAIR ((pixels).s23, to + 16); \
    STORE_PAIR ((pixels).s45, to + 32); \
    STORE_PAIR ((pixels).s67, to + 48); \
    STORE_PAIR ((pixels).s89, to + 64); \
    STORE_PAIR ((pixels).sab, to + 80); \
    STORE_PAIR ((pixels).scd, to + 96); \
    STORE_PAIR ((pixels).sef, to + 112); \
  } while (0)
#endif

/* Only for pixels of four lanes, which are whole words. */
INLINE Pixels
load_pixels (global const uint *from)
{
#if PIXEL_BYTES == 8
  return (Pixels) (as_ulong8 (LOAD_VECTOR (uint, 16, from)),
      as_ulong8 (LOAD_VECTOR (uint, 16, from + 16)));
#else
  return LOAD_VECTOR (uint, 16, from);
#endif
}

/* Writes the first @count bytes of @pixels, but for the @kept lanes. */
INLINE void
write_pixels (Pixels pixels, global uchar *to, int count, ulong kept)
{
  uchar bytes[16 * PIXEL_BYTES];

  if (count >= 16 * PIXEL_BYTES) {
    if (kept)
      pixels ^= (pixels ^ load_pixels ((global uint *) to)) & (Pixels) kept;
    STORE_PIXELS (pixels, to);
    return;
  }

  STORE_PIXELS (pixels, bytes);
  for (int i = 0; i < count; i++) {
    if (!(kept >> (i % PIXEL_BYTES * 8) & 1))
      to[i] = bytes[i];
  }
}
