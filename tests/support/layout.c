/* Puts a picture into a buffer with any strides and plane offsets.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "layout.h"

/* Sets the strides, offsets and size. */
static void
apply_layout (const Layout *layout, GstVideoInfo *info)
{
  gint row_bytes[GST_VIDEO_MAX_PLANES] = { 0 };
  gint rows[GST_VIDEO_MAX_PLANES] = { 0 };

  for (guint c = 0; c < GST_VIDEO_INFO_N_COMPONENTS (info); c++) {
    guint plane = GST_VIDEO_INFO_COMP_PLANE (info, c);
    gint bytes = GST_VIDEO_INFO_COMP_WIDTH (info, c) *
        GST_VIDEO_INFO_COMP_PSTRIDE (info, c);

    row_bytes[plane] = MAX (row_bytes[plane], bytes);
    rows[plane] = GST_VIDEO_INFO_COMP_HEIGHT (info, c);
  }

  info->size = 0;
  for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES (info); plane++) {
    info->stride[plane] = row_bytes[plane] + layout->row_padding[plane];
    info->offset[plane] = info->size + layout->gap[plane];
    info->size =
        info->offset[plane] + (gsize) info->stride[plane] * rows[plane];
  }
}

GstBuffer *
layout_pack (const Layout *layout, const Picture *picture)
{
  GstVideoInfo info = picture->info;

  if (layout)
    apply_layout (layout, &info);

  GstBuffer *buffer = gst_buffer_new_allocate (NULL, info.size, NULL);
  gst_buffer_memset (buffer, 0, 255, info.size);
  if (layout)
    gst_buffer_add_video_meta_full (buffer, GST_VIDEO_FRAME_FLAG_NONE,
        GST_VIDEO_INFO_FORMAT (&info), info.width, info.height,
        GST_VIDEO_INFO_N_PLANES (&info), info.offset, info.stride);
  if (!picture_write (picture, buffer))
    g_error ("Cannot map a new buffer");
  return buffer;
}
