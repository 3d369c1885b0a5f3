/* Calls a user's shade () on a GPU: one pixel a work-item.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "frame.cl"

kernel __attribute__ ((
    reqd_work_group_size (GST_CL_GROUP_COLUMNS, GST_CL_GROUP_ROWS, 1))) void
gst_cl_shade (GST_CL_PARAMETERS)
{
  int x = get_global_id (0);
  int y = part.x * get_global_size (1) + get_global_id (1);

  if (x >= out.width || y >= out.height)
    return;

  Frame in = GST_CL_FRAME_FROM_PARAMETERS;
  global GstClSample *row = gst_cl_row (out_bytes, out, y);
  /* The same for a whole group, which would otherwise take both paths. */
  int left = x - x % GST_CL_GROUP_COLUMNS;
  bool inside = left >= GST_CL_REACH &&
      left + GST_CL_GROUP_COLUMNS + GST_CL_REACH <= out.width;

#pragma unroll 1
  for (int lane = 0; lane < GST_CL_CHROMA_STEP; lane++) {
    int c = gst_cl_pick (lanes, lane);

    if (c >= 0) {
      row[x * gst_cl_step (c) + lane] = inside
          ? gst_cl_make (in, c, x, y, true)
          : gst_cl_make (in, c, x, y, false);
    }
  }
}

#include "user.cl"
