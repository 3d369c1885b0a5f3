/* Draws a picture through a bend.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/geometry/gstclbend.h"
#include "base/memory/gstclframe.h"
#include "gstclinterpolation.h"

#define GST_CL_GATHER_PROGRAM "mesh/mesh"

/* Starts as all zeros. */
typedef struct {
  GstClBlock *mesh;
  cl_uint n_facets;
  GstClInterpolation interpolation;
  GstVideoChromaSite site;
  gint background[GST_VIDEO_MAX_COMPONENTS];
  cl_int edge;
  /* About how many a plane of luma weighs. */
  guint64 taps;
  /* The rows that a GPU's work-item draws. */
  gint item_rows;
} GstClGather;

/* For an input like @info. @background is ARGB. Can be called for each frame.
 * FALSE if @bend is too wild for a mesh. */
gboolean gst_cl_gather_set (GstClGather *self, GstClLauncher *launcher,
    const GstClBend *bend, const GstVideoInfo *info,
    GstClInterpolation interpolation, guint background);
void gst_cl_gather_clear (GstClGather *self);

/* Writes all of @out. The fields of an interlaced @in stay apart. */
void gst_cl_gather_launch (const GstClGather *self, GstClLauncher *launcher,
    const GstClPicture *in, const GstClPicture *out);
