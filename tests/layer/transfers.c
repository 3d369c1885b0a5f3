/* Counts memory, and the calls that move data between the host and the device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "wrap.h"

static cl_icd_dispatch next;

/* Atomic. */
static gint n_writes, n_unmaps, n_reads;
static gint n_maps, n_reading_maps, n_copying_maps;
static gssize n_bytes;

static gint64 byte_limit = G_MAXINT64;
static gboolean copies_as_mali;

#define COUNTER(name) \
  gint layer_count_##name (void) \
  { \
    return g_atomic_int_get (&n_##name); \
  }

COUNTER (writes)
COUNTER (unmaps)
COUNTER (reads)
COUNTER (maps)
COUNTER (reading_maps)
COUNTER (copying_maps)

gint64
layer_count_bytes (void)
{
  return (gssize) g_atomic_pointer_get (&n_bytes);
}

void
layer_limit_bytes (gint64 limit)
{
  byte_limit = limit;
}

void
layer_copy_as_mali (void)
{
  copies_as_mali = TRUE;
}

static gssize
size_of (cl_mem buffer)
{
  gsize size = 0;

  next.clGetMemObjectInfo (buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
  return (gssize) size;
}

static gboolean
would_be_copied (cl_mem buffer)
{
  gpointer host = NULL;
  cl_mem_flags flags = 0;

  next.clGetMemObjectInfo (buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
  if (copies_as_mali)
    return !(flags & CL_MEM_ALLOC_HOST_PTR);

  next.clGetMemObjectInfo (buffer, CL_MEM_HOST_PTR, sizeof host, &host, NULL);
  return !host || ((guintptr) host | size_of (buffer)) % 4096 != 0;
}

static cl_mem
create_buffer (cl_context context, cl_mem_flags flags, size_t size, void *host,
    cl_int *code)
{
  if (flags & CL_MEM_COPY_HOST_PTR)
    g_atomic_int_inc (&n_writes);

  *code = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  cl_mem buffer = layer_count_bytes () + (gint64) size <= byte_limit
      ? next.clCreateBuffer (context, flags, size, host, code)
      : NULL;
  if (buffer)
    g_atomic_pointer_add (&n_bytes, size);
  return buffer;
}

static cl_int
release_buffer (cl_mem buffer)
{
  g_atomic_pointer_add (&n_bytes, -size_of (buffer));
  return next.clReleaseMemObject (buffer);
}

static cl_int
read_buffer (cl_command_queue queue, cl_mem buffer, cl_bool block,
    size_t offset, size_t size, void *to, cl_uint n_waits,
    const cl_event *waits, cl_event *event)
{
  g_atomic_int_inc (&n_reads);
  return next.clEnqueueReadBuffer (
      queue, buffer, block, offset, size, to, n_waits, waits, event);
}

static void *
map_buffer (cl_command_queue queue, cl_mem buffer, cl_bool block,
    cl_map_flags flags, size_t offset, size_t size, cl_uint n_waits,
    const cl_event *waits, cl_event *event, cl_int *code)
{
  g_atomic_int_inc (&n_maps);
  g_atomic_int_add (&n_reading_maps, flags != CL_MAP_WRITE_INVALIDATE_REGION);
  g_atomic_int_add (&n_copying_maps, would_be_copied (buffer));
  return next.clEnqueueMapBuffer (
      queue, buffer, block, flags, offset, size, n_waits, waits, event, code);
}

static cl_int
write_buffer (cl_command_queue queue, cl_mem buffer, cl_bool block,
    size_t offset, size_t size, const void *from, cl_uint n_waits,
    const cl_event *waits, cl_event *event)
{
  g_atomic_int_inc (&n_writes);
  return next.clEnqueueWriteBuffer (
      queue, buffer, block, offset, size, from, n_waits, waits, event);
}

static cl_int
unmap_buffer (cl_command_queue queue, cl_mem buffer, void *mapping,
    cl_uint n_waits, const cl_event *waits, cl_event *event)
{
  g_atomic_int_inc (&n_unmaps);
  g_atomic_int_add (&n_copying_maps, would_be_copied (buffer));
  return next.clEnqueueUnmapMemObject (
      queue, buffer, mapping, n_waits, waits, event);
}

void
wrap_transfers (cl_icd_dispatch *table)
{
  next = *table;
  table->clCreateBuffer = create_buffer;
  table->clReleaseMemObject = release_buffer;
  table->clEnqueueReadBuffer = read_buffer;
  table->clEnqueueMapBuffer = map_buffer;
  table->clEnqueueWriteBuffer = write_buffer;
  table->clEnqueueUnmapMemObject = unmap_buffer;
}
