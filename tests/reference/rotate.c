/* The reference for clrotate. It follows the manual step by step: first
 * video-direction rearranges the input, then the formula turns the result.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "colour.h"
#include "rotate-geometry.h"
#include "rotate-shrink.h"

enum {
  IGNORE,
  CLAMP_TO_EDGE,
  WRAP
};

/* Within this distance of a tie, either neighbour is right. */
#define TIE 1e-3

typedef struct {
  gint interpolation, edge;
  View inputs[GST_VIDEO_MAX_COMPONENTS];
  /* For each row's parity in the output, the field that it is made from. */
  gint sources[2];
  /* Whether the output has fields. */
  gboolean weaves;
  Geometry geometry;
  gboolean by_alpha;
  /* What taps read: the input, or the shrunk picture. */
  Source source;
  gdouble opaque;
  /* In code values, not yet rounded. */
  gdouble background[GST_VIDEO_MAX_COMPONENTS];
} Rotation;

static void
free_rotation (gpointer state)
{
  source_clear (&((Rotation *) state)->source);
  g_free (state);
}

/* The input's row that the first pixel of the output's row @y comes from. */
static gint
find_source_row (const Reference *reference, const Rotation *self, gint y)
{
  const Geometry *geometry = &self->geometry;
  const Component *luma = &reference->input->components[0];
  const View *view = &self->inputs[0];
  Point at = nearest_sample (geometry_find_source (
      geometry, geometry->in_size, geometry->out_size, I * y));

  return (
      gint) ((view->corner - luma->samples + (gint) creal (at) * view->x.step +
                 (gint) cimag (at) * view->y.step) /
      luma->width);
}

/* For a turn by quarters. */
static gboolean
keeps_rows_level (const Reference *reference, const Geometry *geometry)
{
  return (read_moves (reference)[0] == 't') == (creal (geometry->turn) == 0);
}

/* Whether the output is the whole input, flipped or not. */
static gboolean
is_a_flip (const Reference *reference, const Geometry *geometry)
{
  const GstVideoInfo *in = &reference->input->info;

  return geometry_is_lossless (
             geometry, geometry->in_size, geometry->out_size) &&
      geometry_is_centred (geometry) &&
      keeps_rows_level (reference, geometry) &&
      geometry->out_size == in->width + I * in->height &&
      !geometry_is_in_bars (geometry, 0, 0);
}

/* The setting "only-field" stands for a downstream that takes no fields. */
static void
prepare_fields (const Reference *reference, Rotation *self)
{
  gboolean flips = is_a_flip (reference, &self->geometry);

  if (flips || (self->edge == IGNORE && self->geometry.shows_only_input))
    self->edge = CLAMP_TO_EDGE;

  self->weaves = !setting_text (reference, "only-field");
  for (gint y = 0; y < 2; y++) {
    if (!self->weaves)
      self->sources[y] = (gint) setting_number (reference, "only-field");
    else
      self->sources[y] =
          flips ? (find_source_row (reference, self, 0) + y) % 2 : y;
  }
}

static gint
round_side_up (gdouble side, gint unit)
{
  return unit * (gint) MAX (ceil ((side - NEARLY) / unit), 1);
}

static void
shrink (Rotation *self, const GstVideoInfo *in)
{
  gdouble factor = self->geometry.zoom * self->geometry.fit;
  Point size = factor * (in->width + I * in->height);
  gboolean is_outputs =
      self->edge != WRAP && cabs (size - self->geometry.out_size) < NEARLY;
  gint rows = (GST_VIDEO_INFO_IS_INTERLACED (in) ? 2 : 1)
      << in->finfo->h_sub[1];
  gboolean is_upright =
      creal (self->geometry.turn) * cimag (self->geometry.turn) == 0;

  if (factor < 1 - 1e-12 && self->interpolation > LOWER) {
    source_shrink (&self->source,
        round_side_up (creal (size), is_outputs ? 1 : 1 << in->finfo->w_sub[1]),
        round_side_up (cimag (size), is_outputs ? 1 : rows),
        self->interpolation == BILINEAR || self->interpolation == COSINE
            ? is_upright ? CATMULL_ROM : BICUBIC
            : self->interpolation);
  }
}

