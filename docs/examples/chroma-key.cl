/* Makes a green screen transparent. It needs components=alpha, and a format
 * with alpha. p0 is how green a pixel must be to vanish, from 0 to 1, and 0.2
 * if it is not set. Up to half of that it stays opaque.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#if !GST_CL_MAKES_ALPHA
#error Set components=alpha, and convert to a format with alpha such as BGRA.
#endif

/* Component c at the pixel x, y, even if it is subsampled. */
static float
at_pixel (Frame in, int c, int x, int y)
{
  return at (in, c, width (in, c) < width (in, 0) ? x / 2 : x,
      height (in, c) < height (in, 0) ? y / 2 : y);
}

/* How far green exceeds both red and blue. */
static float
greenness (Frame in, int x, int y)
{
  if (!in.is_yuv)
    return at (in, 1, x, y) - max (at (in, 0, x, y), at (in, 2, x, y));

  float u = at_pixel (in, 1, x, y) - in.neutral;
  float v = at_pixel (in, 2, x, y) - in.neutral;
  return -0.21f * u - 0.53f * v - max (1.79f * v, 2.11f * u);
}

float
shade (Frame in, int c, int x, int y)
{
  float limit = in.p[0] > 0 ? in.p[0] : 0.2f;

  if (c != 3)
    return at (in, c, x, y);
  return at (in, 3, x, y) *
      clamp (2 - 2 * greenness (in, x, y) / limit, 0.0f, 1.0f);
}
