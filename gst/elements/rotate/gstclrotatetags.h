/* Follows a stream's image-orientation tags.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/video/video.h>

/* Starts as zeros, and belongs to the streaming thread. */
typedef struct {
  gchar *stream_id;
  GstVideoOrientationMethod global, stream;
  gboolean stream_is_tagged;
  /* Whether downstream is told that the picture is upright. */
  gboolean consumed;
} GstClOrientation;

void gst_cl_orientation_clear (GstClOrientation *orientation);

/* The direction that puts the picture upright. */
GstVideoOrientationMethod gst_cl_orientation_get (
    const GstClOrientation *orientation);

/* Takes a serialized @event, and returns the event to send on. */
GstEvent *gst_cl_orientation_filter_event (
    GstClOrientation *orientation, GstEvent *event);

/* On a change, sends the orientation tags of @trans downstream again. */
void gst_cl_orientation_set_consumed (
    GstClOrientation *orientation, GstBaseTransform *trans, gboolean consumed);
