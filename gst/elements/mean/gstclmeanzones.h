/* clmean's means along the axes of zones: rectangles that are each a picture of
 * their own. They are a frame's regions, or the whole of it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/regions/gstclregions.h"
#include "gstclmeanpacks.h"

/* A plane's results, as floats: for each line and lane, a mean from index
 * @means on, and its weight from @weights on. Lines are rows or columns; along
 * both axes they are parts of the zone. */
typedef struct {
  gint count, means, weights;
} GstClMeanLines;

typedef struct {
  /* All zero for the whole picture. */
  GstClRegion region;
  GstClMeanLines planes[GST_CL_MAX_PLANES];
} GstClMeanResult;

/* Starts as all zeros. */
typedef struct {
  /* The settings; @weights may be NULL. After a change, forget the layout. */
  GstClMeanAxes axes;
  const gchar *weights;
  gboolean by_alpha;

  /* A GstClMeanResult for each zone, or NULL until they are laid out. */
  GArray *results;
  /* In bytes: the floats of the results, and the totals of slices. */
  guint64 results_size, partials_size;
  /* The most that any zone has in any plane. */
  gint packs, rows, slices;
  gboolean as_bytes;

  /* See ZONES in kernels/mean/lines.cl. */
  GstClBlock *table;
} GstClMeanZones;

/* Lets go of the layout, and of the device's memory. */
void gst_cl_mean_zones_forget (GstClMeanZones *zones);

/* Lays out the results for a frame's @regions, or for the whole of @in if that
 * is NULL. Returns FALSE on failure. */
gboolean gst_cl_mean_zones_lay_out (GstClMeanZones *zones,
    GstClLauncher *launcher, const GstClPicture *in, const GArray *regions);

/* Measures the planes that have lanes to filter, or @all of them, and puts the
 * results at @offset in @block. Unless @out is NULL, it then paints that, only
 * within the zones. */
void gst_cl_mean_zones_launch (const GstClMeanZones *zones,
    GstClLauncher *launcher, const GstClPicture *in, gboolean all,
    GstClBlock *block, gsize offset, const GstClPicture *out);
