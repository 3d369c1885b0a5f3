/* GstMemory that wraps a block, and its allocator.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmemory.h"

#include <string.h>

GST_DEBUG_CATEGORY_STATIC (gst_cl_debug);
#define GST_CAT_DEFAULT gst_cl_debug

typedef struct {
  GstMemory parent;
  GstClBlock *block;
  /* Bytes of the block that are left out, for the sake of alignment. */
  gsize skip;
} GstClMemory;

struct _GstClAllocator {
  GstAllocator parent;
  GstClDevice *device;
  GstClReporter *reporter;
};

G_DEFINE_TYPE (GstClAllocator, gst_cl_allocator, GST_TYPE_ALLOCATOR)

GstClBlock *
gst_cl_memory_get_block (GstMemory *memory)
{
  return GST_IS_CL_ALLOCATOR (memory->allocator)
      ? ((GstClMemory *) memory)->block
      : NULL;
}

gsize
gst_cl_memory_get_offset (GstMemory *memory)
{
  return ((GstClMemory *) memory)->skip + memory->offset;
}

gboolean
gst_cl_memory_is_private (GstMemory *memory)
{
  return GST_MINI_OBJECT_REFCOUNT_VALUE (memory) == 1 && !memory->parent &&
      !GST_MEMORY_IS_READONLY (memory) && gst_memory_is_writable (memory) &&
      !gst_cl_block_is_mapped (gst_cl_memory_get_block (memory));
}

void
gst_cl_memory_set_block (GstMemory *memory, GstClBlock *block)
{
  GstClMemory *self = (GstClMemory *) memory;
  g_autoptr (GstClBlock) old G_GNUC_UNUSED = self->block;

  self->block = gst_cl_block_ref (block);
}

static GstClAccess
access_of (const GstMapInfo *info)
{
  return (info->flags & GST_MAP_WRITE) ? GST_CL_WRITE : GST_CL_READ;
}

static gpointer
memory_map (GstMemory *memory, GstMapInfo *info, gsize maxsize)
{
  GST_CL_DEFER_REPORTS_ASIDE;
  GST_TRACE ("mapping %p with flags %#x", memory, info->flags);
  guint8 *data = gst_cl_block_map (gst_cl_memory_get_block (memory),
      access_of (info), GST_CL_ALLOCATOR (memory->allocator)->reporter);
  gsize end = memory->offset + memory->size;

  if (!data)
    return NULL;

  /* At each map, because the memory swaps its block for recycled ones. */
  data += ((GstClMemory *) memory)->skip;
  if (GST_MEMORY_IS_ZERO_PREFIXED (memory))
    memset (data, 0, memory->offset);
  if (GST_MEMORY_IS_ZERO_PADDED (memory))
    memset (data + end, 0, memory->maxsize - end);
  return data;
}

static void
memory_unmap (GstMemory *memory, GstMapInfo *info)
{
  gst_cl_block_unmap (gst_cl_memory_get_block (memory), access_of (info));
}

static GstMemory *
memory_share (GstMemory *memory, gssize offset, gssize size)
{
  GstMemory *parent = memory->parent ? memory->parent : memory;
  GstClMemory *part = g_new0 (GstClMemory, 1);

  gst_memory_init (&part->parent,
      (GST_MINI_OBJECT_FLAGS (parent) & ~GST_CL_ZERO_FLAGS) |
          GST_MINI_OBJECT_FLAG_LOCK_READONLY,
      memory->allocator, parent, memory->maxsize, memory->align,
      memory->offset + offset,
      size == -1 ? memory->size - offset : (gsize) size);
  part->block = gst_cl_block_ref (gst_cl_memory_get_block (memory));
  part->skip = ((GstClMemory *) memory)->skip;
  return &part->parent;
}

/* The core copies each frame that a decoder keeps mapped, so this is on the
 * fast path. */
