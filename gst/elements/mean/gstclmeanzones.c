/* clmean's means along the axes of zones. Each plane has a table that describes
 * them all, so the launches do not depend on their number.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeanalpha.h"
#include "gstclmeanzones.h"

#include <string.h>

/* Kernels index tables and results with an int. */
#define MAX_BYTES G_MAXINT32

/* Kernels load a pixel's means as four floats, whatever its lanes. */
#define SPARE_MEANS 4

/* See ZONES in kernels/mean/zones.cl. */
typedef struct {
  GstClBlock *block;
  gint n_tasks;
} Table;

typedef struct {
  Table tables[GST_VIDEO_MAX_COMPONENTS];
} Layout;

struct _GstClMeanZones {
  GstClMeanResults *results;
  /* In no block, with the lanes that each plane has to write. */
  GstClFrame frame;
  GBytes *weights;
  gboolean by_alpha;

  /* A ring. The newest is for the pictures of @results, if it @is_laid_out. */
  Layout layouts[GST_CL_KEPT_TABLES];
  guint newest;
  gboolean is_laid_out;
};

/* What one zone takes in one plane. */
typedef struct {
  GstVideoRectangle area;
  /* The samples of its first pack that lie before it. */
  gint skipped;
  /* The rows or packs that its tasks share, and the most that each takes. */
  gint units, task_units;
  /* In floats: its weights each way, and its means or their weights. */
  gint across, down, means;
} Needs;

GstClMeanZones *
gst_cl_mean_zones_new (GstClMeanResults *results)
{
  GstClMeanZones *zones = g_new0 (GstClMeanZones, 1);

  zones->results = results;
  return zones;
}

static void
layout_clear (Layout *layout)
{
  for (gsize i = 0; i < G_N_ELEMENTS (layout->tables); i++)
    g_clear_pointer (&layout->tables[i].block, gst_cl_block_unref);
}

void
gst_cl_mean_zones_forget (GstClMeanZones *zones)
{
  for (guint i = 0; i < GST_CL_KEPT_TABLES; i++)
    layout_clear (&zones->layouts[i]);
  zones->is_laid_out = FALSE;
}

void
gst_cl_mean_zones_free (GstClMeanZones *zones)
{
  gst_cl_mean_zones_forget (zones);
  g_clear_pointer (&zones->weights, g_bytes_unref);
  g_free (zones);
}

void
gst_cl_mean_zones_configure (GstClMeanZones *zones, GstClLauncher *launcher,
    const GstVideoInfo *info, GBytes *weights, gboolean by_alpha)
{
  gst_cl_frame_init (&zones->frame, info, GST_CL_COMPONENTS_ALL);
  gst_cl_frame_select_unwritten_lanes (&zones->frame);
  gst_cl_frame_load (&zones->frame, launcher, "mean/zones");

  g_clear_pointer (&zones->weights, g_bytes_unref);
  zones->weights = weights ? g_bytes_ref (weights) : NULL;
  zones->by_alpha = by_alpha;
  zones->is_laid_out = FALSE;
}

static GstClMeanPicture *
picture_at (const GstClMeanZones *zones, guint index)
{
  return &g_array_index (zones->results->pictures, GstClMeanPicture, index);
}

static Needs
needs_of (const GstClMeanZones *zones, GstClLauncher *launcher,
    const GstClPlane *plane, guint index)
{
  const GstClRegion *region = &picture_at (zones, index)->region;
  GstClMeanPacks packs = gst_cl_mean_packs_of (launcher, plane);
  GstVideoRectangle area = region->width > 0
      ? gst_cl_region_in_plane (region, plane)
      : (GstVideoRectangle){ 0, 0, plane->layout.width, plane->layout.height };
  gint step = plane->type.step, skipped = area.x * step % packs.samples;
  gint n_packs = gst_cl_div_up (skipped + area.w * step, packs.samples);
  /* Whole packs of weights keep the next zone's aligned. */
  Needs needs = { area, skipped, .across = n_packs * packs.width,
    .down = GST_ROUND_UP_N (area.h, packs.width) };

  if (zones->results->axes == GST_CL_MEAN_DOWN) {
    needs.units = n_packs;
    needs.task_units = TASK_PACKS;
    needs.means = n_packs * packs.samples + SPARE_MEANS;
  } else {
    needs.units = area.h;
    needs.task_units = gst_cl_launcher_has_cpu_shape (launcher)
        ? CPU_TASK_ROWS
        : gst_cl_launcher_get_group_rows (launcher);
    /* With the line for the mean along both axes. */
    needs.means = (area.h + 1) * step + SPARE_MEANS;
  }
  return needs;
}

