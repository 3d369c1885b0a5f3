/* Counts launches, and makes them, builds and maps take their time.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "wrap.h"

static cl_icd_dispatch next;

static gulong launch_delay, build_delay;
static gboolean maps_block;

/* Atomic. */
static gint n_launches, longest_batch, n_slowed_builds;
static cl_event gate;

static _Thread_local gint batch;
static _Thread_local gboolean is_held;

gint
layer_count_launches (void)
{
  return g_atomic_int_get (&n_launches);
}

gint
layer_count_longest_batch (void)
{
  return g_atomic_int_get (&longest_batch);
}

void
layer_slow_launches (gulong microseconds)
{
  launch_delay = microseconds;
}

void
layer_slow_builds (gulong microseconds)
{
  build_delay = microseconds;
}

gint
layer_count_slowed_builds (void)
{
  return g_atomic_int_get (&n_slowed_builds);
}

void
layer_block_maps (void)
{
  maps_block = TRUE;
}

void
layer_hold_kernels (void)
{
  is_held = TRUE;
}

void
layer_release_kernels (void)
{
  is_held = FALSE;
  next.clSetUserEventStatus (gate, CL_COMPLETE);
  g_clear_pointer (&gate, next.clReleaseEvent);
}

static cl_event
get_gate (cl_command_queue queue)
{
  cl_context context;

  if (!gate) {
    next.clGetCommandQueueInfo (
        queue, CL_QUEUE_CONTEXT, sizeof (cl_context), &context, NULL);
    gate = next.clCreateUserEvent (context, NULL);
  }
  return gate;
}

static cl_int
enqueue_kernel (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
    const size_t *offset, const size_t *size, const size_t *group,
    cl_uint n_waits, const cl_event *waits, cl_event *event)
{
  cl_event *all = g_newa (cl_event, n_waits + 1);

  if (launch_delay)
    g_usleep (launch_delay);
  g_atomic_int_inc (&n_launches);
  if (++batch > layer_count_longest_batch ())
    g_atomic_int_set (&longest_batch, batch);

  if (is_held) {
    for (cl_uint i = 0; i < n_waits; i++)
      all[i] = waits[i];
    all[n_waits++] = get_gate (queue);
    waits = all;
  }
  return next.clEnqueueNDRangeKernel (
      queue, kernel, dimensions, offset, size, group, n_waits, waits, event);
}

static cl_int
flush (cl_command_queue queue)
{
  batch = 0;
  return next.clFlush (queue);
}

static cl_int
finish (cl_command_queue queue)
{
  batch = 0;
  return next.clFinish (queue);
}

static cl_int
build_program (cl_program program, cl_uint count, const cl_device_id *ids,
    const char *options, void (*notify) (cl_program, void *), void *data)
{
  if (build_delay) {
    g_atomic_int_inc (&n_slowed_builds);
    g_usleep (build_delay);
    g_atomic_int_add (&n_slowed_builds, -1);
  }
  return next.clBuildProgram (program, count, ids, options, notify, data);
}

static void *
map_buffer (cl_command_queue queue, cl_mem buffer, cl_bool block,
    cl_map_flags flags, size_t offset, size_t size, cl_uint n_waits,
    const cl_event *waits, cl_event *event, cl_int *code)
{
  return next.clEnqueueMapBuffer (queue, buffer, block || maps_block, flags,
      offset, size, n_waits, waits, event, code);
}

void
wrap_pace (cl_icd_dispatch *table)
{
  next = *table;
  table->clEnqueueNDRangeKernel = enqueue_kernel;
  table->clFlush = flush;
  table->clFinish = finish;
  table->clBuildProgram = build_program;
  table->clEnqueueMapBuffer = map_buffer;
}
