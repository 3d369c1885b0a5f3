/* The regions of "region" and "region-polygon".
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclfixedregions.h"

#include "gstclpolygon.h"
#include "gstclpolygontext.h"

typedef struct {
  const GstVideoInfo *info;
  GstClSide width, height;
  gint margin;
} Frame;

void
gst_cl_fixed_regions_clear (GstClFixedRegions *self)
{
  g_free (self->text);
  g_clear_pointer (&self->regions, g_array_unref);
  *self = (GstClFixedRegions){ 0 };
}

void
gst_cl_fixed_regions_set_text (GstClFixedRegions *self, const gchar *text)
{
  if (g_strcmp0 (self->text, text) != 0) {
    gst_cl_fixed_regions_clear (self);
    self->text = g_strdup (text);
  }
}

static void
clear_region (gpointer region)
{
  GArray *pieces = (GArray *) ((GstClRegion *) region)->pieces;

  g_clear_pointer (&pieces, g_array_unref);
}

static gboolean
place_rectangle (
    GstClRegion *region, const GstClRectangle *rectangle, const Frame *frame)
{
  return gst_cl_region_init (region,
      gst_cl_rectangle_to_pixels (rectangle, frame->width, frame->height),
      frame->margin, frame->info);
}

static gssize
measure_extent (const GstClPoint *points, guint count)
{
  GstClPoint low, high;

  gst_cl_polygon_get_bounds (points, count, &low, &high);
  return (gssize) MIN (MAX (high.x - low.x, high.y - low.y), G_MAXINT / 2);
}

static gboolean
place_polygon (GstClRegion *region, const GArray *numbers, const Frame *frame)
{
  const GstClMeasure *measures = (const GstClMeasure *) numbers->data;
  g_autofree GstClPoint *points = g_new (GstClPoint, numbers->len / 2);
  GstClEdges box = { G_MAXINT, G_MAXINT, 0, 0 };

  for (gsize i = 0; i < numbers->len / 2; i++) {
    points[i].x = gst_cl_measure_to_pixels (measures[2 * i], frame->width);
    points[i].y = gst_cl_measure_to_pixels (measures[2 * i + 1], frame->height);
  }

  g_autoptr (GArray) pieces = gst_cl_polygon_fill (
      points, numbers->len / 2, frame->margin, frame->info);
  for (guint i = 0; i < pieces->len; i++) {
    GstVideoRectangle piece = g_array_index (pieces, GstVideoRectangle, i);

    box = (GstClEdges){ MIN (box.left, piece.x), MIN (box.top, piece.y),
      MAX (box.right, piece.x + piece.w), MAX (box.bottom, piece.y + piece.h) };
  }
  if (!gst_cl_region_init (region, box, 0, frame->info))
    return FALSE;

  region->extent = MAX (region->extent,
      measure_extent (points, numbers->len / 2) + 2 * (gssize) frame->margin);
  region->pieces = g_steal_pointer (&pieces);
  return TRUE;
}

/* Returns the number of the first that has no pixel, or 0. */
static guint
place_all (GstClFixedRegions *self, gboolean are_polygons, const Frame *frame)
{
  g_autoptr (GPtrArray) polygons =
      are_polygons ? gst_cl_polygons_parse (self->text, NULL) : NULL;
  g_autoptr (GArray) rectangles =
      are_polygons ? NULL : gst_cl_rectangles_parse (self->text, NULL);
  guint count = are_polygons ? polygons->len : rectangles->len, missing = 0;

  for (guint i = 0; i < count; i++) {
    GstClRegion region;
    gboolean is_placed = are_polygons
        ? place_polygon (&region, polygons->pdata[i], frame)
        : place_rectangle (
              &region, &g_array_index (rectangles, GstClRectangle, i), frame);

    if (is_placed)
      g_array_append_val (self->regions, region);
    else if (!missing)
      missing = i + 1;
  }
  return missing;
}

gboolean
gst_cl_fixed_regions_update (GstClFixedRegions *self, gboolean are_polygons,
    gint margin, gboolean follow_size, const GstVideoInfo *info)
{
  gboolean is_first = !self->regions;

  if (!self->text ||
      (!is_first && self->width == info->width &&
          self->height == info->height && self->margin == margin))
    return FALSE;

  self->width = info->width;
  self->height = info->height;
  self->margin = margin;
  if (is_first || !follow_size) {
    self->meant_width = info->width;
    self->meant_height = info->height;
  }

  /* A margin grows with the picture, and does not shrink with it. */
  gint across = gst_cl_div_up (margin * info->width, self->meant_width);
  gint down = gst_cl_div_up (margin * info->height, self->meant_height);
  Frame frame = { info, { info->width, self->meant_width },
    { info->height, self->meant_height },
    CLAMP (MAX (across, down), margin, G_MAXINT16) };

  g_clear_pointer (&self->regions, g_array_unref);
  self->regions = g_array_new (FALSE, FALSE, sizeof (GstClRegion));
  g_array_set_clear_func (self->regions, clear_region);

  guint missing = place_all (self, are_polygons, &frame);
  if (is_first)
    self->missing = missing;
  return TRUE;
}
