/* The regions of "region-meta": a frame's own, and those that are held.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmetaregions.h"

#include "base/filter/gstclmeta.h"

#include <math.h>

#ifdef HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

GST_DEBUG_CATEGORY_EXTERN (gst_cl_filter_debug);
#define GST_CAT_DEFAULT gst_cl_filter_debug

/* In pixels. Arithmetic takes a whole number no further from itself. */
#define SLACK 1e-6
/* A stripe has a list of the regions that cross it: about so many, unless it
 * would then have too few rows. */
#define STRIPE_REGIONS 32
#define LEAST_STRIPE_ROWS 32
/* A detector's edges move by less than this part of a box's side. */
#define JITTER_DIVISOR 8

typedef struct {
  GstClMetaRegions *self;
  gint margin;
  const GstVideoInfo *info;
} Collector;

void
gst_cl_meta_regions_forget (GstClMetaRegions *self)
{
  g_clear_pointer (&self->sightings, g_array_unref);
}

static gboolean
is_wanted (const Collector *collector, GQuark label)
{
  const gchar *const *labels = (gpointer) collector->self->labels;

  if (g_strv_contains (labels, "*"))
    return TRUE;

  g_autofree gchar *folded =
      gst_cl_label_fold (label ? g_quark_to_string (label) : "");
  if (g_strv_contains (labels, folded))
    return TRUE;

  GST_DEBUG ("leaving out a meta with the label \"%s\"", folded);
  return FALSE;
}

static void
add_box (const Collector *collector, gint64 x, gint64 y, gint64 width,
    gint64 height, GQuark label)
{
  gdouble growth = (collector->self->scale - 1) / 2;
  gint64 across = (gint64) ceil (growth * (gdouble) width - SLACK);
  gint64 down = (gint64) ceil (growth * (gdouble) height - SLACK);
  GstClEdges edges = { x - across, y - down, x + width + across,
    y + height + down };
  GstClSighting sighting = { 0 };

  if (is_wanted (collector, label) &&
      gst_cl_region_init (
          &sighting.region, edges, collector->margin, collector->info)) {
    sighting.region.label = label;
    g_array_append_val (collector->self->sightings, sighting);
  }
}

#ifdef HAVE_GST_ANALYTICS
static void
add_detections (const Collector *collector, GstAnalyticsRelationMeta *meta)
{
  GstAnalyticsODMtd detection;
  gpointer state = NULL;

  while (gst_analytics_relation_meta_iterate (
      meta, &state, gst_analytics_od_mtd_get_mtd_type (), &detection)) {
    gint x, y, width, height;
    gfloat confidence;

    if (gst_analytics_od_mtd_get_location (
            &detection, &x, &y, &width, &height, &confidence)) {
      add_box (collector, x, y, width, height,
          gst_analytics_od_mtd_get_obj_type (&detection));
    }
  }
}
#endif

static void
add_meta (const Collector *collector, GstMeta *meta)
{
  if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
    const GstVideoRegionOfInterestMeta *roi = (gpointer) meta;

    /* A box that starts left of the picture or above it has wrapped round. */
    add_box (collector, (gint32) roi->x, (gint32) roi->y, roi->w, roi->h,
        roi->roi_type);
  }
#ifdef HAVE_GST_ANALYTICS
  if (meta->info->api == GST_ANALYTICS_RELATION_META_API_TYPE)
    add_detections (collector, (GstAnalyticsRelationMeta *) meta);
#else
  collector->self->is_blind |= gst_cl_meta_stands_for_detections (meta);
#endif
}

/* Rounds outward. */
static void
rescale (gint *start, gint *length, gint from, gint to)
{
  gint end = gst_cl_div_up ((*start + *length) * to, from);

  *start = *start * to / from;
  *length = end - *start;
}

static void
follow_size (
    GstClRegion *region, const GstClMetaRegions *self, const GstVideoInfo *info)
{
  GstVideoRectangle *steady = &region->steady;
  gint64 longer = MAX (steady->w, steady->h);

  rescale (&region->x, &region->width, self->width, info->width);
  rescale (&region->y, &region->height, self->height, info->height);
  rescale (&steady->x, &steady->w, self->width, info->width);
  rescale (&steady->y, &steady->h, self->height, info->height);

  gint64 extent = (gint64) region->extent * MAX (steady->w, steady->h);
  region->extent = (gssize) MIN (extent / longer, G_MAXINT);
}

