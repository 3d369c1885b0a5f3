/* Finds the pixels of a polygon.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/geometry/gstclaffine.h"

#include <gst/video/video.h>

void gst_cl_polygon_get_bounds (const GstClPoint *points, guint n_points,
    GstClPoint *low, GstClPoint *high);

/* Returns GstVideoRectangles that do not overlap, from the top down. They hold
 * each pixel of the picture that is at most @margin across and down from one
 * whose centre is inside. The picture's corner is the point (0, 0). */
GArray *gst_cl_polygon_fill (const GstClPoint *points, guint n_points,
    gint margin, const GstVideoInfo *info);
