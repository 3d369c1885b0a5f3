/* Calls a user's shade () on a GPU: a work-item makes one sample of each
 * component.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "frame.cl"

kernel __attribute__ ((
    reqd_work_group_size (GST_CL_GROUP_COLUMNS, GST_CL_GROUP_ROWS, 1))) void
gst_cl_shade (GST_CL_PARAMETERS)
{
  int x = get_global_id (0);
  int y = part.x * get_global_size (1) + get_global_id (1);
  int left = x - x % GST_CL_GROUP_COLUMNS;
  Frame in = GST_CL_FRAME_FROM_PARAMETERS;

#pragma unroll 1
  for (int c = 0; made >> c; c++) {
    /* The same for a whole group, which would otherwise take both paths. */
    bool inside = left >= GST_CL_REACH &&
        left + GST_CL_GROUP_COLUMNS + GST_CL_REACH <= width (in, c);

    if ((made >> c & 1) && x < width (in, c) && y < height (in, c)) {
      GST_CL_ROW (c, y)[x * gst_cl_step (c)] = inside
          ? gst_cl_make (in, c, x, y, true)
          : gst_cl_make (in, c, x, y, false);
    }
  }
}

#include "user.cl"
