/* clmean's mean over a window.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/gstcllauncher.h"

/* The window is @width by @height of the plane's own pixels, 1 to 255 each way,
 * and starts half of that, rounded down, before the pixel that it makes. */
void gst_cl_mean_box (GstClLauncher *launcher, const GstClPlane *in,
    const GstClPlane *out, gint width, gint height);
