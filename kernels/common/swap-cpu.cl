/* Turns big-endian samples into little-endian ones, or back, on a CPU.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "vectors-cpu.cl"

BAND_KERNEL
swap_bytes (INPUT (in), OUTPUT (out))
{
  int2 band = band_rows (in.height);
  int length = row_samples (in);

  for (int y = band.x; y < band.y; y++) {
    for (int x = 0; x < length; x += VECTOR_SAMPLES) {
      Vector samples = LOAD (ROW (in, y) + x);
      Vector half_sample = (Sample) (SAMPLE_BITS / 2);

      store_clipped (samples << half_sample | samples >> half_sample,
          ROW (out, y), x, length);
    }
  }
}
