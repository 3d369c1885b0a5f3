/* clmean's mean over a window.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/filter/gstclfilter.h"

typedef struct {
  /* For each plane: the window's width and height in its own pixels, and the
   * factor and shift that divide by their product. A window starts half of its
   * size, rounded down, before the pixel that it makes. */
  cl_int4 windows[GST_CL_MAX_PLANES];
  /* The largest among the planes that are filtered. */
  gint width, height;
  gboolean by_alpha;
} GstClMeanBox;

/* @width and @height are in luma pixels, 1 to 255. */
GstClMeanBox gst_cl_mean_box_configure (GstClFilter *filter,
    const GstClPicture *picture, gint width, gint height, gboolean by_alpha);

void gst_cl_mean_box_draw (const GstClMeanBox *box, GstClLauncher *launcher,
    const GstClPicture *in, const GstClPicture *out);
