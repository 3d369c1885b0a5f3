/* Gives each square the colour of its middle. p0 is a square's side in pixels,
 * which should be even, and 16 if it is not set. To hide something, use clredact.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chroma can have half as many samples as the picture has pixels. */
static int
middle_of_square (int position, int side, bool is_halved)
{
  int samples = max (is_halved ? side / 2 : side, 1);

  return position / samples * samples + samples / 2;
}

float
shade (Frame in, int c, int x, int y)
{
  int side = in.p[0] >= 1 ? in.p[0] : 16;

  return at (in, c, middle_of_square (x, side, width (in, c) < width (in, 0)),
      middle_of_square (y, side, height (in, c) < height (in, 0)));
}
