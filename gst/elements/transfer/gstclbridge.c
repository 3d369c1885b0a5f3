/* Copies frames between CUDA memory and blocks, without leaving the card.
 *
 * Neither API can import the other's ordinary memory. So each frame stops in a
 * buffer that CUDA has made for export, and the two take turns with that.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclbridge.h"

#include "base/memory/gstclinput.h"

#define CALL(...) GST_CL_CUDA_CALL (self->launcher, __VA_ARGS__)

typedef struct {
  /* The context that made it; any on the same card can use it. */
  GstObject *context;
  gsize size;
  guint64 handle;
  CUdeviceptr address;
  gboolean is_mapped;
  GstClExternal *external;
} SharedBuffer;

struct _GstClBridge {
  GstClLauncher *launcher;
  /* NULL if CUDA is missing. */
  const GstClCuda *cuda;
  gint card;
  gboolean card_exports;

  /* That of the latest frame. It has a stream only if it is on our card. */
  GstObject *context;
  gpointer stream;

  SharedBuffer shared;
};

GstClBridge *
gst_cl_bridge_new (GstClLauncher *launcher)
{
  GstClBridge *self = g_new0 (GstClBridge, 1);

  self->launcher = launcher;
  self->cuda = gst_cl_cuda_load (NULL);
  self->card = self->cuda ? gst_cl_cuda_find_card (launcher) : -1;
  self->card_exports =
      self->card >= 0 && gst_cl_cuda_exports_memory (launcher, self->card);
  return self;
}

/* Returns CUDA's code. */
static gint
enter (GstClBridge *self, GstObject *context)
{
  return self->cuda->cuCtxPushCurrent (
      self->cuda->gst_cuda_context_get_handle (context));
}

static gboolean
enter_frames_context (GstClBridge *self)
{
  return gst_cl_cuda_check (
      self->launcher, enter (self, self->context), "cuCtxPushCurrent");
}

static void
leave (GstClBridge *self)
{
  gpointer left;

  self->cuda->cuCtxPopCurrent (&left);
}

static void
clear_shared (GstClBridge *self)
{
  SharedBuffer *shared = &self->shared;

  g_clear_pointer (&shared->external, gst_cl_external_free);
  if (shared->context && enter (self, shared->context) == 0) {
    if (shared->is_mapped)
      self->cuda->cuMemUnmap (shared->address, shared->size);
    if (shared->address)
      self->cuda->cuMemAddressFree (shared->address, shared->size);
    if (shared->handle)
      self->cuda->cuMemRelease (shared->handle);
    leave (self);
  }
  gst_clear_object (&shared->context);
  *shared = (SharedBuffer){ 0 };
}

static void
clear_context (GstClBridge *self)
{
  if (self->stream && enter (self, self->context) == 0) {
    self->cuda->cuStreamDestroy (self->stream);
    leave (self);
  }
  self->stream = NULL;
  gst_clear_object (&self->context);
}

void
gst_cl_bridge_free (GstClBridge *self)
{
  clear_shared (self);
  clear_context (self);
  g_free (self);
}

static void
set_context (GstClBridge *self, GstObject *context)
{
  GST_CL_DEFER_REPORTS;
  gint card;

  clear_context (self);
  self->context = gst_object_ref (context);
  if (!enter_frames_context (self))
    return;

  /* With no flags it follows the work of the default stream, and of no other.
   */
  if (CALL (cuCtxGetDevice, &card) && card == self->card)
    CALL (cuStreamCreate, &self->stream, 0);
  leave (self);
}

const gchar *
gst_cl_bridge_find_obstacle (
    GstClBridge *self, GstBuffer *buffer, const GstVideoInfo *info)
{
  if (self->card < 0)
    return "the OpenCL device cannot share memory with CUDA";
  if (!self->card_exports)
    return "the card does not export memory";

  GstMemory *memory = gst_buffer_n_memory (buffer) == 1
      ? gst_buffer_peek_memory (buffer, 0)
      : NULL;
  if (!memory || !gst_memory_is_type (memory, GST_CL_CUDA_MEMORY_TYPE))
    return "the buffer is not one CUDA memory";
  if (!gst_cl_buffer_holds_frame (buffer, info))
    return "the buffer's layout is not that of a whole frame";

  GstObject *context = ((GstClCudaMemory *) memory)->context;
  if (context != self->context)
    set_context (self, context);
  return self->stream ? NULL : "the OpenCL device is another card";
}

