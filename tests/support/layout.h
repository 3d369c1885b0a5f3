/* Puts a picture into a buffer with any strides and plane offsets.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "reference/picture.h"

/* In bytes. A video meta describes it, and 255 fills what holds no sample. */
typedef struct {
  /* After each row of a plane; with 0, rows follow each other directly. */
  gint row_padding[GST_VIDEO_MAX_PLANES];
  /* Before a plane. */
  gint gap[GST_VIDEO_MAX_PLANES];
} Layout;

/* A buffer in system memory that ends with its last row. Without `layout` it
 * has GStreamer's default layout and no video meta. */
GstBuffer *layout_pack (const Layout *layout, const Picture *picture);
