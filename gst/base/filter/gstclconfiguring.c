/* Readies a filter for its settings and caps, and chooses passthrough.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclfilter-private.h"

#define GST_CAT_DEFAULT gst_cl_filter_debug

/* A failure ends the stream at the next frame: the caps are not to blame. */
void
gst_cl_filter_configure (GstClFilter *filter)
{
  GstClFilterClass *klass = GST_CL_FILTER_GET_CLASS (filter);
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);
  GstVideoFilter *video = GST_VIDEO_FILTER (filter);
  GstClPicture *picture = &priv->in_picture;
  GstClComponents components = GST_CL_COMPONENTS_ALL;

  GST_DEBUG_OBJECT (filter, "configuring: %" GST_PTR_FORMAT, priv->latched);
  if (g_object_class_find_property (G_OBJECT_CLASS (klass), "components"))
    gst_cl_filter_get (filter, "components", &components, NULL);
  gst_cl_picture_init (picture, &video->in_info, components);
  gst_cl_picture_init (&priv->out_picture, &video->out_info, components);

  GstClPicture bytes = gst_cl_picture_as_bytes (picture);
  gst_cl_launcher_begin_configure (priv->launcher);
  gst_cl_regions_configure (&priv->regions, filter);
  gst_cl_launcher_load (priv->launcher, "common/copy", &bytes);
  if (priv->regions.limited)
    gst_cl_launcher_load (priv->launcher, "common/restore", &bytes);
  if (gst_cl_is_big_endian (&video->in_info))
    gst_cl_launcher_load (priv->launcher, "common/swap", picture);
  if (gst_cl_is_big_endian (&video->out_info))
    gst_cl_launcher_load (priv->launcher, "common/swap", &priv->out_picture);
  if (klass->program)
    gst_cl_launcher_load (priv->launcher, klass->program, picture);
  priv->effect = klass->configure
      ? klass->configure (filter, priv->launcher, picture)
      : GST_CL_EFFECT_DRAW;

  if (priv->effect == GST_CL_EFFECT_DRAW && !gst_cl_picture_has_lanes (picture))
    priv->effect = GST_CL_EFFECT_NONE;
  priv->configured = TRUE;
}

gboolean
gst_cl_filter_is_idle (GstClFilter *filter)
{
  const GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);

  return priv->effect == GST_CL_EFFECT_NONE && priv->held.length == 0 &&
      !GST_CL_FILTER_GET_CLASS (filter)->keeps_pools;
}

void
gst_cl_filter_before_transform (GstBaseTransform *trans, GstBuffer *buffer)
{
  GstClFilter *filter = GST_CL_FILTER (trans);
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);

  if (trans->segment.format == GST_FORMAT_TIME) {
    GstClockTime time = gst_segment_to_stream_time (
        &trans->segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer));

    if (GST_CLOCK_TIME_IS_VALID (time))
      gst_object_sync_values (GST_OBJECT (filter), time);
  }

  if (!GST_VIDEO_FILTER (filter)->negotiated)
    return;

  GstClEffect old_effect = priv->effect;
  gst_cl_filter_latch_settings (filter);
  if (!priv->configured)
    gst_cl_filter_configure (filter);
  if (priv->regions.limited && gst_cl_buffer_has_frame (buffer)) {
    gst_cl_regions_advance (
        &priv->regions, buffer, &GST_VIDEO_FILTER (filter)->in_info);
  }

  gboolean was_passthrough = gst_base_transform_is_passthrough (trans);
  gboolean passthrough = gst_cl_filter_is_idle (filter) &&
      (was_passthrough || gst_cl_filter_can_pass_on (filter, buffer));
  if (passthrough != was_passthrough) {
    GST_DEBUG_OBJECT (filter, "passthrough: %d", passthrough);
    gst_base_transform_set_passthrough (trans, passthrough);
    gst_base_transform_reconfigure_src (trans);
  }

  /* Our neighbours chose their memory for the other state. */
  if (passthrough != was_passthrough || priv->effect != old_effect)
    gst_base_transform_reconfigure_sink (trans);
}
