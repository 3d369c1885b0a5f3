/* clmean's mean over time, and the frames that it keeps on the device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/gstclframe.h"

G_BEGIN_DECLS

#define GST_CL_MEAN_MAX_FRAMES 128

extern const GstClSource gst_cl_mean_history_source;

/* Belongs to the streaming thread. */
typedef struct _GstClMeanHistory GstClMeanHistory;

/* Averages @window frames like @info, or all of them if that is 0. */
GstClMeanHistory *gst_cl_mean_history_new (
    const GstVideoInfo *info, gint window);
void gst_cl_mean_history_free (GstClMeanHistory *history);

gboolean gst_cl_mean_history_suits (
    const GstClMeanHistory *history, const GstVideoInfo *info, gint window);

/* Adds @in, and draws the mean. @weights is NULL or as long as the window. */
void gst_cl_mean_history_push (GstClMeanHistory *history, GstClJob *job,
    const GstClFrame *in, const GstClFrame *out, GBytes *weights);

G_END_DECLS
