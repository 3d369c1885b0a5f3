/* The reference for clconvert. Each component of the input is resampled to the
 * sites of the output's, and then the colour is converted.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "convert-colour.h"
#include "convert-geometry.h"
#include "rotate-view.h"

#include <string.h>

#define ALPHA GST_VIDEO_COMP_A
/* The weight of a transparent sample, in code values of alpha. */
#define FAINTEST 0x1p-30
#define USUAL_PEAK 1000

/* Weighted sums over some samples of one component. */
typedef struct {
  gdouble value, weight;
  /* Whether any of them is less than wholly transparent. */
  gboolean shows;
} Sum;

typedef struct {
  gdouble codes[GST_VIDEO_MAX_COMPONENTS];
  /* From 0 to 1. An error counts only as far as it shows. */
  gdouble transparency;
} Resampled;

typedef struct {
  Stretch stretches[2];
  Interpolation interpolation;
  Recolouring colour;
  /* The mean alpha of each colour's samples, if alpha weighs. */
  gdouble *alphas[ALPHA];
  gboolean passes_through;
  /* One pixel in the output's format. */
  Picture *model;
  gdouble background[GST_VIDEO_MAX_COMPONENTS];

  /* The row that was computed last. */
  gint c, y;
  Resampled *row;
  /* For each component of the input, the Taps of each of that row's samples. */
  GPtrArray *across[GST_VIDEO_MAX_COMPONENTS];
} Conversion;

static void
forget_taps (Conversion *self)
{
  for (gint k = 0; k < GST_VIDEO_MAX_COMPONENTS; k++)
    g_clear_pointer (&self->across[k], g_ptr_array_unref);
}

static void
free_conversion (gpointer state)
{
  Conversion *self = state;

  for (gint k = 0; k < ALPHA; k++)
    g_free (self->alphas[k]);
  forget_taps (self);
  picture_unref (self->model);
  g_free (self->row);
  g_free (self);
}

static void
prepare (Reference *reference)
{
  Conversion *self = g_new0 (Conversion, 1);
  const Picture *input = reference->input;
  const GstVideoInfo *in = &input->info, *out = &reference->output_info;

  find_stretches (reference, self->stretches);
  self->interpolation = setting_choice (reference, "interpolation",
      "nearest lower bilinear cosine bicubic catmull-rom lanczos");
  recolouring_init (&self->colour, in, out,
      input->peak ? input->peak : USUAL_PEAK,
      setting_choice (reference, "tone-map", "false true"));
  if (GST_VIDEO_INFO_HAS_ALPHA (in) && GST_VIDEO_INFO_HAS_ALPHA (out))
    for (gint k = 0; k < ALPHA; k++)
      self->alphas[k] = find_mean_alphas (input, &input->components[k]);
  self->passes_through = in->finfo == out->finfo &&
      self->colour.changes_nothing && in->width == out->width &&
      in->height == out->height &&
      self->stretches[0].source.size == in->width &&
      self->stretches[1].source.size == in->height;

  self->model = picture_new (out->finfo->format, 1, 1);
  self->model->info.colorimetry = out->colorimetry;
  colour_to_code_values (
      g_ascii_strtoull (setting_text (reference, "background-color"), NULL, 0),
      self->model, self->background);
  self->row = g_new0 (Resampled, out->width);
  reference->state = self;
}

/* From component `k` of the input to the current one of the output. */
static Path
find_path (const Reference *reference, gint k, gint axis)
{
  const Conversion *self = reference->state;

  return (Path){ self->stretches[axis],
    find_sites (&reference->input->info, k, axis),
    find_sites (&reference->output_info, self->c, axis), self->interpolation,
    axis == 1 && reference->input->interlaced };
}

static void
add (Sum *sum, gdouble weight, Sum part)
{
  sum->value += weight * part.value;
  sum->weight += weight * part.weight;
  sum->shows |= part.shows;
}

