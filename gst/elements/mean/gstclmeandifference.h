/* clmean's difference between the input and its mean.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/memory/gstclframe.h"

typedef struct {
  /* For each merged plane, the lanes that go neutral. */
  gint chroma[GST_VIDEO_MAX_COMPONENTS];
  /* The largest difference that gives 0, or -1 without a threshold. */
  gint limit;
} GstClMeanDifference;

/* @threshold is in 8-bit code values, or 0 for none. */
void gst_cl_mean_difference_configure (GstClMeanDifference *difference,
    GstClLauncher *launcher, const GstVideoInfo *info, gdouble threshold);

/* Replaces the means in @out. It does not read those of chroma. */
void gst_cl_mean_difference_draw (const GstClMeanDifference *difference,
    GstClLauncher *launcher, const GstClFrame *in, const GstClFrame *out);
