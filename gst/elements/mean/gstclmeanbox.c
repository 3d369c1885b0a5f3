/* clmean's mean over a window.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/regions/gstclregions.h"
#include "gstclmeanbox.h"
#include "kernels/mean/mean.h"

#define LONGEST_SLOT (SPAN / GST_CL_GROUP_COLUMNS)
#define LONGEST_ALPHA_SLOT (ALPHA_SPAN / GST_CL_GROUP_COLUMNS)

/* Every band sums its first window afresh. From TALL_WINDOW rows on, it pays to
 * share that work in a launch of its own. */
#define BAND_ROWS 8
#define TALL_BAND_ROWS 12
#define TALL_WINDOW 60

#define BOXES(box, in, out) \
  GST_CL_IN (in), GST_CL_OUT (out), GST_CL_EACH ((box)->windows)

/* A sum is twice as wide as a sample, and a row of them holds whole slots. */
static gint
row_of_sums_bytes (const GstClPlane *plane)
{
  return 2 * gst_cl_plane_pixel_bytes (plane) *
      GST_ROUND_UP_N (plane->width, LONGEST_SLOT);
}

/* With @n_lines lines of sums for each band, each sum @factor times as wide. */
static void
launch_on_cpu (const GstClMeanBox *box, GstClLauncher *launcher,
    const gchar *name, const GstClPicture *in, const GstClPicture *out,
    gint n_lines, gint factor)
{
  gint line_bytes = 0;

  GST_CL_FOR_EACH_PLANE (plane, in)
    line_bytes = MAX (line_bytes, factor * row_of_sums_bytes (plane));
  line_bytes += 2 * LINE_MARGIN;

  GstClBlock *lines = gst_cl_launcher_new_band_scratch (
      launcher, (guint64) n_lines * line_bytes);
  gst_cl_launch (launcher, name, 1, in->planes[0].height, BOXES (box, in, out),
      GST_CL_BLOCK_OUT (lines), GST_CL_INT (line_bytes));
}

/* Sums the bands of the planes to filter, each from its place in @starts on. */
static GstClBlock *
sum_bands (const GstClMeanBox *box, GstClLauncher *launcher,
    const GstClPicture *in, cl_int (*starts)[GST_CL_MAX_PLANES])
{
  GstClPicture from = gst_cl_picture_skip_unfiltered (in);
  GstClSize size = gst_cl_picture_get_size (&from);
  gint shortest_slot = LONGEST_SLOT / gst_cl_launcher_get_group_rows (launcher);
  gint bands = gst_cl_div_up (size.height + box->height, TALL_BAND_ROWS);
  guint64 bytes = 0;

  for (guint i = 0; i < from.n_planes; i++) {
    (*starts)[i] = (cl_int) bytes;
    if (!from.planes[i].is_skipped)
      bytes += (guint64) row_of_sums_bytes (&from.planes[i]) * bands;
  }

  GstClBlock *sums =
      gst_cl_launcher_new_block (launcher, GST_CL_BLOCK_SCRATCH, bytes);
  gst_cl_launch (launcher, "sum_bands",
      gst_cl_div_up (size.width, shortest_slot), bands, GST_CL_IN (&from),
      GST_CL_EACH (box->windows), GST_CL_BLOCK_OUT (sums),
      GST_CL_EACH (*starts), GST_CL_INT (TALL_BAND_ROWS));
  return sums;
}

/* One work-group for each band of @rows rows in each @span, less its margins.
 */
static GstClGrid
grid_of_spans (
    GstClLauncher *launcher, GstClSize size, gint span, gint margin, gint rows)
{
  return (GstClGrid){ gst_cl_div_up (size.width, span - 2 * margin) *
        GST_CL_GROUP_COLUMNS,
    gst_cl_div_up (size.height, rows) *
        gst_cl_launcher_get_group_rows (launcher) };
}

