/* clmean's difference between the input and its mean.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeandifference.h"
#include "gstclmeanpacks.h"

/* Returns the planes that the kernel takes. Pixels of three lanes are R, G and
 * B, which are filtered together, and so can be taken as plain samples. */
static GstClFrame
planes_for_kernel (const GstClFrame *frame)
{
  GstClFrame merged = gst_cl_frame_merge_planes (frame);
  GstClPlane *first = merged.planes;

  if (first->type.step == 3) {
    first->type.step = 1;
    first->layout.width *= 3;
    first->layout.lanes &= 1;
  }
  return merged;
}

void
gst_cl_mean_difference_configure (GstClMeanDifference *difference,
    GstClLauncher *launcher, const GstVideoInfo *info, gdouble threshold)
{
  GstClFrame chroma;

  gst_cl_frame_init (&chroma, info, GST_CL_COMPONENTS_CHROMA);
  chroma = planes_for_kernel (&chroma);
  gst_cl_frame_load (&chroma, launcher, "mean/difference");

  for (guint i = 0; i < chroma.n_planes; i++)
    difference->chroma[i] = chroma.planes[i].layout.lanes;
  difference->limit = threshold > 0
      ? (gint) (threshold * gst_cl_plane_max_value (chroma.planes) / 255)
      : -1;
}

void
gst_cl_mean_difference_draw (const GstClMeanDifference *difference,
    GstClLauncher *launcher, const GstClFrame *in, const GstClFrame *out)
{
  GstClFrame from = planes_for_kernel (in), to = planes_for_kernel (out);

  for (guint i = 0; i < from.n_planes; i++) {
    const GstClPlane *plane = &from.planes[i];

    if (plane->layout.lanes) {
      gst_cl_launch (launcher, "difference",
          gst_cl_mean_grid_columns (launcher, plane), plane->layout.height,
          GST_CL_IN (plane), GST_CL_OUT (&to.planes[i]),
          GST_CL_INT (difference->chroma[i] & plane->layout.lanes),
          GST_CL_INT (difference->limit));
    }
  }
}
