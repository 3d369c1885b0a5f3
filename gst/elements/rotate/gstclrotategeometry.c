/* The geometry of clrotate: the output's size, and where its samples come from.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclrotategeometry.h"

#include "base/gstclfilter.h"

#include <math.h>

/* In radians: `angle=1.5708` is a quarter turn. */
#define QUARTER_TURN_SLACK 1e-5
/* In pixels. */
#define ROUNDING_SLACK 1e-6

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

GstClPoint
gst_cl_affine_apply (const GstClAffine *affine, GstClPoint point)
{
  return (GstClPoint){
    affine->origin.x + point.x * affine->across.x + point.y * affine->down.x,
    affine->origin.y + point.x * affine->across.y + point.y * affine->down.y,
  };
}

/* Sets the origin so that @from goes to @to. */
static void
pin (GstClAffine *affine, GstClPoint from, GstClPoint to)
{
  affine->origin = to;
  affine->origin =
      gst_cl_affine_apply (affine, (GstClPoint){ -from.x, -from.y });
}

GstClAffine
gst_cl_affine_invert (const GstClAffine *affine)
{
  GstClPoint across = affine->across, down = affine->down;
  gdouble area = across.x * down.y - across.y * down.x;
  GstClAffine inverse = {
    .across = { down.y / area, -across.y / area },
    .down = { -down.x / area, across.x / area },
  };

  pin (&inverse, affine->origin, (GstClPoint){ 0, 0 });
  return inverse;
}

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

static gint
round_size_up (gdouble size, gint multiple)
{
  gint whole = (gint) MIN (ceil (size - ROUNDING_SLACK), G_MAXINT / 2);

  return gst_cl_div_up (MAX (whole, 1), multiple) * multiple;
}

void
gst_cl_turn_init (
    GstClTurn *turn, const GstClTurnRequest *request, const GstVideoInfo *in)
{
  gboolean transposes = directions[request->direction].transposes;
  gdouble cosine, sine, zoom = 1;

  *turn = transposes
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
    turn->width = round_size_up (
        bounds.x, keeps_grid ? 1 : 1 << in->finfo->w_sub[GST_VIDEO_COMP_U]);
    turn->height = round_size_up (
        bounds.y, keeps_grid ? 1 : 1 << in->finfo->h_sub[GST_VIDEO_COMP_U]);
  }

  turn->back.across =
      undo_direction (request->direction, cosine / zoom, sine * aspect / zoom);
  turn->back.down =
      undo_direction (request->direction, -sine / aspect / zoom, cosine / zoom);
  pin (&turn->back, centre_of (turn->width, turn->height),
      centre_of (in->width, in->height));
  turn->lossless = keeps_grid && zoom == 1 && is_whole (turn->back.origin);
}

gboolean
gst_cl_turn_is_identity (const GstClTurn *turn)
{
  return turn->lossless && turn->back.across.x == 1 && turn->back.down.y == 1 &&
      turn->back.origin.x == 0 && turn->back.origin.y == 0;
}

gboolean
gst_cl_turn_is_too_large (const GstClTurn *turn)
{
  return MAX (turn->width, turn->height) > GST_CL_MAX_SIZE;
}

gboolean
gst_cl_turn_map_plane (const GstClTurn *turn, GstVideoChromaSite site,
    const GstClPlane *in, const GstClPlane *out, GstClAffine *back)
{
  gdouble sub_x = in->sub_x, sub_y = in->sub_y;

  /* As in videoflip, a plane then turns about its own centre. */
  *back = turn->back;
  if (turn->lossless && (sub_x == sub_y || back->across.y == 0)) {
    pin (back, centre_of (out->layout.width, out->layout.height),
        centre_of (in->layout.width, in->layout.height));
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

static void
copy_field (GstStructure *to, const gchar *to_name, const GstStructure *from,
    const gchar *from_name)
{
  const GValue *value = gst_structure_get_value (from, from_name);

  if (value)
    gst_structure_set_value (to, to_name, value);
  else
    gst_structure_remove_field (to, to_name);
}

static void
transpose_structure (GstStructure *to, const GstStructure *from)
{
  gint par_n, par_d;

  copy_field (to, "width", from, "height");
  copy_field (to, "height", from, "width");
  if (gst_structure_get_fraction (from, "pixel-aspect-ratio", &par_n, &par_d) &&
      par_n != 0) {
    gst_structure_set (
        to, "pixel-aspect-ratio", GST_TYPE_FRACTION, par_d, par_n, NULL);
  } else {
    gst_structure_remove_field (to, "pixel-aspect-ratio");
  }
}

/* Caps that name no colorimetry or siting imply them by their height. */
static void
keep_implied_colours (GstCaps *caps, const GstVideoInfo *in)
{
  GstVideoInfo out;

  if (!gst_video_info_from_caps (&out, caps))
    return;

  if (!gst_video_colorimetry_is_equal (&in->colorimetry, &out.colorimetry)) {
    g_autofree gchar *name = gst_video_colorimetry_to_string (&in->colorimetry);

    gst_caps_set_simple (caps, "colorimetry", G_TYPE_STRING, name, NULL);
  }
  if (in->chroma_site != out.chroma_site) {
    g_autofree gchar *name = gst_video_chroma_site_to_string (in->chroma_site);

    gst_caps_set_simple (caps, "chroma-site", G_TYPE_STRING, name, NULL);
  }
}

static gboolean
read_fixed_caps (GstCaps *caps, GstVideoInfo *info)
{
  const GstStructure *structure = gst_caps_get_structure (caps, 0);

  return gst_caps_is_fixed (caps) &&
      gst_structure_has_field (structure, "format") &&
      gst_structure_has_field (structure, "width") &&
      gst_structure_has_field (structure, "height") &&
      gst_video_info_from_caps (info, caps);
}

static GstCaps *
transform_one (
    const GstClTurnRequest *request, GstPadDirection direction, GstCaps *caps)
{
  GstCaps *other = gst_caps_copy (caps);
  GstVideoInfo in;
  GstClTurn turn;
  gdouble cosine, sine;

  if (directions[request->direction].transposes) {
    transpose_structure (
        gst_caps_get_structure (other, 0), gst_caps_get_structure (caps, 0));
  }

  find_cos_and_sin (request->angle, &cosine, &sine);
  if (direction == GST_PAD_SINK && read_fixed_caps (caps, &in)) {
    gst_cl_turn_init (&turn, request, &in);
    /* Else the first frame fails, with a better message than "not negotiated".
     */
    if (!gst_cl_turn_is_too_large (&turn)) {
      gst_caps_set_simple (other, "width", G_TYPE_INT, turn.width, "height",
          G_TYPE_INT, turn.height, NULL);
    }
    keep_implied_colours (other, &in);
  } else if (request->size_mode == GST_CL_SIZE_EXPAND && sine != 0) {
    gst_caps_set_simple (other, "width", GST_TYPE_INT_RANGE, 1, GST_CL_MAX_SIZE,
        "height", GST_TYPE_INT_RANGE, 1, GST_CL_MAX_SIZE, NULL);
  }
  return other;
}

GstCaps *
gst_cl_turn_transform_caps (
    const GstClTurnRequest *request, GstPadDirection direction, GstCaps *caps)
{
  if (gst_caps_is_any (caps))
    return gst_caps_ref (caps);

  GstCaps *result = gst_caps_new_empty ();
  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    g_autoptr (GstCaps) one = gst_caps_copy_nth (caps, i);

    result = gst_caps_merge (result, transform_one (request, direction, one));
  }
  return result;
}
