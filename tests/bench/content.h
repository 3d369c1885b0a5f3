/* The pictures that are timed: noise on diagonal ramps.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "reference/regions.h"

/* Writes picture @index over the first @size bytes of a frame of @info. */
void content_fill (
    const GstVideoInfo *info, guint index, guint8 *data, gsize size);
/* The BENCH_RING pictures, one after another. */
GBytes *content_new_ring (const GstVideoInfo *info);
/* The same as content_fill (), with the noise's mean in place of the noise. */
void content_fill_clean (
    const GstVideoInfo *info, guint index, guint8 *data, gsize size);

/* Number @face of a detector's @count boxes in picture @index. They lie in a
 * grid, cover a fifth of the picture, and move a little in each. */
Region content_get_face (
    const GstVideoInfo *info, guint index, guint face, guint count);
