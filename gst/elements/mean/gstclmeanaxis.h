/* clmean's means of rows, of columns and of the whole frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/gstclframe.h"

typedef enum {
  /* The mean of each row. */
  GST_CL_MEAN_ACROSS = 1 << 0,
  /* The mean of each column. */
  GST_CL_MEAN_DOWN = 1 << 1,
  GST_CL_MEAN_BOTH = GST_CL_MEAN_ACROSS | GST_CL_MEAN_DOWN,
} GstClMeanAxes;

/* A plane's results, as floats: for each line and lane, a mean from index
 * @means on, and its weight from @weights on. Lines are rows or columns; along
 * both axes they are parts of the frame. */
typedef struct {
  gint count, step;
  gint means, weights;
  gint components[GST_CL_MAX_STEP];

  /* How they are measured: the lane that weighs too or -1, whether bytes are
   * summed as integers, and the rows of a line. */
  gint alpha;
  gboolean as_bytes;
  gint rows;
  /* The weights on the device, and their sum along a line. */
  GstClBlock *table;
  gfloat weight_sum;
} GstClMeanLines;

typedef struct {
  GstClMeanAxes axes;
  guint n_planes;
  GstClMeanLines planes[GST_VIDEO_MAX_COMPONENTS];
  /* Where the floats are, in bytes. */
  GstClBlock *block;
  gsize offset, size;
} GstClMeanResults;

/* For configuring: lays out the results, with no block yet. @weights may be
 * NULL. */
void gst_cl_mean_results_init (GstClMeanResults *results,
    GstClLauncher *launcher, const GstClFrame *frame, GstClMeanAxes axes,
    GBytes *weights, gboolean by_alpha);

/* Measures the planes that have lanes to filter, or @all of them. */
void gst_cl_mean_measure (GstClLauncher *launcher, const GstClFrame *in,
    gboolean all, const GstClMeanResults *results);

void gst_cl_mean_draw (GstClLauncher *launcher, const GstClFrame *in,
    const GstClFrame *out, GstClMeanResults *results);
