/* The host's view of the packs of kernels/mean/packs.cl.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/queueing/gstcllauncher.h"
#include "kernels/mean/mean.h"

/* Packs that a work-item of a GPU takes. */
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
  gint samples = width / plane->step * plane->step;
  gint sample_bytes = gst_cl_plane_sample_bytes (plane);

  return (GstClMeanPacks){ width, samples,
    gst_cl_div_up (
        4 * gst_cl_plane_row_words (plane), samples * sample_bytes) };
}

/* For a kernel that uses FOR_MY_ROWS and FOR_MY_PACKS. */
static inline GstClGrid
gst_cl_mean_grid_of (GstClLauncher *launcher, const GstClPicture *picture)
{
  gint packs = gst_cl_mean_packs_of (launcher, picture->planes).per_row;

  return (GstClGrid){ gst_cl_div_up (packs, GST_CL_MEAN_ITEM_PACKS),
    picture->planes[0].height };
}
