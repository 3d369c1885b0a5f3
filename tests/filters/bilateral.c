/* The test descriptor of clbilateral, with its reference model.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "filter.h"

typedef struct {
  gdouble sigma_spatial, sigma_range;
  /* By absolute difference. All components of a format have one depth. */
  gdouble range_weights[];
} Bilateral;

static gdouble
gaussian (gint distance, gdouble sigma)
{
  return exp (-0.5 * (distance / sigma) * (distance / sigma));
}

static void
prepare (Reference *reference)
{
  gint max = reference->input->components[0].max;
  Bilateral *self = g_malloc0 (sizeof *self + (max + 1) * sizeof (gdouble));

  self->sigma_spatial = setting_number (reference, "sigma-spatial");
  self->sigma_range = setting_number (reference, "sigma-range") * max / 255;
  for (gint i = 0; i <= max && self->sigma_range > 0; i++)
    self->range_weights[i] = gaussian (i, self->sigma_range);
  reference->state = self;
}

static void
compute_row (Reference *reference, gint c, gint y, Expected *row)
{
  const Bilateral *self = reference->state;
  const Component *input = &reference->input->components[c];

  if (self->sigma_spatial == 0 || self->sigma_range == 0)
    return;

  gdouble sigma_x = self->sigma_spatial / input->sub_x;
  gdouble sigma_y = self->sigma_spatial / input->sub_y;
  gint radius_x = MAX (1, (gint) floor (1.5 * sigma_x));
  gint radius_y = MAX (1, (gint) floor (1.5 * sigma_y));
  const guint16 *centres = component_row (input, y);
  g_autofree gdouble *sums = g_new0 (gdouble, input->width);
  g_autofree gdouble *totals = g_new0 (gdouble, input->width);

  for (gint dy = -radius_y; dy <= radius_y; dy++) {
    const guint16 *taps = field_row_clamped (reference->input, c, y, dy);

    for (gint dx = -radius_x; dx <= radius_x; dx++) {
      gdouble spatial = gaussian (dx, sigma_x) * gaussian (dy, sigma_y);

      for (gint x = 0; x < input->width; x++) {
        gint tap = taps[CLAMP (x + dx, 0, input->width - 1)];
        gdouble weight = spatial * self->range_weights[ABS (tap - centres[x])];

        sums[x] += weight * tap;
        totals[x] += weight;
      }
    }
  }
  for (gint x = 0; x < input->width; x++)
    row[x] = roughly (sums[x] / totals[x]);
}

static const Model model = {
  .defaults = "sigma-spatial=2 sigma-range=25 components=luma+chroma",
  .prepare = prepare,
  .free_state = g_free,
  .compute_row = compute_row,
};

static void
draw_settings (
    GString *text, GRand *rand, const GstVideoInfo *info, gint max_taps)
{
  gint hundredths =
      draw_one_in (rand, 5) ? 200 : draw_skewed (rand, 0, 500, 1600);

  while ((3 * hundredths / 100 + 1) * (3 * hundredths / 100 + 1) > max_taps)
    hundredths /= 2;
  g_string_append_printf (text, "sigma-spatial=%de-2", hundredths);
  if (draw_one_in (rand, 8))
    draw_choice (text, rand, "sigma-range", "0 1e-30 0.01 0.5 1 255");
  else
    g_string_append_printf (
        text, " sigma-range=%de-1", draw_skewed (rand, 1, 600, 2550));
  draw_components (text, rand);
}

/* clang-format off */
const Filter bilateral_filter = {
  .name = "clbilateral",
  .model = &model,
  .draw_settings = draw_settings,
  .examples = {
    { "", TYPICAL | KEEPS_FLAT | ROUNDS },
    { "sigma-spatial=3 components=luma", OWN_KERNEL },
    { "sigma-spatial=5 sigma-range=200", KEEPS_FLAT },
    { "sigma-range=255", KEEPS_FIELDS },
    { "sigma-spatial=16 sigma-range=255", EXTREME },
    { "sigma-spatial=16", EXTREME },
    { "sigma-spatial=3.5", SET_LATE },
    { "sigma-range=90 components=chroma", SET_LATE },
    { "sigma-spatial=1.5", HAS_DECIMALS },
  },
  .switches = {
    { "", "sigma-spatial=0", "sigma-spatial=2" },
    { "", "sigma-range=0", "sigma-range=30" },
    { "", "components=alpha", "components=luma" },
  },
  .animations = {
    { "", "sigma-spatial", { 0, 1, 4, 0, 2 } },
  },
  .races = {
    { "", { "sigma-spatial=0", "sigma-spatial=1", "sigma-spatial=3" } },
  },
  .tours = {
    { "sigma-spatial=0", { "sigma-spatial=0.7", "sigma-spatial=2",
        "sigma-spatial=3.4", "sigma-spatial=16", "sigma-range=200",
        "components=chroma" } },
  },
};
/* clang-format on */
