/* Imitates a card that imports memory. The descriptor is a file's, which copies
 * read and write when their turn in the queue comes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "wrap.h"

#include <sys/mman.h>
#include <unistd.h>

#define DEVICE_UUID 0x106a
#define HANDLE_OPAQUE_FD 0x2060

typedef struct {
  guint8 *bytes;
  gsize size;
  gboolean is_acquired;
} Import;

static cl_icd_dispatch next;
static const guint8 *card_uuid;

static GMutex lock;
/* From cl_mem to Import. */
static GHashTable *imports;

void
layer_imitate_card (const guint8 *uuid)
{
  card_uuid = uuid;
}

static cl_int
get_device_info (
    cl_device_id id, cl_device_info key, size_t room, void *to, size_t *size_to)
{
  static const gchar extensions[] =
      "cl_khr_device_uuid cl_khr_external_memory_opaque_fd";

  if (card_uuid && key == CL_DEVICE_EXTENSIONS)
    return answer_query (extensions, sizeof extensions, room, to, size_to);
  if (card_uuid && key == DEVICE_UUID)
    return answer_query (card_uuid, 16, room, to, size_to);
  return next.clGetDeviceInfo (id, key, room, to, size_to);
}

static void
free_import (cl_mem buffer, void *data)
{
  g_autofree Import *import = data;

  g_mutex_lock (&lock);
  g_hash_table_remove (imports, buffer);
  g_mutex_unlock (&lock);
  munmap (import->bytes, import->size);
}

static cl_mem
create_with_properties (cl_context context, const cl_ulong *properties,
    cl_mem_flags flags, size_t size, void *host, cl_int *code)
{
  if (!card_uuid) {
    return ((ImportFunc) next.clCreateBufferWithProperties) (
        context, properties, flags, size, host, code);
  }

  g_assert (properties[0] == HANDLE_OPAQUE_FD && properties[2] == 0);
  gint fd = (gint) properties[1];
  Import *import = g_new (Import, 1);
  *import =
      (Import){ mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0),
        size };
  g_assert (import->bytes != MAP_FAILED);
  close (fd);

  cl_mem buffer = next.clCreateBuffer (context, flags, size, host, code);
  g_assert (buffer != NULL);
  next.clSetMemObjectDestructorCallback (buffer, free_import, import);

  g_mutex_lock (&lock);
  g_hash_table_insert (imports, buffer, import);
  g_mutex_unlock (&lock);
  return buffer;
}

static Import *
find_import (cl_mem buffer)
{
  g_mutex_lock (&lock);
  Import *import = g_hash_table_lookup (imports, buffer);
  g_mutex_unlock (&lock);

  return import;
}

static cl_int
acquire (cl_command_queue queue, cl_uint count, const cl_mem *buffers,
    cl_uint n_waits, const cl_event *waits, cl_event *event)
{
  find_import (buffers[0])->is_acquired = TRUE;
  return next.clEnqueueMarkerWithWaitList (queue, n_waits, waits, event);
}

static cl_int
release (cl_command_queue queue, cl_uint count, const cl_mem *buffers,
    cl_uint n_waits, const cl_event *waits, cl_event *event)
{
  find_import (buffers[0])->is_acquired = FALSE;
  return next.clEnqueueMarkerWithWaitList (queue, n_waits, waits, event);
}

static cl_int
copy_buffer (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
    size_t to_offset, size_t size, cl_uint n_waits, const cl_event *waits,
    cl_event *event)
{
  const Import *source = find_import (from), *target = find_import (to);

  if (source) {
    g_assert (source->is_acquired && from_offset + size <= source->size);
    return next.clEnqueueWriteBuffer (queue, to, CL_FALSE, to_offset, size,
        source->bytes + from_offset, n_waits, waits, event);
  }
  if (target) {
    g_assert (target->is_acquired && to_offset + size <= target->size);
    return next.clEnqueueReadBuffer (queue, from, CL_FALSE, from_offset, size,
        target->bytes + to_offset, n_waits, waits, event);
  }
  return next.clEnqueueCopyBuffer (
      queue, from, to, from_offset, to_offset, size, n_waits, waits, event);
}

static void *
find_function (cl_platform_id platform, const char *name)
{
  if (card_uuid && g_str_equal (name, "clEnqueueAcquireExternalMemObjectsKHR"))
    return acquire;
  if (card_uuid && g_str_equal (name, "clEnqueueReleaseExternalMemObjectsKHR"))
    return release;
  return next.clGetExtensionFunctionAddressForPlatform (platform, name);
}

void
wrap_external (cl_icd_dispatch *table)
{
  next = *table;
  imports = g_hash_table_new (NULL, NULL);
  table->clGetDeviceInfo = get_device_info;
  table->clEnqueueCopyBuffer = copy_buffer;
  table->clCreateBufferWithProperties = create_with_properties;
  table->clGetExtensionFunctionAddressForPlatform = find_function;
}
