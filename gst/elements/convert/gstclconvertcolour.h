/* What clconvert makes of the format and the colour in caps.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/video/video.h>

/* Whether its transfer is PQ or HLG. */
gboolean gst_cl_colorimetry_is_hdr (const GstVideoColorimetry *colorimetry);

/* The brightest light of a stream, in nits. */
gdouble gst_cl_convert_read_peak (const GstCaps *caps);

/* Whether the same bytes mean the same colours on both sides. */
gboolean gst_cl_convert_keeps_samples (
    const GstVideoInfo *in, const GstVideoInfo *out);

/* Removes from @caps what tells how the samples are to be read. */
void gst_cl_convert_free_colour (GstStructure *caps);

/* Fixes those fields of @out, whose size is fixed, so that the least is lost of
 * the input, which @caps and @in describe. Returns a measure of that loss. */
guint gst_cl_convert_fixate_colour (GstStructure *out, const GstStructure *caps,
    const GstVideoInfo *in, gboolean tone_map);
