/* clmean's mean over a window.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeanbox.h"

#include "kernels/mean/mean.h"

#include <gst/gst.h>

#define LONGEST_SLOT (SPAN / GST_CL_GROUP_COLUMNS)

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
  gint shortest_slot =
      LONGEST_SLOT / (gint) gst_cl_launcher_get_device (launcher)->group_rows;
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
      bands * (gint) gst_cl_launcher_get_device (launcher)->group_rows,
      GST_CL_IN (in), GST_CL_OUT (out), GST_CL_INT (width, height),
      GST_CL_VALUES (cl_uint, divisor.factor, divisor.shift),
      GST_CL_INT (margin), GST_CL_INT (rows), GST_CL_BLOCK_IN (band_sums),
      GST_CL_INT (summed));
}

void
gst_cl_mean_box (GstClLauncher *launcher, const GstClPlane *in,
    const GstClPlane *out, gint width, gint height)
{
  if (width == 1 && height == 1)
    gst_cl_launcher_copy_plane (launcher, in, out);
  else if (gst_cl_launcher_get_device (launcher)->shape == GST_CL_SHAPE_CPU)
    launch_on_cpu (launcher, in, out, width, height);
  else if (MAX (width, height) <= SMALL_SIZE)
    launch_small (launcher, in, out, width, height);
  else
    launch_large (launcher, in, out, width, height);
}
