/* Describes a video frame in a block as planes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/gstcljob.h"

#include <gst/video/video.h>

G_BEGIN_DECLS

typedef enum {
  GST_CL_COMPONENTS_LUMA = 1 << 0,
  GST_CL_COMPONENTS_CHROMA = 1 << 1,
  GST_CL_COMPONENTS_ALPHA = 1 << 2,
  GST_CL_COMPONENTS_ALL = 7,
} GstClComponents;

typedef struct {
  guint n_planes;
  GstClPlane planes[GST_VIDEO_MAX_COMPONENTS];
} GstClFrame;

/* @info has the strides and offsets within @block, which may be NULL. The lanes
 * of @components are those to filter. */
void gst_cl_frame_init (GstClFrame *frame, const GstVideoInfo *info,
    GstClBlock *block, GstClComponents components);

gboolean gst_cl_frame_has_lanes (const GstClFrame *frame);

/* Whether it has two planes in the same bytes, as YUY2 does. */
gboolean gst_cl_frame_planes_overlap (const GstClFrame *frame);

/* Bytes of samples in a row of GStreamer's plane @index, and its rows. */
void gst_cl_measure_video_plane (
    const GstVideoInfo *info, guint index, gsize *row_bytes, gint *rows);

/* Must write all of @out, taking the lanes that it does not filter from @in. */
typedef void (*GstClPlaneFunc) (GstClJob *job, const GstClPlane *in,
    const GstClPlane *out, guint index, gpointer user_data);

/* Fills @out from @in: by @func where there are lanes to filter, and by a copy
 * elsewhere. With @by_field, @func gets each field as a plane of its own. */
void gst_cl_frame_filter (GstClJob *job, const GstClFrame *in,
    const GstClFrame *out, gboolean by_field, GstClPlaneFunc func,
    gpointer user_data);

G_END_DECLS
