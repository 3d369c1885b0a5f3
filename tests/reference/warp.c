/* The reference for clwarp. It finds each sample's source from the formulas,
 * with no mesh. SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "colour.h"
#include "interpolation.h"
#include "warp-geometry.h"

/* In pixels: the manual's promise for positions. */
#define ACCURACY (1.0 / 16)
/* The share by which the shrinking that widens an interpolation may be off. */
#define WIDTH_ACCURACY 0.03
#define MOST_WIDENING 32
#define MOST_TAPS (6 * MOST_WIDENING + 2)

typedef struct {
  WarpGeometry geometry;
  Interpolation interpolation;
  gdouble background[GST_VIDEO_MAX_COMPONENTS];
  /* Whether taps off the edge may read the edge, and may read the background.
   * With only a sliver of background in view, either is right. */
  gboolean may_clamp, may_blend;
  /* The row that was computed last. */
  gint c, y;
} Warp;

/* The samples of one component, or of one field of it. */
typedef struct {
  const Component *component;
  gint first_row, row_step, rows;
  /* Where its first sample lies among the luma, and how far apart they are. */
  gdouble x, y, across, down;
} Grid;

/* How a sample is taken. */
typedef struct {
  Point at, shrinking;
  gboolean clamps;
} Take;

static Grid
find_grid (const Picture *picture, gint c, gint parity)
{
  const Component *component = &picture->components[c];
  GstVideoChromaSite site = picture->info.chroma_site;
  Grid grid = { component, 0, 1, component->height,
    site & GST_VIDEO_CHROMA_SITE_H_COSITED ? 0 : component->sub_x / 2.0 - 0.5,
    site & GST_VIDEO_CHROMA_SITE_V_COSITED ? 0 : component->sub_y / 2.0 - 0.5,
    component->sub_x, component->sub_y };

  if (picture->interlaced) {
    grid.first_row = component->height > 1 ? parity : 0;
    grid.row_step = 2;
    grid.rows = (component->height - grid.first_row + 1) / 2;
    grid.y += grid.first_row * grid.down;
    grid.down *= 2;
  }
  return grid;
}

static gdouble
read_sample (const Grid *grid, gint x, gint y)
{
  return component_row (grid->component,
      grid->first_row +
          grid->row_step *
              CLAMP (y, 0,
                  grid->rows - 1))[CLAMP (x, 0, grid->component->width - 1)];
}

/* The mean of the pixels of a sample of `grid`. */
static gdouble
read_alpha (const Grid *alpha, const Grid *grid, gint x, gint y)
{
  gint side = grid->component->sub_x;
  gdouble sum = 0;

  x = CLAMP (x, 0, grid->component->width - 1);
  y = CLAMP (y, 0, grid->rows - 1);
  for (gint i = 0; i < side * side; i++)
    sum += read_sample (alpha, x * side + i % side, y * side + i / side);
  return sum / (side * side);
}

/* Multiplies `weights`, which sum to 1, by the straight line that keeps that
 * sum and moves their mean place to `wanted`. */
static void
centre_weights (gdouble *weights, gint count, gdouble wanted)
{
  gdouble mean = 0, variance = 1e-12;

  for (gint i = 0; i < count; i++)
    mean += weights[i] * i;
  for (gint i = 0; i < count; i++)
    variance += weights[i] * pow (i - mean, 2);
  for (gint i = 0; i < count; i++)
    weights[i] *= 1 + (wanted - mean) * (i - mean) / variance;
}

/* Gives the first tap, and sets `count` weights that sum to 1. */
static gint
find_taps (Interpolation interpolation, gdouble at, gdouble widening,
    gdouble *weights, gint *count)
{
  gint radius = tap_radius (interpolation);
  gdouble sum = 0;

  *count = 1;
  weights[0] = 1;
  if (interpolation <= LOWER)
    return (gint) floor (at + (interpolation == NEAREST ? 0.5 : 0));

  gint first = (gint) ceil (at - radius * widening);

  *count = (gint) floor (at + radius * widening) - first + 1;
  for (gint i = 0; i < *count; i++) {
    gdouble distance = (first + i - at) / widening, unwidened = 0;

    /* Lanczos counts as it does in clrotate: over the sum of six weights. */
    for (gint j = -radius; j < radius; j++)
      unwidened += tap_weight (interpolation, distance - floor (distance) + j);
    weights[i] = tap_weight (interpolation, distance) / unwidened;
    sum += weights[i];
  }
  for (gint i = 0; i < *count; i++)
    weights[i] /= sum;
  if (interpolation == BILINEAR && widening > 1)
    centre_weights (weights, *count, at - first);
  return first;
}

static gdouble
widen (gdouble shrinking)
{
  return CLAMP (MIN (shrinking, 2 * shrinking - 1.25), 1, MOST_WIDENING);
}

