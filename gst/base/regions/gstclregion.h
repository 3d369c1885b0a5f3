/* One rectangle of a picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/memory/gstclframe.h"

typedef struct {
  /* In pixels, with the margin. Within the picture, and never empty. */
  gint x, y, width, height;
  /* 0 if it has none. */
  GQuark label;
  /* Whether its frame holds two fields. */
  gboolean interlaced;
} GstClRegion;

/* The pixels of @plane that belong to @region. Chroma rounds outward. */
GstVideoRectangle gst_cl_region_in_plane (
    const GstClRegion *region, const GstClPlane *plane);
