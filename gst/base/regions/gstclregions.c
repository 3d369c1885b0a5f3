/* The region properties, and the rectangles that they give each frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/filter/gstclfilter-private.h"
#include "base/filter/gstclmeta.h"
#include "gstclregiontext.h"

#ifdef HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define GST_CAT_DEFAULT gst_cl_filter_debug

#define MAX_MARGIN 4096

static gboolean
check_rectangles (
    const gchar *text, const GstStructure *settings, GError **error)
{
  g_autoptr (GArray) rectangles = gst_cl_rectangles_parse (text, error);

  return rectangles != NULL;
}

static gboolean
check_labels (const gchar *text, const GstStructure *settings, GError **error)
{
  g_auto (GStrv) labels = gst_cl_labels_parse (text, error);

  return labels != NULL;
}

void
gst_cl_filter_class_install_regions (GstClFilterClass *klass)
{
  gst_cl_filter_class_install_text (klass, "region", "Region",
      "Filter only these rectangles: x,y,width,height in pixels, split by "
      "\";\"",
      check_rectangles);
  gst_cl_filter_class_install_text (klass, "region-meta", "Region meta",
      "Filter only the rectangles of each frame's metas, and of \"region\": * "
      "for all, or labels split by commas",
      check_labels);
  gst_cl_filter_class_install_property (klass,
      g_param_spec_int ("region-margin", "Region margin",
          "Pixels added on every side of a region", 0, MAX_MARGIN, 0,
          GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (klass,
      g_param_spec_boolean ("region-invert", "Region invert",
          "Filter everything but the regions", FALSE, GST_CL_PARAM_FLAGS));
}

static void
clear_settings (GstClRegions *regions)
{
  g_clear_pointer (&regions->fixed, g_array_unref);
  g_clear_pointer (&regions->labels, g_strfreev);
  g_clear_pointer (&regions->current, g_array_unref);
  regions->keeps_history = regions->has_reach = FALSE;
  regions->reach_x = regions->reach_y = 0;
}

void
gst_cl_regions_clear (GstClRegions *regions)
{
  clear_settings (regions);
  for (guint i = 0; i < GST_CL_KEPT_TABLES; i++)
    gst_cl_region_mask_clear (&regions->masks[i]);
  *regions = (GstClRegions){ 0 };
}

void
gst_cl_regions_configure (GstClRegions *regions, GstClFilter *filter)
{
  const gchar *rectangles = NULL, *labels = NULL;

  if (g_object_class_find_property (G_OBJECT_GET_CLASS (filter), "region")) {
    gst_cl_filter_get (filter, "region", &rectangles, "region-meta", &labels,
        "region-margin", &regions->margin, "region-invert", &regions->invert,
        NULL);
  }
  if (!rectangles && !labels) {
    gst_cl_regions_clear (regions);
    return;
  }

  clear_settings (regions);
  regions->limited = TRUE;
  regions->fixed =
      rectangles ? gst_cl_rectangles_parse (rectangles, NULL) : NULL;
  regions->labels = labels ? gst_cl_labels_parse (labels, NULL) : NULL;
  regions->current = g_array_new (FALSE, FALSE, sizeof (GstClRegion));
}

void
gst_cl_filter_add_reach (
    GstClFilter *filter, const GstClPlane *plane, gint x, gint y)
{
  GstClRegions *regions = &gst_cl_filter_get_private (filter)->regions;

  regions->has_reach = TRUE;
  if (plane->lanes) {
    regions->reach_x = MAX (regions->reach_x, x * plane->sub_x);
    regions->reach_y = MAX (regions->reach_y, y * plane->sub_y);
  }
}

void
gst_cl_filter_keep_history (GstClFilter *filter)
{
  gst_cl_filter_get_private (filter)->regions.keeps_history = TRUE;
}

const GArray *
gst_cl_filter_get_regions (GstClFilter *filter)
{
  const GstClRegions *regions = &gst_cl_filter_get_private (filter)->regions;

  return regions->invert ? NULL : regions->current;
}

typedef struct {
  GstClFilter *filter;
  GstClRegions *regions;
  gboolean interlaced;
} Collector;

/* 64 bits hold any sum of a meta's numbers. */
static void
add_region (const Collector *collector, gint64 x, gint64 y, gint64 width,
    gint64 height, GQuark label)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER (collector->filter)->in_info;
  gint margin = collector->regions->margin;
  gint64 left = MAX (x - margin, 0), top = MAX (y - margin, 0);
  gint64 right = MIN (x + width + margin, info->width);
  gint64 bottom = MIN (y + height + margin, info->height);

  if (left < right && top < bottom) {
    GstClRegion region = { (gint) left, (gint) top, (gint) (right - left),
      (gint) (bottom - top), label, collector->interlaced };

    g_array_append_val (collector->regions->current, region);
  }
}