/* Returns for each stripe a GPtrArray of the GstClRegions that cross it. */
static GPtrArray *
sort_into_stripes (const GArray *sightings, gint height, gint rows)
{
  GPtrArray *stripes =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);

  for (gint y = 0; y < height; y += rows)
    g_ptr_array_add (stripes, g_ptr_array_sized_new (STRIPE_REGIONS));
  for (guint i = 0; i < sightings->len; i++) {
    GstClRegion *region = &g_array_index (sightings, GstClSighting, i).region;

    for (gint stripe = region->y / rows;
         stripe * rows < region->y + region->height; stripe++)
      g_ptr_array_add (stripes->pdata[stripe], region);
  }
  return stripes;
}

static gint
measure_overlap (const GstClRegion *region, GstVideoRectangle other)
{
  gint width = MIN (region->x + region->width, other.x + other.w) -
      MAX (region->x, other.x);
  gint height = MIN (region->y + region->height, other.y + other.h) -
      MAX (region->y, other.y);

  return MAX (width, 0) * MAX (height, 0);
}

/* Returns the first new region that covers two thirds of @old, and so crosses
 * its middle row. One that is far larger is of something else that passes. */
static GstClRegion *
find_successor (const GstClRegion *old, const GPtrArray *stripes, gint rows)
{
  const GPtrArray *near = stripes->pdata[(old->y + old->height / 2) / rows];
  GstVideoRectangle box = { old->x, old->y, old->width, old->height };

  for (guint i = 0; i < near->len; i++) {
    GstClRegion *next = near->pdata[i];
    gint overlap = measure_overlap (next, box);

    if (3 * overlap >= 2 * box.w * box.h &&
        2 * overlap >= next->width * next->height)
      return next;
  }
  return NULL;
}

/* Has @next keep the steady rectangle of @old while that suits it. A new one
 * gets room for jitter. */
static void
stay_steady (
    GstClRegion *next, const GstClRegion *old, const GstVideoInfo *info)
{
  gint area = next->width * next->height;
  gint across = gst_cl_div_up (next->width, JITTER_DIVISOR);
  gint down = gst_cl_div_up (next->height, JITTER_DIVISOR);
  GstClEdges edges = { next->x - across, next->y - down,
    next->x + next->width + across, next->y + next->height + down };
  GstClRegion roomy;

  if (measure_overlap (next, old->steady) == area &&
      3 * area >= old->steady.w * old->steady.h) {
    next->steady = old->steady;
    next->extent = MAX (next->extent, old->extent);
  } else {
    gst_cl_region_init (&roomy, edges, 0, info);
    next->steady = roomy.steady;
    next->extent = MAX (next->extent, roomy.extent);
  }
}

static void
hold (GstClMetaRegions *self, GArray *earlier, const GstVideoInfo *info)
{
  gint rows = LEAST_STRIPE_ROWS +
      info->height / (gint) (self->sightings->len / STRIPE_REGIONS + 1);
  g_autoptr (GPtrArray) stripes =
      sort_into_stripes (self->sightings, info->height, rows);
  g_autoptr (GHashTable) successors = g_hash_table_new (NULL, NULL);
  guint kept = 0;

  for (guint i = 0; i < earlier->len; i++) {
    GstClSighting old = g_array_index (earlier, GstClSighting, i);

    if (info->width != self->width || info->height != self->height)
      follow_size (&old.region, self, info);
    GstClRegion *next = find_successor (&old.region, stripes, rows);
    if (next && g_hash_table_add (successors, next))
      stay_steady (next, &old.region, info);
    if (!next && ++old.age <= self->hold)
      g_array_index (earlier, GstClSighting, kept++) = old;
  }
  g_array_append_vals (self->sightings, earlier->data, kept);
}

void
gst_cl_meta_regions_advance (GstClMetaRegions *self, GstBuffer *buffer,
    gint margin, const GstVideoInfo *info)
{
  g_autoptr (GArray) earlier = g_steal_pointer (&self->sightings);
  Collector collector = { self, margin, info };
  gpointer state = NULL;

  self->is_blind = FALSE;
  if (!self->labels)
    return;

  self->sightings = g_array_new (FALSE, FALSE, sizeof (GstClSighting));
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (buffer, &state));)
    add_meta (&collector, meta);
  if (earlier && earlier->len > 0)
    hold (self, earlier, info);
  self->width = info->width;
  self->height = info->height;
}