static void
launch_large (const GstClMeanBox *box, GstClLauncher *launcher,
    const GstClPicture *in, const GstClPicture *out, GstClSize size)
{
  gboolean tall = box->height >= TALL_WINDOW && size.samples > 0;
  gint rows = tall ? TALL_BAND_ROWS : BAND_ROWS;
  gint margin = GST_ROUND_UP_N (box->width / 2 + 1, LONGEST_SLOT);
  cl_int starts[GST_CL_MAX_PLANES] = { 0 };
  GstClBlock *band_sums = tall ? sum_bands (box, launcher, in, &starts) : NULL;

  gst_cl_launch_grid (launcher, "box",
      grid_of_spans (launcher, size, SPAN, margin, rows),
      GST_CL_ARGS (BOXES (box, in, out), GST_CL_INT (margin), GST_CL_INT (rows),
          GST_CL_BLOCK_IN (band_sums), GST_CL_EACH (starts)));
}

/* Corrects the colours of the plain box in @out. */
static void
weigh_by_alpha (const GstClMeanBox *box, GstClLauncher *launcher,
    GstClPicture in, GstClPicture out, GstClSize size)
{
  /* A taller window takes longer to fill, and so serves more rows. */
  gint rows = BAND_ROWS + box->height / BAND_ROWS;
  gint margin = GST_ROUND_UP_N (box->width / 2 + 1, LONGEST_ALPHA_SLOT);

  in.planes[in.n_planes - 1].lanes &= ~(1 << in.lane_of[GST_VIDEO_COMP_A]);
  in = gst_cl_picture_skip_unfiltered (&in);
  for (guint i = 0; i < in.n_planes; i++)
    out.planes[i].lanes = in.planes[i].lanes;

  if (gst_cl_launcher_has_cpu_shape (launcher)) {
    launch_on_cpu (box, launcher, "box_by_alpha", &in, &out, 2,
        4 / gst_cl_plane_sample_bytes (in.planes));
  } else {
    gst_cl_launch_grid (launcher, "box_by_alpha",
        grid_of_spans (launcher, size, ALPHA_SPAN, margin, rows),
        GST_CL_ARGS (
            BOXES (box, &in, &out), GST_CL_INT (margin), GST_CL_INT (rows)));
  }
}

static gint
subsample_window (gint size, gint subsampling)
{
  return subsampling == 1 ? size
                          : 2 * gst_cl_div_up (size / 2, subsampling) + 1;
}

GstClMeanBox
gst_cl_mean_box_configure (GstClFilter *filter, const GstClPicture *picture,
    gint width, gint height, gboolean by_alpha)
{
  GstClMeanBox box = { .width = 1, .height = 1, .by_alpha = by_alpha };

  for (guint i = 0; i < picture->n_planes; i++) {
    const GstClPlane *plane = &picture->planes[i];
    gint columns = subsample_window (width, plane->sub_x);
    gint rows = subsample_window (height, plane->sub_y);
    /* A division as the upper half of a product, shifted down. */
    gint area = columns * rows, shift = (gint) g_bit_storage (area - 1) - 1;
    guint64 factor =
        ((G_GUINT64_CONSTANT (1) << (32 + shift)) + area - 1) / area;

    box.windows[i] = (cl_int4){ { columns, rows, (cl_int) factor, shift } };
    box.width = MAX (box.width, plane->lanes ? columns : 1);
    box.height = MAX (box.height, plane->lanes ? rows : 1);
    /* A lone row of chroma would not say which field's alpha is its own. */
    gst_cl_filter_add_reach (
        filter, plane, columns / 2, MAX (rows / 2, by_alpha ? 1 : 0));
  }
  return box;
}

void
gst_cl_mean_box_draw (const GstClMeanBox *box, GstClLauncher *launcher,
    const GstClPicture *in, const GstClPicture *out)
{
  GstClSize size = gst_cl_picture_get_size (in);
  gint longest = MAX (box->width, box->height);

  if (longest == 1) {
    gst_cl_copy_picture (launcher, in, out);
    return;
  }

  if (gst_cl_launcher_has_cpu_shape (launcher)) {
    launch_on_cpu (box, launcher, "box", in, out, 1, 1);
  } else if (longest <= SMALL_SIZE) {
    gst_cl_launch (launcher, longest <= 3 ? "box_up_to_3" : "box_small",
        size.row_words, gst_cl_div_up (size.height, TILE_ROWS),
        BOXES (box, in, out));
  } else {
    launch_large (box, launcher, in, out, size);
  }

  if (box->by_alpha)
    weigh_by_alpha (box, launcher, *in, *out, size);
}
