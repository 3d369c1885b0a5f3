/* Draws edges bright on black. p0 is the gain, and 1 if it is not set.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

float
shade (Frame in, int c, int x, int y)
{
  float gain = in.p[0] != 0 ? in.p[0] : 1;
  float across = 0, down = 0;

  if (in.is_yuv && (c == 1 || c == 2))
    return in.neutral;

#pragma unroll
  for (int i = -1; i <= 1; i++) {
    float weight = i == 0 ? 2 : 1;

    across += weight * (at (in, c, x + 1, y + i) - at (in, c, x - 1, y + i));
    down += weight * (at (in, c, x + i, y + 1) - at (in, c, x + i, y - 1));
  }
  return gain * sqrt (across * across + down * down);
}
