/* What clconvert makes of the format and the colour in caps.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclconvertcolour.h"

/* In nits. */
#define USUAL_PEAK 1000
#define PQ_PEAK 10000
/* A mastering display's luminance counts in these parts of a nit. */
#define PARTS_OF_A_NIT 10000.0

#define LEAST_HDR_DEPTH 10

/* The most that weigh_colorimetry () and weigh_site () give together, plus 1.
 */
#define COLOUR_LOSSES 64

static const gchar *const hdr_fields[] = { "mastering-display-info",
  "content-light-level" };

gboolean
gst_cl_colorimetry_is_hdr (const GstVideoColorimetry *colorimetry)
{
  return colorimetry->transfer == GST_VIDEO_TRANSFER_SMPTE2084 ||
      colorimetry->transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67;
}

/* All SDR transfers count as one. */
static gboolean
keeps_transfer (const GstVideoColorimetry *in, const GstVideoColorimetry *out)
{
  return in->transfer == out->transfer ||
      (!gst_cl_colorimetry_is_hdr (in) && !gst_cl_colorimetry_is_hdr (out));
}

/* In either field, 0 stands for "unknown". */
gdouble
gst_cl_convert_read_peak (const GstCaps *caps)
{
  GstVideoContentLightLevel content;
  GstVideoMasteringDisplayInfo display;
  gdouble peak = 0;

  if (gst_video_content_light_level_from_caps (&content, caps))
    peak = content.max_content_light_level;
  if (peak == 0 && gst_video_mastering_display_info_from_caps (&display, caps))
    peak = display.max_display_mastering_luminance / PARTS_OF_A_NIT;
  return peak > 0 ? MIN (peak, PQ_PEAK) : USUAL_PEAK;
}

/* The flags of a siting that move the chroma of @format. */
static GstVideoChromaSite
get_siting_mask (const GstVideoFormatInfo *format)
{
  return (format->w_sub[GST_VIDEO_COMP_U] ? GST_VIDEO_CHROMA_SITE_H_COSITED
                                          : 0) |
      (format->h_sub[GST_VIDEO_COMP_U] ? GST_VIDEO_CHROMA_SITE_V_COSITED : 0);
}

gboolean
gst_cl_convert_keeps_samples (const GstVideoInfo *in, const GstVideoInfo *out)
{
  const GstVideoColorimetry *from = &in->colorimetry, *to = &out->colorimetry;

  return in->finfo == out->finfo && from->range == to->range &&
      (from->matrix == to->matrix || !GST_VIDEO_INFO_IS_YUV (in)) &&
      from->primaries == to->primaries && keeps_transfer (from, to) &&
      !((in->chroma_site ^ out->chroma_site) & get_siting_mask (in->finfo));
}

void
gst_cl_convert_free_colour (GstStructure *caps)
{
  gst_structure_remove_fields (caps, "format", "colorimetry", "chroma-site",
      hdr_fields[0], hdr_fields[1], NULL);
}

/* How far the value @name is from @wish; G_MAXUINT if it means nothing. */
typedef guint (*WeighFunc) (const gchar *name, gconstpointer wish);

/* Fixes the @field of @caps at the first of its values that weighs least, and
 * returns that weight. */
static guint
fixate_lightest (
    GstStructure *caps, const gchar *field, WeighFunc weigh, gconstpointer wish)
{
  const GValue *values = gst_structure_get_value (caps, field);
  gboolean is_list = GST_VALUE_HOLDS_LIST (values);
  guint count = is_list ? gst_value_list_get_size (values) : 1;
  g_autofree gchar *lightest = NULL;
  guint least = G_MAXUINT;

  for (guint i = 0; i < count; i++) {
    const GValue *value =
        is_list ? gst_value_list_get_value (values, i) : values;
    const gchar *name =
        G_VALUE_HOLDS_STRING (value) ? g_value_get_string (value) : NULL;
    guint weight = name ? weigh (name, wish) : G_MAXUINT;

    if (weight < least) {
      least = weight;
      g_free (lightest);
      lightest = g_strdup (name);
    }
  }
  if (lightest)
    gst_structure_set (caps, field, G_TYPE_STRING, lightest, NULL);
  return least;
}

