/* One rectangle or polygon of a picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/memory/gstclframe.h"
#include "gstclregiontext.h"

/* It has no padding, so memcmp () compares two. */
typedef struct {
  /* In pixels, with the margin. Within the picture, and never empty. */
  gint x, y, width, height;
  /* 0 if it has none. */
  GQuark label;
  /* Whether its frame holds two fields. */
  gboolean interlaced;
  /* A rectangle around it that stays put while a detector's box jitters, and
   * the longer side of that before it was cut to the picture. */
  GstVideoRectangle steady;
  gssize extent;
  /* For a polygon, the GstVideoRectangles of its pixels. The rectangle above is
   * the smallest that holds them. */
  const GArray *pieces;
} GstClRegion;

/* Adds the @margin and cuts to the picture. Returns FALSE if nothing is left.
 */
gboolean gst_cl_region_init (GstClRegion *region, GstClEdges edges, gint margin,
    const GstVideoInfo *info);

/* The pixels of @plane in @region's rectangle. Chroma rounds outward. */
GstVideoRectangle gst_cl_region_in_plane (
    const GstClRegion *region, const GstClPlane *plane);

/* The same for each of its pieces. A rectangle is its own only piece. */
guint gst_cl_region_count_pieces (const GstClRegion *region);
GstVideoRectangle gst_cl_region_piece_in_plane (
    const GstClRegion *region, guint index, const GstClPlane *plane);

/* Sets the bits from @first to before @end in a @line of words, lowest first,
 * as far as they are set in @pattern. */
void gst_cl_set_bits (guint32 *line, gint first, gint end, guint32 pattern);
