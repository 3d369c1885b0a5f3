/* For filters whose properties choose the size of the output.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclfilter.h"

/* Returns the caps on the other side of a pad of @direction, under @settings.
 * @caps have one structure. */
typedef GstCaps *(*GstClCapsFunc) (
    gconstpointer settings, GstPadDirection direction, GstCaps *caps);

/* As GstBaseTransform's transform_caps. */
GstCaps *gst_cl_caps_transform (GstClCapsFunc func, gconstpointer settings,
    GstPadDirection direction, GstCaps *caps, GstCaps *filter);

/* Returns those of @caps, on the pad of @direction, that the other pad's peer
 * allows. GstBaseTransform would read the properties on the way there and again
 * on the way back, and a change in between leaves no caps at all. */
GstCaps *gst_cl_caps_query_peer (GstClCapsFunc func, gconstpointer settings,
    GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps);

/* FALSE unless @caps say all that @info needs. */
gboolean gst_cl_caps_read_fixed (GstCaps *caps, GstVideoInfo *info);
/* A side of 0 can have any size. */
void gst_cl_caps_set_size (GstCaps *caps, gint width, gint height);
/* Caps that name no colorimetry or siting imply them by their height. This
 * names those of @in wherever the output's @caps would imply others. */
void gst_cl_caps_keep_implied_colours (GstCaps *caps, const GstVideoInfo *in);

/* The least height that has whole rows of chroma, in each field too. */
gint gst_cl_measure_chroma_rows (const GstVideoInfo *info);
/* For a side that follows from the other: even, and with such rows. */
gint gst_cl_round_width (gdouble width);
gint gst_cl_round_height (gdouble height, const GstVideoInfo *info);
