/* Where the reference for clrotate takes each position from.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "rotate-geometry.h"

enum {
  KEEP,
  EXPAND,
  ZOOM
};

static Point
read_turn (const Reference *reference)
{
  static const Point quarter_turns[] = { 1, I, -1, -I };
  Point turn = cexp (I * setting_number (reference, "angle"));

  for (gsize i = 0; i < G_N_ELEMENTS (quarter_turns); i++)
    if (fabs (carg (turn / quarter_turns[i])) <= 1e-5)
      return quarter_turns[i];
  return turn;
}

static Point
widen (Point point, gdouble factor)
{
  return creal (point) * factor + I * cimag (point);
}

/* Turns an offset from the centre, whose pixels need not be square. */
static Point
turn_offset (const Geometry *self, Point offset, Point turn)
{
  return widen (widen (offset, self->aspect) * turn, 1 / self->aspect);
}

static Point
centre_of (Point size)
{
  return (size - 1 - I) / 2;
}

Point
geometry_find_source (
    const Geometry *self, Point in_size, Point out_size, Point out)
{
  Point unfitted = (out - centre_of (out_size)) / self->fit;

  return centre_of (in_size) + self->pivot +
      turn_offset (self, (unfitted - self->pivot) / self->zoom, self->turn);
}

/* The size of the box round the input's rectangle, turned by `turn`. Opposite
 * corners give the same, so two are enough. */
static Point
find_bounds (const Geometry *self, Point turn)
{
  Point one = turn_offset (self, self->in_size, turn);
  Point other = turn_offset (self, conj (self->in_size), turn);

  return MAX (fabs (creal (one)), fabs (creal (other))) +
      I * MAX (fabs (cimag (one)), fabs (cimag (other)));
}

static gboolean
is_on_a_sample (Point point)
{
  return cabs (point - nearest_sample (point)) < NEARLY;
}

/* Whether the output's first sample and its two neighbours come from a sample
 * and two of its neighbours. The rest then follow. */
gboolean
geometry_is_lossless (const Geometry *self, Point in_size, Point out_size)
{
  Point first = geometry_find_source (self, in_size, out_size, 0);
  Point right = geometry_find_source (self, in_size, out_size, 1);
  Point below = geometry_find_source (self, in_size, out_size, I);

  return is_on_a_sample (first) && is_on_a_sample (right) &&
      is_on_a_sample (below) && cabs (right - first) < 1 + NEARLY &&
      cabs (below - first) < 1 + NEARLY && cabs (right - first) > NEARLY &&
      cabs (below - first) > NEARLY;
}

/* The rows that hold one of chroma for each field. */
static gint
count_chroma_period (const GstVideoInfo *info)
{
  return (GST_VIDEO_INFO_IS_INTERLACED (info) ? 2 : 1) << info->finfo->h_sub[1];
}

static void
expand (Geometry *self, const GstVideoInfo *info)
{
  Point bounds = find_bounds (self, conj (self->turn));
  gint width = (gint) ceil (creal (bounds) - NEARLY);
  gint height = (gint) ceil (cimag (bounds) - NEARLY);

  if (!geometry_is_lossless (self, self->in_size, width + I * height)) {
    width = GST_ROUND_UP_N (width, 1 << info->finfo->w_sub[1]);
    height = GST_ROUND_UP_N (height, count_chroma_period (info));
  }
  self->mode_size = width + I * height;
}

/* Until the sources of the output's corners lie within the input. */
static void
zoom (Geometry *self)
{
  Point reach = find_bounds (self, self->turn);

  self->zoom = MAX (creal (reach) / creal (self->in_size),
      cimag (reach) / cimag (self->in_size));
}

static gdouble
to_multiple (gdouble size, gint unit)
{
  return MAX (unit * round (size / unit + NEARLY), unit);
}

static void
fit (Geometry *self, gdouble width, gdouble height, gboolean fills, gint rows)
{
  gdouble across = width / creal (self->mode_size);
  gdouble down = height / cimag (self->mode_size);

  if (width > 0 && height > 0) {
    self->fit = (across > down) == fills ? across : down;
    self->out_size = width + I * height;
    self->has_bars = !fills;
  } else if (width > 0) {
    self->fit = across;
    self->out_size =
        width + I * to_multiple (across * cimag (self->mode_size), rows);
  } else if (height > 0) {
    self->fit = down;
    self->out_size =
        to_multiple (down * creal (self->mode_size), 2) + I * height;
  }
}

/* Whether the corners of what the output shows lie within the input. */
static gboolean
shows_only_input (const Geometry *self)
{
  Point fitted = self->fit * self->mode_size;
  Point half = (MIN (creal (fitted), creal (self->out_size)) +
                   I * MIN (cimag (fitted), cimag (self->out_size))) /
      2;
  const Point corners[] = { half, -half, conj (half), -conj (half) };

  for (gsize i = 0; i < G_N_ELEMENTS (corners); i++) {
    Point at = (1 + I) / 2 +
        geometry_find_source (self, self->in_size, self->out_size,
            centre_of (self->out_size) + corners[i]);
    Point left = self->in_size - at;

    if (MIN (MIN (creal (at), cimag (at)), MIN (creal (left), cimag (left))) <
        -NEARLY / 2)
      return FALSE;
  }
  return TRUE;
}

void
geometry_init (
    Geometry *self, const Reference *reference, Point in_size, gdouble aspect)
{
  gint size_mode = setting_choice (reference, "size-mode", "keep expand zoom");

  *self = (Geometry){ in_size, in_size, .turn = read_turn (reference),
    .aspect = aspect, .zoom = 1, .fit = 1 };
  if (size_mode == EXPAND) {
    expand (self, &reference->input->info);
  } else if (size_mode == ZOOM) {
    zoom (self);
  } else {
    self->pivot = setting_number (reference, "center-x") * creal (in_size) +
        I * setting_number (reference, "center-y") * cimag (in_size) -
        in_size / 2;
  }
  self->zoom *= setting_number (reference, "scale");
  self->out_size = self->mode_size;

  gdouble width = setting_number (reference, "output-width");
  gdouble height = setting_number (reference, "output-height");
  fit (self, width, height, size_mode == ZOOM,
      MAX (count_chroma_period (&reference->input->info), 2));
  self->shows_only_input = shows_only_input (self);
  self->hides_background = self->shows_only_input &&
      (size_mode == ZOOM || (width > 0) != (height > 0) ||
          fabs (self->zoom * self->fit - 1) > 1e-12);
}

gboolean
geometry_is_centred (const Geometry *self)
{
  return cabs (geometry_find_source (self, 1 + I, 1 + I, 0)) < NEARLY;
}

gboolean
geometry_is_in_bars (const Geometry *self, gint x, gint y)
{
  Point offset = x + I * y - centre_of (self->out_size);
  Point half = self->fit * self->mode_size / 2;

  return self->has_bars &&
      (fabs (creal (offset)) > creal (half) + NEARLY ||
          fabs (cimag (offset)) > cimag (half) + NEARLY);
}
