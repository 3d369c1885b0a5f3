/* Copies a plane that is not filtered, on a CPU.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "vectors-cpu.cl"

BAND_KERNEL
copy (INPUT (in), OUTPUT (out), int words)
{
  int2 band = band_rows (in.height);
  int length = words * WORD_SAMPLES;

  for (int y = band.x; y < band.y; y++) {
    for (int x = 0; x < length; x += VECTOR_SAMPLES)
      store_clipped (LOAD (ROW (in, y) + x), ROW (out, y), x, length);
  }
}
