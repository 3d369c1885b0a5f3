/* What clmean's means along axes share, of a whole picture or of zones: where
 * the results lie, and the weights.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/regions/gstclregions.h"
#include "gstclmeanpacks.h"

/* A plane's results, as floats: for each line and lane, a mean from index
 * @means on, and its weight from @weights on. Lines are rows or columns; along
 * both axes they are parts of the picture. */
typedef struct {
  gint count, means, weights;
} GstClMeanLines;

/* What has means of its own. */
typedef struct {
  /* All zero for the whole picture. */
  GstClRegion region;
  GstClMeanLines planes[GST_VIDEO_MAX_COMPONENTS];
} GstClMeanPicture;

typedef struct {
  GstClMeanAxes axes;
  /* Of GstClMeanPicture. */
  GArray *pictures;
  /* Where the floats are, in bytes. */
  GstClBlock *block;
  gsize offset, size;
} GstClMeanResults;

/* Stretches @weights, which may be NULL, over @area of @plane along @axes.
 * @across must hold zeros, and gets a pack of weights for each pack that the
 * area touches; @down gets one for each row. Returns their sum along a line. */
gfloat gst_cl_mean_stretch_weights (GstClLauncher *launcher,
    const GstClPlane *plane, GstVideoRectangle area, GstClMeanAxes axes,
    GBytes *weights, cl_float *across, cl_float *down);
