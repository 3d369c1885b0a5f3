/* Moves metas and pointer events with the pixels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclbend.h"

/* Where a filter puts the picture. */
typedef struct {
  /* From the output's pixels to the input's. */
  GstClAffine back;
  /* The part of the output that is not bars. It can be empty. */
  GstVideoRectangle window;
  /* Whether a crop meta still means something in the output. */
  gboolean keeps_crop;
  /* Unless NULL, it takes the place of all that. */
  GstClBend *bend;
} GstClMapping;

/* The mapping by which @source of the input fills @window. */
GstClMapping gst_cl_mapping_between (
    const GstVideoRectangle *source, const GstVideoRectangle *window);

/* Moves or drops each meta of the writable @buffer that is tied to geometry. */
void gst_cl_mapping_move_metas (const GstClMapping *mapping,
    const GstVideoInfo *in, const GstVideoInfo *out, GstBuffer *buffer);

/* Returns where a @pointer on the output is in the input. */
GstClPoint gst_cl_mapping_move_pointer (
    const GstClMapping *mapping, GstClPoint pointer);
