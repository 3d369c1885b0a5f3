/* clmean's mean over time, and the frames that it keeps on the device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/memory/gstclframe.h"

#define GST_CL_MEAN_MAX_FRAMES 128

typedef struct {
  /* Blocks; NULL while the plane is not filtered. */
  GPtrArray *strips;
  guint64 seen;
  /* The sum of the faded weights of those frames, at the new frame. */
  gdouble weight;
} GstClMeanPlaneHistory;

/* Starts as all zeros. */
typedef struct {
  GstVideoFormat format;
  gint width, height, window;
  gboolean by_alpha;
  GstClMeanPlaneHistory planes[GST_VIDEO_MAX_COMPONENTS];

  /* NULL without weights. */
  GstClBlock *shares;
  /* What is left of a fading weight after one frame. */
  gdouble decay;
  gboolean has_room;
} GstClMeanHistory;

void gst_cl_mean_history_forget (GstClMeanHistory *history);

/* Averages @window frames, or all of them if that is 0. @weights is NULL or as
 * long as the window. With a @half_life above 0, both are unused. Keeps the
 * frames so far if they still suit. @by_alpha needs a format with alpha. */
void gst_cl_mean_history_configure (GstClMeanHistory *history,
    GstClLauncher *launcher, const GstVideoInfo *info,
    const GstClPicture *picture, gint window, GBytes *weights,
    gdouble half_life, gboolean by_alpha);

/* Adds @in, and draws the mean. */
void gst_cl_mean_history_push (GstClMeanHistory *history,
    GstClLauncher *launcher, const GstClPicture *in, const GstClPicture *out);
