/* Sheets, and the search for motion between two of them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmotion.h"

const GstClPicture gst_cl_any_sheet = { { { .step = 1, .depth = 16 } }, 1 };

/* An odd number of cache lines, so that a column does not fill one set. */
static gint
sheet_stride (gint width)
{
  return (gst_cl_div_up (LEFT_MARGIN + width + RIGHT_MARGIN, 32) | 1) * 64;
}

GstClPlane
gst_cl_sheet_add_channel (const GstClPlane *model, guint64 *bytes)
{
  gint stride = sheet_stride (model->width);
  GstClPlane channel = { (gint) (*bytes +
                             (MARGIN_ROWS * stride + 2 * LEFT_MARGIN)),
    stride, model->width, model->height, .step = 1, .depth = 16,
    .sub_x = model->sub_x, .sub_y = model->sub_y };

  *bytes += (guint64) stride * (model->height + 2 * MARGIN_ROWS);
  return channel;
}

void
gst_cl_sheet_mirror (GstClLauncher *launcher, const GstClPicture *sheet)
{
  const GstClPlane *luma = sheet->planes;

  gst_cl_launch_flat (launcher, "mirror_margins", MARGIN_RUNS * RUN_LENGTH,
      MAX (luma->height + 2 * MARGIN_ROWS,
          gst_cl_div_up (luma->width, RUN_LENGTH) * MARGIN_BATCHES),
      GST_CL_OUT (sheet));
}

static gint
thumbnail_size (gint size)
{
  return MAX (size, AREA) / THUMBNAIL_SCALE + 2 * THUMBNAIL_MARGIN;
}

GstClBlock *
gst_cl_motion_search (
    GstClLauncher *launcher, const GstClPicture *current, GstClBlock *previous)
{
  gint width = current->planes[0].width, height = current->planes[0].height;
  gint rows = gst_cl_div_up (height, AREA);
  cl_int2 size = { { gst_cl_team_columns (thumbnail_size (width), RUN_LENGTH),
      thumbnail_size (height) } };
  GstClBlock *thumbnails = gst_cl_launcher_new_block (launcher,
      GST_CL_BLOCK_SCRATCH, 2 * sizeof (cl_float) * size.s[0] * size.s[1]);
  GstClBlock *guesses =
      gst_cl_launcher_new_block (launcher, GST_CL_BLOCK_SCRATCH,
          sizeof (cl_float2) * gst_cl_div_up (width, AREA) * rows);

  gst_cl_launch_flat (launcher, "make_thumbnails", size.s[0], 2 * size.s[1],
      GST_CL_IN (current), GST_CL_BLOCK_IN (previous),
      GST_CL_BLOCK_OUT (thumbnails), GST_CL_VALUE (size));
  gst_cl_launch_flat (launcher, "search_areas",
      gst_cl_team_columns (width, AREA), rows, GST_CL_IN (current),
      GST_CL_BLOCK_IN (thumbnails), GST_CL_VALUE (size),
      GST_CL_BLOCK_OUT (guesses));
  return guesses;
}
