/* clmean's mean of each pixel's colours.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeanchannel.h"
#include "gstclmeanpacks.h"
#include "gstclmeanweights.h"

#define N_COLOURS GST_CL_MEAN_N_COLOURS

void
gst_cl_mean_channel_configure (GstClMeanChannel *channel,
    GstClLauncher *launcher, const GstVideoInfo *info, const GstClFrame *frame,
    GBytes *weights)
{
  gboolean is_rgb = GST_VIDEO_INFO_IS_RGB (info);
  gboolean planar = is_rgb && frame->n_planes > 1;
  gdouble shares[N_COLOURS];

  *channel = (GstClMeanChannel){ is_rgb, planar };
  gst_cl_frame_load (
      frame, launcher, planar ? "mean/channel-planes" : "mean/channel");

  for (gint i = 0; i < N_COLOURS; i++)
    shares[i] = gst_cl_weights_at (weights, i, N_COLOURS);
  gst_cl_weights_normalize (shares, N_COLOURS);
  for (gint i = 0; is_rgb && i < GST_CL_MAX_STEP; i++) {
    gint colour = planar ? i : frame->planes[0].components[i];

    if (colour >= 0 && colour < N_COLOURS)
      channel->shares.s[i] = (cl_float) shares[colour];
  }
}

static void
mix_lanes (GstClLauncher *launcher, const GstClPlane *in, const GstClPlane *out,
    gpointer user_data)
{
  const GstClMeanChannel *channel = user_data;

  gst_cl_launch (launcher, "mix_lanes", gst_cl_mean_grid_columns (launcher, in),
      in->layout.height, GST_CL_IN (in), GST_CL_OUT (out),
      GST_CL_VALUE (channel->shares),
      GST_CL_FLOAT (channel->is_rgb ? 0 : 1 << (in->type.depth - 1)));
}

void
gst_cl_mean_channel_draw (GstClMeanChannel *channel, GstClLauncher *launcher,
    const GstClFrame *in, const GstClFrame *out)
{
  const GstClPlane *from = in->planes, *to = out->planes;

  if (!channel->has_colour_planes) {
    gst_cl_frame_filter (launcher, in, out, FALSE, mix_lanes, channel);
    return;
  }

  gst_cl_launch (launcher, "mix_planes",
      gst_cl_mean_grid_columns (launcher, from), from->layout.height,
      GST_CL_IN (&from[0]), GST_CL_IN (&from[1]), GST_CL_IN (&from[2]),
      GST_CL_OUT (&to[0]), GST_CL_OUT (&to[1]), GST_CL_OUT (&to[2]),
      GST_CL_VALUE (channel->shares));
  for (guint i = N_COLOURS; i < in->n_planes; i++)
    gst_cl_launcher_copy_plane (launcher, &from[i], &to[i]);
}
