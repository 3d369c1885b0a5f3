/* The geometry of clrotate: the output's size, and where its samples come from.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclrotategeometry.h"

#include <math.h>

/* In radians: `angle=1.5708` is a quarter turn. */
#define QUARTER_TURN_SLACK 1e-5
/* In pixels. */
#define ROUNDING_SLACK 1e-6
/* A scale and a fit that undo each other leave this much. */
#define FACTOR_SLACK 1e-12

/* Back to the input: swap the axes or not, then give each its sign. */
static const struct {
  gboolean transposes;
  GstClPoint sense;
} directions[] = {
  [GST_VIDEO_ORIENTATION_IDENTITY] = { FALSE, { 1, 1 } },
  [GST_VIDEO_ORIENTATION_90R] = { TRUE, { 1, -1 } },
  [GST_VIDEO_ORIENTATION_180] = { FALSE, { -1, -1 } },
  [GST_VIDEO_ORIENTATION_90L] = { TRUE, { -1, 1 } },
  [GST_VIDEO_ORIENTATION_HORIZ] = { FALSE, { -1, 1 } },
  [GST_VIDEO_ORIENTATION_VERT] = { FALSE, { 1, -1 } },
  [GST_VIDEO_ORIENTATION_UL_LR] = { TRUE, { 1, 1 } },
  [GST_VIDEO_ORIENTATION_UR_LL] = { TRUE, { -1, -1 } },
  [GST_VIDEO_ORIENTATION_CUSTOM] = { FALSE, { 1, 1 } },
};

static GstClPoint
centre_of (gint width, gint height)
{
  return (GstClPoint){ (width - 1) / 2.0, (height - 1) / 2.0 };
}

static gboolean
is_whole (GstClPoint point)
{
  return fabs (point.x - round (point.x)) < ROUNDING_SLACK &&
      fabs (point.y - round (point.y)) < ROUNDING_SLACK;
}

static void
find_cos_and_sin (gdouble angle, gdouble *cosine, gdouble *sine)
{
  *cosine = cos (angle);
  *sine = sin (angle);
  if (MIN (fabs (*cosine), fabs (*sine)) <= QUARTER_TURN_SLACK) {
    *cosine = round (*cosine);
    *sine = round (*sine);
  }
}

static GstClPoint
undo_direction (GstVideoOrientationMethod direction, gdouble x, gdouble y)
{
  gboolean transposes = directions[direction].transposes;
  GstClPoint sense = directions[direction].sense;

  return (GstClPoint){ sense.x * (transposes ? y : x),
    sense.y * (transposes ? x : y) };
}

gint
gst_cl_round_size_up (gdouble size, gint multiple)
{
  gint whole = (gint) MIN (ceil (size - ROUNDING_SLACK), G_MAXINT / 2);

  return gst_cl_div_up (MAX (whole, 1), multiple) * multiple;
}

gboolean
gst_cl_request_transposes (const GstClTurnRequest *request)
{
  return directions[request->direction].transposes;
}

gboolean
gst_cl_request_has_size (const GstClTurnRequest *request)
{
  return request->width > 0 || request->height > 0;
}

gboolean
gst_cl_request_expands (const GstClTurnRequest *request)
{
  gdouble cosine, sine;

  find_cos_and_sin (request->angle, &cosine, &sine);
  return request->size_mode == GST_CL_SIZE_EXPAND && sine != 0;
}

/* The pixels before a centred picture of @length whose centres it misses. */
static gint
measure_bar (gint room, gdouble length)
{
  return (gint) MAX (ceil ((room - length) / 2 - 0.5 - ROUNDING_SLACK), 0);
}

/* Gives @turn the size that @request asks for, in place of the one that it has
 * from size-mode. Returns the factor between the two. */
