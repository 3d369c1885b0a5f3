/* clmean's means of rows, of columns and of the whole frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeanaxis.h"
#include "gstclmeanpacks.h"
#include "gstclmeanweights.h"

/* The weights along an axis add up to WEIGHT_SUM, and none but 0 is below
 * MIN_WEIGHT. So the products of two, and their sums, fit in a float. */
#define WEIGHT_SUM 0x1p48
#define MIN_WEIGHT 0x1p-60

static const struct {
  /* Rows to each part of the frame's mean. 0 is a work-group's rows. */
  gint line_rows;
  /* Rows to each part of a column's mean. 0 is a band's rows. */
  gint slice_rows;
  gboolean sums_triples_as_bytes;
} shapes[GST_CL_N_SHAPES] = {
  [GST_CL_SHAPE_GPU] = { 0, 64, FALSE },
  [GST_CL_SHAPE_CPU] = { 16, 0, TRUE },
};

/* Fills @stretched, and returns its sum. */
static gfloat
stretch (GBytes *weights, gint length, cl_float *stretched)
{
  g_autofree gdouble *shares = g_new (gdouble, length);
  gdouble sum = 0;

  for (gint i = 0; i < length; i++)
    shares[i] = gst_cl_weights_at (weights, i, length);
  gst_cl_weights_normalize (shares, length);

  /* Ones keep the sums of whole numbers exact. */
  for (gint i = 0; i < length; i++) {
    gdouble weight =
        shares[i] > 0 ? MAX (shares[i] * WEIGHT_SUM, MIN_WEIGHT) : 0;

    stretched[i] = weights ? (cl_float) weight : 1;
    sum += stretched[i];
  }
  return (gfloat) sum;
}

/* See WEIGHTS in kernels/mean/axis.cl. */
static GstClBlock *
create_table (GstClLauncher *launcher, const GstClPlane *plane,
    GstClMeanAxes axes, GBytes *weights, gfloat *sum)
{
  GstClMeanPacks packs = gst_cl_mean_packs_of (launcher, plane);
  gint width = plane->layout.width, height = plane->layout.height;
  gsize first_row = (gsize) packs.per_row * packs.width;
  g_autofree cl_float *table = g_new0 (cl_float, first_row + height);
  g_autofree cl_float *across = g_new (cl_float, width);
  gfloat sum_across =
      stretch (axes & GST_CL_MEAN_ACROSS ? weights : NULL, width, across);
  gfloat sum_down = stretch (
      axes & GST_CL_MEAN_DOWN ? weights : NULL, height, table + first_row);

  for (gint x = 0; x < width * plane->type.step; x++) {
    table[x / packs.samples * packs.width + x % packs.samples] =
        across[x / plane->type.step];
  }

  *sum = axes & GST_CL_MEAN_ACROSS ? sum_across : sum_down;
  return gst_cl_launcher_new_table (
      launcher, table, (first_row + height) * sizeof *table);
}

static gint
alpha_lane (const GstClPlane *plane)
{
  for (gint lane = 0; lane < plane->type.step; lane++) {
    if (plane->components[lane] == GST_VIDEO_COMP_A)
      return lane;
  }
  return -1;
}

static GstClMeanLines
choose_lines (const GstClDevice *device, const GstClPlane *plane,
    GstClMeanAxes axes, gboolean weighted, gboolean by_alpha)
{
  GstClMeanLines lines = { .step = plane->type.step,
    .alpha = by_alpha ? alpha_lane (plane) : -1,
    .rows = 1 };

  memcpy (lines.components, plane->components, sizeof lines.components);
  lines.as_bytes = !weighted && lines.alpha < 0 && plane->type.depth == 8 &&
      (shapes[device->shape].sums_triples_as_bytes || lines.step != 3);

  if (axes == GST_CL_MEAN_BOTH && shapes[device->shape].line_rows)
    lines.rows = shapes[device->shape].line_rows;
  else if (axes == GST_CL_MEAN_BOTH && lines.as_bytes)
    lines.rows = (gint) device->group_rows;

  lines.count = axes == GST_CL_MEAN_DOWN
      ? plane->layout.width
      : gst_cl_div_up (plane->layout.height, lines.rows);
  return lines;
}

void
gst_cl_mean_results_init (GstClMeanResults *results, GstClLauncher *launcher,
    const GstClFrame *frame, GstClMeanAxes axes, GBytes *weights,
    gboolean by_alpha)
{
  gint floats = 0;

  *results = (GstClMeanResults){ .axes = axes, .n_planes = frame->n_planes };
  for (guint i = 0; i < frame->n_planes; i++) {
    GstClMeanLines lines = choose_lines (gst_cl_launcher_get_device (launcher),
        &frame->planes[i], axes, weights != NULL, by_alpha);
    /* With room for the frame's own line, or for the rest of a last pack. */
    gint length = lines.count * lines.step + 2 * CPU_PACK_WIDTH;

    lines.table = create_table (
        launcher, &frame->planes[i], axes, weights, &lines.weight_sum);
    lines.means = floats;
    lines.weights = floats + length;
    floats += 2 * length;
    results->planes[i] = lines;
  }
  results->size = floats * sizeof (cl_float);
}

