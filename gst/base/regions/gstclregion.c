/* One rectangle of a picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclregion.h"

GstVideoRectangle
gst_cl_region_in_plane (const GstClRegion *region, const GstClPlane *plane)
{
  /* Subsampled rows of two fields share their luma rows, alternately. */
  gint rows = region->interlaced && plane->sub_y > 1 ? 2 : 1;
  gint left = region->x / plane->sub_x;
  gint right = gst_cl_div_up (region->x + region->width, plane->sub_x);
  gint top = rows * (region->y / (rows * plane->sub_y));
  gint bottom =
      rows * gst_cl_div_up (region->y + region->height, rows * plane->sub_y);

  return (GstVideoRectangle){ left, top, right - left,
    MIN (bottom, plane->height) - top };
}