static gdouble
fit_to_output (
    GstClTurn *turn, const GstClTurnRequest *request, const GstVideoInfo *in)
{
  gdouble by_width = (gdouble) request->width / turn->width;
  gdouble by_height = (gdouble) request->height / turn->height;
  gdouble fit =
      gst_cl_request_has_size (request) ? MAX (by_width, by_height) : 1;
  gint left = 0, top = 0;

  if (request->width && request->height &&
      request->size_mode != GST_CL_SIZE_ZOOM) {
    fit = MIN (by_width, by_height);
    left = measure_bar (request->width, fit * turn->width);
    top = measure_bar (request->height, fit * turn->height);
  }
  if (gst_cl_request_has_size (request)) {
    turn->width = request->width ? request->width
                                 : gst_cl_round_width (fit * turn->width);
    turn->height = request->height
        ? request->height
        : gst_cl_round_height (fit * turn->height, in);
  }
  turn->window = (GstVideoRectangle){ left, top, turn->width - 2 * left,
    turn->height - 2 * top };
  return fit;
}

/* Whether all of a rectangle of @size, centred in the output, is from @in. */
static gboolean
is_covered (const GstClTurn *turn, GstClPoint size, const GstVideoInfo *in)
{
  const GstClAffine *back = &turn->back;
  GstClPoint source =
      gst_cl_affine_apply (back, centre_of (turn->width, turn->height));
  GstClPoint centre = centre_of (in->width, in->height);

  return 2 * fabs (source.x - centre.x) + size.x * fabs (back->across.x) +
          size.y * fabs (back->down.x) <=
      in->width + ROUNDING_SLACK &&
      2 * fabs (source.y - centre.y) + size.x * fabs (back->across.y) +
          size.y * fabs (back->down.y) <=
      in->height + ROUNDING_SLACK;
}

void
gst_cl_turn_init (
    GstClTurn *turn, const GstClTurnRequest *request, const GstVideoInfo *in)
{
  gdouble cosine, sine, zoom = 1;
  /* From the centre of the picture after video-direction. */
  GstClPoint pivot = { 0, 0 };

  *turn = gst_cl_request_transposes (request)
      ? (GstClTurn){ in->height, in->width, in->par_d, in->par_n }
      : (GstClTurn){ in->width, in->height, in->par_n, in->par_d };
  turn->sense = directions[request->direction].sense;
  find_cos_and_sin (request->angle, &cosine, &sine);

  gdouble aspect = (gdouble) turn->par_n / turn->par_d;
  gboolean keeps_grid = sine == 0 || (cosine == 0 && aspect == 1);
  GstClPoint bounds = {
    turn->width * fabs (cosine) + turn->height * fabs (sine) / aspect,
    turn->width * fabs (sine) * aspect + turn->height * fabs (cosine),
  };

  if (request->size_mode == GST_CL_SIZE_ZOOM) {
    zoom = MAX (bounds.x / turn->width, bounds.y / turn->height);
  } else if (request->size_mode == GST_CL_SIZE_EXPAND) {
    turn->width = gst_cl_round_size_up (
        bounds.x, keeps_grid ? 1 : 1 << in->finfo->w_sub[GST_VIDEO_COMP_U]);
    turn->height = gst_cl_round_size_up (
        bounds.y, keeps_grid ? 1 : gst_cl_measure_chroma_rows (in));
  } else {
    pivot.x = (request->centre.x - 0.5) * turn->width;
    pivot.y = (request->centre.y - 0.5) * turn->height;
  }

  GstClPoint unfitted = { turn->width, turn->height };
  gdouble fit = fit_to_output (turn, request, in);
  gdouble factor = zoom * request->scale * fit;

  if (fabs (factor - 1) < FACTOR_SLACK)
    factor = 1;
  turn->magnification = factor;
  turn->back.across = undo_direction (
      request->direction, cosine / factor, sine * aspect / factor);
  turn->back.down = undo_direction (
      request->direction, -sine / aspect / factor, cosine / factor);

  GstClPoint in_centre = centre_of (in->width, in->height);
  GstClPoint out_centre = centre_of (turn->width, turn->height);
  GstClPoint in_pivot = undo_direction (request->direction, pivot.x, pivot.y);
  gst_cl_affine_pin (&turn->back,
      (GstClPoint){
          out_centre.x + fit * pivot.x, out_centre.y + fit * pivot.y },
      (GstClPoint){ in_centre.x + in_pivot.x, in_centre.y + in_pivot.y });

  turn->lossless = keeps_grid && factor == 1 && is_whole (turn->back.origin);
  if (turn->lossless) {
    turn->back.origin = (GstClPoint){ round (turn->back.origin.x),
      round (turn->back.origin.y) };
  }

  GstClPoint source = gst_cl_affine_apply (&turn->back, out_centre);
  turn->centred =
      hypot (source.x - in_centre.x, source.y - in_centre.y) < ROUNDING_SLACK;
  turn->keeps_rows = turn->lossless && turn->centred &&
      turn->back.across.y == 0 && turn->width == in->width &&
      turn->height == in->height && !gst_cl_turn_has_bars (turn);
  turn->covered = is_covered (turn,
      (GstClPoint){ MIN (fit * unfitted.x, turn->width),
          MIN (fit * unfitted.y, turn->height) },
      in);
  turn->fills =
      (request->size_mode == GST_CL_SIZE_ZOOM && request->scale >= 1) ||
      ((factor != 1 || !request->width != !request->height) && turn->covered);
}