static Expected
take_sample (const Reference *reference, Take take)
{
  const Warp *self = reference->state;
  const Picture *input = reference->input;
  gboolean by_alpha =
      GST_VIDEO_INFO_HAS_ALPHA (&input->info) && self->c != GST_VIDEO_COMP_A;
  Grid grid = find_grid (input, self->c, self->y % 2);
  Grid alpha = find_grid (input, by_alpha ? GST_VIDEO_COMP_A : 0, self->y % 2);
  gdouble across[2 * MOST_TAPS], down[2 * MOST_TAPS], sum = 0, weighed = 0,
                                                      opacity = 0;
  gint columns, rows;

  if (!(cabs (take.at) < 1e5))
    return roughly (self->background[self->c]);

  gint left =
      find_taps (self->interpolation, (creal (take.at) - grid.x) / grid.across,
          widen (creal (take.shrinking)), across, &columns);
  gint top =
      find_taps (self->interpolation, (cimag (take.at) - grid.y) / grid.down,
          widen (cimag (take.shrinking)), down, &rows);

  if (left >= grid.component->width || left + columns <= 0 ||
      top >= grid.rows || top + rows <= 0)
    return roughly (self->background[self->c]);

  for (gint y = top; y < top + rows; y++) {
    for (gint x = left; x < left + columns; x++) {
      gboolean is_read = take.clamps ||
          (x >= 0 && y >= 0 && x < grid.component->width && y < grid.rows);
      gdouble weight = across[x - left] * down[y - top];
      gdouble value = is_read ? read_sample (&grid, x, y)
                              : round (self->background[self->c]);
      gdouble a = !by_alpha ? 0
          : is_read         ? read_alpha (&alpha, &grid, x, y)
                            : round (self->background[GST_VIDEO_COMP_A]);

      sum += weight * value;
      weighed += weight * a * value;
      opacity += weight * a;
    }
  }

  Expected expected = roughly (opacity != 0 ? weighed / opacity : sum);

  if (by_alpha)
    expected.transparency = 1 - CLAMP (opacity / grid.component->max, 0, 1);
  return expected;
}

/* Where sample `x` of the row is among the output's luma. */
static Point
find_site (const Reference *reference, gint x)
{
  const Warp *self = reference->state;
  Picture frame = *reference->input;

  frame.interlaced = FALSE;
  Grid grid = find_grid (&frame, self->c, 0);
  return grid.x + x * grid.across + I * (grid.y + self->y * grid.down);
}

static Take
find_take (const Reference *reference, Point site, WarpSource source)
{
  const Warp *self = reference->state;
  const gdouble step = 1e-5;
  Grid grid = find_grid (reference->input, self->c, 0);
  Point across =
      warp_geometry_find_source (&self->geometry, site + step * grid.across)
          .at -
      source.at;
  Point down =
      warp_geometry_find_source (&self->geometry, site + I * step * grid.down)
          .at -
      source.at;

  return (Take){ source.at,
    hypot (creal (across), creal (down)) / step / grid.across +
        I * hypot (cimag (across), cimag (down)) / step / grid.down,
    !self->may_blend };
}

static void
compute_row (Reference *reference, gint c, gint y, Expected *row)
{
  Warp *self = reference->state;
  gboolean is_padding =
      reference->input->components[c].kind == COMPONENT_PADDING;
  gint width =
      GST_VIDEO_INFO_COMP_WIDTH (&reference->output_info, is_padding ? 0 : c);

  self->c = c;
  self->y = y;
  for (gint x = 0; x < width; x++) {
    row[x] = (Expected){ 0 };
    if (is_padding)
      continue;

    Point site = find_site (reference, x);
    WarpSource source = warp_geometry_find_source (&self->geometry, site);

    if (source.is_unknown)
      continue;
    row[x] = source.is_seen
        ? take_sample (reference, find_take (reference, site, source))
        : roughly (self->background[c]);
  }
}

/* The values that are right so far. */
typedef struct {
  gdouble least, most, max;
} Range;

static void
allow (Range *range, Expected expected)
{
  gdouble value = floor (CLAMP (expected.values[0], 0, range->max) + 0.5);
  gdouble error =
      MAX (floor ((range->max + 1) / 1024), 1) / (1 - expected.transparency);

  range->least = MIN (range->least, value - error);
  range->most = MAX (range->most, value + error);
}

static gboolean
is_in (const Range *range, gint actual)
{
  return actual >= range->least && actual <= range->most;
}

/* Moves `at` towards the nearest of samples that lie `apart` from `first` on.
 */
static gdouble
approach_sample (gdouble at, gdouble first, gdouble apart)
{
  return at - CLAMP (remainder (at - first, apart), -ACCURACY, ACCURACY);
}

