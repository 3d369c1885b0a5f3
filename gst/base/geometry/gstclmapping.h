/* Moves metas and pointer events with the pixels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclaffine.h"

#include <gst/video/video.h>

/* Where a filter puts the picture. */
typedef struct {
  /* From the output's pixels to the input's. */
  GstClAffine back;
  /* The part of the output that is not bars. It can be empty. */
  GstVideoRectangle window;
  /* Whether a crop meta still means something in the output. */
  gboolean keeps_crop;
} GstClMapping;

/* The mapping by which @source of the input fills @window. */
GstClMapping gst_cl_mapping_between (
    const GstVideoRectangle *source, const GstVideoRectangle *window);

/* Moves or drops each meta of the writable @buffer that is tied to geometry. */
void gst_cl_mapping_move_metas (const GstClMapping *mapping,
    const GstVideoInfo *in, const GstVideoInfo *out, GstBuffer *buffer);

/* Takes the navigation @event, and returns it in the input's coordinates. */
GstEvent *gst_cl_mapping_move_pointer (
    const GstClMapping *mapping, GstEvent *event);
