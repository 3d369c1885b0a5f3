/* The OpenCL buffers behind a block, and their recycling. Buffer pools cannot
 * do that job: they free every buffer whose memory was ever shared.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclstorage.h"

#include <string.h>

/* Idle storage is freed, oldest first, beyond the larger of these. */
#define MAX_IDLE_BYTES (256U << 20)
#define MAX_IDLE_FRAMES 4
/* Those frames take this part of the device at most: clmean's history counts as
 * one, and can fill the rest. */
#define IDLE_MEMORY_DIVISOR 4

/* Eight sizes an octave, so that frames of a changing size find storage. */
static guint64
round_capacity (guint64 size)
{
  guint64 granule =
      MAX (G_GUINT64_CONSTANT (1) << g_bit_storage (size >> 4), 4096);

  return (size + granule - 1) / granule * granule;
}

gboolean
gst_cl_storage_submit (GstClDevice *device, GstClStorage *storage,
    GstClQueue queue, cl_int code, cl_event event, const gchar *call,
    GstClReporter *reporter, GError **error)
{
  if (!gst_cl_check (code, call, error))
    return FALSE;

  g_clear_pointer (&storage->latest[queue], gst_cl_command_unref);
  storage->latest[queue] = gst_cl_command_new (device, event, call, reporter);
  return gst_cl_check (clFlush (device->queues[queue]), "clFlush", error);
}

static cl_int
unmap (GstClDevice *device, GstClStorage *storage)
{
  return clEnqueueUnmapMemObject (device->queues[GST_CL_UPLOAD],
      storage->pinned ? storage->pinned : storage->buffer, storage->host, 0,
      NULL, NULL);
}

static void
storage_free (GstClDevice *device, GstClStorage *storage)
{
  for (guint i = 0; i < GST_CL_N_QUEUES; i++) {
    gst_cl_command_wait (storage->latest[i]);
    g_clear_pointer (&storage->latest[i], gst_cl_command_unref);
  }

  if (storage->host) {
    /* A driver never frees a buffer that is left mapped, so try twice. */
    if (unmap (device, storage) != CL_SUCCESS)
      unmap (device, storage);
    clFinish (device->queues[GST_CL_UPLOAD]);
  }
  g_clear_pointer (&storage->pinned, clReleaseMemObject);
  g_clear_pointer (&storage->buffer, clReleaseMemObject);
  g_free (storage);
}

static cl_mem
create_buffer (
    GstClDevice *device, cl_mem_flags flags, gsize size, GError **error)
{
  cl_int code;
  cl_mem buffer = clCreateBuffer (
      device->context, CL_MEM_READ_WRITE | flags, size, NULL, &code);

  return gst_cl_check (code, "clCreateBuffer", error) ? buffer : NULL;
}

static gboolean
add_device_side (GstClDevice *device, GstClStorage *storage,
    GstClReporter *reporter, GError **error)
{
  const cl_uint zero = 0;
  cl_event event = NULL;

  storage->buffer =
      create_buffer (device, device->shares_memory ? CL_MEM_ALLOC_HOST_PTR : 0,
          storage->capacity, error);
  if (!storage->buffer)
    return FALSE;

  /* Drivers allocate at first use, so this finds a lack of memory now. It
   * also keeps other programs' data out of the padding of our frames. */
  cl_int code =
      clEnqueueFillBuffer (device->queues[GST_CL_UPLOAD], storage->buffer,
          &zero, sizeof zero, 0, storage->capacity, 0, NULL, &event);
  if (!gst_cl_storage_submit (device, storage, GST_CL_UPLOAD, code, event,
          "clEnqueueFillBuffer", reporter, error))
    return FALSE;

  /* Left unchecked, it would be in the wait list of every later kernel. */
  if (gst_cl_command_wait (storage->latest[GST_CL_UPLOAD]))
    return TRUE;

  /* The reporter has the reason already, and drops this second error. */
  return gst_cl_check (
      CL_MEM_OBJECT_ALLOCATION_FAILURE, "clEnqueueFillBuffer", error);
}