static GstMemory *
memory_copy (GstMemory *memory, gssize offset, gssize size)
{
  GST_CL_DEFER_REPORTS_ASIDE;
  GstClBlock *block = gst_cl_memory_get_block (memory);
  GstClReporter *reporter = GST_CL_ALLOCATOR (memory->allocator)->reporter;
  GstAllocationParams params = { .align = memory->align };
  gsize length = size == -1 ? memory->size - offset : (gsize) size;
  g_autoptr (GstMemory) copy =
      gst_allocator_alloc (memory->allocator, length, &params);
  GstClBlock *copy_block = gst_cl_memory_get_block (copy);
  const guint8 *from = gst_cl_block_map (block, GST_CL_READ, reporter);
  GstMapInfo to;

  if (!from)
    return NULL;

  from += gst_cl_memory_get_offset (memory) + offset;
  gboolean copied = copy_block && gst_cl_memory_get_offset (copy) == 0 &&
      gst_cl_block_upload_from (copy_block, from, reporter);
  if (!copied && gst_memory_map (copy, &to, GST_MAP_WRITE)) {
    memcpy (to.data, from, length);
    gst_memory_unmap (copy, &to);
    copied = TRUE;
  }
  gst_cl_block_unmap (block, GST_CL_READ);

  return copied ? g_steal_pointer (&copy) : NULL;
}

static GstMemory *
gst_cl_allocator_alloc (
    GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  GST_CL_DEFER_REPORTS_ASIDE;
  GstClAllocator *self = GST_CL_ALLOCATOR (allocator);
  gsize maxsize = params->prefix + size + params->padding;
  gsize skip = -(gsize) GST_CL_GUARD & params->align;
  GstClBlock *block = NULL;

  if (params->align < GST_CL_PAGE && size > 0) {
    block = gst_cl_block_new (
        self->device, GST_CL_BLOCK_FRAME, skip + maxsize, self->reporter);
  }
  if (!block) {
    GST_DEBUG_OBJECT (self, "using system memory");
    return gst_allocator_alloc (NULL, size, params);
  }

  GstClMemory *memory = g_new0 (GstClMemory, 1);
  gst_memory_init (&memory->parent, params->flags, allocator, NULL, maxsize,
      params->align, params->prefix, size);
  memory->block = block;
  memory->skip = skip;

  GST_LOG_OBJECT (self, "%p has %" G_GSIZE_FORMAT " bytes", memory, maxsize);
  return &memory->parent;
}

static void
gst_cl_allocator_free (GstAllocator *allocator, GstMemory *memory)
{
  gst_cl_block_unref (((GstClMemory *) memory)->block);
  g_free (memory);
}

static void
gst_cl_allocator_finalize (GObject *object)
{
  GstClAllocator *self = GST_CL_ALLOCATOR (object);

  g_object_unref (self->device);
  gst_cl_reporter_unref (self->reporter);
  G_OBJECT_CLASS (gst_cl_allocator_parent_class)->finalize (object);
}

static void
gst_cl_allocator_class_init (GstClAllocatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_cl_allocator_finalize;
  GST_ALLOCATOR_CLASS (klass)->alloc = gst_cl_allocator_alloc;
  GST_ALLOCATOR_CLASS (klass)->free = gst_cl_allocator_free;

  GST_DEBUG_CATEGORY_INIT (gst_cl_debug, "opencl", 0, "OpenCL memory");
}

static void
gst_cl_allocator_init (GstClAllocator *self)
{
  GstAllocator *allocator = GST_ALLOCATOR (self);

  allocator->mem_type = "OpenCLMemory";
  allocator->mem_map_full = memory_map;
  allocator->mem_unmap_full = memory_unmap;
  allocator->mem_share = memory_share;
  allocator->mem_copy = memory_copy;
}

GstAllocator *
gst_cl_allocator_new (GstClDevice *device, GstClReporter *reporter)
{
  GstClAllocator *self = g_object_new (GST_TYPE_CL_ALLOCATOR, NULL);

  self->device = g_object_ref (device);
  self->reporter = gst_cl_reporter_ref (reporter);
  GST_INFO_OBJECT (self, "on %s (%s): %s memory, %s kernels", device->info.name,
      device->info.platform_name, device->shares_memory ? "shared" : "discrete",
      device->shape == GST_CL_SHAPE_CPU ? "CPU" : "GPU");
  return gst_object_ref_sink (self);
}