static gboolean
is_wanted (const Collector *collector, GQuark label)
{
  const gchar *const *labels = (gpointer) collector->regions->labels;

  if (g_strv_contains (labels, "*"))
    return TRUE;

  g_autofree gchar *folded =
      gst_cl_label_fold (label ? g_quark_to_string (label) : "");
  if (g_strv_contains (labels, folded))
    return TRUE;

  GST_DEBUG ("leaving out a meta with the label \"%s\"", folded);
  return FALSE;
}

#ifdef HAVE_GST_ANALYTICS
static void
add_detections (const Collector *collector, GstAnalyticsRelationMeta *meta)
{
  GstAnalyticsODMtd detection;
  gpointer state = NULL;

  while (gst_analytics_relation_meta_iterate (
      meta, &state, gst_analytics_od_mtd_get_mtd_type (), &detection)) {
    GQuark label = gst_analytics_od_mtd_get_obj_type (&detection);
    gint x, y, width, height;
    gfloat confidence;

    if (is_wanted (collector, label) &&
        gst_analytics_od_mtd_get_location (
            &detection, &x, &y, &width, &height, &confidence))
      add_region (collector, x, y, width, height, label);
  }
}
#else
/* The faces would otherwise show. */
static void
refuse_detections (const Collector *collector)
{
  gst_cl_launcher_fail (gst_cl_filter_get_private (collector->filter)->launcher,
      GST_CL_ERROR_SETTINGS,
      "\"region-meta\" cannot read the frames' object detections, because the "
      "plugin was built without GStreamer's analytics library. Build it with "
      "-Danalytics=enabled.");
}
#endif

static void
add_meta (const Collector *collector, GstMeta *meta)
{
  if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
    const GstVideoRegionOfInterestMeta *roi = (gpointer) meta;

    /* A box that starts left of the picture or above it has wrapped round. */
    if (is_wanted (collector, roi->roi_type)) {
      add_region (collector, (gint32) roi->x, (gint32) roi->y, roi->w, roi->h,
          roi->roi_type);
    }
  }
#ifdef HAVE_GST_ANALYTICS
  if (meta->info->api == GST_ANALYTICS_RELATION_META_API_TYPE)
    add_detections (collector, (GstAnalyticsRelationMeta *) meta);
#else
  if (gst_cl_meta_stands_for_detections (meta))
    refuse_detections (collector);
#endif
}

gboolean
gst_cl_regions_collect (GstClRegions *regions, GstClFilter *filter,
    GstBuffer *buffer, gboolean interlaced)
{
  Collector collector = { filter, regions, interlaced };
  gpointer state = NULL;
  GstMeta *meta;

  if (!regions->limited)
    return TRUE;

  g_array_set_size (regions->current, 0);
  for (guint i = 0; regions->fixed && i < regions->fixed->len; i++) {
    const GstClRectangle *fixed =
        &g_array_index (regions->fixed, GstClRectangle, i);

    add_region (&collector, fixed->x, fixed->y, fixed->width, fixed->height, 0);
  }
  while (regions->labels && (meta = gst_buffer_iterate_meta (buffer, &state)))
    add_meta (&collector, meta);

  return regions->invert || regions->current->len > 0;
}