static gboolean
add_pinned_side (GstClDevice *device, GstClStorage *storage, GError **error)
{
  cl_int code;

  storage->pinned =
      create_buffer (device, CL_MEM_ALLOC_HOST_PTR, storage->capacity, error);
  if (!storage->pinned)
    return FALSE;

  storage->host = clEnqueueMapBuffer (device->queues[GST_CL_UPLOAD],
      storage->pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
      storage->capacity, 0, NULL, NULL, &code);
  if (!gst_cl_check (code, "clEnqueueMapBuffer", error))
    return FALSE;

  memset (storage->host, 0, storage->capacity);
  return TRUE;
}

/* The most recent, which the caches are likeliest to hold. */
static GstClStorage *
take_idle (GstClDevice *device, gsize capacity, gboolean pinned)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&device->blocks_lock);

  for (GList *link = device->idle_blocks.head; link; link = link->next) {
    GstClStorage *storage = link->data;

    if (storage->capacity == capacity && (storage->pinned != NULL) == pinned) {
      g_queue_unlink (&device->idle_blocks, link);
      device->idle_bytes -= capacity;
      return storage;
    }
  }
  return NULL;
}

GstClStorage *
gst_cl_storage_acquire (GstClDevice *device, guint64 size,
    gboolean with_host_side, gboolean counted, GstClReporter *reporter,
    GError **error)
{
  /* Kernels address with int. */
  guint64 limit = MIN (device->info.max_allocation, G_MAXINT32) & ~3U;
  guint64 needed = size + GST_CL_GUARD + GST_CL_GUARD;

  if (needed > limit) {
    g_autofree gchar *needed_text = g_format_size (needed);
    g_autofree gchar *limit_text = g_format_size (limit);

    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_NO_MEMORY,
        "A buffer of %s is needed, but %s allows %s at most. Use smaller "
        "frames, or choose another device with the \"device\" property.",
        needed_text, device->info.name, limit_text);
    return NULL;
  }

  gsize capacity = MIN (round_capacity (needed), limit);
  gboolean pinned = with_host_side && !device->shares_memory;
  GstClStorage *storage = take_idle (device, capacity, pinned);
  if (storage)
    return storage;

  storage = g_new0 (GstClStorage, 1);
  storage->link.data = storage;
  storage->capacity = capacity;
  if (!add_device_side (device, storage, reporter, error) ||
      (pinned && !add_pinned_side (device, storage, error))) {
    storage_free (device, storage);
    return NULL;
  }

  g_atomic_pointer_add (&device->allocations, counted);
  return storage;
}

static void
trim_idle (GstClDevice *device, guint64 limit)
{
  g_mutex_lock (&device->blocks_lock);
  while (device->idle_bytes > limit) {
    GstClStorage *oldest = g_queue_pop_tail_link (&device->idle_blocks)->data;

    device->idle_bytes -= oldest->capacity;
    g_mutex_unlock (&device->blocks_lock);
    storage_free (device, oldest);
    g_mutex_lock (&device->blocks_lock);
  }
  g_mutex_unlock (&device->blocks_lock);
}

void
gst_cl_storage_release (GstClDevice *device, GstClStorage *storage)
{
  guint64 largest = 0;

  g_mutex_lock (&device->blocks_lock);
  g_queue_push_head_link (&device->idle_blocks, &storage->link);
  device->idle_bytes += storage->capacity;
  gboolean crowded = device->idle_bytes > MAX_IDLE_BYTES;
  for (GList *link = device->idle_blocks.head; crowded && link;
       link = link->next)
    largest = MAX (largest, ((GstClStorage *) link->data)->capacity);
  g_mutex_unlock (&device->blocks_lock);

  if (crowded) {
    guint64 frames = MIN (MAX_IDLE_FRAMES * largest,
        device->info.memory_size / IDLE_MEMORY_DIVISOR);

    trim_idle (device, MAX (MAX_IDLE_BYTES, frames));
  }
}

void
gst_cl_storage_free_idle (GstClDevice *device)
{
  trim_idle (device, 0);
}
