/* Has a filter launch its kernels for a frame, or for the regions of one.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclfilter-private.h"

gboolean
gst_cl_is_big_endian (const GstVideoInfo *info)
{
  return GST_VIDEO_INFO_FORMAT (info) == GST_VIDEO_FORMAT_GRAY16_BE;
}

static void
filter_picture (GstClLauncher *launcher, const GstClPicture *in,
    const GstClPicture *out, gpointer filter)
{
  GST_CL_FILTER_GET_CLASS (filter)->filter_picture (filter, launcher, in, out);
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
    GstBuffer *buffer, const GstClPicture *in, const GstClPicture *out)
{
  gst_cl_filter_picture (
      launcher, in, out, in->is_interlaced, filter_picture, filter);
}

static void
swap_bytes (
    GstClLauncher *launcher, const GstClPicture *in, const GstClPicture *out)
{
  GstClSize size = gst_cl_picture_get_size (in);

  gst_cl_launch (launcher, "swap_bytes", gst_cl_div_up (size.row_words, 4),
      size.height, GST_CL_IN (in), GST_CL_OUT (out));
}

/* Runs the filter, which sees little-endian samples only. */
static void
run_filter (GstClFilter *filter, GstBuffer *buffer, const GstClPicture *in,
    const GstClPicture *out)
{
  GstClFilterClass *klass = GST_CL_FILTER_GET_CLASS (filter);
  GstClLauncher *launcher = gst_cl_filter_get_private (filter)->launcher;
  const GstVideoFilter *video = GST_VIDEO_FILTER (filter);
  gboolean swaps_in = gst_cl_is_big_endian (&video->in_info);
  gboolean swaps_out = out && gst_cl_is_big_endian (&video->out_info);
  GstClPicture from, to;

  if (swaps_in) {
    from = gst_cl_launcher_new_picture (launcher, in);
    swap_bytes (launcher, in, &from);
  }
  if (swaps_out)
    to = gst_cl_launcher_new_picture (launcher, out);
  klass->process (
      filter, launcher, buffer, swaps_in ? &from : in, swaps_out ? &to : out);
  if (swaps_out)
    swap_bytes (launcher, &to, out);
}

static void
draw_frame (GstClFilter *filter, GstBuffer *buffer, const GstClPicture *in,
    const GstClPicture *out)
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
      GstClPicture from = gst_cl_picture_in_window (in, &windows[i]);
      GstClPicture to = gst_cl_picture_in_window (out, &windows[i]);

      run_filter (filter, buffer, &from, &to);
    }
  }

  if (regions->limited && regions->current->len > 0)
    gst_cl_regions_restore (regions, priv->launcher, info, in, out);
}

/* Gives the filter a frame that passes untouched. One that is set to draw gets
 * it for its history's sake, and draws into scratch. */
static void
measure_frame (GstClFilter *filter, GstBuffer *buffer, const GstClPicture *in)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);

  if (priv->effect == GST_CL_EFFECT_MEASURE || !priv->regions.limited) {
    run_filter (filter, buffer, in, NULL);
    return;
  }

  GstClPicture unused =
      gst_cl_launcher_new_picture (priv->launcher, &priv->out_picture);
  run_filter (filter, buffer, in, &unused);
}

void
gst_cl_filter_launch_frame (GstClFilter *filter, GstClEffect effect,
    GstBuffer *inbuf, const GstClInput *input, const GstVideoInfo *info,
    GstClBlock *block)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  GstClPicture in =
      gst_cl_picture_place (&priv->in_picture, &input->info, input->block);
  GstClPicture out = gst_cl_picture_place (&priv->out_picture, info, block);

  in.is_interlaced = gst_cl_filter_is_interlaced (filter, inbuf);
  if (effect == GST_CL_EFFECT_MEASURE)
    measure_frame (filter, inbuf, &in);
  if (!block)
    return;

  if (effect == GST_CL_EFFECT_DRAW)
    draw_frame (filter, inbuf, &in, &out);
  else
    gst_cl_copy_picture (priv->launcher, &in, &out);
  gst_cl_clear_padding (priv->launcher, &out);
}