/* Sums each column of component `k` down to the current row. */
static Sum *
sum_columns (const Reference *reference, gint k)
{
  const Conversion *self = reference->state;
  const Component *input = &reference->input->components[k];
  const gdouble *alphas = k < ALPHA ? self->alphas[k] : NULL;
  const Path path = find_path (reference, k, 1);
  g_autofree Taps *taps = path_find_taps (&path, self->y);
  Sum *columns = g_new0 (Sum, input->width);

  for (gint i = 0; i < taps->count; i++) {
    gsize start = (gsize) (taps->first + i * taps->step) * input->width;

    for (gint x = 0; x < input->width; x++) {
      gdouble alpha = alphas ? alphas[start + x] : 0;
      gdouble weight = MAX (alpha, FAINTEST);

      add (&columns[x], taps->weights[i],
          (Sum){ weight * input->samples[start + x], weight, alpha > 0 });
    }
  }
  return columns;
}

static void
resample_row (const Reference *reference, gint k, gint width)
{
  Conversion *self = reference->state;
  const Path path = find_path (reference, k, 0);
  g_autofree Sum *columns = sum_columns (reference, k);
  gdouble opaque = reference->input->components[k].max;

  if (!self->across[k]) {
    self->across[k] = g_ptr_array_new_full (width, g_free);
    for (gint x = 0; x < width; x++)
      g_ptr_array_add (self->across[k],
          path_is_in_window (&path, x) ? path_find_taps (&path, x) : NULL);
  }
  for (gint x = 0; x < width; x++) {
    const Taps *taps = self->across[k]->pdata[x];
    Resampled *sample = &self->row[x];
    Sum sum = { 0 };

    for (gint i = 0; taps && i < taps->count; i++)
      add (&sum, taps->weights[i], columns[taps->first + i]);
    sample->codes[k] = sum.weight != 0 ? sum.value / sum.weight : 0;
    if (sum.shows && self->interpolation > LOWER)
      sample->transparency =
          fmax (sample->transparency, 1 - fmax (sum.weight / opaque, 0));
  }
}

/* The current component is made from the input's `first` to `last`. */
static void
find_inputs (const Reference *reference, gint *first, gint *last)
{
  const Conversion *self = reference->state;
  gboolean is_grey = GST_VIDEO_INFO_IS_GRAY (&reference->input->info);

  if (self->c == ALPHA || (self->colour.changes_nothing && !is_grey)) {
    *first = *last = self->c;
  } else {
    *first = 0;
    *last = is_grey ? 0 : 2;
  }
}

static gdouble
convert (const Reference *reference, const gdouble codes[])
{
  const Conversion *self = reference->state;

  if (self->c != ALPHA)
    return recolour (&self->colour, codes, self->c);
  return codes[ALPHA] * self->model->components[ALPHA].max /
      reference->input->components[ALPHA].max;
}

/* Whether the current component has the very samples of the input's `k`. */
static gboolean
is_copied (const Reference *reference, gint k)
{
  const Conversion *self = reference->state;
  const Path across = find_path (reference, k, 0);
  const Path down = find_path (reference, k, 1);
  gboolean keeps_values = k == ALPHA
      ? reference->input->components[k].max == self->model->components[k].max
      : self->colour.changes_nothing;

  return keeps_values &&
      (self->interpolation <= LOWER ||
          (path_copies (&across) && path_copies (&down)));
}

