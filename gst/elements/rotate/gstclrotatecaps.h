/* What a turn makes of caps.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/filter/gstclfilter.h"
#include "gstclrotategeometry.h"

/* Progressive video is preferred, so that whoever can choose sends that. */
#define GST_CL_ROTATE_CAPS \
  GST_CL_VIDEO_CAPS \
  ", interlace-mode = (string) progressive; " GST_CL_VIDEO_CAPS \
  ", interlace-mode = (string) { interleaved, mixed }"

/* A GstClCapsFunc for a GstClTurnRequest. */
GstCaps *gst_cl_turn_transform_caps (
    gconstpointer data, GstPadDirection direction, GstCaps *caps);

/* The output for @input, which is fixed. It keeps its fields if any of @allowed
 * has them. */
GstCaps *gst_cl_turn_fixate_caps (
    const GstClTurnRequest *request, GstCaps *input, const GstCaps *allowed);

/* Each structure of @caps is either progressive or not, as in the template. */
GstCaps *gst_cl_caps_put_progressive_first (GstCaps *caps);

/* Whether @out is what @turn makes of @in. */
gboolean gst_cl_turn_gives (
    const GstClTurn *turn, const GstVideoInfo *in, const GstVideoInfo *out);

/* The parity of the earlier field in @buffer, whose caps give @info. */
gint gst_cl_buffer_get_first_field (
    GstBuffer *buffer, const GstVideoInfo *info);

/* Corrects what the flags of @buffer say of its fields. */
void gst_cl_turn_adjust_field_flags (const GstClTurn *turn,
    const GstVideoInfo *in, const GstVideoInfo *out, GstBuffer *buffer);