/* In the frame's context. Returns a descriptor, or -1. */
static gint
export_shared (GstClBridge *self, gsize size)
{
  const CUmemLocation location = { CU_MEM_LOCATION_TYPE_DEVICE, self->card };
  const CUmemAllocationProp properties = { CU_MEM_ALLOCATION_TYPE_PINNED,
    CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, location };
  const CUmemAccessDesc access = { location,
    CU_MEM_ACCESS_FLAGS_PROT_READWRITE };
  SharedBuffer *shared = &self->shared;
  gsize granule;
  gint fd;

  if (!CALL (cuMemGetAllocationGranularity, &granule, &properties, 0))
    return -1;

  size = (size + granule - 1) / granule * granule;
  shared->context = gst_object_ref (self->context);
  shared->size = size;
  shared->is_mapped =
      CALL (cuMemCreate, &shared->handle, size, &properties, 0) &&
      CALL (cuMemAddressReserve, &shared->address, size, 0, 0, 0) &&
      CALL (cuMemMap, shared->address, size, 0, shared->handle, 0);

  /* The zeros keep other programs' data out of the padding of our frames. */
  gboolean exported = shared->is_mapped &&
      CALL (cuMemSetAccess, shared->address, size, &access, 1) &&
      CALL (cuMemsetD8Async, shared->address, 0, size, self->stream) &&
      CALL (cuStreamSynchronize, self->stream) &&
      CALL (cuMemExportToShareableHandle, &fd, shared->handle,
          properties.handle_types, 0);
  return exported ? fd : -1;
}

/* Leaves a shared buffer of @size bytes or more, which OpenCL is done with. */
static gboolean
prepare_shared (GstClBridge *self, gsize size)
{
  GST_CL_DEFER_REPORTS;
  SharedBuffer *shared = &self->shared;

  if (shared->external && !gst_cl_external_wait (shared->external))
    return FALSE;
  if (shared->external && size <= shared->size)
    return TRUE;

  clear_shared (self);
  if (!enter_frames_context (self))
    return FALSE;

  gint fd = export_shared (self, size);
  leave (self);
  if (fd >= 0)
    shared->external = gst_cl_external_new (self->launcher, fd, shared->size);
  return shared->external != NULL;
}

/* From GStreamer 1.24 on, work on a memory can be pending in its own stream. */
static gpointer
choose_stream (GstClBridge *self, GstMemory *memory)
{
  const GstClCuda *cuda = self->cuda;
  gpointer own = cuda->gst_cuda_memory_get_stream
      ? cuda->gst_cuda_memory_get_stream (memory)
      : NULL;

  return own ? cuda->gst_cuda_stream_get_handle (own) : self->stream;
}

/* In the frame's context. @map is that of @buffer, and says which way. */
static gboolean
copy_planes (GstClBridge *self, GstBuffer *buffer, const GstMapInfo *map,
    const GstVideoInfo *info)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  gpointer stream = choose_stream (self, map->memory);
  gboolean writes = (map->flags & GST_MAP_WRITE) != 0, started = TRUE;

  for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (info) && started; i++) {
    GstClPlaneBytes rows = gst_cl_find_plane_bytes (info, meta, i);
    CUDA_MEMCPY2D_SIDE frame = { .type = CU_MEMORYTYPE_DEVICE,
      .address = (CUdeviceptr) map->data + rows.offset,
      .pitch = rows.stride };
    CUDA_MEMCPY2D_SIDE shared = { .type = CU_MEMORYTYPE_DEVICE,
      .address = self->shared.address + info->offset[i],
      .pitch = info->stride[i] };
    CUDA_MEMCPY2D copy = { writes ? shared : frame, writes ? frame : shared,
      rows.bytes, rows.count };

    started = CALL (cuMemcpy2DAsync, &copy, stream);
  }
  return CALL (cuStreamSynchronize, stream) && started;
}

/* Copies between @buffer and the shared buffer, where @info places the frame.
 */
static gboolean
copy_frame (GstClBridge *self, GstBuffer *buffer, GstMapFlags flags,
    const GstVideoInfo *info)
{
  GST_CL_DEFER_REPORTS;
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  gboolean copied = FALSE;
  GstMapInfo map;

  if (!gst_memory_map (memory, &map, flags | GST_CL_MAP_CUDA)) {
    gst_cl_bridge_fail_to_map (self->launcher);
    return FALSE;
  }
  if (enter_frames_context (self)) {
    copied = copy_planes (self, buffer, &map, info);
    leave (self);
  }
  gst_memory_unmap (memory, &map);
  return copied;
}

void
gst_cl_bridge_fail_to_map (GstClLauncher *launcher)
{
  gst_cl_launcher_fail (launcher, GST_CL_ERROR_FRAME,
      "GStreamer cannot map a frame of CUDA memory. Run with "
      "GST_DEBUG=cuda*:3 to see the call that fails.");
}

gboolean
gst_cl_bridge_read (GstClBridge *self, GstBuffer *buffer,
    const GstVideoInfo *info, GstClBlock *block, gsize offset)
{
  return prepare_shared (self, info->size) &&
      copy_frame (self, buffer, GST_MAP_READ, info) &&
      gst_cl_external_copy (self->shared.external, self->launcher, block,
          GST_CL_WRITE, offset, info->size);
}

gboolean
gst_cl_bridge_write (GstClBridge *self, GstBuffer *buffer,
    const GstVideoInfo *info, GstClBlock *block)
{
  gsize size = gst_cl_block_get_size (block);

  return prepare_shared (self, size) &&
      gst_cl_external_copy (
          self->shared.external, self->launcher, block, GST_CL_READ, 0, size) &&
      gst_cl_external_wait (self->shared.external) &&
      copy_frame (self, buffer, GST_MAP_WRITE, info);
}
