/* Draws the demo's scene, through clkernel: a street, as a noisy camera sees it
 * that hangs askew. With p0=1 the camera also shakes, and its lens bends.
 * It is laid out on 400x300 pixels, and made in YUV.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Of the tilt, which is 6 degrees. */
#define SINE 0.1045f
#define COSINE 0.9945f

/* One sample, at a place in the upright street. */
typedef struct {
  float x, y, value;
  /* What red, green and blue add to this component, and its black. */
  float red, green, blue, black;
} Canvas;

/* A shape is a sample's distance from its edge, and negative inside. */
static void
paint (Canvas *at, float shape, int rgb)
{
  float tone = at->black + at->red * (rgb >> 16) +
      at->green * (rgb >> 8 & 255) + at->blue * (rgb & 255);

  at->value += (tone - at->value) * min (max (0.5f - shape, 0.0f), 1.0f);
}

static float
band (float position, float from, float to)
{
  return max (from - position, position - to);
}

static float
box (const Canvas *at, float left, float top, float right, float bottom)
{
  return max (band (at->x, left, right), band (at->y, top, bottom));
}

static float
disc (const Canvas *at, float x, float y, float radius)
{
  float across = at->x - x, down = at->y - y;

  return (across * across + down * down - radius * radius) / (2 * radius);
}

static float
repeat (float position, float period)
{
  return position - period * (int) (position / period + 64) + 64 * period;
}

static void
paint_land (Canvas *at)
{
  paint (at, -1, 0x5b9fe0);
  paint (at, 0.5f - at->y / 170, 0xd6ebf8);
  paint (at, disc (at, 345, 62, 20), 0xfff1b0);
  paint (at, disc (at, 330, 400, 275), 0x7fae6a);
  paint (at, 188 - at->y, 0xb9b4aa);
  paint (at, band (at->y, 200, 268), 0x55585f);
  paint (at, max (band (at->y, 242, 245), band (repeat (at->x, 50), 5, 33)),
      0xf0f0e8);
}

static void
paint_house (Canvas *at, float left, float top, int rgb)
{
  float x = at->x - left, y = at->y - top;
  float wall = box (at, left, top, left + 78, 190);
  float panes =
      max (band (repeat (x, 24), 8, 22), band (repeat (y, 30), 8, 26));
  float bars =
      min (band (repeat (x, 24), 14.4f, 15.6f), band (repeat (y, 30), 15, 16));

  paint (at, wall, rgb);
  paint (at, max (wall, band (repeat (y, 4), 1.5f, 2.5f)), rgb - 0x202020);
  paint (at, max (wall + 4, panes), 0xf4f4f0);
  paint (at, max (max (wall + 4, panes + 1.5f), -bars), 0x2f4a66);
  paint (at, max (y, 0.5f * fabs (x - 39) - y - 23), 0x6a3f38);
}

static void
paint_wires (Canvas *at)
{
  float sag = at->y + (at->x - 230) * (at->x - 230) / 2400;

  paint (at, max (band (repeat (sag, 9), 4, 5), band (sag, 72, 99)), 0x10406c);
}

static void
paint_car (Canvas *at, float x)
{
  float cabin = max (disc (at, x + 42, 222, 34), band (at->y, 191, 215));

  paint (at, min (cabin, box (at, x, 207, x + 96, 227)), 0xf0b428);
  paint (at, max (max (cabin + 3, at->y - 207), 1.5f - fabs (at->x - x - 43)),
      0xc8e4f4);

  float wheels = min (disc (at, x + 20, 227, 9), disc (at, x + 76, 227, 9));
  paint (at, wheels, 0x18181c);
  paint (at, wheels + 3.6f, 0xc0c0c8);
}

static void
paint_person (Canvas *at, float x, float y)
{
  float head = disc (at, x, y, 30);
  float eyes = min (disc (at, x - 11, y - 2, 6), disc (at, x + 11, y - 2, 6));

  paint (at, disc (at, x, y + 92, 62), 0xc83c48);
  paint (at, disc (at, x, y - 6, 33), 0x3a2618);
  paint (at, max (head, -disc (at, x + 12, y - 52, 38)), 0xe8b48c);
  paint (at, eyes, 0xffffff);
  paint (at, eyes + 2.2f, 0x203040);
  paint (at, max (disc (at, x, y + 9, 12), y + 13 - at->y), 0x902c30);
}

/* The sum of four random bytes is nearly normal. */
static float
noise (uint seed)
{
  seed = (seed ^ seed >> 16) * 0x7feb352d;
  seed = (seed ^ seed >> 15) * 0x846ca68b;
  seed ^= seed >> 16;
  return (int) ((seed & 255) + (seed >> 8 & 255) + (seed >> 16 & 255) +
             (seed >> 24) - 510) /
      148.0f;
}

/* Takes a place in the picture, from its middle, to one in the street. */
static float2
shake_and_bend (float2 place, float time)
{
  float2 straight = place;

  /* The reverse of a distortion of -0.08, for a focal length of 200. */
  for (int i = 0; i < 6; i++) {
    float square = straight.x * straight.x + straight.y * straight.y;

    straight = place / (1 - 0.08f / (200 * 200) * square);
  }

  float roll = 0.02f * (band (repeat (time * 3.7f + 0.5f, 2), 1, 1) - 0.5f);
  float2 shift = (float2) (band (repeat (time * 5.3f + 0.5f, 2), 1, 1),
      band (repeat (time * 8.1f + 0.5f, 2), 1, 1));

  return straight + roll * (float2) (-straight.y, straight.x) +
      12 * (shift - 0.5f);
}

float
shade (Frame in, int c, int x, int y)
{
  float2 place = (float2) ((x + 0.5f) * 400 / width (in, c) - 200,
      (y + 0.5f) * 300 / height (in, c) - 150);

  if (in.p[0] != 0)
    place = shake_and_bend (place, in.time);

  Canvas canvas = {
    .x = 200 + COSINE * place.x + SINE * place.y,
    .y = 150 + COSINE * place.y - SINE * place.x,
    .red = (c == 0 ? 65.5f : c == 1 ? -37.8f : 112) / (255 * 255),
    .green = (c == 0 ? 128.5f : c == 1 ? -74.2f : -93.8f) / (255 * 255),
    .blue = (c == 0 ? 25 : c == 1 ? 112 : -18.2f) / (255 * 255),
    .black = (c == 0 ? 16 : 128) / 255.0f,
  };

  paint_land (&canvas);
  paint_wires (&canvas);
  paint_house (&canvas, 4, 126, 0xd8805c);
  paint_house (&canvas, 92, 126, 0xe8d8a8);
  paint_car (&canvas, repeat (90 * in.time, 540) - 120);
  paint_person (&canvas, 320, 200);

  uint frame = in.time * 1000;
  uint seed = ((frame * 4 + c) * 1021 + y) * 1021 + x;
  return canvas.value + (c == 0 ? 0.05f : 0.02f) * noise (seed);
}
