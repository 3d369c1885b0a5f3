/* The reference for clrotate.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "model.h"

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

typedef struct {
  gdouble x, y;
} Point;

/* From the picture after video-direction back to the input: swap the axes,
 * then give each its sign. */
typedef struct {
  gboolean transposes;
  gint sign_x, sign_y;
} Direction;

typedef struct {
  const Picture *input;
  const GstVideoInfo *output;
  gint interpolation, edge;
  Direction direction;
  gdouble cos, sin, aspect, zoom;
  gboolean lossless;
  gdouble background[GST_VIDEO_MAX_COMPONENTS];
} Rotation;

static void
convert_background (Rotation *self, guint32 argb)
{
  const GstVideoInfo *info = &self->input->info;
  gdouble r = (argb >> 16 & 255) / 255.0, g = (argb >> 8 & 255) / 255.0,
          b = (argb & 255) / 255.0;
  gdouble colour[3] = { r, g, b };
  gint offset[GST_VIDEO_MAX_COMPONENTS], scale[GST_VIDEO_MAX_COMPONENTS];
  gint max = self->input->components[0].max;

  if (!GST_VIDEO_INFO_IS_RGB (info)) {
    gdouble kr, kb;

    if (!gst_video_color_matrix_get_Kr_Kb (info->colorimetry.matrix, &kr, &kb))
      gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT601, &kr, &kb);
    colour[0] = kr * r + (1 - kr - kb) * g + kb * b;
    colour[1] = (b - colour[0]) / (2 * (1 - kb));
    colour[2] = (r - colour[0]) / (2 * (1 - kr));
  }
  gst_video_color_range_offsets (
      info->colorimetry.range, info->finfo, offset, scale);
  for (gint c = 0; c < MIN (3, self->input->n_components); c++)
    self->background[c] =
        CLAMP (round (offset[c] + scale[c] * colour[c]), 0, max);
  self->background[GST_VIDEO_COMP_A] = round ((argb >> 24) / 255.0 * max);
}

/* Both points are counted from their picture's centre. */
static Point
turn_back (const Rotation *self, Point out)
{
  gdouble u = out.x * self->aspect / self->zoom, v = out.y / self->zoom;
  gdouble x = (u * self->cos - v * self->sin) / self->aspect;
  gdouble y = u * self->sin + v * self->cos;
  const Direction *d = &self->direction;

  return (Point){ d->sign_x * (d->transposes ? y : x),
    d->sign_y * (d->transposes ? x : y) };
}

/* Where an output sample comes from if plane `c` turns about its own centre. */
static Point
plane_source (const Rotation *self, gint c, Point out)
{
  const Component *input = &self->input->components[c];
  Point in = turn_back (self,
      (Point){ out.x - (GST_VIDEO_INFO_COMP_WIDTH (self->output, c) - 1) / 2.0,
          out.y - (GST_VIDEO_INFO_COMP_HEIGHT (self->output, c) - 1) / 2.0 });

  return (Point){ in.x + (input->width - 1) / 2.0,
    in.y + (input->height - 1) / 2.0 };
}

/* The same for a sample at its true position among the luma samples. */
static Point
sited_source (const Rotation *self, const Component *input, Point out)
{
  GstVideoChromaSite site = self->input->info.chroma_site;
  gdouble left =
      site & GST_VIDEO_CHROMA_SITE_H_COSITED ? 0 : (input->sub_x - 1) / 2.0;
  gdouble top =
      site & GST_VIDEO_CHROMA_SITE_V_COSITED ? 0 : (input->sub_y - 1) / 2.0;
  Point luma = plane_source (self, 0,
      (Point){ out.x * input->sub_x + left, out.y * input->sub_y + top });

  return (
      Point){ (luma.x - left) / input->sub_x, (luma.y - top) / input->sub_y };
}

static gboolean
lands_on_samples (const Rotation *self, gint c)
{
  Point corner = plane_source (self, c, (Point){ 0, 0 });

  return fabs (corner.x - round (corner.x)) < 1e-6 &&
      fabs (corner.y - round (corner.y)) < 1e-6;
}

static void
read_angle (Rotation *self, gdouble angle)
{
  self->cos = cos (angle);
  self->sin = sin (angle);
  if (MIN (fabs (self->cos), fabs (self->sin)) <= 1e-5) {
    self->cos = round (self->cos);
    self->sin = round (self->sin);
  }
}

