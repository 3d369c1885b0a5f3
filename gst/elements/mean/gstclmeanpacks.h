/* The host's view of the packs of kernels/mean/packs.cl.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/queueing/gstcllauncher.h"
#include "kernels/mean/mean.h"

/* Packs that a work-item of a GPU takes, where it may choose. */
#define GST_CL_MEAN_ITEM_PACKS 8

typedef struct {
  /* The elements of a pack, and how many of them hold samples. */
  gint width, samples;
  gint per_row;
} GstClMeanPacks;

static inline GstClMeanPacks
gst_cl_mean_packs_of (GstClLauncher *launcher, const GstClPlane *plane)
{
  gint width = gst_cl_launcher_has_cpu_shape (launcher) ? CPU_PACK_WIDTH
                                                        : GPU_PACK_WIDTH;
  gint samples = width / plane->type.step * plane->type.step;
  gint sample_bytes = gst_cl_div_up (plane->type.depth, 8);

  return (GstClMeanPacks){ width, samples,
    gst_cl_div_up (
        4 * gst_cl_plane_row_words (plane), samples * sample_bytes) };
}

/* The columns to launch a kernel with, if it uses FOR_MY_PACKS. */
static inline gint
gst_cl_mean_grid_columns (GstClLauncher *launcher, const GstClPlane *plane)
{
  return gst_cl_div_up (
      gst_cl_mean_packs_of (launcher, plane).per_row, GST_CL_MEAN_ITEM_PACKS);
}