static void
prepare (Reference *reference)
{
  Rotation *self = g_new0 (Rotation, 1);
  const GstVideoInfo *in = &reference->input->info;
  GstVideoInfo *out = &reference->output_info;
  const gchar *moves = read_moves (reference);
  gint par_n = moves[0] == 't' ? in->par_d : in->par_n;
  gint par_d = moves[0] == 't' ? in->par_n : in->par_d;

  self->interpolation = setting_choice (reference, "interpolation",
      "nearest lower bilinear cosine bicubic catmull-rom lanczos");
  self->edge =
      setting_choice (reference, "off-edge-pixels", "ignore clamp wrap");
  colour_to_code_values (
      g_ascii_strtoull (setting_text (reference, "background-color"), NULL, 0),
      reference->input, self->background);
  for (gint c = 0; c < reference->input->n_components; c++)
    self->inputs[c] = rearrange (view_component (reference->input, c), moves);

  self->by_alpha = GST_VIDEO_INFO_HAS_ALPHA (in) &&
      setting_choice (reference, "weight-by-alpha", "false true");
  self->opaque = reference->input->components[0].max;
  source_init (&self->source, reference->input, self->by_alpha);

  geometry_init (&self->geometry, reference,
      self->inputs[0].x.count + I * self->inputs[0].y.count,
      (gdouble) par_n / par_d);
  shrink (self, in);
  if (self->geometry.hides_background && self->edge == IGNORE)
    self->edge = CLAMP_TO_EDGE;
  if (reference->input->interlaced)
    prepare_fields (reference, self);

  gst_video_info_set_format (out, in->finfo->format,
      (guint) creal (self->geometry.out_size),
      (guint) cimag (self->geometry.out_size));
  out->par_n = par_n;
  out->par_d = par_d;
  out->fps_n = in->fps_n;
  out->fps_d = in->fps_d;
  out->colorimetry = in->colorimetry;
  out->chroma_site = in->chroma_site;
  reference->state = self;
}

static gboolean
is_outside (const View *input, gint x, gint y)
{
  return x < 0 || y < 0 || x >= input->x.count || y >= input->y.count;
}

static gboolean
is_background (const Rotation *self, gint c, gint x, gint y)
{
  return self->edge == IGNORE && is_outside (&self->inputs[c], x, y);
}

/* Where the sample that a tap reads is in the source's arrays. */
static gssize
locate (const Rotation *self, gint c, gint x, gint y)
{
  const View *input = &self->inputs[c];
  gint width = input->x.count, height = input->y.count;

  if (self->edge == WRAP) {
    x = (x % width + width) % width;
    y = (y % height + height) % height;
  }
  return input->corner - self->source.layout->components[c].samples +
      CLAMP (x, 0, width - 1) * input->x.step +
      CLAMP (y, 0, height - 1) * input->y.step;
}

static gdouble
tap (const Rotation *self, gint c, gint x, gint y)
{
  return is_background (self, c, x, y)
      ? self->background[c]
      : self->source.values[c][locate (self, c, x, y)];
}

static gdouble
alpha_of_tap (const Rotation *self, gint c, gint x, gint y)
{
  return is_background (self, c, x, y)
      ? round (self->background[GST_VIDEO_COMP_A])
      : self->source.alphas[c][locate (self, c, x, y)];
}

static Expected
interpolate (const Rotation *self, gint c, Point at)
{
  gint reach = self->interpolation == LANCZOS ? 3 : 2, count = 2 * reach;
  gint left = (gint) floor (creal (at)) + 1 - reach;
  gint top = (gint) floor (cimag (at)) + 1 - reach;
  gboolean by_alpha = self->by_alpha && c != GST_VIDEO_COMP_A;
  gdouble *across = g_newa (gdouble, count), *down = g_newa (gdouble, count);
  gdouble total = 0, sum = 0, alpha_sum = 0, product_sum = 0, most_alpha = 0;

  for (gint i = 0; i < count; i++) {
    Point d = at - (left + i) - I * (top + i);

    across[i] = tap_weight (self->interpolation, creal (d));
    down[i] = tap_weight (self->interpolation, cimag (d));
  }

  for (gint y = 0; y < count; y++) {
    for (gint x = 0; x < count; x++) {
      gdouble weight = across[x] * down[y];
      gdouble alpha = by_alpha ? alpha_of_tap (self, c, left + x, top + y) : 0;

      most_alpha = MAX (most_alpha, alpha);
      if (weight == 0)
        continue;
      gdouble value = tap (self, c, left + x, top + y);
      if (is_background (self, c, left + x, top + y))
        value = round (value);
      total += weight;
      sum += weight * value;
      alpha_sum += weight * alpha;
      product_sum += weight * alpha * value;
    }
  }
  if (most_alpha == 0)
    return roughly (sum / total);

  Expected expected =
      roughly (alpha_sum != 0 ? product_sum / alpha_sum : sum / total);
  expected.transparency = 1 - CLAMP (alpha_sum / total / self->opaque, 0, 1);
  return expected;
}

static void
allow (Expected *expected, gdouble value)
{
  for (gint i = 0; i < expected->n_values; i++)
    if (expected->values[i] == value)
      return;
  expected->values[expected->n_values++] = value;
}

/* Exactly the sample at or before `at`. A background that lies halfway between
 * two code values may be either. */
static Expected
pick (const Rotation *self, gint c, Point at)
{
  Expected expected = { .exact = TRUE };

  for (gint i = 0; i < 4; i++) {
    gdouble value =
        tap (self, c, (gint) floor (creal (at) + (i & 1 ? -TIE : TIE)),
            (gint) floor (cimag (at) + (i & 2 ? -TIE : TIE)));

    allow (&expected, round (value + NEARLY));
    allow (&expected, round (value - NEARLY));
  }
  return expected;
}

