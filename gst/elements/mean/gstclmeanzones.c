/* clmean's means along the axes of zones. One table describes them all, so the
 * launches do not depend on their number.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeanzones.h"
#include "gstclmeanweights.h"

#include <string.h>

/* The weights along an axis add up to WEIGHT_SUM, and none but 0 is below
 * MIN_WEIGHT. So the products of two with an alpha and a sample, and their
 * sums, fit in a float. They also outweigh all that has FAINTEST_ALPHA. */
#define WEIGHT_SUM 0x1p47
#define MIN_WEIGHT 4

/* Rows to each part of a CPU's mean along both axes. */
#define CPU_LINE_ROWS 16
/* Rows to each slice of a GPU's columns, in a lone zone and at most. */
#define SLICE_ROWS 64
#define MAX_SLICE_ROWS 1024

void
gst_cl_mean_zones_forget (GstClMeanZones *zones)
{
  gst_cl_block_replace (&zones->table, NULL);
  g_clear_pointer (&zones->results, g_array_unref);
}

/* Stretches @weights, which may be NULL, and returns their sum. */
static gfloat
stretch (GBytes *weights, gint length, cl_float *stretched)
{
  g_autofree gdouble *shares = g_new (gdouble, length);
  gdouble sum = 0;

  for (gint i = 0; i < length; i++)
    shares[i] = gst_cl_weights_at (weights, i, length);
  gst_cl_weights_normalize (shares, length);

  for (gint i = 0; i < length; i++) {
    gdouble weight =
        shares[i] > 0 ? MAX (shares[i] * WEIGHT_SUM, MIN_WEIGHT) : 0;

    /* Ones keep the sums of whole numbers exact. */
    stretched[i] = weights ? (cl_float) weight : 1;
    sum += stretched[i];
  }
  return (gfloat) sum;
}

/* Puts @zone's weights in the zeroed @table. */
static void
fill_weights (GstClMeanAxes axes, GBytes *weights, GstClMeanZone *zone,
    gint step, GstClMeanPacks packs, cl_float *table)
{
  g_autofree cl_float *pixels = g_new (cl_float, zone->width);
  gboolean is_across = axes & GST_CL_MEAN_ACROSS;
  gfloat across = stretch (is_across ? weights : NULL, zone->width, pixels);
  gfloat down = stretch (axes & GST_CL_MEAN_DOWN ? weights : NULL, zone->height,
      table + zone->down);
  gint skipped = zone->x * step % packs.samples;

  zone->weight_sum = is_across ? across : down;
  for (gint i = 0; i < zone->width * step; i++) {
    gint at = skipped + i;

    table[zone->across + at / packs.samples * packs.width +
        at % packs.samples] = pixels[i / step];
  }
}

/* Many zones keep a device busy without many slices. */
static gint
choose_line_rows (
    const GstClMeanZones *zones, GstClLauncher *launcher, gint height)
{
  gboolean on_cpu = gst_cl_launcher_has_cpu_shape (launcher);
  guint count = zones->results->len;
  guint bands = gst_cl_launcher_get_device (launcher)->bands;

  if (zones->axes == GST_CL_MEAN_ACROSS)
    return 1;
  if (zones->axes == GST_CL_MEAN_DOWN) {
    return on_cpu ? gst_cl_div_up (height, (gint) MAX (bands / count, 1))
                  : (gint) MIN (SLICE_ROWS * (guint64) count, MAX_SLICE_ROWS);
  }
  if (on_cpu)
    return CPU_LINE_ROWS;
  return count == 1 && !zones->as_bytes
      ? 1
      : gst_cl_launcher_get_group_rows (launcher);
}

