/* For an element that moves frames between our memory and another API's.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclfilter.h"

/* Sets *@outbuf to a new buffer with the pixels of @inbuf, to which the base
 * adds the metadata. Or it leaves *@outbuf alone, and the frame to kernels. */
typedef GstFlowReturn (*GstClMoveFunc) (GstClFilter *filter,
    GstClLauncher *launcher, GstBuffer *inbuf, GstBuffer **outbuf);

/* For configuring. Each frame is offered to @move first, unless it is NULL. */
void gst_cl_filter_set_move_func (GstClFilter *filter, GstClMoveFunc move);

/* A buffer from the pool, in our memory and with no metadata yet. */
GstFlowReturn gst_cl_filter_acquire_output (
    GstClFilter *filter, GstBuffer *inbuf, GstBuffer **outbuf);
