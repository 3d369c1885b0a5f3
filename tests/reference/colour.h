/* A colour in the code values of a stream.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "picture.h"

typedef struct {
  gdouble red, green, blue;
} Rgb;

/* Each colour's share in luma, as the standards give it. */
Rgb luma_shares (GstVideoColorMatrix matrix);

/* Converts 0xAARRGGBB by the picture's matrix and range. Does not round. */
void colour_to_code_values (guint32 argb, const Picture *picture,
    gdouble values[GST_VIDEO_MAX_COMPONENTS]);
