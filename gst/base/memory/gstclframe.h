/* Describes a GStreamer frame as a picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/queueing/gstcllauncher.h"

#include <gst/video/video.h>

typedef enum {
  GST_CL_COMPONENTS_LUMA = 1 << 0,
  GST_CL_COMPONENTS_CHROMA = 1 << 1,
  GST_CL_COMPONENTS_ALPHA = 1 << 2,
  GST_CL_COMPONENTS_ALL = 7,
} GstClComponents;

/* A picture in no block yet. The lanes of @components are those to filter. */
void gst_cl_picture_init (GstClPicture *picture, const GstVideoInfo *info,
    GstClComponents components);

/* Returns @picture as it lies in @block, by the strides and offsets of @info.
 */
GstClPicture gst_cl_picture_place (
    const GstClPicture *picture, const GstVideoInfo *info, GstClBlock *block);

/* Bytes of samples in a row of GStreamer's plane @index, and its rows. */
void gst_cl_measure_video_plane (
    const GstVideoInfo *info, guint index, gsize *row_bytes, gint *rows);
