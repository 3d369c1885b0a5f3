/* Draws a room as a fisheye on its ceiling sees it, in RGB, through clkernel.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* In metres from the lens: to each wall, and to the floor. */
#define WALL 2.5f
#define FLOOR 2.5f

static int
paint_wall (int side, float along, float height)
{
  const int colours[] = { 0xe8d8a8, 0xd8805c, 0xa8c8d8, 0xb8d0a0 };

  if (fabs (along + 1) < 0.45f && height < 2)
    return fabs (along + 1) < 0.37f && height < 1.92f ? 0x805030 : 0xffffff;
  if (fabs (along - 0.9f) < 0.7f && fabs (height - 1.45f) < 0.5f) {
    return fabs (fabs (along - 0.9f) - 0.34f) < 0.3f &&
            fabs (height - 1.45f) < 0.44f ? 0x4080d0 : 0xffffff;
  }
  return height < 0.12f ? 0xffffff : colours[side];
}

static int
look (float2 place)
{
  float angle = length (place) * M_PI_2_F;
  float2 way = place / max (fabs (place.x), fabs (place.y));
  float drop = WALL * length (way) / tan (angle);
  int side = fabs (way.x) == 1 ? 1 + 2 * (way.x < 0) : 2 * (way.y > 0);
  float2 tiles = floor (way * (2 * WALL * FLOOR / drop));

  if (angle > M_PI_2_F)
    return 0;
  if (drop > FLOOR)
    return (int) (tiles.x + tiles.y) & 1 ? 0xd8d8d0 : 0x606870;
  return paint_wall (side, WALL * (side % 2 ? way.y : way.x), FLOOR - drop);
}

float
shade (Frame in, int c, int x, int y)
{
  float2 size = (float2) (width (in, c), height (in, c));
  float sum = 0;

  for (int i = 0; i < 4; i++) {
    float2 place = (float2) (x + i % 2 * 0.5f, y + i / 2 * 0.5f) + 0.25f;

    sum += look ((2 * place - size) / size.y) >> (16 - 8 * c) & 255;
  }
  return sum / (4 * 255);
}
