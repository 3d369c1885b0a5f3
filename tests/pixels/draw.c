/* Draws streams, layouts and settings at random.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "draw.h"

/* Samples times taps in one component of one frame. */
#define MAX_TAPS 20000000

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

/* Mostly up to `usual`, sometimes up to `high`, and that limit itself. */
static gint
draw_skewed (GRand *rand, gint low, gint usual, gint high)
{
  if (draw_one_in (rand, 20))
    return high;
  return draw_int (rand, low, draw_one_in (rand, 4) ? high : usual);
}

/* A choice that is listed twice is twice as likely. */
static void
add_choice (GString *text, GRand *rand, const gchar *name, const gchar *list)
{
  g_auto (GStrv) choices = g_strsplit (list, " ", -1);

  g_string_append_printf (text, " %s=%s", name,
      choices[draw_int (rand, 0, (gint) g_strv_length (choices) - 1)]);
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

void
draw_info (GRand *rand, gboolean progressive, GstVideoInfo *info)
{
  static const GstVideoChromaSite sites[] = { GST_VIDEO_CHROMA_SITE_JPEG,
    GST_VIDEO_CHROMA_SITE_MPEG2, GST_VIDEO_CHROMA_SITE_COSITED,
    GST_VIDEO_CHROMA_SITE_V_COSITED };
  static const GstVideoColorMatrix matrices[] = { GST_VIDEO_COLOR_MATRIX_BT601,
    GST_VIDEO_COLOR_MATRIX_BT709, GST_VIDEO_COLOR_MATRIX_BT2020 };
  GstVideoFormat format =
      picture_formats[draw_int (rand, 0, PICTURE_N_FORMATS - 1)];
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

void
draw_layout (GRand *rand, const GstVideoInfo *info, Layout *layout)
{
  gboolean whole_samples =
      GST_VIDEO_INFO_COMP_DEPTH (info, 0) > 8 && !draw_one_in (rand, 4);
  gint unit = whole_samples ? 2 : 1;

  for (gint plane = 0; plane < GST_VIDEO_MAX_PLANES; plane++) {
    layout->row_padding[plane] = unit * draw_skewed (rand, 0, 3, 70);
    layout->gap[plane] = unit * draw_skewed (rand, 0, 3, 300);
  }
}

static void
add_components (GString *text, GRand *rand)
{
  add_choice (text, rand, "components",
      "luma luma luma+chroma luma+chroma luma+chroma luma+chroma+alpha "
      "luma+chroma+alpha luma+alpha chroma+alpha chroma alpha");
}

static void
add_bilateral (GString *text, GRand *rand, gint max_taps)
{
  gint hundredths =
      draw_one_in (rand, 5) ? 200 : draw_skewed (rand, 0, 500, 1600);

  while ((3 * hundredths / 100 + 1) * (3 * hundredths / 100 + 1) > max_taps)
    hundredths /= 2;
  g_string_append_printf (text, "sigma-spatial=%de-2", hundredths);
  if (draw_one_in (rand, 8))
    add_choice (text, rand, "sigma-range", "0 1e-30 0.01 0.5 1 255");
  else
    g_string_append_printf (
        text, " sigma-range=%de-1", draw_skewed (rand, 1, 600, 2550));
  add_components (text, rand);
}

static void
add_rotate (GString *text, GRand *rand, const GstVideoInfo *info)
{
  /* A long thin picture expands to a huge one. */
  gboolean may_expand = MAX (info->width, info->height) <= 512;

  if (draw_one_in (rand, 3))
    g_string_append_printf (text, "degrees=%d", 90 * draw_int (rand, -5, 5));
  else if (draw_one_in (rand, 6))
    add_choice (text, rand, "angle",
        "1.5708 -3.14159 9e-6 2e-5 1.5709 1e6 -123456.789");
  else if (draw_one_in (rand, 4))
    g_string_append_printf (text, "degrees=%d", 15 * draw_int (rand, -24, 24));
  else
    g_string_append_printf (
        text, "angle=%de-4", draw_int (rand, -70000, 70000));
  add_choice (text, rand, "interpolation",
      "nearest lower bilinear bilinear cosine bicubic catmull-rom");
  add_choice (
      text, rand, "size-mode", may_expand ? "keep expand zoom" : "keep zoom");
  add_choice (text, rand, "off-edge-pixels", "ignore ignore clamp wrap");
  add_choice (text, rand, "video-direction",
      draw_one_in (rand, 2) ? "identity"
                            : "90r 180 90l horiz vert ul-lr ur-ll auto custom");
  g_string_append_printf (text, " background-color=0x%08x",
      draw_one_in (rand, 4) ? 0 : g_rand_int (rand));
}

/* Gives the window's area. */
static gint
add_window (GString *text, GRand *rand, gint max_area)
{
  gint width = draw_one_in (rand, 5) ? 3 : draw_skewed (rand, 1, 9, 255);
  gint height = draw_one_in (rand, 3) ? width : draw_skewed (rand, 1, 9, 255);

  while (width * height > max_area) {
    width = (width + 1) / 2;
    height = (height + 1) / 2;
  }
  g_string_append_printf (text, "kernel-width=%d kernel-height=%d", width,
      height == width ? 0 : height);
  return width * height;
}

/* Gives the mask's area. */
static gint
add_mask (GString *text, GRand *rand, gint max_area)
{
  gint width = draw_skewed (rand, 1, 5, 31);
  gint height = draw_skewed (rand, 1, 5, 31);
  gint sparseness = draw_skewed (rand, 1, 3, 40);

  height = CLAMP (max_area / width, 1, height);
  gint surely_set = draw_int (rand, 0, width * height - 1);

  g_string_append (text, " mask=\"");
  for (gint cell = 0; cell < width * height; cell++) {
    if (cell > 0 && cell % width == 0)
      g_string_append_c (text, '/');
    g_string_append_c (
        text, cell == surely_set || draw_one_in (rand, sparseness) ? '1' : '0');
  }
  g_string_append_c (text, '"');
  return width * height;
}

static void
add_dilate (GString *text, GRand *rand, gint max_taps)
{
  gint area = add_window (text, rand, max_taps);
  gint iterations = draw_one_in (rand, 3) ? draw_skewed (rand, 2, 4, 64) : 1;

  if (draw_one_in (rand, 3))
    area = add_mask (text, rand, max_taps);
  else
    g_string_append (text, " mask=\"\"");
  g_string_append_printf (text, " iterations=%d border-value=%d",
      CLAMP (max_taps / area, 1, iterations),
      draw_one_in (rand, 3) ? draw_skewed (rand, 0, 255, 255) : -1);
  add_choice (
      text, rand, "operation", "dilate dilate erode open close gradient");
  add_choice (text, rand, "shape", "rectangle rectangle cross ellipse");
  add_components (text, rand);
}

static void
add_weights (GString *text, GRand *rand, gint count)
{
  static const gchar *const separators[] = { " ", ",", ", " };
  const gchar *separator = separators[draw_int (rand, 0, 2)];
  gint surely_set = count > 0 ? draw_int (rand, 0, count - 1) : 0;

  g_string_append (text, " weights=\"");
  for (gint i = 0; i < count; i++) {
    gint thousandths = i != surely_set && draw_one_in (rand, 4)
        ? 0
        : draw_skewed (rand, 1, 3000, 500000);

    g_string_append_printf (text, "%s%d.%03d", i > 0 ? separator : "",
        thousandths / 1000, thousandths % 1000);
  }
  g_string_append_c (text, '"');
}

static void
add_mean (GString *text, GRand *rand)
{
  add_window (text, rand, G_MAXINT);
  add_choice (
      text, rand, "mode", "box box box row column frame time time channel");
  if (draw_one_in (rand, 2))
    add_weights (text, rand, 0);
  else if (g_str_has_suffix (text->str, "channel"))
    add_weights (text, rand, 3);
  else
    add_weights (text, rand, draw_skewed (rand, 1, 5, 40));
  g_string_append_printf (text, " frames=%d", draw_skewed (rand, 0, 4, 128));
  add_choice (text, rand, "weight-by-alpha", "false true");
  add_choice (text, rand, "draw", "true true true true false");
  add_choice (text, rand, "message", "false true");
  add_components (text, rand);
}

gchar *
draw_settings (GRand *rand, const gchar *element, const GstVideoInfo *info)
{
  GString *text = g_string_new (NULL);
  gint max_taps = MAX_TAPS / (info->width * info->height);

  if (g_str_equal (element, "clbilateral"))
    add_bilateral (text, rand, max_taps);
  else if (g_str_equal (element, "clrotate"))
    add_rotate (text, rand, info);
  else if (g_str_equal (element, "cldilate"))
    add_dilate (text, rand, max_taps);
  else
    add_mean (text, rand);
  return g_strchug (g_string_free (text, FALSE));
}
