/* clmean's mean over time, and the frames that it keeps on the device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/memory/gstclframe.h"

#define GST_CL_MEAN_MAX_FRAMES 128

/* Belongs to the streaming thread. */
typedef struct _GstClMeanHistory GstClMeanHistory;

GstClMeanHistory *gst_cl_mean_history_new (void);
void gst_cl_mean_history_free (GstClMeanHistory *history);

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
