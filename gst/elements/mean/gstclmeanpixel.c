/* clmean's passes that look at one pixel.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeanpixel.h"
#include "gstclmeanpacks.h"
#include "gstclmeanweights.h"

cl_float4
gst_cl_mean_channel_shares (const GstClPicture *picture, GBytes *weights)
{
  gdouble colours[GST_CL_MEAN_N_COLOURS];
  cl_float4 shares = { 0 };

  for (gint i = 0; i < GST_CL_MEAN_N_COLOURS; i++)
    colours[i] = gst_cl_weights_at (weights, i, GST_CL_MEAN_N_COLOURS);
  gst_cl_weights_normalize (colours, GST_CL_MEAN_N_COLOURS);
  for (gint i = 0; picture->is_rgb && i < GST_CL_MEAN_N_COLOURS; i++)
    shares.s[picture->n_planes > 1 ? i : picture->lane_of[i]] =
        (cl_float) colours[i];
  return shares;
}

void
gst_cl_mean_channel_draw (GstClLauncher *launcher, cl_float4 shares,
    const GstClPicture *in, const GstClPicture *out)
{
  GstClPicture from = gst_cl_picture_merge_planes (in);
  GstClPicture to = gst_cl_picture_merge_planes (out);
  GstClGrid grid = gst_cl_mean_grid_of (launcher, &from);

  grid.is_flat = in->is_rgb && in->n_planes > 1 && in->planes[0].lanes;
  gst_cl_launch_grid (launcher, grid.is_flat ? "mix_planes" : "mix_lanes", grid,
      GST_CL_ARGS (GST_CL_IN (&from), GST_CL_OUT (&to), GST_CL_VALUE (shares)));
}

/* Pixels of three lanes are R, G and B, which are filtered together, and so can
 * be taken as plain samples. */
GstClPicture
gst_cl_mean_difference_planes (const GstClPicture *picture)
{
  GstClPicture merged = gst_cl_picture_merge_planes (picture);
  GstClPlane *first = merged.planes;

  if (first->step == 3) {
    first->step = 1;
    first->width *= 3;
    first->lanes &= 1;
  }
  return gst_cl_picture_skip_unfiltered (&merged);
}

void
gst_cl_mean_difference_draw (GstClLauncher *launcher, gdouble threshold,
    const GstClPicture *in, const GstClPicture *out)
{
  GstClPicture from = gst_cl_mean_difference_planes (in);
  GstClPicture to = gst_cl_mean_difference_planes (out);
  gint limit = (gint) (threshold * gst_cl_plane_max_value (in->planes) / 255);
  cl_int chroma[GST_CL_MAX_PLANES] = { 0 };

  for (guint i = 1; i < 3 && in->is_yuv && gst_cl_picture_filters (in, i); i++)
    chroma[gst_cl_picture_plane_of (&from, i)] |= 1 << in->lane_of[i];
  gst_cl_launch_grid (launcher, "difference",
      gst_cl_mean_grid_of (launcher, &from),
      GST_CL_ARGS (GST_CL_IN (&from), GST_CL_OUT (&to), GST_CL_EACH (chroma),
          GST_CL_INT (threshold > 0 ? limit : -1)));
}
