/* White where the picture is brighter than p0, and black elsewhere. p0 runs
 * from 0 to 1, and is 0.5 if it is not set.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

float
shade (Frame in, int c, int x, int y)
{
  float level = in.p[0] != 0 ? in.p[0] : 0.5f;

  if (in.is_yuv && (c == 1 || c == 2))
    return in.neutral;
  return at (in, c, x, y) > level;
}