/* Fills the zeroed @table, whose weights start at the float @weights, and
 * appends the plane to the results. */
static void
fill_table (GstClMeanZones *zones, GstClLauncher *launcher,
    const GstClPlane *plane, gpointer table, gint weights)
{
  GstClMeanResults *results = zones->results;
  GstClMeanZone *zone = table;
  GstClMeanTask *task = (GstClMeanTask *) (zone + results->pictures->len);
  cl_float *floats = table;

  for (guint i = 0; i < results->pictures->len; i++, zone++) {
    Needs needs = needs_of (zones, launcher, plane, i);
    GstVideoRectangle area = needs.area;
    gint means = (gint) (results->size / sizeof (cl_float));

    *zone = (GstClMeanZone){ area.x, area.y, area.w, area.h, means,
      means + needs.means, weights, weights + needs.across };
    for (gint first = 0; first < needs.units; first += needs.task_units)
      *task++ = (GstClMeanTask){ (gint) i, first };
    gst_cl_mean_stretch_weights (launcher, plane, area, results->axes,
        zones->weights, floats + zone->across, floats + zone->down);

    picture_at (zones, i)->planes[plane->index] =
        results->axes == GST_CL_MEAN_DOWN
        ? (GstClMeanLines){ area.w, zone->means + needs.skipped,
            zone->weights + needs.skipped }
        : (GstClMeanLines){ area.h, zone->means, zone->weights };
    weights += needs.across + needs.down;
    results->size += 2 * sizeof (cl_float) * needs.means;
  }
}

/* Its block is NULL on failure. */
static Table
create_table (
    GstClMeanZones *zones, GstClLauncher *launcher, const GstClPlane *plane)
{
  guint n_zones = zones->results->pictures->len;
  guint64 n_tasks = 0, n_weights = 0, results_size = zones->results->size;

  for (guint i = 0; i < n_zones; i++) {
    Needs needs = needs_of (zones, launcher, plane, i);

    n_tasks += gst_cl_div_up (needs.units, needs.task_units);
    n_weights += needs.across + needs.down;
    results_size += 2 * sizeof (cl_float) * needs.means;
  }

  guint64 head = GST_ROUND_UP_N (
      n_zones * sizeof (GstClMeanZone) + n_tasks * sizeof (GstClMeanTask),
      (guint64) CPU_PACK_WIDTH * sizeof (cl_float));
  guint64 size = head + n_weights * sizeof (cl_float);
  if (size > MAX_BYTES || results_size > MAX_BYTES) {
    gst_cl_launcher_fail (launcher, GST_CL_ERROR_NO_MEMORY,
        "The means of this frame's %u regions need more than 2 GB. Choose "
        "fewer with \"region-meta\".",
        n_zones);
    return (Table){ 0 };
  }

  GstClBlock *block =
      gst_cl_launcher_new_block (launcher, GST_CL_BLOCK_DATA, size);
  guint8 *contents = gst_cl_launcher_map (launcher, block, GST_CL_WRITE);
  if (!contents)
    return (Table){ 0 };

  memset (contents, 0, size);
  fill_table (
      zones, launcher, plane, contents, (gint) (head / sizeof (cl_float)));
  gst_cl_block_unmap (block, GST_CL_WRITE);
  return (Table){ gst_cl_block_ref (block), (gint) n_tasks };
}

/* Makes the regions those of the results' pictures, and returns whether they
 * were already. */
static gboolean
update_pictures (GstClMeanZones *zones, const GstClRegion *regions, guint count)
{
  gboolean same = zones->results->pictures->len == count;

  g_array_set_size (zones->results->pictures, count);
  for (guint i = 0; i < count; i++) {
    GstClRegion *region = &picture_at (zones, i)->region;

    same = same && memcmp (region, &regions[i], sizeof *region) == 0;
    *region = regions[i];
  }
  return same;
}

