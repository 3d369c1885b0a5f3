/* One rectangle or polygon of a picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclregion.h"

gboolean
gst_cl_region_init (GstClRegion *region, GstClEdges edges, gint margin,
    const GstVideoInfo *info)
{
  gint left = (gint) CLAMP (edges.left - margin, 0, info->width);
  gint top = (gint) CLAMP (edges.top - margin, 0, info->height);
  gint right = (gint) CLAMP (edges.right + margin, 0, info->width);
  gint bottom = (gint) CLAMP (edges.bottom + margin, 0, info->height);
  gint64 extent = MAX (edges.right - edges.left, edges.bottom - edges.top);

  *region = (GstClRegion){ left, top, right - left, bottom - top,
    .steady = { left, top, right - left, bottom - top },
    .extent = (gssize) MIN (extent + 2 * (gint64) margin, G_MAXINT) };
  return left < right && top < bottom;
}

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

guint
gst_cl_region_count_pieces (const GstClRegion *region)
{
  return region->pieces ? region->pieces->len : 1;
}

GstVideoRectangle
gst_cl_region_piece_in_plane (
    const GstClRegion *region, guint index, const GstClPlane *plane)
{
  if (!region->pieces)
    return gst_cl_region_in_plane (region, plane);

  GstVideoRectangle piece =
      g_array_index (region->pieces, GstVideoRectangle, index);
  GstClRegion own = { piece.x, piece.y, piece.w, piece.h,
    .interlaced = region->interlaced };

  return gst_cl_region_in_plane (&own, plane);
}

void
gst_cl_set_bits (guint32 *line, gint first, gint end, guint32 pattern)
{
  gint last = (end - 1) / 32;
  guint32 bits = pattern & G_MAXUINT32 << first % 32;

  for (gint i = first / 32; i < last; i++) {
    line[i] |= bits;
    bits = pattern;
  }
  line[last] |= bits & G_MAXUINT32 >> ((last + 1) * 32 - end);
}
