/* GstMemory that wraps a block, and its allocator.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/memory/gstclblock.h"

#include <gst/gst.h>

#define GST_CL_ZERO_FLAGS \
  (GST_MEMORY_FLAG_ZERO_PREFIXED | GST_MEMORY_FLAG_ZERO_PADDED)

#define GST_TYPE_CL_ALLOCATOR (gst_cl_allocator_get_type ())
G_DECLARE_FINAL_TYPE (
    GstClAllocator, gst_cl_allocator, GST, CL_ALLOCATOR, GstAllocator)

/* What it cannot serve, it takes from system memory: then @reporter's error is
 * the only one, and not followed by a vague one from upstream. */
GstAllocator *gst_cl_allocator_new (
    GstClDevice *device, GstClReporter *reporter);

/* Returns NULL for memory that is not ours. */
GstClBlock *gst_cl_memory_get_block (GstMemory *memory);
/* Where the bytes of our @memory start in that block. */
gsize gst_cl_memory_get_offset (GstMemory *memory);

/* Whether nobody but @memory's one owner can see its bytes. */
gboolean gst_cl_memory_is_private (GstMemory *memory);

/* Gives a private @memory new contents, of the same size. */
void gst_cl_memory_set_block (GstMemory *memory, GstClBlock *block);
