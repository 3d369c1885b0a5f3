/* Tables of the taps that resample along one axis.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclresampler.h"
#include "kernels/resample/resample.h"

/* A component along one axis of a picture. */
typedef struct {
  /* Pixels to each sample, and where the first sample lies among them. */
  gint subsampling;
  gdouble site;
  /* In pixels: the picture, and the part of it that is resampled. */
  gint size, start, length;
} GstClAxis;

/* The samples that @axis' part touches: the first, and the end. */
static inline gint
gst_cl_axis_get_first (const GstClAxis *axis)
{
  return axis->start / axis->subsampling;
}

static inline gint
gst_cl_axis_get_end (const GstClAxis *axis)
{
  return gst_cl_div_up (axis->start + axis->length, axis->subsampling);
}

/* Appends the taps of each sample of @out to @table, an array of words. With
 * @by_field, a sample takes only those of its own parity. Else the first taps
 * never go back from one sample to the next. */
GstClTaps gst_cl_taps_append (GArray *table, const GstClAxis *in,
    const GstClAxis *out, const GstClResampling *resampling, gboolean by_field);

/* How far a sample's taps reach on either side, in luma pixels, where the size
 * stays. */
gint gst_cl_taps_get_reach (const GstClResampling *resampling);
