/* clmean's mean over a window.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeanbox.h"

const GstClSource gst_cl_mean_box_source = { { "box" } };

void
gst_cl_mean_box (GstClJob *job, const GstClPlane *in, const GstClPlane *out,
    gint width, gint height)
{
  gint samples = 4 * gst_cl_plane_row_words (in);
  GstClBlock *sums = gst_cl_job_new_block (job, GST_CL_BLOCK_SCRATCH,
      (guint64) sizeof (cl_uint) * samples * in->layout.height);

  gst_cl_job_run (job, "sum_columns", samples, in->layout.height,
      GST_CL_IN (in), GST_CL_BLOCK_OUT (sums), GST_CL_INT (height));
  gst_cl_job_run (job, "average_rows", samples, in->layout.height,
      GST_CL_IN (in), GST_CL_OUT (out), GST_CL_BLOCK_IN (sums),
      GST_CL_INT (width, height));
}
