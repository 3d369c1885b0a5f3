/* What the bus carries: round trips in bare OpenCL, with a trivial kernel.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "limit.h"

#include "content.h"
#include "device.h"

#include <string.h>

#define SLOTS 8
#define GROUP_SIZE 64
#define GROUP_BYTES (GROUP_SIZE * sizeof (cl_uint4))

static const gchar *kernel_source =
    "kernel void invert (global const uint4 *in, global uint4 *out)"
    "{ out[get_global_id (0)] = ~in[get_global_id (0)]; }";

typedef struct {
  cl_context context;
  cl_command_queue upload, compute, download;
  cl_kernel kernel;
  cl_int status; /* the first error */
} Bus;

typedef struct {
  cl_mem device_in, device_out;
  guint8 *in, *out;
  cl_event done;
} Slot;

/* Pinning is slow, so a rig serves all cases of its size and is never freed. */
typedef struct {
  gsize size, out_size, padded_size;
  Slot slots[SLOTS];
  guint best_depth;
} Rig;

typedef struct Limit {
  Subject subject;
  Rig *rig;
  void (*send) (const struct Limit *self, guint frames);
  guint8 *pageable_in[BENCH_RING], *pageable_out[BENCH_RING];
} Limit;

static Bus bus;

static void
note (cl_int status)
{
  if (bus.status == CL_SUCCESS)
    bus.status = status;
}

static gboolean
bus_is_healthy (GError **error)
{
  if (bus.status != CL_SUCCESS)
    bench_fail (error, FAILED, "OpenCL error %d in the limit", bus.status);
  return bus.status == CL_SUCCESS;
}

static cl_command_queue
new_queue (cl_device_id device)
{
  cl_int status;
  cl_command_queue queue =
      clCreateCommandQueue (bus.context, device, 0, &status);

  note (status);
  return queue;
}

static void
open_bus (cl_device_id device)
{
  cl_program program;
  cl_int status;

  bus.context = clCreateContext (NULL, 1, &device, NULL, NULL, &status);
  note (status);
  bus.upload = new_queue (device);
  bus.compute = new_queue (device);
  bus.download = new_queue (device);
  program =
      clCreateProgramWithSource (bus.context, 1, &kernel_source, NULL, &status);
  note (status);
  note (clBuildProgram (program, 1, &device, "", NULL, NULL));
  bus.kernel = clCreateKernel (program, "invert", &status);
  note (status);
  clReleaseProgram (program);
}

static cl_mem
new_buffer (cl_mem_flags flags, gsize size)
{
  cl_int status;
  cl_mem buffer = clCreateBuffer (bus.context, flags, size, NULL, &status);

  note (status);
  return buffer;
}

static guint8 *
new_pinned (gsize size)
{
  cl_int status;
  guint8 *data =
      clEnqueueMapBuffer (bus.upload, new_buffer (CL_MEM_ALLOC_HOST_PTR, size),
          CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, &status);

  note (status);
  return data;
}

static Rig *
get_rig (const GstVideoInfo *info, gsize out_size)
{
  static GSList *rigs;
  Rig *rig;

  for (GSList *item = rigs; item; item = item->next) {
    rig = item->data;
    if (rig->size == info->size && rig->out_size == out_size)
      return rig;
  }

  rig = g_new0 (Rig, 1);
  rig->size = info->size;
  rig->out_size = out_size;
  rig->padded_size = GST_ROUND_UP_N (MAX (info->size, out_size), GROUP_BYTES);
  for (guint i = 0; i < SLOTS; i++) {
    Slot *slot = &rig->slots[i];

    slot->device_in = new_buffer (CL_MEM_READ_ONLY, rig->padded_size);
    slot->device_out = new_buffer (CL_MEM_WRITE_ONLY, rig->padded_size);
    slot->in = new_pinned (rig->size);
    slot->out = new_pinned (rig->out_size);
    if (slot->in)
      content_fill (info, i, slot->in, rig->size);
  }
  rigs = g_slist_prepend (rigs, rig);
  return rig;
}

