/* clmean's mean over a window.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/regions/gstclregions.h"
#include "gstclmeanbox.h"
#include "gstclmeanpacks.h"

#define LONGEST_SLOT (SPAN / GST_CL_GROUP_COLUMNS)
#define LONGEST_ALPHA_SLOT (ALPHA_SPAN / GST_CL_GROUP_COLUMNS)

/* Every band sums its first window afresh. From TALL_WINDOW rows on, it pays to
 * share that work in a launch of its own. */
#define BAND_ROWS 8
#define TALL_BAND_ROWS 12
#define TALL_WINDOW 60

/* A division as the upper half of a product, shifted down. */
typedef struct {
  cl_uint factor, shift;
} Divisor;

/* @area is at least 2. */
static Divisor
divisor_of (guint area)
{
  guint shift = g_bit_storage (area - 1) - 1;
  guint64 scale = G_GUINT64_CONSTANT (1) << (32 + shift);

  return (Divisor){ (cl_uint) ((scale + area - 1) / area), shift };
}

/* A sum is twice as wide as a sample, and a row of them holds whole slots. */
static gint
row_of_sums_bytes (const GstClPlane *plane)
{
  return 2 * gst_cl_plane_pixel_bytes (plane) *
      GST_ROUND_UP_N (plane->layout.width, LONGEST_SLOT);
}

static void
launch_on_cpu (GstClLauncher *launcher, const GstClPlane *in,
    const GstClPlane *out, gint width, gint height)
{
  gint line_bytes = row_of_sums_bytes (in) + 2 * LINE_MARGIN;
  GstClBlock *lines = gst_cl_launcher_new_band_scratch (launcher, line_bytes);

  gst_cl_launch (launcher, "box", 1, in->layout.height, GST_CL_IN (in),
      GST_CL_OUT (out), GST_CL_INT (width, height), GST_CL_BLOCK_OUT (lines),
      GST_CL_INT (line_bytes));
}

static void
launch_small (GstClLauncher *launcher, const GstClPlane *in,
    const GstClPlane *out, gint width, gint height)
{
  Divisor divisor = divisor_of (width * height);

  gst_cl_launch (launcher,
      MAX (width, height) <= 3 ? "box_up_to_3" : "box_small",
      gst_cl_plane_row_words (in), gst_cl_div_up (in->layout.height, TILE_ROWS),
      GST_CL_IN (in), GST_CL_OUT (out), GST_CL_INT (width, height),
      GST_CL_VALUES (cl_uint, divisor.factor, divisor.shift));
}

/* Sums @count bands of @rows rows, from row @top on. */
static GstClBlock *
sum_bands (GstClLauncher *launcher, const GstClPlane *in, gint top, gint rows,
    gint count)
{
  gint shortest_slot = LONGEST_SLOT / gst_cl_launcher_get_group_rows (launcher);
  GstClBlock *sums = gst_cl_launcher_new_block (
      launcher, GST_CL_BLOCK_SCRATCH, (guint64) row_of_sums_bytes (in) * count);

  gst_cl_launch (launcher, "sum_bands",
      gst_cl_div_up (in->layout.width, shortest_slot), count, GST_CL_IN (in),
      GST_CL_BLOCK_OUT (sums), GST_CL_INT (top), GST_CL_INT (rows),
      GST_CL_INT (count));
  return sums;
}

static void
launch_large (GstClLauncher *launcher, const GstClPlane *in,
    const GstClPlane *out, gint width, gint height)
{
  Divisor divisor = divisor_of (width * height);
  gboolean tall = height >= TALL_WINDOW;
  gint rows = tall ? TALL_BAND_ROWS : BAND_ROWS;
  gint bands = gst_cl_div_up (in->layout.height, rows);
  gint margin = GST_ROUND_UP_N (width / 2 + 1, LONGEST_SLOT);
  gint spans = gst_cl_div_up (in->layout.width, SPAN - 2 * margin);
  gint summed = tall ? height / rows : 0;
  GstClBlock *band_sums = tall
      ? sum_bands (launcher, in, -(height / 2), rows, bands + summed - 1)
      : NULL;

  /* One work-group for each span of each band. */
  gst_cl_launch (launcher, "box", spans * GST_CL_GROUP_COLUMNS,
      bands * gst_cl_launcher_get_group_rows (launcher), GST_CL_IN (in),
      GST_CL_OUT (out), GST_CL_INT (width, height),
      GST_CL_VALUES (cl_uint, divisor.factor, divisor.shift),
      GST_CL_INT (margin), GST_CL_INT (rows), GST_CL_BLOCK_IN (band_sums),
      GST_CL_INT (summed));
}