static void
prepare (Reference *reference)
{
  static const Direction directions[] = { { FALSE, 1, 1 }, { TRUE, 1, -1 },
    { FALSE, -1, -1 }, { TRUE, -1, 1 }, { FALSE, -1, 1 }, { FALSE, 1, -1 },
    { TRUE, 1, 1 }, { TRUE, -1, -1 }, { FALSE, 1, 1 }, { FALSE, 1, 1 } };
  Rotation *self = g_new0 (Rotation, 1);
  const GstVideoInfo *in = &reference->input->info;
  GstVideoInfo *out = &reference->output_info;
  gint size_mode = setting_choice (reference, "size-mode", "keep expand zoom");

  self->input = reference->input;
  self->output = out;
  self->interpolation = setting_choice (reference, "interpolation",
      "nearest lower bilinear cosine bicubic catmull-rom");
  self->edge =
      setting_choice (reference, "off-edge-pixels", "ignore clamp wrap");
  self->direction = directions[setting_choice (reference, "video-direction",
      "identity 90r 180 90l horiz vert ul-lr ur-ll auto custom")];
  read_angle (self, setting_number (reference, "angle"));
  convert_background (self,
      g_ascii_strtoull (setting_text (reference, "background-color"), NULL, 0));

  gboolean transposes = self->direction.transposes;
  gint width = transposes ? in->height : in->width;
  gint height = transposes ? in->width : in->height;
  gint par_n = transposes ? in->par_d : in->par_n;
  gint par_d = transposes ? in->par_n : in->par_d;
  gdouble p = (gdouble) par_n / par_d;
  gdouble box_width =
      (width * p * fabs (self->cos) + height * fabs (self->sin)) / p;
  gdouble box_height = width * p * fabs (self->sin) + height * fabs (self->cos);
  gboolean keeps_grid = self->sin == 0 || (self->cos == 0 && par_n == par_d);

  self->aspect = p;
  self->zoom = 1;
  if (size_mode == ZOOM) {
    self->zoom = MAX (box_width / width, box_height / height);
    if (self->edge == IGNORE)
      self->edge = CLAMP_TO_EDGE;
  } else if (size_mode == EXPAND) {
    width = (gint) ceil (box_width - 1e-6);
    height = (gint) ceil (box_height - 1e-6);
    if (!keeps_grid) {
      width = GST_ROUND_UP_N (width, 1 << in->finfo->w_sub[1]);
      height = GST_ROUND_UP_N (height, 1 << in->finfo->h_sub[1]);
    }
  }

  gst_video_info_set_format (out, in->finfo->format, width, height);
  out->par_n = par_n;
  out->par_d = par_d;
  out->fps_n = in->fps_n;
  out->fps_d = in->fps_d;
  out->colorimetry = in->colorimetry;
  out->chroma_site = in->chroma_site;
  self->lossless =
      keeps_grid && fabs (self->zoom - 1) < 1e-12 && lands_on_samples (self, 0);
  reference->state = self;
}

static gboolean
is_outside (const Component *input, gint x, gint y)
{
  return x < 0 || y < 0 || x >= input->width || y >= input->height;
}

static gdouble
tap (const Rotation *self, gint c, gint x, gint y)
{
  const Component *input = &self->input->components[c];

  if (self->edge == IGNORE && is_outside (input, x, y))
    return self->background[c];
  if (self->edge == WRAP) {
    x = (x % input->width + input->width) % input->width;
    y = (y % input->height + input->height) % input->height;
  }
  return PICTURE_AT (self->input, c, CLAMP (x, 0, input->width - 1),
      CLAMP (y, 0, input->height - 1));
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
  gint left = (gint) floor (at.x) - 1, top = (gint) floor (at.y) - 1;
  gdouble sum = 0;

  for (gint y = top; y < top + 4; y++) {
    gdouble weight = tap_weight (self->interpolation, at.y - y);

    for (gint x = left; x < left + 4 && weight != 0; x++)
      sum += weight * tap_weight (self->interpolation, at.x - x) *
          tap (self, c, x, y);
  }
  return roughly (sum);
}

/* Rounds down in the picture after video-direction, where an axis may run
 * against the input's. */
static gint
round_down (gdouble position, gint sign, gdouble bias)
{
  return sign * (gint) floor (sign * position + bias);
}

static Expected
pick_neighbour (const Rotation *self, gint c, Point at)
{
  gdouble bias = self->interpolation == NEAREST ? 0.5 : 0;
  Expected expected = { FALSE, 4 };

  for (gint i = 0; i < 4; i++)
    expected.values[i] = tap (self, c,
        round_down (at.x, self->direction.sign_x, bias + (i & 1 ? -TIE : TIE)),
        round_down (at.y, self->direction.sign_y, bias + (i & 2 ? -TIE : TIE)));
  return expected;
}

static gboolean
copies_samples (const Rotation *self, gint c)
{
  const Component *input = &self->input->components[c];
  gboolean transposes = self->direction.transposes != (self->cos == 0);

  if (!self->lossless || input->kind != COMPONENT_CHROMA)
    return self->lossless;
  return lands_on_samples (self, c) &&
      (input->sub_x == input->sub_y || !transposes);
}

static void
compute_row (Reference *reference, gint c, gint y, Expected *row)
{
  const Rotation *self = reference->state;
  const Component *input = &self->input->components[c];
  gboolean is_padding = input->kind == COMPONENT_PADDING;
  gint grid = is_padding ? 0 : c;
  gboolean copies = copies_samples (self, c);

  for (gint x = 0; x < GST_VIDEO_INFO_COMP_WIDTH (self->output, grid); x++) {
    Point out = { x, y };
    Point at = copies ? plane_source (self, grid, out)
                      : sited_source (self, input, out);
    gint whole_x = (gint) round (at.x), whole_y = (gint) round (at.y);

    if (is_padding && (!copies || is_outside (input, whole_x, whole_y)))
      row[x] = (Expected){ 0 };
    else if (copies)
      row[x] = exactly (tap (self, c, whole_x, whole_y));
    else if (self->interpolation <= LOWER)
      row[x] = pick_neighbour (self, c, at);
    else
      row[x] = interpolate (self, c, at);
  }
}

const Model rotate_model = {
  .name = "clrotate",
  .defaults =
      "angle=0 interpolation=bilinear size-mode=keep "
      "off-edge-pixels=ignore background-color=0 video-direction=identity",
  .prepare = prepare,
  .free_state = g_free,
  .compute_row = compute_row,
  .moves_samples = TRUE,
};