gboolean
gst_cl_turn_is_identity (const GstClTurn *turn)
{
  return turn->keeps_rows && turn->back.across.x == 1 && turn->back.down.y == 1;
}

gboolean
gst_cl_turn_has_bars (const GstClTurn *turn)
{
  return turn->window.x > 0 || turn->window.y > 0;
}

gboolean
gst_cl_turn_is_too_large (const GstClTurn *turn)
{
  return MAX (turn->width, turn->height) > GST_CL_MAX_SIZE;
}

/* Upside down, the top row is the bottom field's, unless the height is odd. */
gboolean
gst_cl_turn_swaps_fields (const GstClTurn *turn)
{
  return turn->keeps_rows && turn->back.down.y < 0 && turn->height % 2 == 0;
}

GstClMapping
gst_cl_turn_get_mapping (const GstClTurn *turn)
{
  return (GstClMapping){ turn->back, turn->window,
    .keeps_crop = turn->lossless ||
        (turn->magnification != 1 && !gst_cl_affine_is_oblique (&turn->back)) };
}

static gboolean
map_whole_plane (const GstClTurn *turn, GstVideoChromaSite site,
    const GstClPlane *in, const GstClPlane *out, GstClAffine *back)
{
  gdouble sub_x = in->sub_x, sub_y = in->sub_y;

  *back = turn->back;
  if (turn->lossless && sub_x * sub_y == 1)
    return TRUE;

  /* As in videoflip, a plane then turns about its own centre. */
  if (turn->lossless && turn->centred &&
      (sub_x == sub_y || back->across.y == 0)) {
    gst_cl_affine_pin (back, centre_of (out->width, out->height),
        centre_of (in->width, in->height));
    if (is_whole (back->origin))
      return TRUE;
  }

  /* Where the plane's first sample lies among the luma. */
  GstClPoint first = {
    site & GST_VIDEO_CHROMA_SITE_H_COSITED ? 0 : (sub_x - 1) / 2,
    site & GST_VIDEO_CHROMA_SITE_V_COSITED ? 0 : (sub_y - 1) / 2,
  };
  GstClPoint source = gst_cl_affine_apply (&turn->back, first);

  back->origin.x = (source.x - first.x) / sub_x;
  back->origin.y = (source.y - first.y) / sub_y;
  back->across.y *= sub_x / sub_y;
  back->down.x *= sub_y / sub_x;
  return FALSE;
}

gboolean
gst_cl_turn_map_plane (const GstClTurn *turn, GstVideoChromaSite site,
    const GstClPlane *in, const GstClPlane *out, GstClRows rows,
    GstClAffine *back)
{
  gboolean lands = map_whole_plane (turn, site, in, out, back);

  if (rows.out != GST_CL_ALL_ROWS) {
    back->origin = gst_cl_affine_apply (back, (GstClPoint){ 0, rows.out });
    back->down = (GstClPoint){ 2 * back->down.x, 2 * back->down.y };
  }
  if (rows.in != GST_CL_ALL_ROWS) {
    back->origin.y = (back->origin.y - rows.in) / 2;
    back->across.y /= 2;
    back->down.y /= 2;
  }
  return lands && is_whole (back->origin) && is_whole (back->across) &&
      is_whole (back->down);
}
