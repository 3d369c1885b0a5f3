/* The base class of a filter that sees frames before it draws them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclfilter.h"

/* The frames a second of a stream that states none. */
#define GST_CL_USUAL_RATE 30

#define GST_TYPE_CL_DELAY (gst_cl_delay_get_type ())
G_DECLARE_DERIVABLE_TYPE (GstClDelay, gst_cl_delay, GST, CL_DELAY, GstClFilter)

/* Its @process gets each frame twice, in order: with no @out when it comes, and
 * then to draw it. A @reset also means that all undrawn frames are gone. */
struct _GstClDelayClass {
  GstClFilterClass parent_class;
};

/* For configuring: how many frames come between those two calls, unless the
 * stream ends or pauses first. Fails if the device has no room for them. */
void gst_cl_delay_set_frames (
    GstClDelay *delay, GstClLauncher *launcher, guint frames);
