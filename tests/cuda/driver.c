/* A stand-in for libcuda.so.1, with two cards, for GStreamer's CUDA library and
 * for the plugin. It is strict where a real driver would be lucky: the CPU
 * cannot follow a device pointer, a stream does nothing until it is waited for,
 * and a call in the wrong context aborts.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define _GNU_SOURCE

#include <glib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define N_CARDS 2
#define GRANULE 16384
#define PITCH_ALIGNMENT 256
/* No address of the host's has this bit. */
#define DEVICE_BIT (G_GUINT64_CONSTANT (1) << 62)
#define MEMORY_TYPE_HOST 1
#define ATTRIBUTE_TEXTURE_ALIGNMENT 14
#define ATTRIBUTE_VIRTUAL_MEMORY 102
#define ATTRIBUTE_DESCRIPTORS 103
#define ERROR_OUT_OF_MEMORY 2
#define ERROR_NOT_SUPPORTED 801

typedef struct {
  gint card;
} Context;

typedef struct {
  gsize x, y;
  gint type;
  guint8 *host;
  guint64 address;
  gpointer array;
  gsize pitch;
} Side;

typedef struct {
  Side from, to;
  gsize row_bytes, rows;
} Copy;

typedef struct {
  Context *context;
  /* Of Copy. */
  GAsyncQueue *pending;
} Stream;

static _Thread_local GSList *contexts;
/* Atomic. */
static gint n_objects;
static const gchar *failing_call;
static gint lacking_attribute;

/* The tests' controls. @call fails from now on, unless it is NULL. */
void
stand_in_fail (const gchar *call)
{
  g_atomic_pointer_set (&failing_call, call);
}

/* From now on the cards lack @attribute, as some virtual ones do. */
void
stand_in_lack (gint attribute)
{
  g_atomic_int_set (&lacking_attribute, attribute);
}

gint
stand_in_count_objects (void)
{
  return g_atomic_int_get (&n_objects);
}

#define MAY_FAIL \
  if (g_atomic_pointer_get (&failing_call) && \
      g_str_has_prefix (__func__, failing_call)) \
  return ERROR_OUT_OF_MEMORY

static Context *
current (void)
{
  g_assert (contexts != NULL);
  return contexts->data;
}

static gint
count (gint change)
{
  g_atomic_int_add (&n_objects, change);
  return 0;
}

static gpointer
on_host (guint64 address)
{
  g_assert (address & DEVICE_BIT);
  return GSIZE_TO_POINTER (address & ~DEVICE_BIT);
}

gint
cuInit (guint flags)
{
  MAY_FAIL;
  return 0;
}

gint
cuGetErrorName (gint code, const gchar **name)
{
  *name = code == ERROR_OUT_OF_MEMORY ? "CUDA_ERROR_OUT_OF_MEMORY"
                                      : "CUDA_ERROR_NOT_SUPPORTED";
  return 0;
}

gint
cuGetErrorString (gint code, const gchar **text)
{
  return cuGetErrorName (code, text);
}

gint
cuDeviceGetCount (gint *cards)
{
  MAY_FAIL;
  *cards = N_CARDS;
  return 0;
}

gint
cuDeviceGet (gint *card, gint index)
{
  *card = index;
  return 0;
}

gint
cuDeviceGetName (gchar *name, gint room, gint card)
{
  g_strlcpy (name, "Stand-in", room);
  return 0;
}

gint
cuDeviceGetAttribute (gint *value, gint attribute, gint card)
{
  *value = attribute == ATTRIBUTE_TEXTURE_ALIGNMENT ? PITCH_ALIGNMENT : 0;
  if (attribute == ATTRIBUTE_VIRTUAL_MEMORY ||
      attribute == ATTRIBUTE_DESCRIPTORS) {
    MAY_FAIL;
    *value = attribute != g_atomic_int_get (&lacking_attribute);
  }
  return 0;
}

/* Every byte is the card's number. */
gint
cuDeviceGetUuid_v2 (guint8 *uuid, gint card)
{
  MAY_FAIL;
  memset (uuid, card, 16);
  return 0;
}

