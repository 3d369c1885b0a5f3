/* The region properties, and the regions that they give each frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/filter/gstclfilter-private.h"
#include "gstclpolygontext.h"

#include <string.h>

#define MAX_MARGIN 4096
#define MAX_SCALE 8
#define MAX_HOLD 1000

/* For a filter that hides. A detector's box cuts off hair and chin, and it
 * misses a face that turns for up to half a second. */
#define HIDING_SCALE 1.3
#define HIDING_HOLD 15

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

static gboolean
check_polygons (const gchar *text, const GstStructure *settings, GError **error)
{
  g_autoptr (GPtrArray) polygons = gst_cl_polygons_parse (text, error);

  return polygons != NULL;
}

void
gst_cl_filter_class_install_regions (GstClFilterClass *klass)
{
  gst_cl_filter_class_install_text (klass, "region", "Region",
      "Rectangles to work on: x,y,width,height in pixels or with %, split by "
      "\";\"",
      NULL, check_rectangles);
  gst_cl_filter_class_install_text (klass, "region-polygon", "Region polygon",
      "Polygons to work on: x,y,x,y,... in pixels, with % or from 0 to 1, "
      "split by \";\"",
      NULL, check_polygons);
  gst_cl_filter_class_install_text (klass, "region-meta", "Region meta",
      "The metas of each frame whose rectangles to work on: * for all, or "
      "labels split by commas",
      klass->hides ? "*" : NULL, check_labels);
  gst_cl_filter_class_install_property (klass,
      g_param_spec_double ("region-scale", "Region scale",
          "Enlarges each meta's rectangle about its centre", 1, MAX_SCALE,
          klass->hides ? HIDING_SCALE : 1, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (klass,
      g_param_spec_int ("region-hold", "Region hold",
          "Frames for which a meta's rectangle stays after it was last seen", 0,
          MAX_HOLD, klass->hides ? HIDING_HOLD : 0, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (klass,
      g_param_spec_int ("region-margin", "Region margin",
          "Pixels added on every side of a region", 0, MAX_MARGIN, 0,
          GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (klass,
      g_param_spec_boolean ("region-invert", "Region invert",
          "Filter everything but the regions", FALSE, GST_CL_PARAM_FLAGS));
}

/* A camera often changes its size while it is stopped. */
void
gst_cl_regions_stop (GstClRegions *regions)
{
  gst_cl_region_mask_clear (&regions->mask);
  regions->shows_only_places = FALSE;
  if (regions->rectangles.missing || regions->polygons.missing ||
      !regions->hides)
    gst_cl_regions_clear (regions);
}

void
gst_cl_regions_clear (GstClRegions *regions)
{
  gst_cl_region_mask_clear (&regions->mask);
  gst_cl_fixed_regions_clear (&regions->rectangles);
  gst_cl_fixed_regions_clear (&regions->polygons);
  gst_cl_meta_regions_forget (&regions->metas);
  g_strfreev (regions->metas.labels);
  g_clear_pointer (&regions->current, g_array_unref);
  *regions = (GstClRegions){ 0 };
}

static void
choose_labels_to_hide (GstClRegions *regions, gboolean has_places)
{
  GStrv *labels = &regions->metas.labels;

  /* Whoever shows only a door does not mean the default to show all faces, not
   * even once the door is taken away. */
  regions->shows_only_places =
      regions->invert && (has_places || regions->shows_only_places);
  if (*labels && regions->shows_only_places &&
      g_strv_contains ((gpointer) *labels, "*"))
    g_clear_pointer (labels, g_strfreev);

  /* "face plate" may be one label or two. */
  if (*labels && !(*labels)[1] && strchr (**labels, ' ') && !regions->invert) {
    g_autofree gchar *words = g_strdelimit (g_strdup (**labels), " ", ',');
    g_autofree gchar *both = g_strjoin (",", **labels, words, NULL);

    g_strfreev (*labels);
    *labels = gst_cl_labels_parse (both, NULL);
  }
}

void
gst_cl_regions_configure (GstClRegions *regions, GstClFilter *filter)
{
  const gchar *rectangles = NULL, *polygons = NULL, *labels = NULL;
  GstClMetaRegions *metas = &regions->metas;

  if (g_object_class_find_property (G_OBJECT_GET_CLASS (filter), "region")) {
    gst_cl_filter_get (filter, "region", &rectangles, "region-polygon",
        &polygons, "region-meta", &labels, "region-scale", &metas->scale,
        "region-hold", &metas->hold, "region-margin", &regions->margin,
        "region-invert", &regions->invert, NULL);
  }
  if (!rectangles && !polygons && !labels) {
    gst_cl_regions_clear (regions);
    return;
  }

  regions->limited = TRUE;
  regions->hides = GST_CL_FILTER_GET_CLASS (filter)->hides;
  regions->covers_all = regions->hides && gst_cl_filter_has_bad_text (filter);
  regions->keeps_history = regions->has_reach = FALSE;
  regions->reach_x = regions->reach_y = 0;
  gst_cl_fixed_regions_set_text (&regions->rectangles, rectangles);
  gst_cl_fixed_regions_set_text (&regions->polygons, polygons);
  g_strfreev (metas->labels);
  metas->labels = labels ? gst_cl_labels_parse (labels, NULL) : NULL;
  if (!regions->current)
    regions->current = g_array_new (FALSE, FALSE, sizeof (GstClRegion));

  if (regions->hides)
    choose_labels_to_hide (regions, rectangles || polygons);
  regions->invert |= regions->covers_all;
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

gboolean
gst_cl_filter_may_get_polygons (GstClFilter *filter)
{
  const GstClRegions *regions = &gst_cl_filter_get_private (filter)->regions;

  return regions->polygons.text && !regions->invert;
}

void
gst_cl_regions_advance (
    GstClRegions *regions, GstBuffer *buffer, const GstVideoInfo *info)
{
  gst_cl_meta_regions_advance (&regions->metas, buffer, regions->margin, info);
  gst_cl_fixed_regions_update (
      &regions->rectangles, FALSE, regions->margin, regions->hides, info);
  /* A mask knows its polygons by their addresses, which new ones may reuse. */
  if (gst_cl_fixed_regions_update (
          &regions->polygons, TRUE, regions->margin, regions->hides, info))
    gst_cl_region_mask_clear (&regions->mask);
}

static void
add_region (GstClRegions *regions, GstClRegion region, gboolean interlaced)
{
  region.interlaced = interlaced;
  g_array_append_val (regions->current, region);
}

static void
add_fixed (GstClRegions *regions, const GstClFixedRegions *fixed,
    GstClLauncher *launcher, gboolean interlaced)
{
  gboolean are_polygons = fixed == &regions->polygons;

  if (regions->hides && fixed->missing) {
    gst_cl_launcher_fail (launcher, GST_CL_ERROR_SETTINGS,
        "%s %u of \"%s\" has no pixel in the picture, which is %dx%d. Count "
        "from its top left corner, in its pixels or with %%.",
        are_polygons ? "Polygon" : "Rectangle", fixed->missing,
        are_polygons ? "region-polygon" : "region", fixed->meant_width,
        fixed->meant_height);
  }
  for (guint i = 0; fixed->regions && i < fixed->regions->len; i++) {
    add_region (
        regions, g_array_index (fixed->regions, GstClRegion, i), interlaced);
  }
}

gboolean
gst_cl_regions_collect (
    GstClRegions *regions, GstClLauncher *launcher, gboolean interlaced)
{
  const GArray *sightings = regions->metas.sightings;

  if (!regions->limited)
    return TRUE;

  g_array_set_size (regions->current, 0);
  if (regions->covers_all)
    return TRUE;

  add_fixed (regions, &regions->rectangles, launcher, interlaced);
  add_fixed (regions, &regions->polygons, launcher, interlaced);
  for (guint i = 0; sightings && i < sightings->len; i++) {
    add_region (regions, g_array_index (sightings, GstClSighting, i).region,
        interlaced);
  }

  /* The faces would otherwise show. */
  if (regions->metas.is_blind) {
    gst_cl_launcher_fail (launcher, GST_CL_ERROR_SETTINGS,
        "\"region-meta\" cannot read the frames' object detections, because "
        "the plugin was built without GStreamer's analytics library. Build it "
        "with -Danalytics=enabled.");
  }
  return regions->invert || regions->current->len > 0;
}