/* Where a sample of the output comes from, by its true position among the
 * luma. The output's samples lie as `sites` says. */
static Point
find_sited_source (
    const Rotation *self, const View *input, const View *sites, gint x, gint y)
{
  Point luma = geometry_find_source (&self->geometry, self->geometry.in_size,
      self->geometry.out_size,
      sites->x.first + x * sites->x.spacing +
          I * (sites->y.first + y * sites->y.spacing));

  return (creal (luma) - input->x.first) / input->x.spacing +
      I * (cimag (luma) - input->y.first) / input->y.spacing;
}

/* Chroma is background only if all of its pixels are. */
static gboolean
is_in_bars (const Rotation *self, const View *sites, gint x, gint y)
{
  for (gint i = 0; i < sites->x.spacing * sites->y.spacing; i++)
    if (!geometry_is_in_bars (&self->geometry,
            x * sites->x.spacing + i % sites->x.spacing,
            find_luma_row (
                y, sites->y.spacing, self->weaves, i / sites->x.spacing)))
      return FALSE;
  return TRUE;
}

/* What row @y is made from: the source, or one field of it as the only input.
 */
static Rotation
narrow_to_field (const Reference *reference, gint c, gint y)
{
  Rotation self = *(const Rotation *) reference->state;
  const Picture *layout = self.source.layout;

  self.inputs[c] = rearrange (layout->interlaced
          ? view_field (layout, c, self.sources[y % 2])
          : view_component (layout, c),
      read_moves (reference));
  return self;
}

static gdouble
change_axis (gdouble at, const Axis *from, const Axis *to)
{
  if (from->luma_count != to->luma_count)
    return axis_rescale (at, from, to);
  return (from->first + at * from->spacing - to->first) / to->spacing;
}

static void
compute_row (Reference *reference, gint c, gint y, Expected *row)
{
  const Rotation *self = reference->state;
  const Rotation source = narrow_to_field (reference, c, y);
  const View *field = &source.inputs[c];
  const Geometry *geometry = &self->geometry;
  const View *input = &self->inputs[c];
  View sites = view_component (reference->input, c);
  gboolean is_padding =
      reference->input->components[c].kind == COMPONENT_PADDING;
  gint width =
      GST_VIDEO_INFO_COMP_WIDTH (&reference->output_info, is_padding ? 0 : c);
  gint height =
      GST_VIDEO_INFO_COMP_HEIGHT (&reference->output_info, is_padding ? 0 : c);
  Point in_size = input->x.count + I * input->y.count,
        out_size = width + I * height;
  /* In a lossless turn each plane is a picture of its own, as in videoflip, if
   * its samples stay as far apart as they were. */
  const Axis *across = creal (geometry->turn) == 0 ? &input->y : &input->x;
  gboolean copies =
      geometry_is_lossless (geometry, geometry->in_size, geometry->out_size) &&
      geometry_is_lossless (geometry, in_size, out_size) &&
      across->spacing == sites.x.spacing &&
      (geometry_is_centred (geometry) || sites.x.spacing == 1);
  /* Only a field's rows that stay rows of a field can land on samples. */
  gboolean lands = copies &&
      (!reference->input->interlaced ||
          (self->weaves && keeps_rows_level (reference, geometry)));

  for (gint x = 0; x < width; x++) {
    gboolean is_bar = is_in_bars (self, &sites, x, y);
    Point at = copies ? nearest_sample (geometry_find_source (
                            geometry, in_size, out_size, x + I * y))
                      : find_sited_source (self, input, &sites, x, y);

    at = change_axis (creal (at), &input->x, &field->x) +
        I * change_axis (cimag (at), &input->y, &field->y);

    gboolean is_copy = lands && at == nearest_sample (at);
    if (is_padding &&
        (!is_copy || is_bar ||
            is_outside (field, (gint) creal (at), (gint) cimag (at))))
      row[x] = (Expected){ 0 };
    else if (is_bar)
      row[x] = (Expected){ TRUE, 2,
        { round (self->background[c] + NEARLY),
            round (self->background[c] - NEARLY) } };
    else if (is_copy || self->interpolation == NEAREST)
      row[x] = pick (&source, c, at + (1 + I) / 2);
    else if (self->interpolation == LOWER)
      row[x] = pick (&source, c, at);
    else
      row[x] = interpolate (&source, c, at);
  }
}

const Model rotate_model = {
  .defaults =
      "angle=0 interpolation=bilinear size-mode=keep "
      "off-edge-pixels=ignore background-color=0 video-direction=identity "
      "weight-by-alpha=true center-x=0.5 center-y=0.5 scale=1 "
      "output-width=0 output-height=0",
  .prepare = prepare,
  .free_state = free_rotation,
  .compute_row = compute_row,
  .moves_samples = TRUE,
};
