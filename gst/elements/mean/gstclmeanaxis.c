/* clmean's means of the rows, the columns or all of a whole picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeanaxis.h"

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

/* See WEIGHTS in kernels/mean/axis.cl. */
static GstClBlock *
create_table (GstClLauncher *launcher, const GstClPlane *plane,
    GstClMeanAxes axes, GBytes *weights, gfloat *sum)
{
  GstClMeanPacks packs = gst_cl_mean_packs_of (launcher, plane);
  GstVideoRectangle all = { 0, 0, plane->layout.width, plane->layout.height };
  gsize first_row = (gsize) packs.per_row * packs.width;
  g_autofree cl_float *table = g_new0 (cl_float, first_row + all.h);

  *sum = gst_cl_mean_stretch_weights (
      launcher, plane, all, axes, weights, table, table + first_row);
  return gst_cl_launcher_new_table (
      launcher, table, (first_row + all.h) * sizeof *table);
}

static GstClMeanMethod
choose_method (GstClLauncher *launcher, const GstClPlane *plane,
    GstClMeanAxes axes, gboolean weighted, gint alpha)
{
  const GstClDevice *device = gst_cl_launcher_get_device (launcher);
  GstClMeanMethod method = { .alpha = alpha, .rows = 1 };

  method.as_bytes = !weighted && alpha < 0 && plane->type.depth == 8 &&
      (shapes[device->shape].sums_triples_as_bytes || plane->type.step != 3);

  if (axes == GST_CL_MEAN_BOTH && shapes[device->shape].line_rows)
    method.rows = shapes[device->shape].line_rows;
  else if (axes == GST_CL_MEAN_BOTH && method.as_bytes)
    method.rows = gst_cl_launcher_get_group_rows (launcher);
  return method;
}

void
gst_cl_mean_axis_configure (GstClMeanAxis *axis, GstClLauncher *launcher,
    const GstClFrame *frame, GBytes *weights, gint alpha,
    GstClMeanResults *results)
{
  GstClMeanPicture picture = { 0 };
  gint floats = 0;

  gst_cl_frame_load (frame, launcher, "mean/axis");
  for (guint i = 0; i < frame->n_planes; i++) {
    const GstClPlane *plane = &frame->planes[i];
    GstClMeanMethod method =
        choose_method (launcher, plane, results->axes, weights != NULL, alpha);
    gint count = results->axes == GST_CL_MEAN_DOWN
        ? plane->layout.width
        : gst_cl_div_up (plane->layout.height, method.rows);
    /* With room for the frame's own line, or for the rest of a last pack. */
    gint length = count * plane->type.step + 2 * CPU_PACK_WIDTH;

    method.table = create_table (
        launcher, plane, results->axes, weights, &method.weight_sum);
    axis->planes[i] = method;
    picture.planes[i] = (GstClMeanLines){ count, floats, floats + length };
    floats += 2 * length;
  }

  axis->results = results;
  results->size = floats * sizeof (cl_float);
  g_array_set_size (results->pictures, 0);
  g_array_append_val (results->pictures, picture);
}

static const GstClMeanLines *
lines_of (const GstClMeanAxis *axis, const GstClPlane *plane)
{
  return &g_array_index (axis->results->pictures, GstClMeanPicture, 0)
              .planes[plane->index];
}

static cl_int
in_block (const GstClMeanAxis *axis, gint index)
{
  return (cl_int) (axis->results->offset / sizeof (cl_float)) + index;
}

/* The arguments for WEIGHTS and RESULTS. */
#define WEIGHTS(axis, plane) \
  GST_CL_BLOCK_IN ((axis)->planes[(plane)->index].table), \
      GST_CL_FLOAT ((axis)->planes[(plane)->index].weight_sum), \
      GST_CL_INT ((axis)->planes[(plane)->index].alpha)
#define RESULTS(access, axis, plane) \
  access ((axis)->results->block), \
      GST_CL_INT (in_block (axis, lines_of (axis, plane)->means), \
          in_block (axis, lines_of (axis, plane)->weights))

static void
measure_columns (
    const GstClMeanAxis *axis, GstClLauncher *launcher, const GstClPlane *in)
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
      WEIGHTS (axis, in), GST_CL_BLOCK_OUT (partials), GST_CL_INT (slice_rows));
  gst_cl_launch (launcher, "merge_columns", packs.per_row, 1, GST_CL_IN (in),
      WEIGHTS (axis, in), GST_CL_BLOCK_IN (partials), GST_CL_INT (slices),
      RESULTS (GST_CL_BLOCK_OUT, axis, in));
}

static void
measure_rows (
    const GstClMeanAxis *axis, GstClLauncher *launcher, const GstClPlane *in)
{
  const GstClMeanMethod *method = &axis->planes[in->index];
  /* Floats take a GPU's whole work-group for each row. */
  gint spread =
      method->as_bytes ? 1 : gst_cl_launcher_get_group_rows (launcher);

  gst_cl_launch (launcher, "sum_rows", 1, in->layout.height * spread,
      GST_CL_IN (in), WEIGHTS (axis, in), RESULTS (GST_CL_BLOCK_OUT, axis, in),
      GST_CL_INT (method->rows), GST_CL_INT (method->as_bytes));
}

void
gst_cl_mean_axis_measure (const GstClMeanAxis *axis, GstClLauncher *launcher,
    const GstClFrame *in, gboolean all)
{
  for (guint i = 0; i < in->n_planes; i++) {
    if (!all && !in->planes[i].layout.lanes)
      continue;

    if (axis->results->axes == GST_CL_MEAN_DOWN)
      measure_columns (axis, launcher, &in->planes[i]);
    else
      measure_rows (axis, launcher, &in->planes[i]);
  }
}

static void
draw_plane (GstClLauncher *launcher, const GstClPlane *in,
    const GstClPlane *out, gpointer user_data)
{
  const GstClMeanAxis *axis = user_data;
  gboolean whole = axis->results->axes == GST_CL_MEAN_BOTH;
  gint lines = lines_of (axis, in)->count, rows = in->layout.height;

  if (axis->results->axes == GST_CL_MEAN_DOWN) {
    gst_cl_launch (launcher, "paint_columns",
        gst_cl_mean_packs_of (launcher, in).per_row,
        gst_cl_div_up (rows, GST_CL_MEAN_ITEM_PACKS), GST_CL_IN (in),
        GST_CL_OUT (out), RESULTS (GST_CL_BLOCK_IN, axis, in));
    return;
  }

  if (whole) {
    gst_cl_launch (launcher, "merge_rows", 1, 1, GST_CL_IN (in),
        RESULTS (GST_CL_BLOCK_OUT, axis, in), GST_CL_INT (lines));
  }
  gst_cl_launch (launcher, "paint_rows",
      gst_cl_mean_grid_columns (launcher, in), rows, GST_CL_IN (in),
      GST_CL_OUT (out), RESULTS (GST_CL_BLOCK_IN, axis, in),
      GST_CL_INT (whole ? lines : 0, !whole));
}

void
gst_cl_mean_axis_draw (GstClMeanAxis *axis, GstClLauncher *launcher,
    const GstClFrame *in, const GstClFrame *out)
{
  gst_cl_frame_filter (launcher, in, out, FALSE, draw_plane, axis);
}
