/* Calls a user's shade () on a CPU, in loops that its compiler can vectorise.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "frame.cl"

/* A loop of a fixed length has no remainder, and so is compiled only once. */
#define GST_CL_RUN 32

/* The last run overlaps the one before. */
GST_CL_INLINE void
gst_cl_shade_interior (Frame in, int c, int y, int end, global GstClSample *row)
{
  for (int next = GST_CL_REACH; next < end; next += GST_CL_RUN) {
    int x = next + GST_CL_RUN <= end ? next : end - GST_CL_RUN;
    GstClSample run[GST_CL_RUN];

#pragma unroll 1
    for (int i = 0; i < GST_CL_RUN; i++)
      run[i] = gst_cl_make (in, c, x + i, y, true);
    for (int i = 0; i < GST_CL_RUN; i++)
      row[(x + i) * gst_cl_step (c)] = run[i];
  }
}

/* A call, because PoCL makes three copies of a kernel's own code. */
static __attribute__ ((noinline)) void
gst_cl_shade_row (Frame in, int c, int y, int length, global GstClSample *row)
{
  bool has_interior = length >= GST_CL_RUN + 2 * GST_CL_REACH;
  int end = has_interior ? length - GST_CL_REACH : GST_CL_REACH;

  /* Each call has a constant step. */
  if (GST_CL_LUMA_STEP == GST_CL_CHROMA_STEP)
    gst_cl_shade_interior (in, c, y, end, row);
  else if (c == 0)
    gst_cl_shade_interior (in, 0, y, end, row);
  else
    gst_cl_shade_interior (in, c == 1 ? 1 : 2, y, end, row);

  for (int x = 0; x < length; x = x + 1 == GST_CL_REACH ? end : x + 1)
    row[x * gst_cl_step (c)] = gst_cl_make (in, c, x, y, false);
}

kernel __attribute__ ((reqd_work_group_size (1, 1, 1))) void
gst_cl_shade (GST_CL_PARAMETERS)
{
  int band = part.x * get_global_size (0) + get_global_id (0);
  int bands = max (part.y, 1) * get_global_size (0);
  Frame in = GST_CL_FRAME_FROM_PARAMETERS;
  int rows = height (in, 0), end = (long) rows * (band + 1) / bands;

  /* Row by row, since components can share bytes. */
  for (int y = (long) rows * band / bands; y < end; y++) {
#pragma unroll 1
    for (int c = 0; made >> c; c++) {
      int row = y * height (in, c) / rows;

      if ((made >> c & 1) && row < (y + 1) * height (in, c) / rows)
        gst_cl_shade_row (in, c, row, width (in, c), GST_CL_ROW (c, row));
    }
  }
}

#include "user.cl"