/* Tries the positions within the accuracy, the nearest first. */
static gboolean
search_nearby (const Reference *reference, Take take, Range range, gint actual)
{
  const Warp *self = reference->state;
  static const gdouble widths[] = { 1, 1 - WIDTH_ACCURACY, 1 + WIDTH_ACCURACY };

  Grid grid = find_grid (reference->input, self->c, self->y % 2);
  Point peak = approach_sample (creal (take.at), grid.x, grid.across) +
      I * approach_sample (cimag (take.at), grid.y, grid.down);

  /* Values have their extremes at the samples, which no ring need meet. */
  allow (&range,
      take_sample (reference, (Take){ peak, take.shrinking, take.clamps }));
  allow (&range,
      take_sample (reference,
          (Take){ creal (peak) + I * cimag (take.at), take.shrinking,
              take.clamps }));
  allow (&range,
      take_sample (reference,
          (Take){ creal (take.at) + I * cimag (peak), take.shrinking,
              take.clamps }));
  for (gint ring = 0; ring < 5; ring++) {
    for (gint i = 0; i < 8 * 9; i++) {
      gdouble x = creal (take.shrinking), y = cimag (take.shrinking);
      Take near = { take.at +
            (ring > 0) * ACCURACY / (16 >> ring) * cexp (I * G_PI_4 * i),
        x * widths[i / 8 % 3] + I * y * widths[i / 24], take.clamps };

      if ((ring == 0 && i % 8 > 0) || (MAX (x, y) < 1 && i >= 8))
        continue;
      allow (&range, take_sample (reference, near));
      if (is_in (&range, actual))
        return TRUE;
    }
  }
  return take.clamps != self->may_clamp &&
      search_nearby (reference, (Take){ take.at, take.shrinking, TRUE },
          (Range){ INFINITY, -INFINITY, range.max }, actual);
}

static gboolean
is_right (Reference *reference, gint x, const Expected *expected, gint actual)
{
  const Warp *self = reference->state;
  const Range none = { INFINITY, -INFINITY,
    reference->input->components[self->c].max };
  Range range = none, background = none;

  if (expected->n_values == 0)
    return TRUE;
  allow (&range, *expected);
  if (is_in (&range, actual))
    return TRUE;

  Point site = find_site (reference, x);
  WarpSource source = warp_geometry_find_source (&self->geometry, site);
  gboolean may_show = source.is_seen,
           may_hide = !source.is_seen || source.is_open;

  /* On the rim of what the lens sees, both are right. */
  for (gint i = 0; i < 8; i++) {
    WarpSource near = warp_geometry_find_source (
        &self->geometry, site + ACCURACY * cexp (I * G_PI_4 * i));

    may_show |= near.is_seen;
    may_hide |= !near.is_seen || near.is_open;
  }
  allow (&background, roughly (self->background[self->c]));
  return (may_hide && is_in (&background, actual)) ||
      (may_show &&
          search_nearby (
              reference, find_take (reference, site, source), none, actual));
}

static void
find_edge_rule (Warp *self, const GstVideoInfo *in)
{
  const WarpGeometry *geometry = &self->geometry;
  gint n_blank = 0;

  for (gint y = 0; y < geometry->height; y++) {
    for (gint x = 0; x < geometry->width &&
         n_blank * 16.0 <= (gdouble) geometry->width * geometry->height;
         x++) {
      WarpSource source = warp_geometry_find_source (geometry, x + I * y);
      gdouble beyond = MAX (
          fabs (creal (source.at) - (in->width - 1) / 2.0) - in->width / 2.0,
          fabs (cimag (source.at) - (in->height - 1) / 2.0) - in->height / 2.0);

      self->may_blend |= !source.is_seen || source.is_open || beyond > 0;
      n_blank += !source.is_seen || beyond > ACCURACY;
    }
  }
  self->may_clamp =
      n_blank * 16.0 <= (gdouble) geometry->width * geometry->height;
}

static void
prepare (Reference *reference)
{
  Warp *self = g_new0 (Warp, 1);
  const GstVideoInfo *in = &reference->input->info;
  GstVideoInfo *out = &reference->output_info;

  warp_geometry_init (&self->geometry, reference);
  self->interpolation = setting_choice (reference, "interpolation",
      "nearest lower bilinear cosine bicubic catmull-rom lanczos");
  colour_to_code_values (
      g_ascii_strtoull (setting_text (reference, "background-color"), NULL, 0),
      reference->input, self->background);
  find_edge_rule (self, in);

  gst_video_info_set_interlaced_format (out, in->finfo->format,
      in->interlace_mode, self->geometry.width, self->geometry.height);
  out->par_n = in->par_n;
  out->par_d = in->par_d;
  out->fps_n = in->fps_n;
  out->fps_d = in->fps_d;
  out->colorimetry = in->colorimetry;
  out->chroma_site = in->chroma_site;
  reference->state = self;
}

const Model warp_model = {
  .defaults =
      "lens=pinhole camera-matrix= lens-fov=0 calibration-width=0 distortion= "
      "mount=wall view=flat pan=0 tilt=0 roll=0 fov=0 corners= output-width=0 "
      "output-height=0 interpolation=bilinear background-color=0",
  .prepare = prepare,
  .free_state = g_free,
  .compute_row = compute_row,
  .moves_samples = TRUE,
  .is_right = is_right,
};
