/* Reads the texts of "region" and "region-meta".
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

/* Returns @label as the parser spells it, in which letter case does not count.
 */
gchar *gst_cl_label_fold (const gchar *label);