/* YUV, RGB or grey. */
static GstVideoFormatFlags
get_family (const GstVideoFormatInfo *format)
{
  return format->flags &
      (GST_VIDEO_FORMAT_FLAG_YUV | GST_VIDEO_FORMAT_FLAG_RGB |
          GST_VIDEO_FORMAT_FLAG_GRAY);
}

/* Any change costs 1, and one for the worse costs @loss more. */
static guint
weigh_change (gint before, gint after, guint loss)
{
  return (after != before) + (after < before ? loss : 0);
}

/* The order is videoconvert's, so that a pipeline keeps its formats. But a loss
 * of depth counts the bits of a sample, and not those of the word that holds
 * it. */
static guint
weigh_format (const gchar *name, gconstpointer wish)
{
  const GstVideoFormatInfo *in = wish;
  const GstVideoFormatInfo *out =
      gst_video_format_get_info (gst_video_format_from_string (name));
  gint in_depth = (gint) in->depth[0], out_depth = (gint) out->depth[0];
  guint loss = in != out;

  if (get_family (in) != get_family (out))
    loss += GST_VIDEO_FORMAT_INFO_IS_GRAY (out) ? 130 : 2;
  loss += (in->bits != out->bits) + (out_depth < in_depth ? 4 : 0);
  loss += weigh_change (GST_VIDEO_FORMAT_INFO_HAS_ALPHA (in),
      GST_VIDEO_FORMAT_INFO_HAS_ALPHA (out), 8);
  loss += weigh_change (-(gint) in->w_sub[GST_VIDEO_COMP_U],
      -(gint) out->w_sub[GST_VIDEO_COMP_U], 16);
  loss += weigh_change (-(gint) in->h_sub[GST_VIDEO_COMP_U],
      -(gint) out->h_sub[GST_VIDEO_COMP_U], 32);

  /* Of equals, the one that drops the fewest bits. */
  return 16 * loss + MAX (in_depth - out_depth, 0);
}

static guint
weigh_colorimetry (const gchar *name, gconstpointer data)
{
  GstVideoColorimetry wish = *(const GstVideoColorimetry *) data, offer;

  if (!gst_video_colorimetry_from_string (&offer, name))
    return COLOUR_LOSSES - 2;

  gboolean is_hdr = gst_cl_colorimetry_is_hdr (&wish);
  gboolean changes_kind = gst_cl_colorimetry_is_hdr (&offer) != is_hdr;

  if (is_hdr && changes_kind)
    gst_video_colorimetry_from_string (&wish, GST_VIDEO_COLORIMETRY_BT709);
  return 16 * changes_kind + 8 * (offer.primaries != wish.primaries) +
      4 * (offer.matrix != wish.matrix) + 2 * (offer.range != wish.range) +
      (offer.transfer != wish.transfer);
}

static guint
weigh_site (const gchar *name, gconstpointer data)
{
  const GstVideoChromaSite *wish = data;

  return ((gst_video_chroma_site_from_string (name) ^ *wish) &
             GST_VIDEO_CHROMA_SITE_COSITED) != 0;
}

/* What @caps mean as they are. What they imply depends on the height and on the
 * version of GStreamer, so what the input only implies may have to be named. */
static GstVideoInfo
read_info (const GstStructure *caps)
{
  g_autoptr (GstCaps) fixed =
      gst_caps_fixate (gst_caps_new_full (gst_structure_copy (caps), NULL));
  GstVideoInfo info;

  /* Such caps fail later, when they are set. */
  if (!gst_video_info_from_caps (&info, fixed))
    gst_video_info_set_format (&info, GST_VIDEO_FORMAT_GRAY8, 1, 1);
  return info;
}

