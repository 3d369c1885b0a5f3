/* clmean's message on the bus.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclmeanzones.h"

#include <gst/video/gstvideofilter.h>

/* Whether @buffer is @interval or more from the message at *@last, which is
 * GST_CLOCK_TIME_NONE at first. If so, it becomes the last. */
gboolean gst_cl_mean_message_is_due (GstVideoFilter *filter, GstBuffer *buffer,
    GstClockTime interval, GstClockTime *last);

/* Returns the block for the results of @zones, which go to *@offset in it. The
 * messages for @buffer will be posted from there, one for each zone. */
GstClBlock *gst_cl_mean_message_prepare (GstVideoFilter *filter,
    GstClLauncher *launcher, GstBuffer *buffer, const GstClPicture *picture,
    const GstClMeanZones *zones, gsize *offset);
