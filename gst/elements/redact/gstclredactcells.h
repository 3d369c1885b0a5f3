/* Cuts a frame's regions into cells, and lays them out for the kernels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/regions/gstclregion.h"
#include "kernels/redact/redact.h"

typedef struct {
  /* For each plane; see TABLE in kernels/redact/redact.cl. */
  cl_int4 places[GST_CL_MAX_PLANES];
  /* Of all planes together. */
  gint n_sums, n_means;
  /* The most that any plane has. */
  gint slices, cells, tiles;
} GstClRedactSizes;

/* Returns the grids of @regions that have so many @cells along their longer
 * side. They stay the same while a detector's boxes only jitter. */
GBytes *gst_cl_redact_find_grids (
    const GstClRegion *regions, guint count, gint cells);

/* Returns the words of the table for those, or NULL if they have too many cells
 * in all. */
GArray *gst_cl_redact_lay_out (
    GBytes *unsorted, const GstClPicture *picture, GstClRedactSizes *sizes);
