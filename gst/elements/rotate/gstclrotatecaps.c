/* What a turn makes of caps.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclrotatecaps.h"

#define FIELD_FLAGS \
  (GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF | \
      GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD)

/* Upside down, the top row is the bottom field's, unless the height is odd. */
static gboolean
swaps_fields (const GstClTurn *turn)
{
  return turn->keeps_rows && turn->back.down.y < 0 && turn->height % 2 == 0;
}

static GstVideoFieldOrder
find_field_order (const GstClTurn *turn, const GstVideoInfo *in)
{
  GstVideoFieldOrder order = GST_VIDEO_INFO_FIELD_ORDER (in);

  if (!turn->keeps_rows)
    return GST_VIDEO_FIELD_ORDER_UNKNOWN;
  if (!swaps_fields (turn) || order == GST_VIDEO_FIELD_ORDER_UNKNOWN)
    return order;
  return order == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST
      ? GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST
      : GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
}

gboolean
gst_cl_turn_gives (
    const GstClTurn *turn, const GstVideoInfo *in, const GstVideoInfo *out)
{
  return turn->width == out->width && turn->height == out->height &&
      turn->par_n == out->par_n && turn->par_d == out->par_d &&
      (!GST_VIDEO_INFO_IS_INTERLACED (in) ||
          (turn->keeps_rows == GST_VIDEO_INFO_IS_INTERLACED (out) &&
              find_field_order (turn, in) == GST_VIDEO_INFO_FIELD_ORDER (out)));
}

void
gst_cl_turn_adjust_field_flags (
    const GstClTurn *turn, const GstVideoInfo *in, GstBuffer *buffer)
{
  if (!GST_VIDEO_INFO_IS_INTERLACED (in))
    return;

  if (!turn->keeps_rows) {
    GST_BUFFER_FLAG_UNSET (buffer, FIELD_FLAGS);
  } else if (swaps_fields (turn) &&
      (in->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED ||
          (GST_BUFFER_FLAGS (buffer) & FIELD_FLAGS))) {
    /* As gst_video_frame_map () reads them: either can put the top first. */
    if (GST_VIDEO_INFO_FIELD_ORDER (in) ==
        GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST)
      GST_BUFFER_FLAG_UNSET (buffer, GST_VIDEO_BUFFER_FLAG_TFF);
    else
      GST_BUFFER_FLAGS (buffer) ^= GST_VIDEO_BUFFER_FLAG_TFF;
  }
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

static void
make_progressive (GstStructure *structure)
{
  if (gst_structure_has_field (structure, "interlace-mode")) {
    gst_structure_set (
        structure, "interlace-mode", G_TYPE_STRING, "progressive", NULL);
  }
  gst_structure_remove_field (structure, "field-order");
}

/* Makes @caps, a copy of the input's, those of the output. */
static void
describe_output (
    GstCaps *caps, const GstClTurnRequest *request, const GstVideoInfo *in)
{
  GstStructure *structure = gst_caps_get_structure (caps, 0);
  GstClTurn turn;

  gst_cl_turn_init (&turn, request, in);
  /* Else the first frame fails, with a better message than "not negotiated". */
  if (!gst_cl_turn_is_too_large (&turn)) {
    gst_structure_set (structure, "width", G_TYPE_INT, turn.width, "height",
        G_TYPE_INT, turn.height, NULL);
  }

  GstVideoFieldOrder order = find_field_order (&turn, in);
  if (GST_VIDEO_INFO_IS_INTERLACED (in) && !turn.keeps_rows) {
    make_progressive (structure);
  } else if (order != GST_VIDEO_FIELD_ORDER_UNKNOWN) {
    gst_structure_set (structure, "field-order", G_TYPE_STRING,
        gst_video_field_order_to_string (order), NULL);
  }
  keep_implied_colours (caps, in);
}

/* Sets the side @name to @size, or to any size if that is 0. */
static void
set_side (GstStructure *structure, const gchar *name, gint size)
{
  if (size > 0) {
    gst_structure_set (structure, name, G_TYPE_INT, size, NULL);
  } else {
    gst_structure_set (
        structure, name, GST_TYPE_INT_RANGE, 1, GST_CL_MAX_SIZE, NULL);
  }
}

static gboolean
allows_progressive (const GstStructure *structure)
{
  g_autoptr (GstStructure) progressive =
      gst_structure_new (gst_structure_get_name (structure), "interlace-mode",
          G_TYPE_STRING, "progressive", NULL);

  return gst_structure_can_intersect (structure, progressive);
}

/* Takes @caps, which still have the interlacing of a pad of @direction. Where
 * the input's size decides whether fields survive, both answers are given. */
static GstCaps *
transform_interlacing (
    const GstClTurnRequest *request, GstPadDirection direction, GstCaps *caps)
{
  gboolean may_keep = gst_cl_request_keeps_rows_level (request);
  gboolean must_keep = may_keep && !gst_cl_request_transposes (request) &&
      !gst_cl_request_has_size (request) && request->scale == 1 &&
      request->centre.x == 0.5 && request->centre.y == 0.5;

  gst_structure_remove_field (gst_caps_get_structure (caps, 0), "field-order");
  if (must_keep)
    return caps;

  GstCaps *merged = gst_caps_copy (caps);
  GstStructure *structure = gst_caps_get_structure (merged, 0);

  if (direction == GST_PAD_SINK) {
    make_progressive (structure);
  } else if (allows_progressive (structure)) {
    gst_structure_remove_field (structure, "interlace-mode");
  } else {
    gst_caps_remove_structure (merged, 0);
  }

  if (may_keep)
    return gst_caps_merge (merged, caps);
  gst_caps_unref (caps);
  return merged;
}

static GstCaps *
transform_one (
    const GstClTurnRequest *request, GstPadDirection direction, GstCaps *caps)
{
  GstCaps *other = gst_caps_copy (caps);
  GstStructure *structure = gst_caps_get_structure (other, 0);
  gboolean is_input = direction == GST_PAD_SINK;
  GstVideoInfo in;

  if (gst_cl_request_transposes (request))
    transpose_structure (structure, gst_caps_get_structure (caps, 0));

  if (is_input && read_fixed_caps (caps, &in)) {
    describe_output (other, request, &in);
    return other;
  }

  if (gst_cl_request_expands (request) || gst_cl_request_has_size (request)) {
    set_side (structure, "width", is_input ? request->width : 0);
    set_side (structure, "height", is_input ? request->height : 0);
  }
  return transform_interlacing (request, direction, other);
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

GstCaps *
gst_cl_caps_put_progressive_first (GstCaps *caps)
{
  GstCaps *progressive = gst_caps_new_empty (), *rest = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    gst_caps_append (allows_progressive (gst_caps_get_structure (caps, i))
            ? progressive
            : rest,
        gst_caps_copy_nth (caps, i));
  }
  gst_caps_append (progressive, rest);
  return progressive;
}
