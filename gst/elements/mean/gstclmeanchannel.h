/* clmean's mean of each pixel's colours.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/memory/gstclframe.h"

#define GST_CL_MEAN_N_COLOURS 3

typedef struct {
  gboolean is_rgb, has_colour_planes;
  /* Of each lane, or of each plane if the colours have their own. */
  cl_float4 shares;
} GstClMeanChannel;

/* @weights is NULL, or has one for each colour. */
void gst_cl_mean_channel_configure (GstClMeanChannel *channel,
    GstClLauncher *launcher, const GstVideoInfo *info, const GstClFrame *frame,
    GBytes *weights);

/* The lanes to filter must be R, G and B, or chroma, which goes neutral. */
void gst_cl_mean_channel_draw (GstClMeanChannel *channel,
    GstClLauncher *launcher, const GstClFrame *in, const GstClFrame *out);