gint
cuCtxPushCurrent_v2 (Context *context)
{
  MAY_FAIL;
  contexts = g_slist_prepend (contexts, context);
  return 0;
}

gint
cuCtxPopCurrent_v2 (Context **context)
{
  Context *popped = current ();

  if (context)
    *context = popped;
  contexts = g_slist_delete_link (contexts, contexts);
  return 0;
}

gint
cuCtxCreate_v2 (Context **context, guint flags, gint card)
{
  MAY_FAIL;
  *context = g_memdup2 (&(Context){ card }, sizeof (Context));
  contexts = g_slist_prepend (contexts, *context);
  return count (1);
}

gint
cuCtxDestroy_v2 (Context *context)
{
  g_free (context);
  return count (-1);
}

gint
cuCtxGetDevice (gint *card)
{
  MAY_FAIL;
  *card = current ()->card;
  return 0;
}

gint
cuStreamCreate (Stream **stream, guint flags)
{
  MAY_FAIL;
  *stream = g_new (Stream, 1);
  **stream = (Stream){ current (), g_async_queue_new_full (g_free) };
  return count (1);
}

gint
cuStreamDestroy_v2 (Stream *stream)
{
  g_assert (stream->context == current ());
  g_async_queue_unref (stream->pending);
  g_free (stream);
  return count (-1);
}

static guint8 *
row_of (const Side *side, gsize y)
{
  guint8 *start =
      side->type == MEMORY_TYPE_HOST ? side->host : on_host (side->address);

  return start + (side->y + y) * side->pitch + side->x;
}

gint
cuMemcpy2D_v2 (const Copy *copy)
{
  current ();
  g_assert (copy->row_bytes <= MIN (copy->from.pitch, copy->to.pitch));
  for (gsize y = 0; y < copy->rows; y++)
    memcpy (row_of (&copy->to, y), row_of (&copy->from, y), copy->row_bytes);
  return 0;
}

gint
cuMemcpy2DAsync_v2 (const Copy *copy, Stream *stream)
{
  MAY_FAIL;
  if (!stream)
    return cuMemcpy2D_v2 (copy);

  g_assert (stream->context == current ());
  g_async_queue_push (stream->pending, g_memdup2 (copy, sizeof *copy));
  return 0;
}

gint
cuStreamSynchronize (Stream *stream)
{
  MAY_FAIL;
  for (Copy *copy; stream && (copy = g_async_queue_try_pop (stream->pending));
       g_free (copy))
    cuMemcpy2D_v2 (copy);
  return 0;
}

gint
cuMemsetD8Async (guint64 address, guint8 value, gsize size, Stream *stream)
{
  MAY_FAIL;
  memset (on_host (address), value, size);
  return 0;
}

gint
cuMemAllocPitch_v2 (
    guint64 *address, gsize *pitch, gsize row_bytes, gsize rows, guint step)
{
  MAY_FAIL;
  *pitch = (row_bytes / PITCH_ALIGNMENT + 1) * PITCH_ALIGNMENT;
  *address = GPOINTER_TO_SIZE (g_malloc0 (*pitch * rows)) | DEVICE_BIT;
  return count (1);
}

gint
cuMemFree_v2 (guint64 address)
{
  g_free (on_host (address));
  return count (-1);
}

gint
cuMemAllocHost_v2 (gpointer *memory, gsize size)
{
  MAY_FAIL;
  *memory = g_malloc0 (size);
  return count (1);
}

gint
cuMemFreeHost (gpointer memory)
{
  g_free (memory);
  return count (-1);
}

gint
cuMemGetAllocationGranularity (
    gsize *granule, gconstpointer properties, gint option)
{
  MAY_FAIL;
  *granule = GRANULE;
  return 0;
}

/* The handle is a descriptor. The fourth number is the card. */
gint
cuMemCreate (guint64 *handle, gsize size, const gint *properties, guint64 flags)
{
  MAY_FAIL;
  if (g_atomic_int_get (&lacking_attribute))
    return ERROR_NOT_SUPPORTED;

  gint fd = memfd_create ("cuda", MFD_CLOEXEC);
  gint resized = ftruncate (fd, (off_t) size);

  g_assert (resized == 0 && size % GRANULE == 0);
  g_assert (properties[3] == current ()->card);
  *handle = fd;
  return count (1);
}

