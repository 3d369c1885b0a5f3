/* NVIDIA's driver and GStreamer's CUDA library, loaded at run time. The
 * declarations stand for headers that the build must not need.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/memory/gstclexternal.h"

#include <gst/gst.h>

#define GST_CL_CUDA_FEATURE "memory:CUDAMemory"
#define GST_CL_CUDA_MEMORY_TYPE "gst.cuda.memory"
#define GST_CL_CUDA_CONTEXT_TYPE "gst.cuda.context"
#define GST_CL_MAP_CUDA (GST_MAP_FLAG_LAST << 1)

/* The start of GstCudaMemory, which is public. */
typedef struct {
  GstMemory parent;
  GstObject *context;
} GstClCudaMemory;

enum {
  CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED = 102,
  CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED = 103,
  CU_MEMORYTYPE_DEVICE = 2,
  CU_MEM_ALLOCATION_TYPE_PINNED = 1,
  CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR = 1,
  CU_MEM_LOCATION_TYPE_DEVICE = 1,
  CU_MEM_ACCESS_FLAGS_PROT_READWRITE = 3,
};

typedef guintptr CUdeviceptr;

typedef struct {
  gint type, card;
} CUmemLocation;

typedef struct {
  gint type, handle_types;
  CUmemLocation location;
  gpointer win32_attributes;
  guint8 flags[8];
} CUmemAllocationProp;

typedef struct {
  CUmemLocation location;
  gint flags;
} CUmemAccessDesc;

typedef struct {
  gsize x, y;
  gint type;
  gpointer host;
  CUdeviceptr address;
  gpointer array;
  gsize pitch;
} CUDA_MEMCPY2D_SIDE;

typedef struct {
  CUDA_MEMCPY2D_SIDE from, to;
  gsize row_bytes, rows;
} CUDA_MEMCPY2D;

typedef struct {
  gint (*cuInit) (guint flags);
  gint (*cuGetErrorName) (gint code, const gchar **name);
  gint (*cuDeviceGetCount) (gint *count);
  gint (*cuDeviceGetAttribute) (gint *value, gint attribute, gint card);
  gint (*cuDeviceGetUuid) (guint8 *uuid, gint card);
  gint (*cuCtxGetDevice) (gint *card);
  gint (*cuCtxPushCurrent) (gpointer context);
  gint (*cuCtxPopCurrent) (gpointer *context);
  gint (*cuStreamCreate) (gpointer *stream, guint flags);
  gint (*cuStreamDestroy) (gpointer stream);
  gint (*cuStreamSynchronize) (gpointer stream);
  gint (*cuMemGetAllocationGranularity) (
      gsize *granule, const CUmemAllocationProp *properties, gint option);
  gint (*cuMemCreate) (guint64 *handle, gsize size,
      const CUmemAllocationProp *properties, guint64 flags);
  gint (*cuMemRelease) (guint64 handle);
  gint (*cuMemExportToShareableHandle) (
      gint *fd, guint64 handle, gint type, guint64 flags);
  gint (*cuMemAddressReserve) (CUdeviceptr *address, gsize size,
      gsize alignment, CUdeviceptr wanted, guint64 flags);
  gint (*cuMemAddressFree) (CUdeviceptr address, gsize size);
  gint (*cuMemMap) (CUdeviceptr address, gsize size, gsize offset,
      guint64 handle, guint64 flags);
  gint (*cuMemUnmap) (CUdeviceptr address, gsize size);
  gint (*cuMemSetAccess) (CUdeviceptr address, gsize size,
      const CUmemAccessDesc *access, gsize count);
  gint (*cuMemsetD8Async) (
      CUdeviceptr address, guint8 value, gsize size, gpointer stream);
  gint (*cuMemcpy2DAsync) (const CUDA_MEMCPY2D *copy, gpointer stream);

  gboolean (*gst_cuda_load_library) (void);
  void (*gst_cuda_memory_init_once) (void);
  gpointer (*gst_cuda_context_get_handle) (GstObject *context);
  gboolean (*gst_cuda_ensure_element_context) (
      GstElement *element, gint card, GstObject **context);
  gboolean (*gst_cuda_handle_set_context) (
      GstElement *element, GstContext *offer, gint card, GstObject **context);
  GType (*gst_cuda_buffer_pool_get_type) (void);
  GstBufferPool *(*gst_cuda_buffer_pool_new) (GstObject *context);
  /* NULL before GStreamer 1.24. */
  gpointer (*gst_cuda_memory_get_stream) (GstMemory *memory);
  gpointer (*gst_cuda_stream_get_handle) (gpointer stream);
} GstClCuda;

/* Tries once for the process. */
const GstClCuda *gst_cl_cuda_load (GError **error);

/* Makes a driver call, and returns whether it succeeded. Else @launcher fails.
 */
#define GST_CL_CUDA_CALL(launcher, call, ...) \
  gst_cl_cuda_check ( \
      launcher, gst_cl_cuda_load (NULL)->call (__VA_ARGS__), #call)

gboolean gst_cl_cuda_check (
    GstClLauncher *launcher, gint code, const gchar *call);

/* CUDA's number for the card that the device of @launcher can import from, or
 * -1. */
gint gst_cl_cuda_find_card (GstClLauncher *launcher);

/* Some virtual cards do not. */
gboolean gst_cl_cuda_exports_memory (GstClLauncher *launcher, gint card);
