/* Describes a video frame in a block as planes.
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

typedef struct {
  guint n_planes;
  GstClPlane planes[GST_VIDEO_MAX_COMPONENTS];
} GstClFrame;

/* A frame in no block yet. The lanes of @components are those to filter. */
void gst_cl_frame_init (
    GstClFrame *frame, const GstVideoInfo *info, GstClComponents components);

/* Returns @frame as it lies in @block, by the strides and offsets of @info. */
GstClFrame gst_cl_frame_place (
    const GstClFrame *frame, const GstVideoInfo *info, GstClBlock *block);

/* Loads kernels/@program for each plane. */
void gst_cl_frame_load (
    const GstClFrame *frame, GstClLauncher *launcher, const gchar *program);

/* The same with gst_cl_launcher_preload (). */
void gst_cl_frame_preload (
    const GstClFrame *frame, GstClLauncher *launcher, const gchar *program);

gboolean gst_cl_frame_has_lanes (const GstClFrame *frame);

/* For a filter that treats all samples alike: returns @frame with planes that
 * lie in the same bytes made one. */
GstClFrame gst_cl_frame_merge_planes (const GstClFrame *frame);

/* For a filter that makes whole pixels, plane after plane: sets each plane's
 * lanes to all that do not belong to an earlier one. */
void gst_cl_frame_select_unwritten_lanes (GstClFrame *frame);

/* Bytes of samples in a row of GStreamer's plane @index, and its rows. */
void gst_cl_measure_video_plane (
    const GstVideoInfo *info, guint index, gsize *row_bytes, gint *rows);

/* The rows of @plane that have @parity, 0 or 1. */
GstClPlane gst_cl_plane_field (const GstClPlane *plane, gint parity);

/* For kernels that write nothing but the samples that they filter: copies each
 * plane that has other samples, or padding. Call it first. */
void gst_cl_frame_copy_the_rest (
    GstClLauncher *launcher, const GstClFrame *in, const GstClFrame *out);

/* Must write all of @out, taking the lanes that it does not filter from @in. */
typedef void (*GstClPlaneFunc) (GstClLauncher *launcher, const GstClPlane *in,
    const GstClPlane *out, gpointer user_data);

/* Fills @out from @in: by @func where there are lanes to filter, and by a copy
 * elsewhere. With @by_field, @func gets each field as a plane of its own. */
void gst_cl_frame_filter (GstClLauncher *launcher, const GstClFrame *in,
    const GstClFrame *out, gboolean by_field, GstClPlaneFunc func,
    gpointer user_data);