gint
cuMemRelease (guint64 handle)
{
  close ((gint) handle);
  return count (-1);
}

gint
cuMemExportToShareableHandle (
    gint *fd, guint64 handle, gint type, guint64 flags)
{
  MAY_FAIL;
  *fd = dup ((gint) handle);
  return 0;
}

gint
cuMemAddressReserve (guint64 *address, gsize size, gsize alignment,
    guint64 wanted, guint64 flags)
{
  MAY_FAIL;
  *address = DEVICE_BIT |
      GPOINTER_TO_SIZE (
          mmap (NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  return count (1);
}

gint
cuMemAddressFree (guint64 address, gsize size)
{
  munmap (on_host (address), size);
  return count (-1);
}

gint
cuMemMap (
    guint64 address, gsize size, gsize offset, guint64 handle, guint64 flags)
{
  MAY_FAIL;
  gpointer start = mmap (on_host (address), size, PROT_NONE,
      MAP_SHARED | MAP_FIXED, (gint) handle, 0);

  g_assert (start != MAP_FAILED);
  return count (1);
}

gint
cuMemUnmap (guint64 address, gsize size)
{
  mprotect (on_host (address), size, PROT_NONE);
  return count (-1);
}

gint
cuMemSetAccess (guint64 address, gsize size, gconstpointer access, gsize n)
{
  MAY_FAIL;
  return mprotect (on_host (address), size, PROT_READ | PROT_WRITE);
}

/* GStreamer refuses a driver that lacks one of these. */
/* clang-format off */
#define ABSENT(call) gint call (void) { return ERROR_NOT_SUPPORTED; }
ABSENT (cuCtxDisablePeerAccess) ABSENT (cuCtxEnablePeerAccess)
ABSENT (cuCtxGetLimit) ABSENT (cuCtxSetLimit) ABSENT (cuCtxSynchronize)
ABSENT (cuDeviceCanAccessPeer) ABSENT (cuDeviceGetUuid)
ABSENT (cuDriverGetVersion) ABSENT (cuEventCreate) ABSENT (cuEventDestroy_v2)
ABSENT (cuEventRecord) ABSENT (cuEventSynchronize) ABSENT (cuGLGetDevices_v2)
ABSENT (cuGraphicsGLRegisterBuffer) ABSENT (cuGraphicsGLRegisterImage)
ABSENT (cuGraphicsMapResources) ABSENT (cuGraphicsResourceGetMappedPointer_v2)
ABSENT (cuGraphicsResourceSetMapFlags_v2)
ABSENT (cuGraphicsSubResourceGetMappedArray) ABSENT (cuGraphicsUnmapResources)
ABSENT (cuGraphicsUnregisterResource) ABSENT (cuIpcCloseMemHandle)
ABSENT (cuIpcGetEventHandle) ABSENT (cuIpcGetMemHandle)
ABSENT (cuIpcOpenEventHandle) ABSENT (cuIpcOpenMemHandle)
ABSENT (cuLaunchKernel) ABSENT (cuMemAlloc_v2) ABSENT (cuMemcpyDtoDAsync_v2)
ABSENT (cuMemcpyDtoD_v2) ABSENT (cuMemcpyDtoHAsync_v2) ABSENT (cuMemcpyDtoH_v2)
ABSENT (cuMemcpyHtoDAsync_v2) ABSENT (cuMemcpyHtoD_v2)
ABSENT (cuMemsetD2D16Async) ABSENT (cuMemsetD2D16_v2)
ABSENT (cuMemsetD2D32Async) ABSENT (cuMemsetD2D32_v2) ABSENT (cuMemsetD2D8Async)
ABSENT (cuMemsetD2D8_v2) ABSENT (cuModuleGetFunction) ABSENT (cuModuleLoadData)
ABSENT (cuModuleUnload) ABSENT (cuStreamDestroy) ABSENT (cuTexObjectCreate)
ABSENT (cuTexObjectDestroy)
    /* clang-format on */
