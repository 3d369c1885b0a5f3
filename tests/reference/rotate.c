/* The reference for clrotate. It follows the manual step by step: first
 * video-direction rearranges the input, then the formula turns the result.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "colour.h"
#include "model.h"

#include <complex.h>

enum {
  NEAREST,
  LOWER,
  BILINEAR,
  COSINE,
  BICUBIC,
  CATMULL_ROM
};
enum {
  KEEP,
  EXPAND,
  ZOOM
};
enum {
  IGNORE,
  CLAMP_TO_EDGE,
  WRAP
};

/* Within this distance of a tie, either neighbour is right. */
#define TIE 1e-3

/* In pixels: how far rounding errors can move a whole number. */
#define NEARLY 1e-6

/* A point x + iy. With y pointing down, a product with e^(it) is the manual's
 * (u cos t - v sin t) + i (u sin t + v cos t). */
typedef double complex Point;

/* The samples of a component along x or y. */
typedef struct {
  gint count;
  /* From one to the next, in the component's array. */
  gssize step;
  /* Among the luma: how many those are, where the first sample lies, and how
   * far apart the samples are. */
  gint luma_count;
  gdouble first;
  gint spacing;
} Axis;

/* A component as it looks after video-direction. */
typedef struct {
  const guint16 *corner;
  Axis x, y;
} View;

typedef struct {
  gint interpolation, edge;
  View inputs[GST_VIDEO_MAX_COMPONENTS];
  /* Of the input after video-direction, and of the output. */
  Point in_size, out_size;
  gdouble aspect, zoom;
  Point turn;
  /* In code values, not yet rounded. */
  gdouble background[GST_VIDEO_MAX_COMPONENTS];
} Rotation;

static View
view_component (const Picture *picture, gint c)
{
  const Component *component = &picture->components[c];
  GstVideoChromaSite site = picture->info.chroma_site;
  View view = { component->samples,
    { component->width, 1, picture->info.width, 0, component->sub_x },
    { component->height, component->width, picture->info.height, 0,
        component->sub_y } };

  if (!(site & GST_VIDEO_CHROMA_SITE_H_COSITED))
    view.x.first = (component->sub_x - 1) / 2.0;
  if (!(site & GST_VIDEO_CHROMA_SITE_V_COSITED))
    view.y.first = (component->sub_y - 1) / 2.0;
  return view;
}

static void
mirror (View *view, Axis *axis)
{
  gdouble last = axis->first + (axis->count - 1) * axis->spacing;

  view->corner += (axis->count - 1) * axis->step;
  axis->step = -axis->step;
  axis->first = axis->luma_count - 1 - last;
}

/* Each value of video-direction as moves: t transposes, h mirrors left and
 * right, and v top and bottom. */
static const gchar *
read_moves (const Reference *reference)
{
  static const gchar *const moves[] = { "", "th", "hv", "tv", "h", "v", "t",
    "thv", "", "" };

  return moves[setting_choice (reference, "video-direction",
      "identity 90r 180 90l horiz vert ul-lr ur-ll auto custom")];
}

static View
rearrange (View view, const gchar *moves)
{
  for (; *moves; moves++) {
    if (*moves == 't')
      view = (View){ view.corner, view.y, view.x };
    else
      mirror (&view, *moves == 'h' ? &view.x : &view.y);
  }
  return view;
}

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
turn_offset (const Rotation *self, Point offset, Point turn)
{
  return widen (widen (offset, self->aspect) * turn, 1 / self->aspect);
}

/* The manual's formula, between pictures of these sizes. */
static Point
find_source (const Rotation *self, Point in_size, Point out_size, Point out)
{
  Point offset = (out - (out_size - 1 - I) / 2) / self->zoom;

  return (in_size - 1 - I) / 2 + turn_offset (self, offset, self->turn);
}

/* The size of the box round the input's rectangle, turned by `turn`. Opposite
 * corners give the same, so two are enough. */
static Point
find_bounds (const Rotation *self, Point turn)
{
  Point one = turn_offset (self, self->in_size, turn);
  Point other = turn_offset (self, conj (self->in_size), turn);

  return MAX (fabs (creal (one)), fabs (creal (other))) +
      I * MAX (fabs (cimag (one)), fabs (cimag (other)));
}

static Point
nearest_sample (Point point)
{
  return round (creal (point)) + I * round (cimag (point));
}

static gboolean
is_on_a_sample (Point point)
{
  return cabs (point - nearest_sample (point)) < NEARLY;
}

/* Whether the output's first sample and its two neighbours come from a sample
 * and two of its neighbours. The rest then follow. */
static gboolean
is_lossless (const Rotation *self, Point in_size, Point out_size)
{
  Point first = find_source (self, in_size, out_size, 0);
  Point right = find_source (self, in_size, out_size, 1);
  Point below = find_source (self, in_size, out_size, I);

  return is_on_a_sample (first) && is_on_a_sample (right) &&
      is_on_a_sample (below) && cabs (right - first) < 1 + NEARLY &&
      cabs (below - first) < 1 + NEARLY && cabs (right - first) > NEARLY &&
      cabs (below - first) > NEARLY;
}

