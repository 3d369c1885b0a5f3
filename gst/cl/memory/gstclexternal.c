/* Device memory of another API's, which OpenCL copies to and from blocks.
 *
 * Kernels never see it. A copy on the card takes microseconds, and leaves
 * blocks one kind of storage, which outlives the other API.
 *
 * It is acquired once and not for each copy, since NVIDIA's driver 580 leaks 32
 * bytes at each acquire and each release. Waits on the host order the turns.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define _GNU_SOURCE

#include "gstclexternal.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

/* These are newer than the headers and the loaders of OpenCL 1.2. */
#define DEVICE_UUID 0x106a
#define HANDLE_OPAQUE_FD 0x2060
#define ACQUIRE "clEnqueueAcquireExternalMemObjectsKHR"
#define RELEASE "clEnqueueReleaseExternalMemObjectsKHR"
#define IMPORT "clCreateBufferWithProperties"

typedef cl_mem (*ImportFunc) (cl_context context, const cl_ulong *properties,
    cl_mem_flags flags, size_t size, void *host, cl_int *code);
typedef cl_int (*HandOverFunc) (cl_command_queue queue, cl_uint n_buffers,
    const cl_mem *buffers, cl_uint n_waits, const cl_event *waits,
    cl_event *event);

typedef struct {
  ImportFunc import;
  HandOverFunc acquire, release;
} Calls;

struct _GstClExternal {
  GstClDevice *device;
  Calls calls;
  cl_mem buffer;
  gboolean is_acquired;
  GstClCommand *last_copy;
};

static gboolean
find_calls (GstClDevice *device, Calls *calls)
{
  cl_platform_id platform = device->info.platform;

  calls->import = dlsym (RTLD_DEFAULT, IMPORT);
  calls->acquire = clGetExtensionFunctionAddressForPlatform (platform, ACQUIRE);
  calls->release = clGetExtensionFunctionAddressForPlatform (platform, RELEASE);
  return calls->import && calls->acquire && calls->release;
}

static gboolean
query_device (
    GstClLauncher *launcher, cl_device_info key, gsize room, gpointer value)
{
  cl_device_id id = gst_cl_launcher_get_device (launcher)->info.id;
  g_autoptr (GError) error = NULL;

  gst_cl_check (
      clGetDeviceInfo (id, key, room, value, NULL), "clGetDeviceInfo", &error);
  gst_cl_reporter_report (gst_cl_launcher_get_reporter (launcher), error);
  return !error;
}

gboolean
gst_cl_external_get_card (
    GstClLauncher *launcher, guint8 uuid[GST_CL_UUID_SIZE])
{
  GstClDevice *device = gst_cl_launcher_get_device (launcher);
  gchar extensions[16384];
  Calls calls;

  return !device->shares_memory &&
      query_device (
          launcher, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions) &&
      strstr (extensions, "cl_khr_external_memory_opaque_fd") &&
      strstr (extensions, "cl_khr_device_uuid") &&
      find_calls (device, &calls) &&
      query_device (launcher, DEVICE_UUID, GST_CL_UUID_SIZE, uuid);
}

static gboolean
hand_over (
    GstClExternal *self, HandOverFunc func, const gchar *call, GError **error)
{
  cl_command_queue queue = self->device->service->queues[GST_CL_UPLOAD];

  return gst_cl_check (
             func (queue, 1, &self->buffer, 0, NULL, NULL), call, error) &&
      gst_cl_check (clFinish (queue), "clFinish", error);
}

GstClExternal *
gst_cl_external_new (GstClLauncher *launcher, gint fd, gsize size)
{
  const cl_ulong properties[] = { HANDLE_OPAQUE_FD, (cl_ulong) fd, 0 };
  GstClExternal *self = g_new0 (GstClExternal, 1);
  g_autoptr (GError) error = NULL;
  cl_int code = CL_INVALID_OPERATION;

  self->device = g_object_ref (gst_cl_launcher_get_device (launcher));
  if (find_calls (self->device, &self->calls)) {
    self->buffer = self->calls.import (self->device->context, properties,
        CL_MEM_READ_WRITE, size, NULL, &code);
  }

  /* The driver takes the descriptor only if it succeeds. */
  if (gst_cl_check (code, IMPORT, &error))
    self->is_acquired = hand_over (self, self->calls.acquire, ACQUIRE, &error);
  else
    close (fd);

  if (error)
    g_clear_pointer (&self, gst_cl_external_free);
  gst_cl_reporter_report (gst_cl_launcher_get_reporter (launcher), error);
  return self;
}

void
gst_cl_external_free (GstClExternal *self)
{
  if (self->last_copy)
    gst_cl_command_wait_for_end (self->last_copy);
  if (self->is_acquired)
    hand_over (self, self->calls.release, RELEASE, NULL);
  g_clear_pointer (&self->last_copy, gst_cl_command_unref);
  g_clear_pointer (&self->buffer, clReleaseMemObject);
  g_object_unref (self->device);
  g_free (self);
}

/* In the queue of the thread's kernels, so that no event lies between them. */
static gboolean
copy_claimed (GstClExternal *self, GstClStream *stream, GstClReporter *reporter,
    GstClBlock *block, GstClAccess access, gsize offset, gsize size)
{
  cl_command_queue queue = stream->queues[GST_CL_COMPUTE];
  const cl_mem buffers[] = { self->buffer, gst_cl_block_get_buffer (block) };
  const gsize offsets[] = { 0, GST_CL_GUARD + offset };
  gint to = access == GST_CL_WRITE, from = !to;
  g_auto (GstClWaitList) waits = { queue };
  g_autoptr (GstClCommand) source = NULL;
  g_autoptr (GError) error = NULL;
  cl_event event = NULL;

  if (!gst_cl_block_prepare (block, access, stream, &waits, &source, reporter))
    return FALSE;

  cl_int code = clEnqueueCopyBuffer (queue, buffers[from], buffers[to],
      offsets[from], offsets[to], size, GST_CL_WAIT_LIST (&waits),
      self->device->uses_fences ? NULL : &event);
  if (gst_cl_check (code, "clEnqueueCopyBuffer", &error)) {
    g_autoptr (GstClCommand) copy = gst_cl_command_new (
        stream, GST_CL_COMPUTE, event, "clEnqueueCopyBuffer", reporter);

    gst_cl_command_add_input (copy, source);
    gst_cl_command_replace (&self->last_copy, copy);
    gst_cl_block_record (block, access, copy);
    /* A fence flushes when it closes. */
    if (event)
      gst_cl_check (clFlush (queue), "clFlush", &error);
  }
  gst_cl_reporter_report (reporter, error);
  return !error;
}

gboolean
gst_cl_external_copy (GstClExternal *self, GstClLauncher *launcher,
    GstClBlock *block, GstClAccess access, gsize offset, gsize size)
{
  GST_CL_DEFER_REPORTS;
  GstClStream *stream = gst_cl_launcher_get_stream (launcher);

  /* Only shared memory can refuse a claim, and that imports nothing. */
  if (!stream || !gst_cl_block_claim (block))
    return FALSE;

  gboolean started = copy_claimed (self, stream,
      gst_cl_launcher_get_reporter (launcher), block, access, offset, size);
  gst_cl_block_unclaim (block);
  return started;
}

gboolean
gst_cl_external_wait (GstClExternal *self)
{
  return gst_cl_command_wait (self->last_copy);
}
