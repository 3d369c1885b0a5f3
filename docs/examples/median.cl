/* The median of 3x3 samples, which removes specks and keeps edges.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

static float
middle (float a, float b, float c)
{
  return max (min (a, b), min (max (a, b), c));
}

float
shade (Frame in, int c, int x, int y)
{
  float lows = 0, middles[3], highs = 1;

#pragma unroll
  for (int i = 0; i < 3; i++) {
    float above = at (in, c, x + i - 1, y - 1);
    float level = at (in, c, x + i - 1, y);
    float below = at (in, c, x + i - 1, y + 1);

    lows = max (lows, min (min (above, level), below));
    middles[i] = middle (above, level, below);
    highs = min (highs, max (max (above, level), below));
  }
  return middle (lows, middle (middles[0], middles[1], middles[2]), highs);
}
