/* The shrunk picture of clrotate's reference.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "rotate-shrink.h"

/* The alpha of a sample that does not show, but is made from some that do. Its
 * colour is a quotient of next to nothing, and cannot be judged. */
#define TRACE 1e-15

static void
find_alphas (Source *self)
{
  for (gint c = 0; c < GST_VIDEO_COMP_A; c++) {
    self->alphas[c] = average_alphas (self->layout,
        &self->layout->components[c], self->values[GST_VIDEO_COMP_A]);
  }
}

void
source_init (Source *self, Picture *input, gboolean by_alpha)
{
  *self = (Source){ picture_ref (input) };
  for (gint c = 0; c < input->n_components; c++)
    self->values[c] = copy_as_doubles (&input->components[c]);
  if (by_alpha)
    find_alphas (self);
}

void
source_clear (Source *self)
{
  picture_unref (self->layout);
  for (gint c = 0; c < GST_VIDEO_MAX_COMPONENTS; c++)
    g_free (self->values[c]);
  for (gint c = 0; c < GST_VIDEO_COMP_A; c++)
    g_free (self->alphas[c]);
}

/* The weight of each of `from`'s samples in sample `index` of `to`. Those from
 * `first` to `last` are in reach, and only they are set. */
typedef struct {
  gdouble *weights;
  gint first, last;
} Taps;

static Taps
find_taps (const Axis *from, const Axis *to, gint index, gint interpolation)
{
  gdouble centre = axis_rescale (index, to, from);
  gdouble width = MAX ((gdouble) from->luma_count / to->luma_count, 1);
  gdouble reach = width * (interpolation == LANCZOS ? 3 : 2), total = 0;
  gint first = (gint) floor (centre - reach),
       last = (gint) ceil (centre + reach);
  Taps taps = { g_new0 (gdouble, from->count),
    CLAMP (first, 0, from->count - 1), CLAMP (last, 0, from->count - 1) };

  for (gint i = first; i <= last; i++)
    total += tap_weight (interpolation, (i - centre) / width);
  for (gint i = first; i <= last; i++) {
    taps.weights[CLAMP (i, 0, from->count - 1)] +=
        tap_weight (interpolation, (i - centre) / width) / total;
  }
  return taps;
}

/* `values` and `alphas` start at `from`'s corner. The latter may be NULL. */
static gdouble
mix (const View *from, const gdouble *values, const gdouble *alphas,
    const Taps *across, const Taps *down, gboolean *has_any)
{
  gdouble sum = 0, alpha_sum = 0, product_sum = 0;

  for (gint y = down->first; y <= down->last; y++) {
    for (gint x = across->first; x <= across->last; x++) {
      gssize i = y * from->y.step + x;
      gdouble weight = down->weights[y] * across->weights[x];

      *has_any |= values[i] > 0;
      sum += weight * values[i];
      if (alphas) {
        alpha_sum += weight * alphas[i];
        product_sum += weight * alphas[i] * values[i];
      }
    }
  }
  return fabs (alpha_sum) > 1e-12 ? product_sum / alpha_sum : sum;
}

static View
view_rows (const Picture *picture, gint c, gint parity)
{
  return picture->interlaced ? view_field (picture, c, parity)
                             : view_component (picture, c);
}

static void
shrink_rows (const Source *large, const Source *small, gint c, gint parity,
    gint interpolation)
{
  const Component *component = &small->layout->components[c];
  View from = view_rows (large->layout, c, parity);
  View to = view_rows (small->layout, c, parity);
  gssize start = from.corner - large->layout->components[c].samples;
  const gdouble *alphas = c < GST_VIDEO_COMP_A && large->alphas[c]
      ? large->alphas[c] + start
      : NULL;
  gdouble *out = small->values[c] + (to.corner - component->samples);
  g_autofree Taps *across = g_new (Taps, to.x.count);

  for (gint x = 0; x < to.x.count; x++)
    across[x] = find_taps (&from.x, &to.x, x, interpolation);
  for (gint y = 0; y < to.y.count; y++) {
    Taps down = find_taps (&from.y, &to.y, y, interpolation);

    for (gint x = 0; x < to.x.count; x++) {
      gboolean has_any = FALSE;
      gdouble value = mix (
          &from, large->values[c] + start, alphas, &across[x], &down, &has_any);

      out[y * to.y.step + x] =
          CLAMP (value, has_any ? TRACE : 0, component->max);
    }
    g_free (down.weights);
  }
  for (gint x = 0; x < to.x.count; x++)
    g_free (across[x].weights);
}

void
source_shrink (Source *self, gint width, gint height, gint interpolation)
{
  GstVideoInfo info = self->layout->info;

  info.width = width;
  info.height = height;
  g_autoptr (Picture) layout = picture_new_for_info (&info);
  Source small;

  layout->interlaced = self->layout->interlaced;
  source_init (&small, layout, FALSE);
  for (gint c = 0; c < layout->n_components; c++) {
    for (gint parity = 0;
         parity <= (layout->interlaced && layout->components[c].height > 1);
         parity++)
      shrink_rows (self, &small, c, parity, interpolation);
  }
  if (self->alphas[0])
    find_alphas (&small);
  source_clear (self);
  *self = small;
}
