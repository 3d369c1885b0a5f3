/* Takes metas and pointer events through a turn.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclrotategeometry.h"

/* Moves or drops each meta of the writable @buffer that is tied to geometry. */
void gst_cl_turn_adjust_metas (const GstClTurn *turn, const GstVideoInfo *in,
    const GstVideoInfo *out, GstBuffer *buffer);

/* Takes the navigation @event, and returns it in the input's coordinates. */
GstEvent *gst_cl_turn_map_navigation (const GstClTurn *turn, GstEvent *event);
