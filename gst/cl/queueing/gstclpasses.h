/* Passes that fill one picture from another.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstcllauncher.h"

void gst_cl_copy_picture (
    GstClLauncher *launcher, const GstClPicture *in, const GstClPicture *out);

/* For kernels that write nothing but the samples that they filter: copies each
 * plane that has other samples. Call it first. */
void gst_cl_copy_the_rest (
    GstClLauncher *launcher, const GstClPicture *in, const GstClPicture *out);

/* Zeroes each byte of @out's block that is in no pixel. Storage is recycled, so
 * those could show another stream. Most sizes of frame have none. */
void gst_cl_clear_padding (GstClLauncher *launcher, const GstClPicture *out);

/* Must write all of each plane of @out that is not skipped, taking the lanes
 * that it does not filter from @in. */
typedef void (*GstClPassFunc) (GstClLauncher *launcher, const GstClPicture *in,
    const GstClPicture *out, gpointer user_data);

/* Fills @out from @in by @func. It runs once, or for each of two woven planes
 * that has lanes to filter. With @by_field, it runs for each field, and again
 * for a lone row of chroma beside alpha. */
void gst_cl_filter_picture (GstClLauncher *launcher, const GstClPicture *in,
    const GstClPicture *out, gboolean by_field, GstClPassFunc func,
    gpointer user_data);
