/* Reads the texts of "region", "region-meta" and "crop".
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

#define GST_CL_MAX_RECTANGLES 256

/* As the user wrote it: not empty, but anywhere. */
typedef struct {
  gint x, y, width, height;
} GstClRectangle;

/* Both return NULL for bad text, and @error then has the cause and the cure. */
GArray *gst_cl_rectangles_parse (const gchar *text, GError **error);
GStrv gst_cl_labels_parse (const gchar *text, GError **error);

/* The same for a text that must hold just one. */
gboolean gst_cl_rectangle_parse (
    const gchar *text, GstClRectangle *rectangle, GError **error);

/* Returns @label as the parser spells it, in which letter case does not count.
 */
gchar *gst_cl_label_fold (const gchar *label);
