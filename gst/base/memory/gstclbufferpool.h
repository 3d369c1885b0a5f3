/* A video buffer pool of blocks.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/video/video.h>

#define GST_TYPE_CL_BUFFER_POOL (gst_cl_buffer_pool_get_type ())
G_DECLARE_FINAL_TYPE (GstClBufferPool, gst_cl_buffer_pool, GST, CL_BUFFER_POOL,
    GstVideoBufferPool)

/* Returns a configured pool, or NULL if @caps are not those of a frame. */
GstBufferPool *gst_cl_buffer_pool_new (GstAllocator *allocator, GstCaps *caps,
    const GstAllocationParams *params, guint *size);
