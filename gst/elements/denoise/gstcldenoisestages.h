/* The launches that denoise a frame or a field, and the history that they keep.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/queueing/gstcllauncher.h"
#include "kernels/denoise/denoise.h"

G_BEGIN_DECLS

typedef struct {
  /* Each channel's variance in 8-bit code values, or 0 to measure it. */
  cl_float4 variances;
  /* Multiplies the variances, given or measured. */
  cl_float gain;
  GstClBlock *interpolation;
} GstClDenoiseSettings;

/* Starts as all zeros, and serves pictures of one size and kind. */
typedef struct {
  guint frames;
  GstClBlock *input, *mean, *smooth, *vectors, *variances, *records;
} GstClDenoiseHistory;

void gst_cl_denoise_history_clear (GstClDenoiseHistory *history);

/* For configuring. Loads the programs, and returns the interpolation table. */
GstClBlock *gst_cl_denoise_prepare (GstClLauncher *launcher);

/* How many channels it takes to filter @picture's lanes. */
guint gst_cl_denoise_count_channels (const GstClPicture *picture);

/* Also writes each channel's measured variance at @offset in @measured. */
void gst_cl_denoise_picture (GstClLauncher *launcher, const GstClPicture *in,
    const GstClPicture *out, const GstClDenoiseSettings *settings,
    GstClDenoiseHistory *history, GstClBlock *measured, gsize offset);

G_END_DECLS