static void
expand (Rotation *self, const GstVideoFormatInfo *format)
{
  Point bounds = find_bounds (self, conj (self->turn));
  gint width = (gint) ceil (creal (bounds) - NEARLY);
  gint height = (gint) ceil (cimag (bounds) - NEARLY);

  if (!is_lossless (self, self->in_size, width + I * height)) {
    width = GST_ROUND_UP_N (width, 1 << format->w_sub[1]);
    height = GST_ROUND_UP_N (height, 1 << format->h_sub[1]);
  }
  self->out_size = width + I * height;
}

/* Until the sources of the output's corners lie within the input. */
static void
zoom (Rotation *self)
{
  Point reach = find_bounds (self, self->turn);

  self->zoom = MAX (creal (reach) / creal (self->in_size),
      cimag (reach) / cimag (self->in_size));
  if (self->edge == IGNORE)
    self->edge = CLAMP_TO_EDGE;
}

static void
prepare (Reference *reference)
{
  Rotation *self = g_new0 (Rotation, 1);
  const GstVideoInfo *in = &reference->input->info;
  GstVideoInfo *out = &reference->output_info;
  gint size_mode = setting_choice (reference, "size-mode", "keep expand zoom");
  const gchar *moves = read_moves (reference);
  gint par_n = moves[0] == 't' ? in->par_d : in->par_n;
  gint par_d = moves[0] == 't' ? in->par_n : in->par_d;

  self->interpolation = setting_choice (reference, "interpolation",
      "nearest lower bilinear cosine bicubic catmull-rom");
  self->edge =
      setting_choice (reference, "off-edge-pixels", "ignore clamp wrap");
  colour_to_code_values (
      g_ascii_strtoull (setting_text (reference, "background-color"), NULL, 0),
      reference->input, self->background);
  for (gint c = 0; c < reference->input->n_components; c++)
    self->inputs[c] = rearrange (view_component (reference->input, c), moves);

  self->in_size = self->inputs[0].x.count + I * self->inputs[0].y.count;
  self->out_size = self->in_size;
  self->aspect = (gdouble) par_n / par_d;
  self->turn = read_turn (reference);
  self->zoom = 1;
  if (size_mode == EXPAND)
    expand (self, in->finfo);
  else if (size_mode == ZOOM)
    zoom (self);

  gst_video_info_set_format (out, in->finfo->format,
      (guint) creal (self->out_size), (guint) cimag (self->out_size));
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

static gdouble
tap (const Rotation *self, gint c, gint x, gint y)
{
  const View *input = &self->inputs[c];
  gint width = input->x.count, height = input->y.count;

  if (self->edge == IGNORE && is_outside (input, x, y))
    return self->background[c];
  if (self->edge == WRAP) {
    x = (x % width + width) % width;
    y = (y % height + height) % height;
  }
  return input->corner[CLAMP (x, 0, width - 1) * input->x.step +
      CLAMP (y, 0, height - 1) * input->y.step];
}

static gdouble
tap_weight (gint interpolation, gdouble distance)
{
  gdouble d = fabs (distance);
  gdouble a = interpolation == BICUBIC ? -1 : -0.5;

  if (interpolation == BILINEAR)
    return MAX (0, 1 - d);
  if (interpolation == COSINE)
    return d < 1 ? (1 + cos (G_PI * d)) / 2 : 0;
  if (d <= 1)
    return (a + 2) * d * d * d - (a + 3) * d * d + 1;
  return a * d * d * d - 5 * a * d * d + 8 * a * d - 4 * a;
}

static Expected
interpolate (const Rotation *self, gint c, Point at)
{
  gint left = (gint) floor (creal (at)) - 1,
       top = (gint) floor (cimag (at)) - 1;
  gdouble sum = 0;

  for (gint y = top; y < top + 4; y++) {
    gdouble weight = tap_weight (self->interpolation, cimag (at) - y);

    for (gint x = left; x < left + 4 && weight != 0; x++)
      sum += weight * tap_weight (self->interpolation, creal (at) - x) *
          round (tap (self, c, x, y));
  }
  return roughly (sum);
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
  Point luma = find_source (self, self->in_size, self->out_size,
      sites->x.first + x * sites->x.spacing +
          I * (sites->y.first + y * sites->y.spacing));

  return (creal (luma) - input->x.first) / input->x.spacing +
      I * (cimag (luma) - input->y.first) / input->y.spacing;
}

static void
compute_row (Reference *reference, gint c, gint y, Expected *row)
{
  const Rotation *self = reference->state;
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
  const Axis *across = creal (self->turn) == 0 ? &input->y : &input->x;
  gboolean copies = is_lossless (self, self->in_size, self->out_size) &&
      is_lossless (self, in_size, out_size) &&
      across->spacing == sites.x.spacing;

  for (gint x = 0; x < width; x++) {
    Point at = copies
        ? nearest_sample (find_source (self, in_size, out_size, x + I * y))
        : find_sited_source (self, input, &sites, x, y);

    if (is_padding &&
        (!copies || is_outside (input, (gint) creal (at), (gint) cimag (at))))
      row[x] = (Expected){ 0 };
    else if (copies || self->interpolation == NEAREST)
      row[x] = pick (self, c, at + (1 + I) / 2);
    else if (self->interpolation == LOWER)
      row[x] = pick (self, c, at);
    else
      row[x] = interpolate (self, c, at);
  }
}

const Model rotate_model = {
  .defaults =
      "angle=0 interpolation=bilinear size-mode=keep "
      "off-edge-pixels=ignore background-color=0 video-direction=identity",
  .prepare = prepare,
  .free_state = g_free,
  .compute_row = compute_row,
  .moves_samples = TRUE,
};
