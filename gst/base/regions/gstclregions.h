/* Limits a filter to rectangles and polygons of the picture.
 *
 * The base has the filter work as ever, and then restores the input wherever no
 * region lies. So a filter needs none of this to be right, unless it has a
 * history or measures.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/filter/gstclfilter.h"
#include "gstclregion.h"

/* The region properties. gst_cl_filter_class_install_components () adds them
 * too. */
void gst_cl_filter_class_install_regions (GstClFilterClass *klass);

/* For configuring. Says that a result in @plane depends on no sample further
 * away than @x and @y of that plane's own, and not on where it is. State it for
 * every plane or for none. Only windows around the regions are then filtered:
 * process runs once for each, on frames that are smaller than the caps say. */
void gst_cl_filter_add_reach (
    GstClFilter *filter, const GstClPlane *plane, gint x, gint y);

/* For configuring. Says that process must get every frame, whole and once, even
 * a frame that has no region. */
void gst_cl_filter_keep_history (GstClFilter *filter);

/* For the process of a filter that states no reach, and treats each region as a
 * picture of its own. Returns the frame's GstClRegions, in order; it need write
 * only those. NULL means the whole picture, as with "region-invert". */
const GArray *gst_cl_filter_get_regions (GstClFilter *filter);
/* For configuring: whether some of those may be polygons. */
gboolean gst_cl_filter_may_get_polygons (GstClFilter *filter);