static void
launch (const Rig *rig, const Slot *slot, const cl_event *after, cl_event *done)
{
  gsize global = rig->padded_size / sizeof (cl_uint4), local = GROUP_SIZE;

  note (clSetKernelArg (bus.kernel, 0, sizeof (cl_mem), &slot->device_in));
  note (clSetKernelArg (bus.kernel, 1, sizeof (cl_mem), &slot->device_out));
  note (clEnqueueNDRangeKernel (bus.compute, bus.kernel, 1, NULL, &global,
      &local, after ? 1 : 0, after, done));
}

static void
wait_for_slot (Slot *slot)
{
  if (!slot->done)
    return;
  note (clWaitForEvents (1, &slot->done));
  g_clear_pointer (&slot->done, clReleaseEvent);
}

static void
send_overlapped (Rig *rig, guint depth, guint frames)
{
  for (guint i = 0; i < frames && bus.status == CL_SUCCESS; i++) {
    Slot *slot = &rig->slots[i % depth];
    cl_event uploaded = NULL, computed = NULL;

    wait_for_slot (slot);
    note (clEnqueueWriteBuffer (bus.upload, slot->device_in, CL_FALSE, 0,
        rig->size, slot->in, 0, NULL, &uploaded));
    note (clFlush (bus.upload));
    launch (rig, slot, &uploaded, &computed);
    note (clFlush (bus.compute));
    note (clEnqueueReadBuffer (bus.download, slot->device_out, CL_FALSE, 0,
        rig->out_size, slot->out, 1, &computed, &slot->done));
    note (clFlush (bus.download));
    g_clear_pointer (&uploaded, clReleaseEvent);
    g_clear_pointer (&computed, clReleaseEvent);
  }
  for (guint i = 0; i < depth; i++)
    wait_for_slot (&rig->slots[i]);
}

static guint
find_best_depth (Rig *rig)
{
  static const guint depths[] = { 2, 3, 4, 6, SLOTS };
  const guint tries = 3, frames = 8 * SLOTS;
  gdouble least = G_MAXDOUBLE;
  guint best = 0;

  for (guint i = 0; i < tries * G_N_ELEMENTS (depths); i++) {
    guint depth = depths[i % G_N_ELEMENTS (depths)];
    gdouble start = bench_now (), elapsed;

    send_overlapped (rig, depth, frames);
    elapsed = bench_now () - start;
    if (elapsed < least) {
      least = elapsed;
      best = depth;
    }
  }
  return best;
}

static Slot
get_slot (const Limit *self, guint index)
{
  Slot slot = self->rig->slots[index];

  if (self->pageable_in[index]) {
    slot.in = self->pageable_in[index];
    slot.out = self->pageable_out[index];
  }
  return slot;
}

static void
send_in_turn (const Limit *self, guint frames)
{
  for (guint i = 0; i < frames && bus.status == CL_SUCCESS; i++) {
    Slot slot = get_slot (self, i % BENCH_RING);

    note (clEnqueueWriteBuffer (bus.compute, slot.device_in, CL_FALSE, 0,
        self->rig->size, slot.in, 0, NULL, NULL));
    launch (self->rig, &slot, NULL, NULL);
    note (clEnqueueReadBuffer (bus.compute, slot.device_out, CL_TRUE, 0,
        self->rig->out_size, slot.out, 0, NULL, NULL));
  }
}

static void
send_at_best_depth (const Limit *self, guint frames)
{
  send_overlapped (self->rig, self->rig->best_depth, frames);
}

/* The downloads are of what the kernel wrote while warming up. */
static void
send_uncoupled (const Limit *self, guint frames)
{
  for (guint i = 0; i < frames && bus.status == CL_SUCCESS; i++) {
    const Slot *slot = &self->rig->slots[i % 2];

    note (clEnqueueWriteBuffer (bus.upload, slot->device_in, CL_FALSE, 0,
        self->rig->size, slot->in, 0, NULL, NULL));
    note (clFlush (bus.upload));
    note (clEnqueueReadBuffer (bus.download, slot->device_out, CL_FALSE, 0,
        self->rig->out_size, slot->out, 0, NULL, NULL));
    note (clFlush (bus.download));
  }
  note (clFinish (bus.upload));
  note (clFinish (bus.download));
}

