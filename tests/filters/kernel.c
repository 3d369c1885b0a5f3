/* The test descriptor of clkernel, with a model of each kernel in
 * docs/examples. SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "filter.h"

#include <stdlib.h>
#include <string.h>

#define SHARPEN EXAMPLE_KERNEL ("sharpen")

typedef struct {
  const Picture *picture;
  gint c, x, y;
  gdouble p0;
} Place;

static gint
near (const Place *at, gint dx, gint dy)
{
  return field_row_clamped (at->picture, at->c, at->y,
      dy)[CLAMP (at->x + dx, 0, at->picture->components[at->c].width - 1)];
}

static gdouble
p0_or (const Place *at, gdouble unset)
{
  return at->p0 != 0 ? at->p0 : unset;
}

static gint
max_of (const Place *at)
{
  return at->picture->components[at->c].max;
}

static gboolean
is_chroma (const Place *at)
{
  return at->picture->components[at->c].kind == COMPONENT_CHROMA;
}

static int
ascending (const void *a, const void *b)
{
  return *(const gint *) a - *(const gint *) b;
}

static Expected
median (const Place *at)
{
  gint values[9];

  for (gint i = 0; i < 9; i++)
    values[i] = near (at, i % 3 - 1, i / 3 - 1);
  qsort (values, 9, sizeof *values, ascending);
  return exactly (values[4]);
}

static Expected
sharpen (const Place *at)
{
  gint excess = 0;

  for (gint i = 0; i < 9; i++)
    excess += near (at, 0, 0) - near (at, i % 3 - 1, i / 3 - 1);
  return roughly (near (at, 0, 0) + p0_or (at, 1) * excess / 9);
}

static Expected
sobel (const Place *at)
{
  static const gint weights[3][3] = { { -1, 0, 1 }, { -2, 0, 2 },
    { -1, 0, 1 } };
  gint across = 0, down = 0;

  for (gint i = 0; i < 9; i++) {
    across += weights[i / 3][i % 3] * near (at, i % 3 - 1, i / 3 - 1);
    down += weights[i % 3][i / 3] * near (at, i % 3 - 1, i / 3 - 1);
  }
  return is_chroma (at) ? exactly (max_of (at) / 2.0)
                        : roughly (p0_or (at, 1) * hypot (across, down));
}

static Expected
threshold (const Place *at)
{
  gboolean is_bright = near (at, 0, 0) > p0_or (at, 0.5) * max_of (at);

  return exactly (max_of (at) * (is_chroma (at) ? 0.5 : is_bright));
}

static gint
row_in_field (const Place *at)
{
  return at->picture->interlaced ? at->y / 2 : at->y;
}

static Expected
pixelate (const Place *at)
{
  const Component *component = &at->picture->components[at->c];
  gint across = (gint) p0_or (at, 16) / component->sub_x;
  gint down = (gint) p0_or (at, 16) / component->sub_y;

  return exactly (near (
      at, across / 2 - at->x % across, down / 2 - row_in_field (at) % down));
}

/* Component `c` of the pixel, from 0 to 1. */
static gdouble
of_pixel (const Place *at, gint c)
{
  const Component *component = &at->picture->components[c];
  gint parity = at->picture->interlaced ? at->y % 2 : 0;
  const guint16 *row = field_row_clamped (
      at->picture, c, parity, row_in_field (at) / component->sub_y);
  gint value = row[at->x / component->sub_x];

  return value / (gdouble) component->max;
}

static Expected
chroma_key (const Place *at)
{
  if (at->c != GST_VIDEO_COMP_A)
    return exactly (near (at, 0, 0));

  gdouble r = of_pixel (at, 0), g = of_pixel (at, 1), b = of_pixel (at, 2);
  if (GST_VIDEO_INFO_IS_YUV (&at->picture->info)) {
    gdouble neutral = (max_of (at) + 1) / 2.0 / max_of (at);
    gdouble y = r, u = g - neutral, v = b - neutral;

    r = y + 1.79 * v;
    g = y - 0.21 * u - 0.53 * v;
    b = y + 2.11 * u;
  }

  gdouble half = p0_or (at, 0.2) / 2;
  gdouble vanished = (g - MAX (r, b) - half) / half;
  return roughly (near (at, 0, 0) * (1 - CLAMP (vanished, 0, 1)));
}

static const struct {
  const gchar *ending;
  Expected (*compute) (const Place *at);
} kernels[] = {
  { "/chroma-key.cl", chroma_key },
  { "/median.cl", median },
  { "/pixelate.cl", pixelate },
  { "/sharpen.cl", sharpen },
  { "/sobel.cl", sobel },
  { "/threshold.cl", threshold },
};

static void
compute_row (Reference *reference, gint c, gint y, Expected *row)
{
  Place at = { reference->input, c, 0, y, setting_number (reference, "p0") };
  const gchar *location = setting_text (reference, "location");

  for (gsize i = 0; i < G_N_ELEMENTS (kernels); i++) {
    if (!g_str_has_suffix (location, kernels[i].ending))
      continue;
    for (at.x = 0; at.x < at.picture->components[c].width; at.x++)
      row[at.x] = kernels[i].compute (&at);
  }
}

static const Model model = {
  .defaults = "location= p0=0 components=luma+chroma",
  .compute_row = compute_row,
};

/* Always the same kernel, since another would not take over at once. */
static void
draw_settings (
    GString *text, GRand *rand, const GstVideoInfo *info, gint max_taps)
{
  g_string_append_printf (
      text, " %s p0=%de-2", SHARPEN, draw_int (rand, -100, 400));
  draw_components (text, rand);
}

/* clang-format off */
const Filter kernel_filter = {
  .name = "clkernel",
  .model = &model,
  .draw_settings = draw_settings,
  .examples = {
    { SHARPEN, TYPICAL | KEEPS_FLAT | KEEPS_FIELDS },
    { SHARPEN " p0=-0.7", ROUNDS | HAS_DECIMALS },
  },
  .switches = {
    { SHARPEN, "components=alpha", "components=luma" },
  },
  .animations = {
    { SHARPEN, "p0", { 0, -1, 4, 2, 1 } },
  },
  .races = {
    { SHARPEN, { "p0=-1", "p0=1", "p0=3" } },
  },
  .tours = {
    { SHARPEN, { "p0=2", "p7=-1e6", "components=chroma", SHARPEN,
        "components=luma+chroma+alpha" } },
  },
};
/* clang-format on */
