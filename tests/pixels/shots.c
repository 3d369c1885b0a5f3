/* Made-up worlds, filmed by a camera whose place is known.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "shots.h"

#define WORLD 512
#define WAVES 24

/* A world repeats, and has values from 0 to 1. */
static const gfloat *
get_world (guint number)
{
  static gfloat worlds[3][WORLD * WORLD];
  gfloat *world = worlds[number];
  g_autoptr (GRand) rand = NULL;

  if (world[0] != 0)
    return world;

  rand = g_rand_new_with_seed (number);
  for (gint i = 0; i < WORLD * WORLD; i++)
    world[i] = 0.5f;
  for (gint wave = 0; number > 0 && wave < WAVES; wave++) {
    gint reach = 6 + 3 * wave, across = draw_int (rand, -reach, reach),
         down = draw_int (rand, -reach, reach),
         phase = draw_int (rand, 0, WORLD);
    gfloat sines[WORLD];

    for (gint i = 0; i < WORLD; i++)
      sines[i] = (gfloat) (0.035 * sin (2 * G_PI * i / WORLD));
    for (gint i = 0; i < WORLD * WORLD; i++)
      world[i] += sines[(across * (i % WORLD) + down * (i / WORLD) + phase) &
          (WORLD - 1)];
  }
  return world;
}

static gdouble
look_at (const gfloat *world, Place at)
{
  gint x = (gint) floor (creal (at)), y = (gint) floor (cimag (at));
  gdouble across = creal (at) - x, down = cimag (at) - y, sum = 0;

  for (gint i = 0; i < 4; i++) {
    sum += (i & 1 ? across : 1 - across) * (i & 2 ? down : 1 - down) *
        world[((y + i / 2) & (WORLD - 1)) * WORLD +
            ((x + i % 2) & (WORLD - 1))];
  }
  return sum;
}

Place
from_centre (const Shot *shot, Place pixel)
{
  return pixel - PLACE (shot->width - 1, shot->height - 1) / 2;
}

Picture *
film (const Shot *shot, GRand *rand)
{
  Picture *picture = picture_new (shot->format, shot->width, shot->height);
  const gfloat *world = get_world (shot->world), *passer = get_world (2);
  Place turn = cexp (I * shot->roll);

  for (gint c = 0; c < picture->n_components; c++) {
    const Component *component = &picture->components[c];

    picture_fill_component (picture, c,
        component->kind == COMPONENT_CHROMA ? component->max / 2 + 1
                                            : component->max);
    for (gint y = 0; component->kind == COMPONENT_LUMA && y < shot->height;
         y++) {
      for (gint x = 0; x < shot->width; x++) {
        Place at = shot->at + turn * from_centre (shot, PLACE (x, y));
        gdouble value = x >= shot->passer_left && x < shot->passer_right
            ? look_at (passer, at - shot->passer_left)
            : look_at (world, at);

        value = value * (1 - shot->dimming) + shot->glare +
            (shot->noise > 0 ? shot->noise / 255 *
                        g_rand_double_range (rand, -1.73, 1.73)
                             : 0);
        PICTURE_AT (picture, c, x, y) =
            (guint16) (CLAMP (value, 0, 1) * component->max + 0.5);
      }
    }
  }
  return picture;
}

void
shake (Shot *shot, gint frame, gdouble reach)
{
  shot->at = reach *
      PLACE (sin (1.1 * frame) + 0.5 * sin (2.3 * frame),
          sin (0.8 * frame) - 0.5 * sin (1.9 * frame));
  shot->roll = reach * 0.003 * sin (1.4 * frame);
}
