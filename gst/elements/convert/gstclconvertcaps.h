/* Negotiates the caps of clconvert.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/video/video.h>

/* All that can be made from @caps, which is also all that can make them. */
GstCaps *gst_cl_convert_widen_caps (const GstCaps *caps);

/* Chooses the output for @source of the input, which @caps and @in describe.
 * @allowed lie within the pad's template. The result is empty if none will do.
 */
GstCaps *gst_cl_convert_choose_caps (const GstCaps *caps,
    const GstVideoInfo *in, const GstVideoRectangle *source,
    const GstCaps *allowed, gboolean tone_map);
