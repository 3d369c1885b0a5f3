/* Copies and drops metas, without losing object detections.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/geometry/gstclbend.h"

/* Also in a build without GStreamer's analytics library. */
gboolean gst_cl_meta_is_analytics (const GstMeta *meta);
/* Also the mark that gst_cl_meta_copy_detections () may leave instead. */
gboolean gst_cl_meta_stands_for_detections (GstMeta *meta);

gboolean gst_cl_meta_has_tag (const GstMeta *meta, const gchar *tag);

/* For a GstBufferForeachMetaFunc: has *@meta removed, even if it is locked. */
void gst_cl_meta_drop (GstMeta **meta);
/* Removes the metas of the writable @buffer that are tied to colour space. */
void gst_cl_buffer_drop_colour_metas (GstBuffer *buffer);

/* Gives @to a copy of @meta, which is on @from. */
void gst_cl_meta_copy (GstMeta *meta, GstBuffer *from, GstBuffer *to);

/* Sets up to GST_CL_MAX_BOXES @boxes to where @box goes, and returns how many.
 */
typedef guint (*GstClBoxFunc) (
    GstVideoRectangle box, GstVideoRectangle *boxes, gconstpointer data);

/* Adds the detections of @meta, an analytics meta, to those of @to, without
 * their relations. @func may be NULL. Without the analytics library it only
 * leaves a mark, so that no filter takes the frame for one without faces. */
void gst_cl_meta_copy_detections (
    GstMeta *meta, GstBuffer *to, GstClBoxFunc func, gconstpointer data);
