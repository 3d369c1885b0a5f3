/* The host's view of the runs of kernels/mean.cl: vectors of whole pixels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/gstcljob.h"

G_BEGIN_DECLS

#define CPU_RUN_WIDTH 16
#define GPU_RUN_WIDTH 4

/* The GstClSource for the kernels in the files called @name. */
#define GST_CL_MEAN_SOURCE(name) \
  { \
    { "mean-runs", "mean", name }, \
        GST_CL_DEFINE (CPU_RUN_WIDTH) GST_CL_DEFINE (GPU_RUN_WIDTH) \
  }

/* Runs that a work-item of a GPU takes, where it may choose. */
#define GST_CL_MEAN_ITEM_RUNS 8

typedef struct {
  /* The elements of a run, and how many of them hold samples. */
  gint width, samples;
  gint per_row;
} GstClMeanRuns;

static inline GstClMeanRuns
gst_cl_mean_runs_of (GstClJob *job, const GstClPlane *plane)
{
  gint width =
      gst_cl_job_get_device (job)->cpu_kernels ? CPU_RUN_WIDTH : GPU_RUN_WIDTH;
  gint samples = width / plane->type.step * plane->type.step;
  gint sample_bytes = gst_cl_div_up (plane->type.depth, 8);

  return (GstClMeanRuns){ width, samples,
    gst_cl_div_up (
        4 * gst_cl_plane_row_words (plane), samples * sample_bytes) };
}

/* The columns to launch a kernel with, if it uses FOR_MY_RUNS. */
static inline gint
gst_cl_mean_grid_columns (GstClJob *job, const GstClPlane *plane)
{
  return gst_cl_div_up (
      gst_cl_mean_runs_of (job, plane).per_row, GST_CL_MEAN_ITEM_RUNS);
}

G_END_DECLS
