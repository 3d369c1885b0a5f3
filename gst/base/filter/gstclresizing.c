/* For filters whose properties choose the size of the output.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclresizing.h"

#include <math.h>

#define ROUNDING_SLACK 1e-6

GstCaps *
gst_cl_caps_transform (GstClCapsFunc func, gconstpointer settings,
    GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  g_autoptr (GstCaps) other =
      gst_caps_is_any (caps) ? gst_caps_new_any () : gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    g_autoptr (GstCaps) one = gst_caps_copy_nth (caps, i);

    other = gst_caps_merge (other, func (settings, direction, one));
  }
  return gst_caps_intersect_full (
      filter ? filter : GST_CAPS_ANY, other, GST_CAPS_INTERSECT_FIRST);
}

GstCaps *
gst_cl_caps_query_peer (GstClCapsFunc func, gconstpointer settings,
    GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps)
{
  GstPad *other = direction == GST_PAD_SINK ? trans->srcpad : trans->sinkpad;
  g_autoptr (GstCaps) there =
      gst_cl_caps_transform (func, settings, direction, caps, NULL);
  g_autoptr (GstCaps) allowed = gst_pad_peer_query_caps (other, there);
  g_autoptr (GstCaps) back = gst_cl_caps_transform (
      func, settings, GST_PAD_DIRECTION (other), allowed, NULL);

  return gst_caps_intersect_full (back, caps, GST_CAPS_INTERSECT_FIRST);
}

void
gst_cl_caps_keep_implied_colours (GstCaps *caps, const GstVideoInfo *in)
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

gboolean
gst_cl_caps_read_fixed (GstCaps *caps, GstVideoInfo *info)
{
  const GstStructure *structure = gst_caps_get_structure (caps, 0);

  return gst_caps_is_fixed (caps) &&
      gst_structure_has_field (structure, "format") &&
      gst_structure_has_field (structure, "width") &&
      gst_structure_has_field (structure, "height") &&
      gst_video_info_from_caps (info, caps);
}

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

void
gst_cl_caps_set_size (GstCaps *caps, gint width, gint height)
{
  set_side (gst_caps_get_structure (caps, 0), "width", width);
  set_side (gst_caps_get_structure (caps, 0), "height", height);
}

static gint
round_size (gdouble size, gint multiple)
{
  return multiple *
      (gint) CLAMP (
          floor (size / multiple + 0.5 + ROUNDING_SLACK), 1, G_MAXINT / 8);
}

gint
gst_cl_measure_chroma_rows (const GstVideoInfo *info)
{
  return 1 << (info->finfo->h_sub[GST_VIDEO_COMP_U] +
             GST_VIDEO_INFO_IS_INTERLACED (info));
}

gint
gst_cl_round_width (gdouble width)
{
  return round_size (width, 2);
}

gint
gst_cl_round_height (gdouble height, const GstVideoInfo *info)
{
  return round_size (height, MAX (gst_cl_measure_chroma_rows (info), 2));
}