/* Gives a zone of @plane its places, after those of the zones before. */
static GstClMeanZone
place_zone (GstClMeanZones *zones, GstClLauncher *launcher,
    const GstClPlane *plane, const GstClRegion *region, GstClMeanLines *lines,
    guint64 *table_floats)
{
  GstClMeanPacks packs = gst_cl_mean_packs_of (launcher, plane);
  GstVideoRectangle area = region->width > 0
      ? gst_cl_region_in_plane (region, plane)
      : (GstVideoRectangle){ 0, 0, plane->width, plane->height };
  gboolean is_down = zones->axes == GST_CL_MEAN_DOWN;
  gint skipped = area.x * plane->step % packs.samples;
  gint n_packs = gst_cl_div_up (skipped + area.w * plane->step, packs.samples);
  gint line_rows = choose_line_rows (zones, launcher, area.h);
  gint slices = gst_cl_div_up (area.h, line_rows);
  /* Rows have one more line, for the mean along both axes. */
  gint floats = is_down ? n_packs * packs.samples : (slices + 1) * plane->step;
  gint means = (gint) (zones->results_size / sizeof (cl_float));
  GstClMeanZone zone = { area.x, area.y, area.w, area.h, line_rows, means,
    (gint) ((guint) means + floats), (gint) *table_floats,
    (gint) (*table_floats + (guint) (n_packs * packs.width)),
    (gint) zones->partials_size };

  *lines = is_down
      ? (GstClMeanLines){ area.w, zone.means + skipped, zone.weights + skipped }
      : (GstClMeanLines){ slices, zone.means, zone.weights };
  /* Whole packs of weights keep the next zone's aligned. */
  *table_floats += n_packs * packs.width + GST_ROUND_UP_N (area.h, packs.width);
  if (region->pieces) {
    zone.mask = (gint) *table_floats;
    *table_floats += GST_ROUND_UP_N (area.h * MASK_WORDS (area.w), packs.width);
  }
  zones->results_size += 2 * sizeof (cl_float) * floats;
  if (is_down)
    zones->partials_size +=
        2 * sizeof (cl_float) * packs.width * n_packs * slices;
  zones->packs = MAX (zones->packs, n_packs);
  zones->rows = MAX (zones->rows, area.h);
  zones->slices = MAX (zones->slices, slices);
  return zone;
}

static void
fill_mask (const GstClRegion *region, const GstClPlane *plane,
    const GstClMeanZone *zone, guint32 *table)
{
  for (guint i = 0; i < gst_cl_region_count_pieces (region); i++) {
    GstVideoRectangle piece = gst_cl_region_piece_in_plane (region, i, plane);
    gint first = piece.x - zone->x + MASK_LEAD;

    for (gint y = piece.y - zone->y; y < piece.y - zone->y + piece.h; y++) {
      gst_cl_set_bits (&table[zone->mask + y * MASK_WORDS (zone->width)], first,
          first + piece.w, G_MAXUINT32);
    }
  }
}

static void
create_table (
    GstClMeanZones *zones, GstClLauncher *launcher, const GstClPicture *in)
{
  guint count = zones->results->len, all = count * in->n_planes;
  g_autofree GstClMeanZone *placed = g_new (GstClMeanZone, all);
  guint64 floats =
      GST_ROUND_UP_N ((guint64) all * sizeof *placed / sizeof (cl_float),
          (guint64) CPU_PACK_WIDTH);

  zones->results_size = zones->partials_size = 0;
  zones->packs = zones->rows = zones->slices = 0;
  for (guint i = 0; i < all; i++) {
    GstClMeanResult *result =
        &g_array_index (zones->results, GstClMeanResult, i % count);

    placed[i] = place_zone (zones, launcher, &in->planes[i / count],
        &result->region, &result->planes[i / count], &floats);
  }

  /* Kernels index all three, and the grid, with an int. */
  guint64 grid = (guint64) count * GST_ROUND_UP_32 (zones->packs);
  guint64 size = floats * sizeof (cl_float);
  if (MAX (MAX (size, grid), MAX (zones->results_size, zones->partials_size)) >
      G_MAXINT32) {
    gst_cl_launcher_fail (launcher, GST_CL_ERROR_NO_MEMORY,
        "The means of this frame's %u regions need more than 2 GB. Choose "
        "fewer with \"region-meta\".",
        count);
    gst_cl_block_replace (&zones->table, NULL);
    return;
  }

  g_autofree cl_float *table = g_malloc0 (size);
  g_autoptr (GBytes) weights =
      zones->weights ? gst_cl_weights_parse (zones->weights, NULL) : NULL;
  for (guint i = 0; i < all; i++) {
    const GstClPlane *plane = &in->planes[i / count];

    fill_weights (zones->axes, weights, &placed[i], plane->step,
        gst_cl_mean_packs_of (launcher, plane), table);
    if (placed[i].mask) {
      fill_mask (
          &g_array_index (zones->results, GstClMeanResult, i % count).region,
          plane, &placed[i], (gpointer) table);
    }
  }
  memcpy (table, placed, all * sizeof *placed);
  gst_cl_launcher_keep_table (launcher, &zones->table, table, size);
}

