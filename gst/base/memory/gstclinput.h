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

/* Where the rows of a video plane lie. The stride can be negative. */
typedef struct {
  gsize offset, bytes;
  gint stride, count;
} GstClPlaneBytes;

/* Those of plane @index of @info, as @meta places them if there is one. */
GstClPlaneBytes gst_cl_find_plane_bytes (
    const GstVideoInfo *info, const GstVideoMeta *meta, guint index);

/* Whether @buffer holds a larger picture, of which the caps describe a part. */
gboolean gst_cl_buffer_is_cropped (GstBuffer *buffer, const GstVideoInfo *info);

/* Whether @buffer can be read without looking at its metas. */
gboolean gst_cl_buffer_is_plain (GstBuffer *buffer, const GstVideoInfo *info);

/* Whether the frame of @info lies in @buffer, from its corner downwards. */
gboolean gst_cl_buffer_holds_frame (
    GstBuffer *buffer, const GstVideoInfo *info);

/* @info is from the caps. A failure is reported through @launcher. */
gboolean gst_cl_input_open (GstClInput *input, GstClLauncher *launcher,
    GstBuffer *buffer, const GstVideoInfo *info);
