/* The regions of "region" and "region-polygon".
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclregion.h"

/* Those of one property. Starts as all zeros. */
typedef struct {
  gchar *text;
  /* The size of the first frame with that text; 0 until then. */
  gint meant_width, meant_height;

  /* The GstClRegions, or NULL, and what they were made for. */
  GArray *regions;
  gint width, height, margin;
  /* The number of the first that had no pixel in the first frame, or 0. */
  guint missing;
} GstClFixedRegions;

/* @text is good, or NULL. */
void gst_cl_fixed_regions_set_text (GstClFixedRegions *self, const gchar *text);
void gst_cl_fixed_regions_clear (GstClFixedRegions *self);

/* Makes the regions for a frame, and returns whether they are new. With
 * @follow_size, they scale with the picture from their first frame on. */
gboolean gst_cl_fixed_regions_update (GstClFixedRegions *self,
    gboolean are_polygons, gint margin, gboolean follow_size,
    const GstVideoInfo *info);