static void
copy_on_device (const Limit *self, guint frames)
{
  for (guint i = 0; i < frames && bus.status == CL_SUCCESS; i++) {
    const Slot *slot = &self->rig->slots[i % BENCH_RING];

    note (clEnqueueCopyBuffer (bus.compute, slot->device_in,
        self->rig->slots[SLOTS - 1].device_out, 0, 0, self->rig->size, 0, NULL,
        NULL));
  }
  note (clFinish (bus.compute));
}

static gdouble
limit_run (Subject *subject, guint frames, GError **error)
{
  Limit *self = (Limit *) subject;
  gdouble start = bench_now ();

  self->send (self, frames);
  return bus_is_healthy (error) ? (bench_now () - start) / frames : -1;
}

static gboolean
limit_check (Subject *subject, GError **error)
{
  Limit *self = (Limit *) subject;
  Slot slot = get_slot (self, 1);
  gsize size = MIN (self->rig->size, self->rig->out_size);
  guint8 inverted = 0xff;

  memset (slot.out, 0, size);
  if (limit_run (subject, BENCH_RING, error) < 0)
    return FALSE;
  for (gsize i = 0; i < size; i++)
    inverted &= slot.in[i] ^ slot.out[i];
  if (inverted != 0xff)
    bench_fail (error, PIXELS, "the limit's own kernel gives wrong bytes");
  return inverted == 0xff;
}

static gboolean
check_copy (Subject *subject, GError **error)
{
  const Rig *rig = ((Limit *) subject)->rig;
  const Slot *to = &rig->slots[SLOTS - 1];

  copy_on_device ((Limit *) subject, 1);
  note (clEnqueueReadBuffer (bus.compute, to->device_out, CL_TRUE, 0, rig->size,
      to->out, 0, NULL, NULL));
  if (!bus_is_healthy (error))
    return FALSE;
  if (memcmp (to->out, rig->slots[0].in, rig->size) == 0)
    return TRUE;
  bench_fail (error, PIXELS, "the device's copy has wrong bytes");
  return FALSE;
}

static void
limit_free (Subject *subject)
{
  Limit *self = (Limit *) subject;

  for (guint i = 0; i < BENCH_RING; i++) {
    g_free (self->pageable_in[i]);
    g_free (self->pageable_out[i]);
  }
  g_free (self);
}

Subject *
limit_open_pinned (const Setup *setup, GError **error)
{
  const Device *device = device_get (error);
  GstVideoInfo info = setup_get_info (setup);
  Limit *self;
  Rig *rig;

  if (!device)
    return NULL;
  if (!bus.context)
    open_bus (device->id);
  rig = get_rig (&info, setup_get_output_info (setup).size);
  if (!bus_is_healthy (error))
    return NULL;

  self = g_new0 (Limit, 1);
  self->subject = (Subject){ limit_run, limit_check, limit_free, BENCH_RING };
  self->rig = rig;
  self->send = send_in_turn;
  limit_run (&self->subject, BENCH_RING, NULL);
  return &self->subject;
}

Subject *
limit_open_overlapped (const Setup *setup, GError **error)
{
  Limit *self = (Limit *) limit_open_pinned (setup, error);

  if (!self)
    return NULL;
  self->send = setup->variant == 0 ? send_at_best_depth : send_uncoupled;
  if (!self->rig->best_depth)
    self->rig->best_depth = find_best_depth (self->rig);
  return &self->subject;
}

Subject *
limit_open_device_copy (const Setup *setup, GError **error)
{
  Limit *self = (Limit *) limit_open_pinned (setup, error);

  if (!self)
    return NULL;
  self->send = copy_on_device;
  self->subject.check = check_copy;
  return &self->subject;
}

Subject *
limit_open_pageable (const Setup *setup, GError **error)
{
  Limit *self = (Limit *) limit_open_pinned (setup, error);

  if (!self)
    return NULL;
  for (guint i = 0; i < BENCH_RING; i++) {
    self->pageable_in[i] = g_memdup2 (self->rig->slots[i].in, self->rig->size);
    self->pageable_out[i] =
        g_memdup2 (self->rig->slots[i].out, self->rig->out_size);
  }
  return &self->subject;
}
