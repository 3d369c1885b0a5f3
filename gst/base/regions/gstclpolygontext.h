/* Reads the text of "region-polygon".
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclregiontext.h"

#define GST_CL_MAX_POLYGONS 256
#define GST_CL_MAX_POLYGON_POINTS 4096

/* Returns a GArray for each polygon, with the GstClMeasures x, y, x, y and so
 * on. Returns NULL for bad text, and @error then has the cause and the cure. */
GPtrArray *gst_cl_polygons_parse (const gchar *text, GError **error);
