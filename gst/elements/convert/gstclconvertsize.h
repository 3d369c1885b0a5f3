/* The geometry of clconvert: the output's size, the crop and the bars.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/video/video.h>

/* The part of @in that the good text @crop leaves, which can be empty. NULL
 * leaves all. */
GstVideoRectangle gst_cl_convert_find_source (
    const gchar *crop, const GstVideoInfo *in);

/* The part of @out in which @source of @in keeps its shape. */
GstVideoRectangle gst_cl_convert_find_window (const GstVideoInfo *in,
    const GstVideoRectangle *source, const GstVideoInfo *out);

/* Fixes the width, the height and the pixel aspect ratio of @out, for showing
 * @source of @in. */
void gst_cl_convert_fixate_size (
    GstStructure *out, const GstVideoInfo *in, const GstVideoRectangle *source);