gboolean
gst_cl_mean_zones_lay_out (GstClMeanZones *zones, GstClLauncher *launcher,
    const GstClPicture *in, const GArray *regions)
{
  guint count = regions ? regions->len : 1;
  gboolean same = zones->results && zones->results->len == count;

  if (!zones->results)
    zones->results = g_array_new (FALSE, TRUE, sizeof (GstClMeanResult));
  g_array_set_size (zones->results, count);
  for (guint i = 0; regions && i < count; i++) {
    GstClRegion *known =
        &g_array_index (zones->results, GstClMeanResult, i).region;
    const GstClRegion *region = &g_array_index (regions, GstClRegion, i);

    same = same && memcmp (known, region, sizeof *region) == 0;
    *known = *region;
  }

  if (!same) {
    const GstClPlane *first = in->planes;

    zones->as_bytes = !regions && !zones->weights && !zones->by_alpha &&
        first->depth == 8 &&
        (first->step != 3 || gst_cl_launcher_has_cpu_shape (launcher));
    create_table (zones, launcher, in);
  }
  return zones->table != NULL;
}

/* The arguments for ZONES. */
#define ZONES(access) \
  GST_CL_BLOCK_IN (zones->table), GST_CL_INT (count), GST_CL_EACH (firsts), \
      access (block), GST_CL_INT ((cl_int) (offset / sizeof (cl_float)))

void
gst_cl_mean_zones_launch (const GstClMeanZones *zones, GstClLauncher *launcher,
    const GstClPicture *in, gboolean all, GstClBlock *block, gsize offset,
    const GstClPicture *out)
{
  GstClPicture filtered = gst_cl_picture_skip_unfiltered (in);
  GstClPicture measured = all ? *in : filtered;
  gint count = (gint) zones->results->len,
       groups = GST_CL_GROUP_COLUMNS * count;
  /* A CPU's bands take turns at the zones. */
  gint turns = gst_cl_launcher_has_cpu_shape (launcher) ? count : 1;
  cl_int firsts[] = { 0, count, 2 * count, 3 * count };
  GstClBlock *partials = NULL;

  /* The program for polygons would weigh by any alpha that it sees. */
  if (!zones->by_alpha)
    measured.n_components = MIN (measured.n_components, GST_VIDEO_COMP_A);

  if (zones->axes == GST_CL_MEAN_DOWN) {
    gint columns = groups * gst_cl_div_up (zones->packs, GST_CL_GROUP_COLUMNS);

    partials = gst_cl_launcher_new_block (
        launcher, GST_CL_BLOCK_SCRATCH, zones->partials_size);
    gst_cl_launch (launcher, "sum_columns", columns, MAX (zones->slices, turns),
        GST_CL_IN (&measured), ZONES (GST_CL_BLOCK_OUT),
        GST_CL_BLOCK_OUT (partials));
    gst_cl_launch (launcher, "merge_columns", columns, turns,
        GST_CL_IN (&measured), ZONES (GST_CL_BLOCK_OUT),
        GST_CL_BLOCK_OUT (partials));
  } else {
    gint spread = count == 1 && !zones->as_bytes
        ? gst_cl_launcher_get_group_rows (launcher)
        : 1;

    gst_cl_launch (launcher, "sum_rows", groups, zones->rows * spread,
        GST_CL_IN (&measured), ZONES (GST_CL_BLOCK_OUT),
        GST_CL_INT (zones->as_bytes));
  }
  if (!out)
    return;

  if (zones->axes == GST_CL_MEAN_BOTH) {
    gst_cl_launch (launcher, "merge_rows", groups, turns, GST_CL_IN (&filtered),
        ZONES (GST_CL_BLOCK_OUT));
  }

  GstClPicture to = *out;
  GstClGrid grid = gst_cl_mean_grid_of (launcher, in);

  gst_cl_picture_select_unwritten_lanes (&to);
  /* FOR_MY_PACKS_IN needs a power of two. */
  gst_cl_launch (launcher, "paint_zones", 1 << g_bit_nth_msf (grid.columns, -1),
      grid.rows, GST_CL_IN (in), GST_CL_OUT (&to), ZONES (GST_CL_BLOCK_IN),
      GST_CL_BLOCK_IN (partials), GST_CL_INT (zones->axes));
}
