/* clmean's Gaussian.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/resampling/gstclresampler.h"

void gst_cl_mean_gaussian_offer (
    GstClLauncher *launcher, const GstClPicture *picture, gboolean needed);

/* For configuring; see gst_cl_resampler_new (). Returns NULL for a @sigma of 0.
 */
GstClResampler *gst_cl_mean_gaussian_new (GstClLauncher *launcher,
    const GstVideoInfo *info, gdouble sigma, gboolean by_alpha);

void gst_cl_mean_gaussian_draw (const GstClResampler *gaussian,
    GstClLauncher *launcher, const GstClPicture *in, const GstClPicture *out);
