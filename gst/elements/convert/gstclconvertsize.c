/* The geometry of clconvert: the output's size, the crop and the bars.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclconvertsize.h"

#include "base/regions/gstclregion.h"

#include <math.h>

#define PAR "pixel-aspect-ratio"

/* Keeps a half from being rounded down for the last bit of a quotient. */
#define SLACK 1e-9

GstVideoRectangle
gst_cl_convert_find_source (const gchar *crop, const GstVideoInfo *in)
{
  GstClEdges edges = { 0, 0, in->width, in->height };
  GstClRectangle asked;
  GstClRegion source;

  if (crop && gst_cl_rectangle_parse (crop, &asked, NULL)) {
    edges =
        gst_cl_rectangle_to_pixels (&asked, (GstClSide){ in->width, in->width },
            (GstClSide){ in->height, in->height });
  }
  gst_cl_region_init (&source, edges, 0, in);
  return (GstVideoRectangle){ source.x, source.y, source.width, source.height };
}

static gint
round_to (gdouble length, gint unit)
{
  return unit * (gint) MIN (floor (length / unit + 0.5 + SLACK), G_MAXINT / 4);
}

/* The width over the height of @source, in pixels of @par_n / @par_d. */
static gdouble
measure_shape (const GstVideoInfo *in, const GstVideoRectangle *source,
    gint par_n, gint par_d)
{
  return (gdouble) source->w * in->par_n * par_d /
      ((gdouble) source->h * in->par_d * par_n);
}

/* Centres @length in @room, between bars that end on multiples of @unit. */
static void
centre (gdouble length, gint room, gint unit, gint *start, gint *size)
{
  gint bar = round_to (MAX (room - length, 0) / 2, unit);

  *start = MIN (bar, (room - 1) / unit * unit);

  gint end = bar ? round_to ((room + length) / 2, unit) : room;
  *size = MIN (MAX (end, *start + unit), room) - *start;
}

GstVideoRectangle
gst_cl_convert_find_window (const GstVideoInfo *in,
    const GstVideoRectangle *source, const GstVideoInfo *out)
{
  gdouble shape = measure_shape (in, source, out->par_n, out->par_d);
  gint columns = 1 << out->finfo->w_sub[GST_VIDEO_COMP_U];
  gint rows = 1 << (out->finfo->h_sub[GST_VIDEO_COMP_U] +
                  GST_VIDEO_INFO_IS_INTERLACED (out));
  GstVideoRectangle window;

  centre (out->height * shape, out->width, columns, &window.x, &window.w);
  centre (out->width / shape, out->height, rows, &window.y, &window.h);
  return window;
}

static gboolean
is_fixed (const GstStructure *allowed, const gchar *name)
{
  return gst_structure_has_field_typed (allowed, name, G_TYPE_INT);
}

/* The value of the side @name that @allowed has nearest to @wish. */
static gint
find_nearest (const GstStructure *allowed, const gchar *name, gint wish)
{
  g_autoptr (GstStructure) copy = gst_structure_copy (allowed);

  gst_structure_fixate_field_nearest_int (copy, name, wish);
  gst_structure_get_int (copy, name, &wish);
  return wish;
}

/* Gives @out the pixels that come nearest to keeping the shape of @source at a
 * size of @width by @height. Returns that shape, in those pixels. */
static gdouble
fixate_pixels (GstStructure *out, const GstVideoInfo *in,
    const GstVideoRectangle *source, gint width, gint height)
{
  gint par_n, par_d;

  if (!gst_util_fraction_multiply (source->w * height, source->h * width,
          in->par_n, in->par_d, &par_n, &par_d)) {
    par_n = in->par_n;
    par_d = in->par_d;
  }

  if (gst_structure_has_field (out, PAR))
    gst_structure_fixate_field_nearest_fraction (out, PAR, par_n, par_d);
  else if (par_n != par_d)
    gst_structure_set (out, PAR, GST_TYPE_FRACTION, par_n, par_d, NULL);
  gst_structure_get_fraction (out, PAR, &par_n, &par_d);
  return measure_shape (in, source, par_n, par_d);
}

/* The factor, from 1 up, between a @length and the @right one. */
static gdouble
measure_miss (gint length, gint right)
{
  return (gdouble) MAX (length, right) / MAX (MIN (length, right), 1);
}

/* Everything stays as near to the input as it may. To keep the shape, the pixel
 * aspect ratio gives way first, then the width, and then the height. */
void
gst_cl_convert_fixate_size (
    GstStructure *out, const GstVideoInfo *in, const GstVideoRectangle *source)
{
  gint width = find_nearest (out, "width", source->w);
  gint height = find_nearest (out, "height", source->h);
  gdouble shape = fixate_pixels (out, in, source, width, height);
  gint right_width = round_to (height * shape, 1);
  gint right_height = round_to (width / shape, 1);
  gint other_width = find_nearest (out, "width", right_width);
  gint other_height = find_nearest (out, "height", right_height);
  gboolean height_is_better = measure_miss (other_height, right_height) <
      measure_miss (other_width, right_width);

  if (is_fixed (out, "width") ||
      (height_is_better && !is_fixed (out, "height")))
    height = other_height;
  else
    width = other_width;
  gst_structure_set (
      out, "width", G_TYPE_INT, width, "height", G_TYPE_INT, height, NULL);
}
