/* A video buffer pool of blocks.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclbufferpool.h"

#include "gstclmemory.h"

struct _GstClBufferPool {
  GstVideoBufferPool parent;
  GstAllocator *allocator;
  GstAllocationParams params;
};

G_DEFINE_TYPE (GstClBufferPool, gst_cl_buffer_pool, GST_TYPE_VIDEO_BUFFER_POOL)

/* Some elements configure a pool with no allocator, or with another. */
static gboolean
gst_cl_buffer_pool_set_config (GstBufferPool *pool, GstStructure *config)
{
  GstClBufferPool *self = GST_CL_BUFFER_POOL (pool);

  gst_buffer_pool_config_get_allocator (config, NULL, &self->params);
  gst_buffer_pool_config_set_allocator (config, self->allocator, &self->params);
  return GST_BUFFER_POOL_CLASS (gst_cl_buffer_pool_parent_class)
      ->set_config (pool, config);
}

static void
gst_cl_buffer_pool_reset_buffer (GstBufferPool *pool, GstBuffer *buffer)
{
  GST_BUFFER_POOL_CLASS (gst_cl_buffer_pool_parent_class)
      ->reset_buffer (pool, buffer);

  if (gst_buffer_n_memory (buffer) == 1) {
    GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
    GstClBlock *block = gst_cl_memory_get_block (memory);
    const GstAllocationParams *params = &GST_CL_BUFFER_POOL (pool)->params;

    if (!block)
      return;

    /* Somebody still has the memory, or a mapping of it. The pool would only
     * notice another buffer, and the tag makes it let go of this one. */
    if (!gst_cl_memory_is_private (memory)) {
      GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_TAG_MEMORY);
      return;
    }

    /* Decoders map read-write, which would download the dead frame. */
    gst_cl_block_discard (block);

    /* The parent class gives up the prefix, and with it the flags. */
    if (params->prefix + memory->size <= memory->maxsize) {
      gst_memory_resize (
          memory, (gssize) (params->prefix - memory->offset), memory->size);
      GST_MINI_OBJECT_FLAG_SET (memory, params->flags & GST_CL_ZERO_FLAGS);
    }
  }
}

static void
gst_cl_buffer_pool_finalize (GObject *object)
{
  gst_object_unref (GST_CL_BUFFER_POOL (object)->allocator);
  G_OBJECT_CLASS (gst_cl_buffer_pool_parent_class)->finalize (object);
}

static void
gst_cl_buffer_pool_class_init (GstClBufferPoolClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_cl_buffer_pool_finalize;
  GST_BUFFER_POOL_CLASS (klass)->set_config = gst_cl_buffer_pool_set_config;
  GST_BUFFER_POOL_CLASS (klass)->reset_buffer = gst_cl_buffer_pool_reset_buffer;
}

static void
gst_cl_buffer_pool_init (GstClBufferPool *self)
{
}

GstBufferPool *
gst_cl_buffer_pool_new (GstAllocator *allocator, GstCaps *caps,
    const GstAllocationParams *params, guint *size)
{
  GstVideoInfo info;

  if (!caps || !gst_caps_is_fixed (caps) ||
      !gst_video_info_from_caps (&info, caps))
    return NULL;

  g_autoptr (GstBufferPool) pool =
      gst_object_ref_sink (g_object_new (GST_TYPE_CL_BUFFER_POOL, NULL));
  GstStructure *config = gst_buffer_pool_get_config (pool);

  GST_CL_BUFFER_POOL (pool)->allocator = gst_object_ref (allocator);
  *size = info.size;
  gst_buffer_pool_config_set_params (config, caps, *size, 0, 0);
  gst_buffer_pool_config_set_allocator (config, allocator, params);
  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  return gst_buffer_pool_set_config (pool, config) ? g_steal_pointer (&pool)
                                                   : NULL;
}