static void
compute_row (Reference *reference, gint c, gint y, Expected *row)
{
  Conversion *self = reference->state;
  const Component *output = &self->model->components[c];
  gint width = (reference->output_info.width - 1) / output->sub_x + 1;
  gint first, last;

  if (c != self->c)
    forget_taps (self);
  self->c = c;
  self->y = y;
  if (output->kind == COMPONENT_PADDING) {
    for (gint x = 0; x < width; x++)
      row[x] = self->passes_through ? (Expected){ 0 } : exactly (255);
    return;
  }

  const Path across = find_path (reference, 0, 0);
  const Path down = find_path (reference, 0, 1);
  gboolean is_new_alpha =
      c == ALPHA && !GST_VIDEO_INFO_HAS_ALPHA (&reference->input->info);
  gboolean is_bar = !path_is_in_window (&down, y);

  find_inputs (reference, &first, &last);
  memset (self->row, 0, width * sizeof (Resampled));
  for (gint k = first; k <= last && !is_new_alpha && !is_bar; k++)
    resample_row (reference, k, width);

  gboolean exact = !is_new_alpha && is_copied (reference, first);
  for (gint x = 0; x < width; x++) {
    if (is_bar || !path_is_in_window (&across, x))
      row[x] = (Expected){ TRUE, 2,
        { self->background[c] + 1e-6, self->background[c] - 1e-6 } };
    else if (is_new_alpha)
      row[x] = exactly (output->max);
    else
      row[x] =
          (Expected){ exact, 1, { convert (reference, self->row[x].codes) },
            exact ? 0 : self->row[x].transparency };
  }
}

static gdouble
find_error (const Conversion *self, gdouble value, gint actual)
{
  gint max = self->model->components[self->c].max;

  return fabs (actual - floor (CLAMP (value, 0, max) + 0.5));
}

/* Stricter than other filters: 1 code value even at 16 bits, but for light. */
static gboolean
is_near (const Conversion *self, const Expected *expected,
    const gdouble codes[], gdouble value, gint actual)
{
  gdouble error =
      find_error (self, value, actual) * (1 - expected->transparency);

  if (expected->exact)
    return error == 0;
  if (error <= 1)
    return TRUE;
  return self->colour.changes_light && self->c != ALPHA &&
      error <= fmax (1, self->model->components[0].max / 1023.0) +
          recolour_find_play (&self->colour, codes, self->c);
}

/* The four bits of `sides` break ties: along x and y, for chroma and not. */
static gboolean
is_a_pick (const Reference *reference, gint x, const Expected *expected,
    gint sides, gint actual)
{
  const Conversion *self = reference->state;
  gdouble codes[GST_VIDEO_MAX_COMPONENTS] = { 0 };
  gint first, last;

  find_inputs (reference, &first, &last);
  for (gint k = first; k <= last; k++) {
    const Path across = find_path (reference, k, 0);
    const Path down = find_path (reference, k, 1);
    gint own = across.in.spacing > 1 ? sides >> 2 : sides;

    codes[k] = PICTURE_AT (reference->input, k,
        path_pick (&across, x, own & 1 ? 1 : -1),
        path_pick (&down, self->y, own & 2 ? 1 : -1));
  }
  return is_near (self, expected, codes, convert (reference, codes), actual);
}

static gboolean
is_right (Reference *reference, gint x, const Expected *expected, gint actual)
{
  const Conversion *self = reference->state;

  for (gint i = 0; i < expected->n_values; i++)
    if (is_near (
            self, expected, self->row[x].codes, expected->values[i], actual))
      return TRUE;
  if (expected->n_values != 1)
    return expected->n_values == 0;

  gboolean picks = self->interpolation <= LOWER &&
      (self->c != ALPHA ||
          (GST_VIDEO_INFO_HAS_ALPHA (&reference->input->info) &&
              GST_VIDEO_INFO_HAS_ALPHA (&reference->output_info)));
  for (gint sides = 0; picks && sides < 16; sides++)
    if (is_a_pick (reference, x, expected, sides, actual))
      return TRUE;
  return FALSE;
}

const Model convert_model = {
  .defaults = "interpolation=catmull-rom add-borders=true background-color=0 "
              "crop= tone-map=true",
  .prepare = prepare,
  .free_state = free_conversion,
  .compute_row = compute_row,
  .moves_samples = TRUE,
  .follows_caps = TRUE,
  .is_right = is_right,
};
