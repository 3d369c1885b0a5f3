/* A rectangle of pixels in a block, as kernels see it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclblock.h"

#define GST_CL_MAX_STEP 4

/* What a program is compiled for. */
typedef struct {
  /* Samples from one pixel to the next, 1 to GST_CL_MAX_STEP. Their positions
   * within a pixel are its lanes. */
  gint step;
  /* A sample has @depth bits, @shift bits up in one byte or two. */
  gint depth, shift;
} GstClSampleType;

/* The components that share a grid: NV12 has two planes, and so has YUY2, whose
 * luma (step 2) and chroma (step 4) lie in the same bytes. */
typedef struct {
  GstClBlock *block;
  GstClPlaneLayout layout;
  GstClSampleType type;
  /* Luma pixels to each of this plane's. */
  gint sub_x, sub_y;
  /* The component in each lane, in GStreamer's order; -1 for a lane that is
   * padding or another plane's. */
  gint components[GST_CL_MAX_STEP];
  /* Its place in its frame, and the GStreamer plane in whose bytes it lies. */
  guint index, video_plane;
} GstClPlane;

static inline gint
gst_cl_div_up (gint value, gint divisor)
{
  return (value + divisor - 1) / divisor;
}

static inline gint
gst_cl_plane_max_value (const GstClPlane *plane)
{
  return (1 << plane->type.depth) - 1;
}

static inline gint
gst_cl_plane_pixel_bytes (const GstClPlane *plane)
{
  return plane->type.step * gst_cl_div_up (plane->type.depth, 8);
}

static inline gint
gst_cl_plane_row_words (const GstClPlane *plane)
{
  return gst_cl_div_up (
      plane->layout.width * gst_cl_plane_pixel_bytes (plane), 4);
}

static inline guint64
gst_cl_plane_count_samples (const GstClPlane *plane)
{
  return (guint64) plane->layout.width * plane->layout.height *
      plane->type.step;
}
