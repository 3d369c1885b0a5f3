/* What a turn makes of caps.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclrotatecaps.h"

#define FIELD_FLAGS \
  (GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF | \
      GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD)

static GstVideoFieldOrder
find_field_order (const GstClTurn *turn, const GstVideoInfo *in)
{
  GstVideoFieldOrder order = GST_VIDEO_INFO_FIELD_ORDER (in);

  if (!gst_cl_turn_swaps_fields (turn) ||
      order == GST_VIDEO_FIELD_ORDER_UNKNOWN)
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
      (!GST_VIDEO_INFO_IS_INTERLACED (out) ||
          find_field_order (turn, in) == GST_VIDEO_INFO_FIELD_ORDER (out));
}

/* As gst_video_frame_map () reads them: either can put the top first. */
gint
gst_cl_buffer_get_first_field (GstBuffer *buffer, const GstVideoInfo *info)
{
  return GST_VIDEO_INFO_FIELD_ORDER (info) !=
      GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST &&
      !GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_TFF);
}

void
gst_cl_turn_adjust_field_flags (const GstClTurn *turn, const GstVideoInfo *in,
    const GstVideoInfo *out, GstBuffer *buffer)
{
  if (!GST_VIDEO_INFO_IS_INTERLACED (in))
    return;

  if (!GST_VIDEO_INFO_IS_INTERLACED (out)) {
    GST_BUFFER_FLAG_UNSET (buffer, FIELD_FLAGS);
  } else if (gst_cl_turn_swaps_fields (turn) &&
      (in->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED ||
          (GST_BUFFER_FLAGS (buffer) & FIELD_FLAGS))) {
    if (gst_cl_buffer_get_first_field (buffer, in) == 0)
      GST_BUFFER_FLAG_UNSET (buffer, GST_VIDEO_BUFFER_FLAG_TFF);
    else
      GST_BUFFER_FLAG_SET (buffer, GST_VIDEO_BUFFER_FLAG_TFF);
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
  if (order != GST_VIDEO_FIELD_ORDER_UNKNOWN) {
    gst_structure_set (structure, "field-order", G_TYPE_STRING,
        gst_video_field_order_to_string (order), NULL);
  }
  gst_cl_caps_keep_implied_colours (caps, in);
}

static gboolean
allows_progressive (const GstStructure *structure)
{
  g_autoptr (GstStructure) progressive =
      gst_structure_new (gst_structure_get_name (structure), "interlace-mode",
          G_TYPE_STRING, "progressive", NULL);

  return gst_structure_can_intersect (structure, progressive);
}

/* Takes @caps, which still have the interlacing of a pad of @direction. Any
 * input can also give progressive frames; those come second. */
static GstCaps *
add_other_interlacing (GstCaps *caps, GstPadDirection direction)
{
  GstStructure *structure =
      gst_structure_copy (gst_caps_get_structure (caps, 0));

  gst_structure_remove_field (structure, "field-order");
  if (direction == GST_PAD_SRC && allows_progressive (structure)) {
    gst_structure_remove_field (structure, "interlace-mode");
  } else if (direction == GST_PAD_SINK && !allows_progressive (structure)) {
    gst_structure_set (
        structure, "interlace-mode", G_TYPE_STRING, "progressive", NULL);
  } else {
    gst_structure_free (structure);
    return caps;
  }
  return gst_caps_merge_structure_full (caps, structure,
      gst_caps_features_copy (gst_caps_get_features (caps, 0)));
}

GstCaps *
gst_cl_turn_transform_caps (
    gconstpointer data, GstPadDirection direction, GstCaps *caps)
{
  const GstClTurnRequest *request = data;
  GstCaps *other = gst_caps_copy (caps);
  GstStructure *structure = gst_caps_get_structure (other, 0);
  gboolean is_input = direction == GST_PAD_SINK;
  GstVideoInfo in;

  if (gst_cl_request_transposes (request))
    transpose_structure (structure, gst_caps_get_structure (caps, 0));

  if (is_input && gst_cl_caps_read_fixed (caps, &in)) {
    describe_output (other, request, &in);
    return add_other_interlacing (other, direction);
  }

  if (gst_cl_request_expands (request) || gst_cl_request_has_size (request))
    gst_cl_caps_set_size (
        other, is_input ? request->width : 0, is_input ? request->height : 0);
  gst_structure_remove_field (structure, "field-order");
  return add_other_interlacing (other, direction);
}

GstCaps *
gst_cl_turn_fixate_caps (
    const GstClTurnRequest *request, GstCaps *input, const GstCaps *allowed)
{
  g_autoptr (GstCaps) outputs =
      gst_cl_turn_transform_caps (request, GST_PAD_SINK, input);

  for (guint i = 0; i < gst_caps_get_size (allowed); i++) {
    if (!allows_progressive (gst_caps_get_structure (allowed, i)))
      return gst_caps_copy_nth (outputs, 0);
  }
  return gst_caps_copy_nth (outputs, gst_caps_get_size (outputs) - 1);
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
