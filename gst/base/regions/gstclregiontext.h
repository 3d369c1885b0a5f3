/* Reads the texts of "region", "region-meta" and "crop".
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

#define GST_CL_MAX_RECTANGLES 256

/* A position or a length: in pixels, unless it is a share of a side, as in
 * 30 @per 100. */
typedef struct {
  gdouble value;
  gint per;
} GstClMeasure;

/* As the user wrote it: not empty, but anywhere. */
typedef struct {
  GstClMeasure x, y, width, height;
} GstClRectangle;

/* In pixels. 64 bits hold any sum of a user's or a meta's numbers. */
typedef struct {
  gint64 left, top, right, bottom;
} GstClEdges;

/* A side of the picture in pixels: now, and as a text's pixels mean it. */
typedef struct {
  gint now, meant;
} GstClSide;

gdouble gst_cl_measure_to_pixels (GstClMeasure measure, GstClSide side);
/* Rounds outward. */
GstClEdges gst_cl_rectangle_to_pixels (
    const GstClRectangle *rectangle, GstClSide width, GstClSide height);

/* Both return NULL for bad text, and @error then has the cause and the cure. */
GArray *gst_cl_rectangles_parse (const gchar *text, GError **error);
GStrv gst_cl_labels_parse (const gchar *text, GError **error);

/* The same for a text that must hold just one. */
gboolean gst_cl_rectangle_parse (
    const gchar *text, GstClRectangle *rectangle, GError **error);

/* Returns @label as the parser spells it, in which letter case does not count.
 */
gchar *gst_cl_label_fold (const gchar *label);

/* The rest is for other parsers of positions. */

#define gst_cl_set_text_error(error, ...) \
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, __VA_ARGS__)

/* Returns @text without what NumPy and web pages put around numbers. */
gchar *gst_cl_tidy_numbers (const gchar *text);
/* Returns NULL, or what is wrong with @word, as in "it is ...". */
const gchar *gst_cl_measure_parse (const gchar *word, GstClMeasure *measure);
