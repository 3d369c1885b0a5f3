/* clmean's means of rows, of columns and of the whole frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeanaxis.h"
#include "gstclmeanruns.h"
#include "gstclweights.h"

/* The weights along an axis add up to WEIGHT_SUM, and none but 0 is below
 * MIN_WEIGHT. So the products of two, and their sums, fit in a float. */
#define WEIGHT_SUM 0x1p48
#define MIN_WEIGHT 0x1p-60

/* Rows to each part of the frame's mean, on a CPU. */
#define CPU_LINE_ROWS 16
/* Rows to each part of a column's mean, on a GPU. */
#define GPU_SLICE_ROWS 64

const GstClSource gst_cl_mean_axis_source = GST_CL_MEAN_SOURCE ("mean-axis");

void
gst_cl_mean_tables_clear (GstClMeanTables *tables)
{
  for (gsize i = 0; i < G_N_ELEMENTS (tables->planes); i++)
    g_clear_pointer (&tables->planes[i].block, gst_cl_block_unref);
  g_clear_pointer (&tables->weights, g_bytes_unref);
  tables->axes = 0;
}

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

/* See WEIGHTS in kernels/mean-axis.cl. */
static GstClBlock *
create_table (GstClJob *job, const GstClPlane *plane, GstClMeanAxes axes,
    GBytes *weights, gfloat *sum)
{
  GstClMeanRuns runs = gst_cl_mean_runs_of (job, plane);
  gint width = plane->layout.width, height = plane->layout.height;
  gsize first_row = (gsize) runs.per_row * runs.width;
  g_autofree cl_float *table = g_new0 (cl_float, first_row + height);
  g_autofree cl_float *across = g_new (cl_float, width);
  gfloat sum_across =
      stretch (axes & GST_CL_MEAN_ACROSS ? weights : NULL, width, across);
  gfloat sum_down = stretch (
      axes & GST_CL_MEAN_DOWN ? weights : NULL, height, table + first_row);

  for (gint x = 0; x < width * plane->type.step; x++) {
    table[x / runs.samples * runs.width + x % runs.samples] =
        across[x / plane->type.step];
  }

  *sum = axes & GST_CL_MEAN_ACROSS ? sum_across : sum_down;
  return gst_cl_job_new_table (
      job, table, (first_row + height) * sizeof *table);
}

void
gst_cl_mean_tables_update (GstClMeanTables *tables, GstClJob *job,
    const GstClFrame *frame, GstClMeanAxes axes, GBytes *weights)
{
  if (tables->axes == axes && tables->weights == weights)
    return;

  gst_cl_mean_tables_clear (tables);
  for (guint i = 0; i < frame->n_planes; i++) {
    GstClBlock *block = create_table (
        job, &frame->planes[i], axes, weights, &tables->planes[i].sum);

    if (!block)
      return;
    tables->planes[i].block = gst_cl_block_ref (block);
  }
  tables->axes = axes;
  tables->weights = weights ? g_bytes_ref (weights) : NULL;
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
    const GstClMeanTables *tables, gboolean by_alpha)
{
  GstClMeanLines lines = { .step = plane->type.step,
    .alpha = by_alpha ? alpha_lane (plane) : -1,
    .rows = 1 };

  memcpy (lines.components, plane->components, sizeof lines.components);
  lines.as_bytes = !tables->weights && lines.alpha < 0 &&
      plane->type.depth == 8 && (device->cpu_kernels || lines.step != 3);

  if (tables->axes == GST_CL_MEAN_BOTH && device->cpu_kernels)
    lines.rows = CPU_LINE_ROWS;
  else if (tables->axes == GST_CL_MEAN_BOTH && lines.as_bytes)
    lines.rows = (gint) device->group_rows;

  lines.count = tables->axes == GST_CL_MEAN_DOWN
      ? plane->layout.width
      : gst_cl_div_up (plane->layout.height, lines.rows);
  return lines;
}

