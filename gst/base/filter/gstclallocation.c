/* The base class's part in allocation queries.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/memory/gstclbufferpool.h"
#include "base/memory/gstclmemory.h"
#include "gstclfilter-private.h"

#define GST_CAT_DEFAULT gst_cl_filter_debug

/* The resident hint is no real meta: in a query, it says that frames may stay
 * on the device. Its tag makes most elements that touch pixels remove it.
 * Those that work in place pass it on, so the frames are watched too. */
static GType
resident_hint_api_get_type (void)
{
  static const gchar *tags[] = { GST_META_TAG_MEMORY_STR, NULL };
  static const gchar name[] = "GstClResidentMetaAPI";
  static gsize type;

  if (g_once_init_enter (&type)) {
    /* An application that asks for it has had to register it. */
    GType known = g_type_from_name (name);

    g_once_init_leave (
        &type, known ? known : gst_meta_api_type_register (name, tags));
  }
  return type;
}

/* A neighbour's message, during negotiation, may have led to a stop. */
static GstBufferPool *
new_pool (GstClFilterPrivate *priv, GstQuery *query, guint *size)
{
  GstCaps *caps;

  gst_query_parse_allocation (query, &caps, NULL);
  return priv->allocator
      ? gst_cl_buffer_pool_new (priv->allocator, caps, &priv->params, size)
      : NULL;
}

gboolean
gst_cl_filter_propose_allocation (
    GstBaseTransform *trans, GstQuery *decide_query, GstQuery *query)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (GST_CL_FILTER (trans));
  guint size;

  if (gst_base_transform_is_passthrough (trans))
    return gst_pad_peer_query (trans->srcpad, query);

  g_autoptr (GstBufferPool) pool = new_pool (priv, query, &size);
  if (!pool)
    return FALSE;

  /* A frame that is only measured, or has no region, travels on in upstream's
   * buffer, and a camera has few of those. */
  guint held = priv->effect == GST_CL_EFFECT_DRAW && !priv->regions.metas.labels
      ? 0
      : priv->downstream_holds;

  /* Without the allocator too, many elements would not use the pool. */
  gst_query_add_allocation_pool (query, pool, size, held, 0);
  gst_query_add_allocation_param (query, priv->allocator, &priv->params);
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  gst_query_add_allocation_meta (query, resident_hint_api_get_type (), NULL);
  return TRUE;
}

/* Kernels can only write our own memory, so downstream's pools go unused. */
gboolean
gst_cl_filter_decide_allocation (GstBaseTransform *trans, GstQuery *query)
{
  GstClFilterPrivate *priv = gst_cl_filter_get_private (GST_CL_FILTER (trans));
  GstAllocationParams asked = { 0 };
  guint size;

  priv->downstream_takes_meta =
      gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  priv->downstream_is_resident = gst_query_find_allocation_meta (
      query, resident_hint_api_get_type (), NULL);
  GST_DEBUG_OBJECT (trans, "downstream takes video meta: %d, is resident: %d",
      priv->downstream_takes_meta, priv->downstream_is_resident);

  g_autoptr (GstBufferPool) offered = NULL;
  priv->downstream_holds = 0;
  if (gst_query_get_n_allocation_pools (query) > 0) {
    gst_query_parse_nth_allocation_pool (
        query, 0, &offered, NULL, &priv->downstream_holds, NULL);
  }
  /* A tee passes on what all its branches take, but none of their pools. */
  priv->downstream_shares = priv->downstream_is_resident && !offered;

  if (gst_query_get_n_allocation_params (query) > 0)
    gst_query_parse_nth_allocation_param (query, 0, NULL, &asked);
  if (asked.align >= GST_CL_PAGE) {
    GST_ELEMENT_WARNING (trans, RESOURCE, SETTINGS,
        ("Downstream wants frames aligned to %" G_GSIZE_FORMAT
         " bytes, and gets %d. Put an element that copies them in between.",
            asked.align + 1, GST_CL_PAGE),
        (NULL));
  }
  asked.align &= GST_CL_PAGE - 1;
  priv->params = (GstAllocationParams){
    .flags = asked.flags & GST_CL_ZERO_FLAGS,
    .align = asked.align,
    .prefix =
        GST_ROUND_UP_N (asked.prefix, MAX (asked.align + 1, GST_CL_ALIGNMENT)),
    .padding = asked.padding,
  };

  g_autoptr (GstBufferPool) pool = new_pool (priv, query, &size);
  if (!pool)
    return FALSE;

  while (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_remove_nth_allocation_pool (query, 0);
  gst_query_add_allocation_pool (query, pool, size, 0, 0);
  return TRUE;
}

gboolean
gst_cl_filter_can_pass_on (GstClFilter *filter, GstBuffer *buffer)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER (filter)->in_info;

  return gst_cl_filter_get_private (filter)->downstream_takes_meta
      ? !gst_cl_buffer_is_cropped (buffer, info)
      : gst_cl_buffer_is_plain (buffer, info);
}