static cl_int
in_block (const GstClMeanResults *results, gint index)
{
  return (cl_int) (results->offset / sizeof (cl_float)) + index;
}

/* The arguments for WEIGHTS and RESULTS. */
#define WEIGHTS(results, plane) \
  GST_CL_BLOCK_IN ((results)->planes[(plane)->index].table), \
      GST_CL_FLOAT ((results)->planes[(plane)->index].weight_sum), \
      GST_CL_INT ((results)->planes[(plane)->index].alpha)
#define RESULTS(access, results, plane) \
  access ((results)->block), \
      GST_CL_INT (in_block (results, (results)->planes[(plane)->index].means), \
          in_block (results, (results)->planes[(plane)->index].weights))

static void
measure_columns (GstClLauncher *launcher, const GstClPlane *in,
    const GstClMeanResults *results)
{
  const GstClDevice *device = gst_cl_launcher_get_device (launcher);
  GstClMeanPacks packs = gst_cl_mean_packs_of (launcher, in);
  gint slice_rows = shapes[device->shape].slice_rows
      ? shapes[device->shape].slice_rows
      : gst_cl_div_up (in->layout.height, (gint) device->bands);
  gint slices = gst_cl_div_up (in->layout.height, slice_rows);
  GstClBlock *partials =
      gst_cl_launcher_new_block (launcher, GST_CL_BLOCK_SCRATCH,
          2 * sizeof (cl_float) * packs.width * packs.per_row * slices);

  gst_cl_launch (launcher, "sum_columns", packs.per_row, slices, GST_CL_IN (in),
      WEIGHTS (results, in), GST_CL_BLOCK_OUT (partials),
      GST_CL_INT (slice_rows));
  gst_cl_launch (launcher, "merge_columns", packs.per_row, 1, GST_CL_IN (in),
      WEIGHTS (results, in), GST_CL_BLOCK_IN (partials), GST_CL_INT (slices),
      RESULTS (GST_CL_BLOCK_OUT, results, in));
}

static void
measure_rows (GstClLauncher *launcher, const GstClPlane *in,
    const GstClMeanResults *results)
{
  const GstClMeanLines *lines = &results->planes[in->index];
  /* Floats take a GPU's whole work-group for each row. */
  gint spread = lines->as_bytes
      ? 1
      : (gint) gst_cl_launcher_get_device (launcher)->group_rows;

  gst_cl_launch (launcher, "sum_rows", 1, in->layout.height * spread,
      GST_CL_IN (in), WEIGHTS (results, in),
      RESULTS (GST_CL_BLOCK_OUT, results, in), GST_CL_INT (lines->rows),
      GST_CL_INT (lines->as_bytes));
}

void
gst_cl_mean_measure (GstClLauncher *launcher, const GstClFrame *in,
    gboolean all, const GstClMeanResults *results)
{
  for (guint i = 0; i < in->n_planes; i++) {
    if (!all && !in->planes[i].layout.lanes)
      continue;

    if (results->axes == GST_CL_MEAN_DOWN)
      measure_columns (launcher, &in->planes[i], results);
    else
      measure_rows (launcher, &in->planes[i], results);
  }
}

static void
draw_plane (GstClLauncher *launcher, const GstClPlane *in,
    const GstClPlane *out, gpointer user_data)
{
  const GstClMeanResults *results = user_data;
  gboolean whole = results->axes == GST_CL_MEAN_BOTH;
  gint lines = results->planes[in->index].count, rows = in->layout.height;

  if (results->axes == GST_CL_MEAN_DOWN) {
    gst_cl_launch (launcher, "paint_columns",
        gst_cl_mean_packs_of (launcher, in).per_row,
        gst_cl_div_up (rows, GST_CL_MEAN_ITEM_PACKS), GST_CL_IN (in),
        GST_CL_OUT (out), RESULTS (GST_CL_BLOCK_IN, results, in));
    return;
  }

  if (whole) {
    gst_cl_launch (launcher, "merge_rows", 1, 1, GST_CL_IN (in),
        RESULTS (GST_CL_BLOCK_OUT, results, in), GST_CL_INT (lines));
  }
  gst_cl_launch (launcher, "paint_rows",
      gst_cl_mean_grid_columns (launcher, in), rows, GST_CL_IN (in),
      GST_CL_OUT (out), RESULTS (GST_CL_BLOCK_IN, results, in),
      GST_CL_INT (whole ? lines : 0, !whole));
}

void
gst_cl_mean_draw (GstClLauncher *launcher, const GstClFrame *in,
    const GstClFrame *out, GstClMeanResults *results)
{
  gst_cl_frame_filter (launcher, in, out, FALSE, draw_plane, results);
}