void
gst_cl_mean_results_init (GstClMeanResults *results, GstClJob *job,
    const GstClFrame *frame, const GstClMeanTables *tables, gboolean by_alpha)
{
  gint floats = 0;

  *results =
      (GstClMeanResults){ .axes = tables->axes, .n_planes = frame->n_planes };
  for (guint i = 0; i < frame->n_planes; i++) {
    GstClMeanLines lines = choose_lines (
        gst_cl_job_get_device (job), &frame->planes[i], tables, by_alpha);
    /* With room for the frame's own line, or for the rest of a last run. */
    gint length = lines.count * lines.step + 2 * CPU_RUN_WIDTH;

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
#define WEIGHTS(tables, results, index) \
  GST_CL_BLOCK_IN ((tables)->planes[index].block), \
      GST_CL_FLOAT ((tables)->planes[index].sum), \
      GST_CL_INT ((results)->planes[index].alpha)
#define RESULTS(access, results, index) \
  access ((results)->block), \
      GST_CL_INT (in_block (results, (results)->planes[index].means), \
          in_block (results, (results)->planes[index].weights))

static void
measure_columns (GstClJob *job, const GstClPlane *in, guint index,
    const GstClMeanTables *tables, const GstClMeanResults *results)
{
  const GstClDevice *device = gst_cl_job_get_device (job);
  GstClMeanRuns runs = gst_cl_mean_runs_of (job, in);
  gint slice_rows = device->cpu_kernels
      ? gst_cl_div_up (in->layout.height, (gint) device->bands)
      : GPU_SLICE_ROWS;
  gint slices = gst_cl_div_up (in->layout.height, slice_rows);
  GstClBlock *partials = gst_cl_job_new_block (job, GST_CL_BLOCK_SCRATCH,
      2 * sizeof (cl_float) * runs.width * runs.per_row * slices);

  gst_cl_job_run (job, "sum_columns", runs.per_row, slices, GST_CL_IN (in),
      WEIGHTS (tables, results, index), GST_CL_BLOCK_OUT (partials),
      GST_CL_INT (slice_rows));
  gst_cl_job_run (job, "merge_columns", runs.per_row, 1, GST_CL_IN (in),
      WEIGHTS (tables, results, index), GST_CL_BLOCK_IN (partials),
      GST_CL_INT (slices), RESULTS (GST_CL_BLOCK_OUT, results, index));
}

static void
measure_rows (GstClJob *job, const GstClPlane *in, guint index,
    const GstClMeanTables *tables, const GstClMeanResults *results)
{
  const GstClMeanLines *lines = &results->planes[index];
  /* Floats take a GPU's whole work-group for each row. */
  gint spread =
      lines->as_bytes ? 1 : (gint) gst_cl_job_get_device (job)->group_rows;

  gst_cl_job_run (job, "sum_rows", 1, in->layout.height * spread,
      GST_CL_IN (in), WEIGHTS (tables, results, index),
      RESULTS (GST_CL_BLOCK_OUT, results, index), GST_CL_INT (lines->rows),
      GST_CL_INT (lines->as_bytes));
}

void
gst_cl_mean_measure (GstClJob *job, const GstClFrame *in,
    const GstClMeanTables *tables, gboolean all,
    const GstClMeanResults *results)
{
  for (guint i = 0; i < in->n_planes; i++) {
    if (!all && !in->planes[i].layout.lanes)
      continue;

    if (results->axes == GST_CL_MEAN_DOWN)
      measure_columns (job, &in->planes[i], i, tables, results);
    else
      measure_rows (job, &in->planes[i], i, tables, results);
  }
}

static void
draw_plane (GstClJob *job, const GstClPlane *in, const GstClPlane *out,
    guint index, gpointer user_data)
{
  const GstClMeanResults *results = user_data;
  gboolean whole = results->axes == GST_CL_MEAN_BOTH;
  gint lines = results->planes[index].count, rows = in->layout.height;

  if (results->axes == GST_CL_MEAN_DOWN) {
    gst_cl_job_run (job, "paint_columns", gst_cl_mean_runs_of (job, in).per_row,
        gst_cl_div_up (rows, GST_CL_MEAN_ITEM_RUNS), GST_CL_IN (in),
        GST_CL_OUT (out), RESULTS (GST_CL_BLOCK_IN, results, index));
    return;
  }

  if (whole) {
    gst_cl_job_run (job, "merge_rows", 1, 1, GST_CL_IN (in),
        RESULTS (GST_CL_BLOCK_OUT, results, index), GST_CL_INT (lines));
  }
  gst_cl_job_run (job, "paint_rows", gst_cl_mean_grid_columns (job, in), rows,
      GST_CL_IN (in), GST_CL_OUT (out),
      RESULTS (GST_CL_BLOCK_IN, results, index),
      GST_CL_INT (whole ? lines : 0, !whole));
}

void
gst_cl_mean_draw (GstClJob *job, const GstClFrame *in, const GstClFrame *out,
    GstClMeanResults *results)
{
  gst_cl_frame_filter (job, in, out, FALSE, draw_plane, results);
}
