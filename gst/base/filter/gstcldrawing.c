/* Has a filter launch its kernels for a frame, or for the regions of one.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclfilter-private.h"

gboolean
gst_cl_filter_is_big_endian (GstClFilter *filter)
{
  return GST_VIDEO_INFO_FORMAT (&GST_VIDEO_FILTER (filter)->in_info) ==
      GST_VIDEO_FORMAT_GRAY16_BE;
}

static void
filter_plane (GstClLauncher *launcher, const GstClPlane *in,
    const GstClPlane *out, gpointer filter)
{
  GST_CL_FILTER_GET_CLASS (filter)->filter_plane (filter, launcher, in, out);
}

gboolean
gst_cl_filter_is_interlaced (GstClFilter *filter, GstBuffer *buffer)
{
  GstVideoInterlaceMode mode =
      GST_VIDEO_FILTER (filter)->in_info.interlace_mode;

  return mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED ||
      (mode == GST_VIDEO_INTERLACE_MODE_MIXED &&
          GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED));
}

void
gst_cl_filter_process (GstClFilter *filter, GstClLauncher *launcher,
    GstBuffer *buffer, const GstClFrame *in, const GstClFrame *out)
{
  gst_cl_frame_filter (launcher, in, out,
      gst_cl_filter_is_interlaced (filter, buffer), filter_plane, filter);
}

static void
swap_bytes (
    GstClLauncher *launcher, const GstClPlane *in, const GstClPlane *out)
{
  gst_cl_launch (launcher, "swap_bytes",
      gst_cl_div_up (gst_cl_plane_row_words (in), 4), in->layout.height,
      GST_CL_IN (in), GST_CL_OUT (out));
}

/* Runs the filter, which sees little-endian samples only. */
static void
run_filter (GstClFilter *filter, GstBuffer *buffer, const GstClFrame *in,
    const GstClFrame *out)
{
  GstClFilterClass *klass = GST_CL_FILTER_GET_CLASS (filter);
  GstClLauncher *launcher = gst_cl_filter_get_private (filter)->launcher;

  if (!gst_cl_filter_is_big_endian (filter)) {
    klass->process (filter, launcher, buffer, in, out);
    return;
  }

  GstClFrame from = { 1, { gst_cl_launcher_new_plane (launcher, in->planes) } };
  GstClFrame to = { 1 };

  if (out)
    to.planes[0] = gst_cl_launcher_new_plane (launcher, out->planes);
  swap_bytes (launcher, in->planes, from.planes);
  klass->process (filter, launcher, buffer, &from, out ? &to : NULL);
  if (out)
    swap_bytes (launcher, to.planes, out->planes);
}

static void
draw_frame (GstClFilter *filter, GstBuffer *buffer, const GstClFrame *in,
    const GstClFrame *out)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  const GstVideoInfo *info = &GST_VIDEO_FILTER (filter)->in_info;
  GstClRegions *regions = &priv->regions;

  if (!regions->limited || regions->invert || !regions->has_reach ||
      regions->keeps_history) {
    run_filter (filter, buffer, in, out);
  } else {
    GstClRegion windows[GST_CL_MAX_WINDOWS];
    guint count = gst_cl_regions_find_windows (regions, info,
        gst_cl_launcher_get_device (priv->launcher)->shape, windows);

    for (guint i = 0; i < count; i++) {
      GstClFrame from = gst_cl_frame_in_window (in, &windows[i]);
      GstClFrame to = gst_cl_frame_in_window (out, &windows[i]);

      run_filter (filter, buffer, &from, &to);
    }
  }

  if (regions->limited && regions->current->len > 0)
    gst_cl_regions_restore (regions, priv->launcher, info, in, out);
}

/* Gives the filter a frame that passes untouched. One that is set to draw gets
 * it for its history's sake, and draws into scratch. */
static void
measure_frame (GstClFilter *filter, GstBuffer *buffer, const GstClFrame *in)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  const GstVideoInfo *info = &GST_VIDEO_FILTER (filter)->out_info;

  if (priv->effect == GST_CL_EFFECT_MEASURE) {
    run_filter (filter, buffer, in, NULL);
    return;
  }

  GstClFrame unused = gst_cl_frame_place (&priv->out_frame, info,
      gst_cl_launcher_new_block (
          priv->launcher, GST_CL_BLOCK_SCRATCH, info->size));
  run_filter (filter, buffer, in, &unused);
}

void
gst_cl_filter_launch_frame (GstClFilter *filter, GstClEffect effect,
    GstBuffer *inbuf, const GstClInput *input, const GstVideoInfo *info,
    GstClBlock *block)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  GstClFrame in =
      gst_cl_frame_place (&priv->in_frame, &input->info, input->block);
  GstClFrame out = gst_cl_frame_place (&priv->out_frame, info, block);

  if (effect == GST_CL_EFFECT_DRAW) {
    draw_frame (filter, inbuf, &in, &out);
    return;
  }

  if (effect == GST_CL_EFFECT_MEASURE)
    measure_frame (filter, inbuf, &in);
  for (guint i = 0; block && i < in.n_planes; i++)
    gst_cl_launcher_copy_plane (priv->launcher, &in.planes[i], &out.planes[i]);
}
