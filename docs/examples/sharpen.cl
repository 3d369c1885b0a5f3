/* Sharpens. p0 is the amount, and 1 if it is not set.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

float
shade (Frame in, int c, int x, int y)
{
  float amount = in.p[0] != 0 ? in.p[0] : 1;
  float around = 0;

#pragma unroll
  for (int dy = -1; dy <= 1; dy++) {
#pragma unroll
    for (int dx = -1; dx <= 1; dx++)
      around += at (in, c, x + dx, y + dy);
  }
  return at (in, c, x, y) + amount * (at (in, c, x, y) - around / 9);
}
