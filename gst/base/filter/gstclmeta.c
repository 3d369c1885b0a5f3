/* Copies and drops metas, without losing object detections.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeta.h"

#ifdef HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define LOST_DETECTIONS "GstClLostDetectionsMeta"

gboolean
gst_cl_meta_is_analytics (const GstMeta *meta)
{
  return g_str_equal (
      g_type_name (meta->info->api), "GstAnalyticsRelationMetaAPI");
}

gboolean
gst_cl_meta_stands_for_detections (GstMeta *meta)
{
  return gst_cl_meta_is_analytics (meta) ||
      (gst_meta_info_is_custom (meta->info) &&
          gst_custom_meta_has_name ((GstCustomMeta *) meta, LOST_DETECTIONS));
}

gboolean
gst_cl_meta_has_tag (const GstMeta *meta, const gchar *tag)
{
  return gst_meta_api_type_has_tag (meta->info->api, g_quark_from_string (tag));
}

void
gst_cl_meta_drop (GstMeta **meta)
{
  /* An upstream pool locks the metas that it put on its buffers. */
  GST_META_FLAG_UNSET (*meta, GST_META_FLAG_LOCKED);
  *meta = NULL;
}

static gboolean
drop_colour_meta (GstBuffer *buffer, GstMeta **meta, gpointer unused)
{
  /* The video meta has the tag too, but is the output's own. */
  if ((*meta)->info->api != GST_VIDEO_META_API_TYPE &&
      gst_cl_meta_has_tag (*meta, GST_META_TAG_VIDEO_COLORSPACE_STR))
    gst_cl_meta_drop (meta);
  return TRUE;
}

void
gst_cl_buffer_drop_colour_metas (GstBuffer *buffer)
{
  gst_buffer_foreach_meta (buffer, drop_colour_meta, NULL);
}

void
gst_cl_meta_copy_detections (
    GstMeta *meta, GstBuffer *to, GstClBoxFunc func, gconstpointer data)
{
#ifdef HAVE_GST_ANALYTICS
  GstAnalyticsRelationMeta *all = gst_buffer_get_analytics_relation_meta (to);
  GstAnalyticsODMtd detection, added;
  gpointer state = NULL;

  if (!all)
    all = gst_buffer_add_analytics_relation_meta (to);

  while (gst_analytics_relation_meta_iterate ((GstAnalyticsRelationMeta *) meta,
      &state, gst_analytics_od_mtd_get_mtd_type (), &detection)) {
    GstVideoRectangle boxes[GST_CL_MAX_BOXES];
    gfloat confidence;

    if (!gst_analytics_od_mtd_get_location (&detection, &boxes->x, &boxes->y,
            &boxes->w, &boxes->h, &confidence))
      continue;

    guint count = func ? func (boxes[0], boxes, data) : 1;
    for (const GstVideoRectangle *box = boxes; box < boxes + count; box++) {
      gst_analytics_relation_meta_add_od_mtd (all,
          gst_analytics_od_mtd_get_obj_type (&detection), box->x, box->y,
          box->w, box->h, confidence, &added);
    }
  }
#else
  static const gchar *tags[] = { NULL };
  static const GstMetaInfo *mark;

  if (g_once_init_enter (&mark)) {
    g_once_init_leave (&mark,
        gst_meta_register_custom (LOST_DETECTIONS, tags, NULL, NULL, NULL));
  }
  gst_buffer_add_custom_meta (to, LOST_DETECTIONS);
#endif
}

static void
copy_analytics (GstMeta *meta, GstBuffer *from, GstBuffer *to)
{
  GstVideoInfo unit = { .width = 1, .height = 1 };
  GstVideoMetaTransform same_size = { &unit, &unit };

  /* Before 1.28, GStreamer refuses a second detector's meta. */
  if (!GST_CHECK_VERSION (1, 28, 0) &&
      gst_buffer_get_meta (to, meta->info->api)) {
    gst_cl_meta_copy_detections (meta, to, NULL, NULL);
    return;
  }

  /* GStreamer 1.28.0 to 1.28.2 lose detections in a copy, but can scale them.
   */
  meta->info->transform_func (
      to, meta, from, gst_video_meta_transform_scale_get_quark (), &same_size);
}

void
gst_cl_meta_copy (GstMeta *meta, GstBuffer *from, GstBuffer *to)
{
  GstMetaTransformCopy whole = { FALSE, 0, -1 };

  if (!meta->info->transform_func)
    return;

  if (gst_cl_meta_is_analytics (meta))
    copy_analytics (meta, from, to);
  else
    meta->info->transform_func (
        to, meta, from, _gst_meta_transform_copy, &whole);
}
