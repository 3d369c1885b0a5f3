/* Cuts a plane of clrotate's output into tiles.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclrotategeometry.h"

/* In pixels; more than the kernels' rounding adds up to. */
#define GST_CL_POSITION_SLACK 0x1p-13

typedef struct {
  /* Of a tile, in pixels. The width is a power of two. */
  gint width, height;
  /* Of each layer of its patch. */
  gint patch_words, patch_rows;
  /* From the source of a tile's first pixel to the patch's corner. */
  GstClPoint corner;
  /* What to launch. */
  gint grid_columns, grid_rows;
} GstClTiling;

GstClTiling gst_cl_tiling_choose (GstClLauncher *launcher,
    const GstClAffine *back, gint taps, gint layers, const GstClPlane *out);