gboolean
gst_cl_mean_zones_lay_out (
    GstClMeanZones *zones, GstClLauncher *launcher, const GArray *regions)
{
  gboolean same = regions
      ? update_pictures (zones, (GstClRegion *) regions->data, regions->len)
      : update_pictures (zones, &(GstClRegion){ 0 }, 1);

  if (same && zones->is_laid_out)
    return TRUE;

  zones->newest = (zones->newest + 1) % GST_CL_KEPT_TABLES;
  Layout *layout = &zones->layouts[zones->newest];
  layout_clear (layout);
  zones->results->size = 0;
  zones->is_laid_out = TRUE;
  for (guint i = 0; i < zones->frame.n_planes && zones->is_laid_out; i++) {
    layout->tables[i] = create_table (zones, launcher, &zones->frame.planes[i]);
    zones->is_laid_out = layout->tables[i].block != NULL;
  }
  return zones->is_laid_out;
}

static const Table *
table_of (const GstClMeanZones *zones, const GstClPlane *plane)
{
  return &zones->layouts[zones->newest].tables[plane->index];
}

/* The arguments for ZONES. */
#define ZONES(access, zones, plane) \
  GST_CL_BLOCK_IN (table_of (zones, plane)->block), \
      GST_CL_INT ((cl_int) (zones)->results->pictures->len, \
          table_of (zones, plane)->n_tasks), \
      access ((zones)->results->block), \
      GST_CL_INT ((cl_int) ((zones)->results->offset / sizeof (cl_float)))

/* Gives each of @count jobs a work-group of a GPU, or shares them among a CPU's
 * bands. */
#define LAUNCH_JOBS(launcher, name, count, ...) \
  gst_cl_launch (launcher, name, GST_CL_GROUP_COLUMNS *(count), \
      gst_cl_launcher_has_cpu_shape (launcher) ? (count) : 1, __VA_ARGS__)

void
gst_cl_mean_zones_measure (GstClMeanZones *zones, GstClLauncher *launcher,
    const GstClFrame *in, gboolean has_fields, gboolean all)
{
  GstClMeanAlpha alpha = gst_cl_mean_find_alpha (in, zones->by_alpha);
  const gchar *kernel = zones->results->axes == GST_CL_MEAN_DOWN
      ? "sum_zone_columns"
      : "sum_zone_rows";

  alpha.has_fields = has_fields;
  for (guint i = 0; i < in->n_planes; i++) {
    const GstClPlane *plane = &in->planes[i];
    GstClMeanAlpha own = gst_cl_mean_alpha_for (alpha, plane);

    if (all || plane->layout.lanes) {
      LAUNCH_JOBS (launcher, kernel, table_of (zones, plane)->n_tasks,
          GST_CL_IN (plane), GST_CL_MEAN_ALPHA (&own, plane),
          ZONES (GST_CL_BLOCK_OUT, zones, plane));
    }
  }
}

void
gst_cl_mean_zones_draw (GstClMeanZones *zones, GstClLauncher *launcher,
    const GstClFrame *in, const GstClFrame *out)
{
  GstClMeanAxes axes = zones->results->axes;

  for (guint i = 0; i < in->n_planes; i++) {
    const GstClPlane *from = &in->planes[i];
    GstClPlane to = out->planes[i];
    /* FOR_MY_PACKS_IN needs a power of two. */
    gint columns =
        1 << g_bit_nth_msf (gst_cl_mean_grid_columns (launcher, from), -1);

    if (axes == GST_CL_MEAN_BOTH && from->layout.lanes) {
      LAUNCH_JOBS (launcher, "merge_zone_rows",
          (gint) zones->results->pictures->len, GST_CL_IN (from),
          ZONES (GST_CL_BLOCK_OUT, zones, from));
    }

    to.layout.lanes = zones->frame.planes[i].layout.lanes;
    gst_cl_launch (launcher, "paint_zones", columns, from->layout.height,
        GST_CL_IN (from), GST_CL_OUT (&to),
        ZONES (GST_CL_BLOCK_IN, zones, from), GST_CL_INT (axes));
  }
}
