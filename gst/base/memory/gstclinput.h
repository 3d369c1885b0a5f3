/* Brings an incoming buffer, from any memory, within the device's reach.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclframe.h"

typedef struct {
  /* The launcher's; it lasts until the frame is submitted. */
  GstClBlock *block;
  /* With the strides and offsets within @block. */
  GstVideoInfo info;
  /* The buffer's own memory if @block is that, and NULL if it is a copy. */
  GstMemory *memory;
} GstClInput;

gboolean gst_cl_buffer_is_empty_gap (GstBuffer *buffer);

/* Whether @buffer holds a larger picture, of which the caps describe a part. */
gboolean gst_cl_buffer_is_cropped (GstBuffer *buffer, const GstVideoInfo *info);

/* Whether @buffer can be read without looking at its metas. */
gboolean gst_cl_buffer_is_plain (GstBuffer *buffer, const GstVideoInfo *info);

/* @info is from the caps. A failure is reported through @launcher. */
gboolean gst_cl_input_open (GstClInput *input, GstClLauncher *launcher,
    GstBuffer *buffer, const GstVideoInfo *info);