/* The colorimetry that suits @in best in @format. */
static GstVideoColorimetry
wish_colorimetry (
    const GstVideoInfo *in, const GstVideoFormatInfo *format, gboolean tone_map)
{
  gboolean is_hdr = gst_cl_colorimetry_is_hdr (&in->colorimetry);
  gboolean is_yuv = GST_VIDEO_FORMAT_INFO_IS_YUV (format);
  GstVideoInfo usual;

  gst_video_info_set_format (&usual, format->format, 2, in->height);

  GstVideoColorimetry wish = usual.colorimetry;
  if (is_hdr && tone_map && format->depth[0] < LEAST_HDR_DEPTH) {
    if (is_yuv)
      gst_video_colorimetry_from_string (&wish, GST_VIDEO_COLORIMETRY_BT709);
    return wish;
  }
  if (get_family (format) == get_family (in->finfo))
    return in->colorimetry;

  if (is_hdr && is_yuv)
    wish.matrix = GST_VIDEO_COLOR_MATRIX_BT2020;
  wish.transfer = in->colorimetry.transfer;
  wish.primaries = in->colorimetry.primaries;
  return wish;
}

static guint
fixate_colorimetry (GstStructure *out, const GstStructure *caps,
    const GstVideoInfo *in, gboolean tone_map)
{
  GstVideoInfo implied = read_info (out);
  const GValue *named = gst_structure_get_value (caps, "colorimetry");
  GstVideoColorimetry wish = wish_colorimetry (in, implied.finfo, tone_map);
  gboolean is_kept = gst_video_colorimetry_is_equal (&wish, &in->colorimetry);

  if (gst_structure_has_field (out, "colorimetry"))
    return fixate_lightest (out, "colorimetry", weigh_colorimetry, &wish);

  if (named && is_kept) {
    gst_structure_set_value (out, "colorimetry", named);
  } else if (named ||
      (is_kept &&
          !gst_video_colorimetry_is_equal (&wish, &implied.colorimetry))) {
    g_autofree gchar *name = gst_video_colorimetry_to_string (&wish);

    if (name)
      gst_structure_set (out, "colorimetry", G_TYPE_STRING, name, NULL);
  }
  return 0;
}

static guint
fixate_site (
    GstStructure *out, const GstStructure *caps, const GstVideoInfo *in)
{
  const GValue *named = gst_structure_get_value (caps, "chroma-site");
  const GstVideoFormatInfo *format = read_info (out).finfo;
  GstVideoChromaSite mask = get_siting_mask (in->finfo);

  if (gst_structure_has_field (out, "chroma-site"))
    return fixate_lightest (out, "chroma-site", weigh_site, &in->chroma_site);

  /* Chroma that is resampled anyway may as well lie where it is expected. */
  if (get_family (format) != get_family (in->finfo) ||
      get_siting_mask (format) != mask)
    return 0;

  if (named)
    gst_structure_set_value (out, "chroma-site", named);
  if ((read_info (out).chroma_site ^ in->chroma_site) & mask) {
    g_autofree gchar *name = gst_video_chroma_site_to_string (
        in->chroma_site ? in->chroma_site : GST_VIDEO_CHROMA_SITE_JPEG);

    gst_structure_set (out, "chroma-site", G_TYPE_STRING, name, NULL);
  }
  return 0;
}

/* They hold for as long as the transfer does. */
static void
carry_hdr_fields (
    GstStructure *out, const GstStructure *caps, const GstVideoInfo *in)
{
  const gchar *name = gst_structure_get_string (out, "colorimetry");
  GstVideoColorimetry colorimetry = { 0 };

  if (name)
    gst_video_colorimetry_from_string (&colorimetry, name);
  if (!keeps_transfer (&in->colorimetry, &colorimetry))
    return;

  for (guint i = 0; i < G_N_ELEMENTS (hdr_fields); i++) {
    const GValue *value = gst_structure_get_value (caps, hdr_fields[i]);

    if (value && !gst_structure_has_field (out, hdr_fields[i]))
      gst_structure_set_value (out, hdr_fields[i], value);
  }
}

guint
gst_cl_convert_fixate_colour (GstStructure *out, const GstStructure *caps,
    const GstVideoInfo *in, gboolean tone_map)
{
  guint format_loss = fixate_lightest (out, "format", weigh_format, in->finfo);
  guint colour_loss = fixate_colorimetry (out, caps, in, tone_map);
  guint site_loss = fixate_site (out, caps, in);

  carry_hdr_fields (out, caps, in);
  return COLOUR_LOSSES * format_loss + MIN (colour_loss, COLOUR_LOSSES - 2) +
      MIN (site_loss, 1);
}
