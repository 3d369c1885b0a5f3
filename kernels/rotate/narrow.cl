/* Rounds a picture of 16-bit samples to the output's depth.
 *
 * In that picture, a pixel of three lanes has four. With @swaps, each sample
 * has changed places with its neighbour, so that woven luma comes first.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "parameters.cl"

INLINE Words
narrow_samples (Words deep, Plane out)
{
  return round_to_sample (
      out, TO_FLOATS (deep) * (MAX_VALUE (out) / 65535.0f), false);
}

/* Where a row's sample @index is in a deep row. */
INLINE int
deep_index (int index, int swaps)
{
  return STEP == 3 ? index + index / 3 : index ^ swaps;
}

#if CPU_SHAPE

/* Makes a row's samples from @x on, of which @count are left. A vector of
 * three-lane pixels has only 12. */
INLINE void
narrow_vector (global const ushort *from, global Sample *to, int x, int count,
    Plane out, int swaps)
{
  ushort16 deep = LOAD_VECTOR (ushort, 16, from + deep_index (x, 0));
  Sample samples[16];

  if (STEP == 3)
    deep = deep.s01245689acdeffff;
  else if (STEP == 4 && swaps)
    deep = deep.s1032547698badcfe;

  Words words = narrow_samples (CONVERT_VECTOR (uint, 16, deep), out);

  if (count >= 16) {
    STORE_VECTOR (
        SAMPLE_TYPE, 16, CONVERT_VECTOR (SAMPLE_TYPE, 16, words), to + x);
    return;
  }
  STORE_VECTOR (
      SAMPLE_TYPE, 16, CONVERT_VECTOR (SAMPLE_TYPE, 16, words), samples);
  for (int i = 0; i < count; i++)
    to[x + i] = samples[i];
}

#endif

INLINE void
narrow_plane (OUTPUT (out), INPUT (deep), int swaps)
{
  int length = out.width * STEP;

#if CPU_SHAPE
  int2 band = band_rows (out.height);

  for (int y = band.x; y < band.y; y++) {
    for (int x = 0; x < length; x += STEP == 3 ? 12 : 16) {
      narrow_vector ((global const ushort *) ROW (deep, y), ROW (out, y), x,
          length - x, out, swaps);
    }
  }
#else
  int x = get_global_id (0), y = get_global_id (1);
  uint word = 0;

  if (x >= row_words (out) || y >= out.height)
    return;

  global const ushort *from = (global const ushort *) ROW (deep, y);

#pragma unroll
  for (int i = 0; i < WORD_SAMPLES; i++) {
    int index = clamp_index (x * WORD_SAMPLES + i, length);

    word |= narrow_samples (from[deep_index (index, swaps)], out)
        << (i * SAMPLE_BITS);
  }
  ROW_AS_WORDS (out, y)[x] = word;
#endif
}

SHAPED_KERNEL
rotate_narrow (PICTURE_OUT (out), PICTURE_IN (deep), int swaps)
{
  FOR_EACH_PLANE (out, narrow_plane, (PLANE (out), PLANE (deep), swaps));
}
