/* clmean's means of the rows, the columns or all of a whole picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclmeanlines.h"

/* How a plane is measured. */
typedef struct {
  /* The lane that weighs too or -1, whether bytes are summed as integers, and
   * the rows of a line. */
  gint alpha;
  gboolean as_bytes;
  gint rows;
  /* The weights on the device, and their sum along a line. */
  GstClBlock *table;
  gfloat weight_sum;
} GstClMeanMethod;

typedef struct {
  GstClMeanResults *results;
  GstClMeanMethod planes[GST_VIDEO_MAX_COMPONENTS];
} GstClMeanAxis;

/* For configuring: lays out @results along their axes, with no block yet.
 * @weights may be NULL. Only an @alpha lane of the same plane can weigh. */
void gst_cl_mean_axis_configure (GstClMeanAxis *axis, GstClLauncher *launcher,
    const GstClFrame *frame, GBytes *weights, gint alpha,
    GstClMeanResults *results);

/* Measures the planes that have lanes to filter, or @all of them. */
void gst_cl_mean_axis_measure (const GstClMeanAxis *axis,
    GstClLauncher *launcher, const GstClFrame *in, gboolean all);

void gst_cl_mean_axis_draw (GstClMeanAxis *axis, GstClLauncher *launcher,
    const GstClFrame *in, const GstClFrame *out);
