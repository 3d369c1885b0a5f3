/* clmean's passes that look at one pixel: the mean of its colours, and the
 * difference between it and its mean.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/queueing/gstcllauncher.h"

#define GST_CL_MEAN_N_COLOURS 3

/* Each colour's share, at its lane, or at its plane if it has its own. @weights
 * is NULL, or has one for each colour. */
cl_float4 gst_cl_mean_channel_shares (
    const GstClPicture *picture, GBytes *weights);

/* The lanes to filter must be R, G and B, or chroma, which goes neutral. */
void gst_cl_mean_channel_draw (GstClLauncher *launcher, cl_float4 shares,
    const GstClPicture *in, const GstClPicture *out);

/* The planes for which "mean/difference" has to be loaded. */
GstClPicture gst_cl_mean_difference_planes (const GstClPicture *picture);

/* Replaces the means in @out; it does not read those of chroma. @threshold is
 * in 8-bit code values, or 0 for none. */
void gst_cl_mean_difference_draw (GstClLauncher *launcher, gdouble threshold,
    const GstClPicture *in, const GstClPicture *out);