static void
weigh_on_cpu (GstClLauncher *launcher, const GstClPlane *in,
    const GstClPlane *out, const GstClMeanAlpha *alpha, gint width, gint height)
{
  GstClMeanPacks packs = gst_cl_mean_packs_of (launcher, in);
  gint line_bytes =
      packs.per_row * packs.width * (gint) sizeof (cl_ulong) + 2 * LINE_MARGIN;
  GstClBlock *lines =
      gst_cl_launcher_new_band_scratch (launcher, 2 * (guint64) line_bytes);

  gst_cl_launch (launcher, "box_by_alpha", 1, in->layout.height, GST_CL_IN (in),
      GST_CL_OUT (out), GST_CL_MEAN_ALPHA (alpha, in),
      GST_CL_INT (width, height), GST_CL_BLOCK_OUT (lines),
      GST_CL_INT (line_bytes));
}

static void
weigh_on_gpu (GstClLauncher *launcher, const GstClPlane *in,
    const GstClPlane *out, const GstClMeanAlpha *alpha, gint width, gint height)
{
  /* A taller window takes longer to fill, and so serves more rows. */
  gint rows = BAND_ROWS + height / BAND_ROWS;
  gint bands = gst_cl_div_up (in->layout.height, rows);
  gint margin = GST_ROUND_UP_N (width / 2 + 1, LONGEST_ALPHA_SLOT);
  gint spans = gst_cl_div_up (in->layout.width, ALPHA_SPAN - 2 * margin);

  gst_cl_launch (launcher, "box_by_alpha", spans * GST_CL_GROUP_COLUMNS,
      bands * gst_cl_launcher_get_group_rows (launcher), GST_CL_IN (in),
      GST_CL_OUT (out), GST_CL_MEAN_ALPHA (alpha, in),
      GST_CL_INT (width, height), GST_CL_INT (margin), GST_CL_INT (rows));
}

/* The alpha of the plane or field @in. */
static GstClMeanAlpha
find_alpha (const GstClMeanBox *box, const GstClPlane *in)
{
  GstClMeanAlpha alpha = gst_cl_mean_find_alpha (&box->frame, TRUE);
  const GstClPlaneLayout *whole = &box->frame.planes[in->index].layout;

  if (in->layout.stride != whole->stride) {
    alpha.plane =
        gst_cl_plane_field (&alpha.plane, in->layout.offset != whole->offset);
  }
  return alpha;
}

/* Corrects the colours of the plain box in @out. */
static void
weigh_by_alpha (const GstClMeanBox *box, GstClLauncher *launcher,
    const GstClPlane *in, const GstClPlane *out, gint width, gint height)
{
  GstClMeanAlpha alpha = find_alpha (box, in);
  GstClPlane colours = *out;

  colours.layout.lanes = in->layout.lanes;
  if (in->index == alpha.plane.index)
    colours.layout.lanes &= ~(1 << alpha.lane);
  if (!colours.layout.lanes)
    return;

  if (gst_cl_launcher_has_cpu_shape (launcher))
    weigh_on_cpu (launcher, in, &colours, &alpha, width, height);
  else
    weigh_on_gpu (launcher, in, &colours, &alpha, width, height);
}

static gint
subsample_window (gint size, gint subsampling)
{
  return subsampling == 1 ? size
                          : 2 * gst_cl_div_up (size / 2, subsampling) + 1;
}

void
gst_cl_mean_box_configure (GstClMeanBox *box, GstClFilter *filter,
    GstClLauncher *launcher, const GstClFrame *frame, gint width, gint height,
    gboolean by_alpha)
{
  box->by_alpha = gst_cl_mean_find_alpha (frame, by_alpha).lane >= 0;
  gst_cl_frame_load (frame, launcher, "mean/box");
  if (box->by_alpha)
    gst_cl_frame_load (frame, launcher, "mean/box-alpha");

  for (guint i = 0; i < frame->n_planes; i++) {
    const GstClPlane *plane = &frame->planes[i];

    box->windows[i].width = subsample_window (width, plane->sub_x);
    box->windows[i].height = subsample_window (height, plane->sub_y);
    /* A lone row of chroma would not say which field's alpha is its own. */
    gst_cl_filter_add_reach (filter, plane, box->windows[i].width / 2,
        MAX (box->windows[i].height / 2, box->by_alpha ? 1 : 0));
  }
}

void
gst_cl_mean_box_begin_frame (GstClMeanBox *box, const GstClFrame *in)
{
  if (box->by_alpha)
    box->frame = *in;
}

void
gst_cl_mean_box_draw (const GstClMeanBox *box, GstClLauncher *launcher,
    const GstClPlane *in, const GstClPlane *out)
{
  gint width = box->windows[in->index].width;
  gint height = box->windows[in->index].height;

  if (width == 1 && height == 1) {
    gst_cl_launcher_copy_plane (launcher, in, out);
    return;
  }

  if (gst_cl_launcher_has_cpu_shape (launcher))
    launch_on_cpu (launcher, in, out, width, height);
  else if (MAX (width, height) <= SMALL_SIZE)
    launch_small (launcher, in, out, width, height);
  else
    launch_large (launcher, in, out, width, height);

  if (box->by_alpha)
    weigh_by_alpha (box, launcher, in, out, width, height);
}
