/* Draws streams and settings at random.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "draw.h"

gint
draw_int (GRand *rand, gint low, gint high)
{
  return g_rand_int_range (rand, low, high + 1);
}

gboolean
draw_one_in (GRand *rand, gint n)
{
  return draw_int (rand, 1, n) == 1;
}

gint
draw_skewed (GRand *rand, gint low, gint usual, gint high)
{
  if (draw_one_in (rand, 20))
    return high;
  return draw_int (rand, low, draw_one_in (rand, 4) ? high : usual);
}

void
draw_choice (GString *text, GRand *rand, const gchar *name, const gchar *list)
{
  g_auto (GStrv) choices = g_strsplit (list, " ", -1);

  g_string_append_printf (text, " %s=%s", name,
      choices[draw_int (rand, 0, (gint) g_strv_length (choices) - 1)]);
}

void
draw_components (GString *text, GRand *rand)
{
  draw_choice (text, rand, "components",
      "luma luma luma+chroma luma+chroma luma+chroma luma+chroma+alpha "
      "luma+chroma+alpha luma+alpha chroma+alpha chroma alpha");
}

gint
draw_window (GString *text, GRand *rand, gint max_area)
{
  gint width = draw_one_in (rand, 5) ? 3 : draw_skewed (rand, 1, 9, 255);
  gint height = draw_one_in (rand, 3) ? width : draw_skewed (rand, 1, 9, 255);

  while (width * height > max_area) {
    width = (width + 1) / 2;
    height = (height + 1) / 2;
  }
  g_string_append_printf (text, " kernel-width=%d kernel-height=%d", width,
      height == width ? 0 : height);
  return width * height;
}

static void
draw_size (GRand *rand, gint *width, gint *height)
{
  static const gint limits[][2] = { { 4, 4 }, { 20, 20 }, { 70, 40 },
    { 70, 40 }, { 70, 70 }, { 140, 70 }, { 300, 40 }, { 500, 400 }, { 4200, 5 },
    { 5, 4200 } };
  const gint *limit = limits[draw_int (rand, 0, G_N_ELEMENTS (limits) - 1)];

  *width = draw_int (rand, 1, limit[0]);
  *height = draw_int (rand, 1, limit[1]);
  if (draw_one_in (rand, 5))
    *width = GST_ROUND_UP_16 (*width);
  if (*width <= 400 && draw_one_in (rand, 10))
    *height = *width;
}

GstVideoFormat
draw_tested_format (GRand *rand)
{
  GstVideoFormat format;

  do
    format = picture_formats[draw_int (rand, 0, PICTURE_N_FORMATS - 1)];
  while (!picture_format_is_tested (format));
  return format;
}

void
draw_info (GRand *rand, gboolean progressive, GstVideoInfo *info)
{
  static const GstVideoChromaSite sites[] = { GST_VIDEO_CHROMA_SITE_JPEG,
    GST_VIDEO_CHROMA_SITE_MPEG2, GST_VIDEO_CHROMA_SITE_COSITED,
    GST_VIDEO_CHROMA_SITE_V_COSITED };
  static const GstVideoColorMatrix matrices[] = { GST_VIDEO_COLOR_MATRIX_BT601,
    GST_VIDEO_COLOR_MATRIX_BT709, GST_VIDEO_COLOR_MATRIX_BT2020 };
  GstVideoFormat format = draw_tested_format (rand);
  GstVideoInterlaceMode mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
  gint width, height;

  draw_size (rand, &width, &height);
  if (!progressive && draw_one_in (rand, 4))
    mode = draw_one_in (rand, 2) ? GST_VIDEO_INTERLACE_MODE_MIXED
                                 : GST_VIDEO_INTERLACE_MODE_INTERLEAVED;
  gst_video_info_set_interlaced_format (info, format, mode, width, height);
  info->fps_n = 25;
  if (draw_one_in (rand, 4)) {
    info->par_n = draw_int (rand, 2, 4);
    info->par_d = draw_int (rand, 2, 4);
  }
  if (draw_one_in (rand, 3))
    info->colorimetry.range = draw_one_in (rand, 2)
        ? GST_VIDEO_COLOR_RANGE_0_255
        : GST_VIDEO_COLOR_RANGE_16_235;
  if (GST_VIDEO_INFO_IS_YUV (info)) {
    info->chroma_site = sites[draw_int (rand, 0, G_N_ELEMENTS (sites) - 1)];
    info->colorimetry.matrix =
        matrices[draw_int (rand, 0, G_N_ELEMENTS (matrices) - 1)];
  }

  /* The reference must see what the element reads from the caps. */
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (info);
  if (!gst_video_info_from_caps (info, caps))
    g_error ("Drew a stream that has no caps");
}
