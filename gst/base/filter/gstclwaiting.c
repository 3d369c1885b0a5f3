/* Where the streaming thread waits for the compiler, and for its messages. A
 * flush or a stop ends each wait.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclfilter-private.h"

#define POLL_US (10 * G_TIME_SPAN_MILLISECOND)

gboolean
gst_cl_filter_is_flushing (GstClFilter *filter)
{
  GstPad *pad = GST_BASE_TRANSFORM_SINK_PAD (filter);

  GST_OBJECT_LOCK (pad);
  gboolean flushing = GST_PAD_IS_FLUSHING (pad);
  GST_OBJECT_UNLOCK (pad);

  return flushing;
}

static void
take_correction (GstClFilter *filter)
{
  if (!GST_CL_FILTER_GET_CLASS (filter)->builds_may_not_end ||
      gst_base_transform_is_passthrough (GST_BASE_TRANSFORM (filter)))
    return;

  gst_cl_filter_latch_settings (filter);
  if (!gst_cl_filter_get_private (filter)->configured)
    gst_cl_filter_configure (filter);
}

gboolean
gst_cl_filter_wait_for_kernels (GstClFilter *filter, GError **error)
{
  GstClKernels *kernels = gst_cl_launcher_get_kernels (
      gst_cl_filter_get_private (filter)->launcher);

  for (;;) {
    GstClKernelsState state = gst_cl_kernels_wait (kernels, POLL_US, error);

    if (state == GST_CL_KERNELS_REGROUPED)
      gst_cl_filter_configure (filter);
    else if (state != GST_CL_KERNELS_BUILDING ||
        gst_cl_filter_is_flushing (filter))
      return state == GST_CL_KERNELS_READY;
    else
      take_correction (filter);
  }
}

void
gst_cl_filter_wait_for_results (GstClFilter *filter)
{
  GstClResults *results = gst_cl_launcher_get_results (
      gst_cl_filter_get_private (filter)->launcher);

  while (!gst_cl_results_wait (results, POLL_US) &&
      !gst_cl_filter_is_flushing (filter))
    continue;
}

void
gst_cl_filter_keep_pace (GstClFilter *filter)
{
  GstClResults *results = gst_cl_launcher_get_results (
      gst_cl_filter_get_private (filter)->launcher);
  gint64 waited = 0;

  /* A source posts SEGMENT_DONE before any event could tell us to catch up. */
  if (GST_BASE_TRANSFORM (filter)->segment.flags & GST_SEGMENT_FLAG_SEGMENT)
    gst_cl_filter_wait_for_results (filter);

  while (!gst_cl_results_throttle (results, waited, POLL_US) &&
      !gst_cl_filter_is_flushing (filter))
    waited += POLL_US;
}

/* A file can wait for the compiler when its settings change; a camera cannot.
 */
void
gst_cl_filter_build_spares (GstClFilter *filter)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (filter);

  if (!priv->liveness_is_known) {
    g_autoptr (GstQuery) query = gst_query_new_latency ();

    priv->liveness_is_known = TRUE;
    priv->is_live = FALSE;
    if (gst_pad_peer_query (GST_BASE_TRANSFORM_SINK_PAD (filter), query))
      gst_query_parse_latency (query, &priv->is_live, NULL, NULL);
  }
  if (priv->is_live)
    gst_cl_kernels_build_spares (gst_cl_launcher_get_kernels (priv->launcher));
}
