/* The cells of a morphological mask, as strokes along its rows.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

#define GST_CL_MASK_MAX_SIZE 31

/* Set cells, as offsets from the anchor. */
typedef struct {
  gint y, left, right;
} GstClStroke;

typedef struct {
  gint left, right, top, bottom;
} GstClExtent;

/* Both return at least one GstClStroke, top row first; bad text gives NULL. */
GBytes *gst_cl_mask_parse (const gchar *text, GError **error);
GBytes *gst_cl_mask_new_ellipse (gint width, gint height);

/* Whether the cells fill a rectangle around the anchor, and if so which. */
gboolean gst_cl_mask_is_rectangle (GBytes *mask, GstClExtent *extent);
