/* The pixels of a polygon, each tested on its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "regions.h"

/* `corners` has the doubles x, y, x, y and so on. The result's `inside` is NULL
 * if it has no pixel. Takes as long as the polygon is large. */
Region polygon_find_pixels (
    const GArray *corners, gint margin, const GstVideoInfo *info);
