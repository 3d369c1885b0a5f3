/* Counts the calls that give the host's data to the device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "wrap.h"

static cl_icd_dispatch next;

/* Atomic. */
static gint n_writes, n_unmaps;

gint
layer_count_writes (void)
{
  return g_atomic_int_get (&n_writes);
}

gint
layer_count_unmaps (void)
{
  return g_atomic_int_get (&n_unmaps);
}

static cl_mem
create_buffer (cl_context context, cl_mem_flags flags, size_t size, void *host,
    cl_int *code)
{
  if (host)
    g_atomic_int_inc (&n_writes);
  return next.clCreateBuffer (context, flags, size, host, code);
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
  return next.clEnqueueUnmapMemObject (
      queue, buffer, mapping, n_waits, waits, event);
}

void
wrap_transfers (cl_icd_dispatch *table)
{
  next = *table;
  table->clCreateBuffer = create_buffer;
  table->clEnqueueWriteBuffer = write_buffer;
  table->clEnqueueUnmapMemObject = unmap_buffer;
}
