/* Makes a picture of any format and size from another, in one resampling.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/memory/gstclframe.h"
#include "gstclinterpolation.h"

typedef struct {
  /* With the colorimetry and the siting of each side. */
  const GstVideoInfo *in, *out;
  /* In pixels, within their pictures, and not empty. @source of the input fills
   * @window of the output. An edge of @window is the picture's, or lies between
   * two samples of chroma, in each field. */
  GstVideoRectangle source, window;
  GstClInterpolation interpolation;
  /* For the rest of the output, as ARGB. */
  guint background;
  gboolean dither;
  /* The brightest light of a PQ input, in nits. */
  gdouble peak;
  /* Alpha is resampled like the rest, and does not weigh the colours. */
  gboolean ignores_alpha;
  /* If not 0, a Gaussian takes the place of @interpolation. It is in pixels of
   * the input, and in an interlaced one it counts the rows of a field. */
  gdouble sigma;
  /* Between formats that differ only in depth: code values are multiplied so
   * that the largest stays the largest, whatever they stand for. */
  gboolean stretches_values;
} GstClResampling;

/* Whether it neither crops, scales nor adds bars. */
gboolean gst_cl_resampling_keeps_geometry (const GstClResampling *resampling);

typedef struct _GstClResampler GstClResampler;

/* Offers the programs that other settings could need. If it @may_scale, the one
 * for that is needed now. */
void gst_cl_resampler_offer (GstClLauncher *launcher, gboolean may_scale);

/* For configuring. It lasts until the filter is configured again; g_free () it
 * then. */
GstClResampler *gst_cl_resampler_new (
    GstClLauncher *launcher, const GstClResampling *resampling);

/* Writes all of @out. Samples are little-endian on both sides. The fields of an
 * interlaced @in stay apart. */
void gst_cl_resampler_launch (const GstClResampler *self,
    GstClLauncher *launcher, const GstClPicture *in, const GstClPicture *out);
