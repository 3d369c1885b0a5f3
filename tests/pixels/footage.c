/* A camera that films a made-up scene, with and without its noise.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "footage.h"

#define FIELD_SIDE 29
#define BLOTCH_SIDE 4

/* From 0 to 1, and the same for the same arguments. */
static gdouble
chance (guint scene, gint column, gint row, guint which)
{
  guint32 bits = scene * 7919 + column * 104729U + row * 1299709U + which * 31;

  for (gint i = 0; i < 3; i++)
    bits = (bits ^ bits >> 15) * 2654435761U;
  return bits / 4294967296.0;
}

static gdouble
field_level (guint scene, gint column, gint row, gint c, Position at)
{
  gdouble kind = chance (scene, column, row, 4);
  gdouble angle = G_PI * chance (scene, column, row, 5);
  gdouble along = at.x * cos (angle) + at.y * sin (angle);
  gdouble level = 60 + 130 * chance (scene, column, row, 0);

  if (c > 0)
    level += (128 - level) / 2 + 50 * (chance (scene, column, row, c) - 0.5);
  if (kind < 0.4)
    return level;
  return level + (c > 0 ? 6 : 14) * sin (along * (kind < 0.7 ? 0.1 : kind));
}

/* The share of the next field, across an edge that is soft as through a lens.
 */
static gdouble
cross_edge (gdouble place, gint *field)
{
  *field = (gint) floor (place / FIELD_SIDE - 0.5);
  return 0.5 + 0.5 * tanh (place - (*field + 1) * FIELD_SIDE);
}

static gdouble
scene_level (guint scene, gint c, Position at)
{
  gint column, row;
  gdouble right = cross_edge (0.96 * at.x + 0.28 * at.y, &column);
  gdouble down = cross_edge (0.96 * at.y - 0.28 * at.x, &row);
  gdouble level = 0;

  for (gint i = 0; i < 4; i++) {
    gdouble share = (i % 2 ? right : 1 - right) * (i / 2 ? down : 1 - down);

    if (share > 1e-6)
      level += share * field_level (scene, column + i % 2, row + i / 2, c, at);
  }
  return level;
}

static guint16
to_sample (const Component *component, gdouble level)
{
  return (guint16) (CLAMP (level, 0, 255) * component->max / 255 + 0.5);
}

Picture *
footage_clean (const Footage *footage, gint frame)
{
  Picture *picture =
      picture_new (footage->format, footage->width, footage->height);

  for (gint c = 0; c < picture->n_components; c++) {
    const Component *component = &picture->components[c];

    for (gint y = 0; y < component->height; y++) {
      for (gint x = 0; x < component->width; x++) {
        Position at = { (x + 0.5) * component->sub_x + frame * footage->pan.x,
          (y + 0.5) * component->sub_y + frame * footage->pan.y };

        PICTURE_AT (picture, c, x, y) = to_sample (component,
            footage->scene == FLAT ? FLAT_LEVEL
                                   : scene_level (footage->scene, c, at));
      }
    }
  }
  return picture;
}

static gdouble
draw_normal (GRand *rand)
{
  gdouble radius = sqrt (-2 * log (1 - g_rand_double (rand)));

  return radius * cos (2 * G_PI * g_rand_double (rand));
}

gdouble *
footage_draw_noise (GRand *rand, gint width, gint height, gint side)
{
  gint stride = width + side - 1, count = stride * (height + side - 1);
  g_autofree gdouble *white = g_new0 (gdouble, count);
  gdouble *noise = g_new0 (gdouble, (gsize) width * height);

  for (gint i = 0; i < count; i++)
    white[i] = draw_normal (rand);
  for (gint i = 0; i < width * height; i++) {
    for (gint j = 0; j < side * side; j++)
      noise[i] +=
          white[(i / width + j / side) * stride + i % width + j % side] / side;
  }
  return noise;
}

Picture *
footage_add_noise (const Footage *footage, const Picture *clean, gint frame)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (frame);
  Picture *picture = picture_new_for_info (&clean->info);

  for (gint c = 0; c < clean->n_components; c++) {
    const Component *from = &clean->components[c];
    gboolean is_chroma = from->kind == COMPONENT_CHROMA;
    g_autofree gdouble *noise = footage_draw_noise (rand, from->width,
        from->height, footage->blotchy && is_chroma ? BLOTCH_SIDE : 1);

    for (gint i = 0; i < from->width * from->height; i++) {
      gdouble level = from->samples[i] * 255.0 / from->max;
      gdouble sigma = footage->noise *
          (footage->follows_light && !is_chroma ? sqrt (level / 128) : 1);

      picture->components[c].samples[i] =
          to_sample (from, level + sigma * noise[i]);
    }
  }
  return picture;
}

gdouble
footage_error (const Picture *a, const Picture *b, gint c)
{
  const Component *first = &a->components[c], *second = &b->components[c];
  gint count = first->width * first->height;
  gdouble sum = 0;

  for (gint i = 0; i < count; i++) {
    gdouble difference = first->samples[i] * 255.0 / first->max -
        second->samples[i] * 255.0 / second->max;

    sum += difference * difference;
  }
  return sum / count;
}

Gain
footage_play (Rig *rig, const Footage *footage, gint first, gint count)
{
  Gain gain = { { 0 } };

  for (gint frame = first; frame < first + count; frame++) {
    g_autoptr (Picture) clean = footage_clean (footage, frame);
    g_autoptr (Picture) noisy = footage_add_noise (footage, clean, frame);
    g_autoptr (Picture) output = rig_filter (rig, noisy);

    for (gint c = 0; c < clean->n_components; c++)
      gain.of[c] = decibels (
          footage_error (noisy, clean, c) / footage_error (output, clean, c));
  }
  return gain;
}

Gain
footage_denoise (const gchar *settings, const Footage *footage)
{
  g_autoptr (Rig) rig = rig_new ("cldenoise %s", settings);

  return footage_play (rig, footage, 0, FRAMES);
}
