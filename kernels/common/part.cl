/* For kernels that gst_cl_launch_in_parts () launches.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "picture.cl"

/* Which part this launch is, and of how many. They run one after another. */
typedef int2 Part;

/* In a GRID_KERNEL: what get_global_id (1) would be in a single launch. */
INLINE int
part_row (Part part)
{
  return part.x * get_global_size (1) + get_global_id (1);
}

/* In a BAND_KERNEL: this part's share of a @range, as its first and its end. */
INLINE int2
part_of (int2 range, Part part)
{
  long length = range.y - range.x;
  int parts = part.y > 0 ? part.y : 1;

  return range.x +
      (int2) (length * part.x / parts, length * (part.x + 1) / parts);
}
