/* The OpenCL buffers behind a block, and the commands that use them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclstorage.h"

#include <string.h>
#include <sys/mman.h>

typedef struct {
  gpointer start;
  gsize size;
} Pages;

static cl_int
unmap (GstClStorage *storage, cl_command_queue queue)
{
  return clEnqueueUnmapMemObject (queue,
      storage->pinned ? storage->pinned : storage->buffer,
      storage->pinned ? storage->pinned_mapping : storage->host, 0, NULL, NULL);
}

void
gst_cl_storage_free (GstClStorage *storage)
{
  cl_command_queue queue =
      storage->stream->device->service->queues[GST_CL_UPLOAD];

  for (guint i = 0; i < storage->uses->len; i++)
    gst_cl_command_wait_for_end (storage->uses->pdata[i]);
  g_ptr_array_unref (storage->uses);
  g_clear_pointer (&storage->writer, gst_cl_command_unref);

  if (storage->host) {
    /* A driver never frees a buffer that is left mapped, so try twice. */
    if (unmap (storage, queue) != CL_SUCCESS)
      unmap (storage, queue);
    clFinish (queue);
  }
  g_clear_pointer (&storage->pinned, clReleaseMemObject);
  g_clear_pointer (&storage->buffer, clReleaseMemObject);
  g_free (storage);
}

static cl_mem
create_buffer (GstClDevice *device, cl_mem_flags flags, gsize size,
    gpointer host, GError **error)
{
  cl_int code;
  cl_mem buffer = clCreateBuffer (
      device->context, CL_MEM_READ_WRITE | flags, size, host, &code);

  return gst_cl_check (code, "clCreateBuffer", error) ? buffer : NULL;
}

static void CL_CALLBACK
free_pages (cl_mem unused, gpointer data)
{
  g_autofree Pages *pages = data;

  munmap (pages->start, pages->size);
}

/* Rusticl and Intel's driver copy any other memory at each map and unmap. */
static gboolean
add_host_pages (GstClDevice *device, GstClStorage *storage, GError **error)
{
  gpointer start = mmap (NULL, storage->capacity, PROT_READ | PROT_WRITE,
      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  if (start == MAP_FAILED)
    return gst_cl_check (CL_OUT_OF_HOST_MEMORY, "mmap", error);

  Pages *pages = g_new (Pages, 1);
  *pages = (Pages){ start, storage->capacity };
  storage->buffer = create_buffer (
      device, CL_MEM_USE_HOST_PTR, storage->capacity, start, error);
  if (storage->buffer &&
      gst_cl_check (
          clSetMemObjectDestructorCallback (storage->buffer, free_pages, pages),
          "clSetMemObjectDestructorCallback", error))
    return TRUE;

  g_clear_pointer (&storage->buffer, clReleaseMemObject);
  free_pages (NULL, pages);
  return FALSE;
}

static gboolean
add_device_buffer (GstClDevice *device, GstClStorage *storage, GError **error)
{
  cl_command_queue queue = device->service->queues[GST_CL_UPLOAD];
  const cl_uint zero = 0;
  cl_event event;

  storage->buffer = create_buffer (device, 0, storage->capacity, NULL, error);

  /* Drivers allocate at first use, so this finds a lack of memory now. It
   * also keeps other programs' data out of the padding of our frames. */
  if (!storage->buffer ||
      !gst_cl_check (clEnqueueFillBuffer (queue, storage->buffer, &zero,
                         sizeof zero, 0, storage->capacity, 0, NULL, &event),
          "clEnqueueFillBuffer", error))
    return FALSE;

  gboolean filled = gst_cl_check (clFlush (queue), "clFlush", error) &&
      gst_cl_wait_for_event (device, event, "clEnqueueFillBuffer", error);
  clReleaseEvent (event);
  return filled;
}

static gboolean
add_pinned_buffer (GstClDevice *device, GstClStorage *storage, GError **error)
{
  gsize size = storage->capacity + GST_CL_PAGE;
  cl_int code;

  storage->pinned =
      create_buffer (device, CL_MEM_ALLOC_HOST_PTR, size, NULL, error);
  if (!storage->pinned)
    return FALSE;

  guint8 *mapping = clEnqueueMapBuffer (device->service->queues[GST_CL_UPLOAD],
      storage->pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL,
      NULL, &code);
  if (!gst_cl_check (code, "clEnqueueMapBuffer", error))
    return FALSE;

  storage->pinned_mapping = memset (mapping, 0, size);
  storage->host = mapping + -(guintptr) mapping % GST_CL_PAGE;
  return TRUE;
}

/* Mali copies any memory but its own at each map and unmap. That need not start
 * on a page, so the buffer is the part of it that does. */
static gboolean
add_driver_pages (GstClDevice *device, GstClStorage *storage, GError **error)
{
  cl_command_queue queue = device->service->queues[GST_CL_UPLOAD];
  cl_int code;

  if (!add_pinned_buffer (device, storage, error) ||
      !gst_cl_check (unmap (storage, queue), "clEnqueueUnmapMemObject", error))
    return FALSE;

  cl_buffer_region pages = { storage->host - (guint8 *) storage->pinned_mapping,
    storage->capacity };
  storage->host = storage->pinned_mapping = NULL;
  if (!gst_cl_check (clFinish (queue), "clFinish", error))
    return FALSE;

  storage->buffer = clCreateSubBuffer (
      storage->pinned, 0, CL_BUFFER_CREATE_TYPE_REGION, &pages, &code);
  g_clear_pointer (&storage->pinned, clReleaseMemObject);
  return gst_cl_check (code, "clCreateSubBuffer", error);
}

static gboolean
add_buffer (GstClDevice *device, GstClStorage *storage, GError **error)
{
  if (!device->shares_memory)
    return add_device_buffer (device, storage, error);
  return g_str_has_prefix (device->info.platform_name, "ARM")
      ? add_driver_pages (device, storage, error)
      : add_host_pages (device, storage, error);
}

GstClStorage *
gst_cl_storage_new (
    GstClDevice *device, gsize capacity, gboolean pinned, GError **error)
{
  GstClStorage *storage = g_new0 (GstClStorage, 1);

  storage->capacity = capacity;
  storage->uses =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_command_unref);
  storage->stream = device->service;
  storage->link.data = storage;

  if (!add_buffer (device, storage, error) ||
      (pinned && !add_pinned_buffer (device, storage, error)))
    g_clear_pointer (&storage, gst_cl_storage_free);
  return storage;
}

void
gst_cl_storage_add_waits (
    GstClStorage *storage, GstClAccess access, GstClWaitList *waits)
{
  if (access == GST_CL_READ)
    gst_cl_wait_list_add (waits, storage->writer);
  for (guint i = 0; access == GST_CL_WRITE && i < storage->uses->len; i++)
    gst_cl_wait_list_add (waits, storage->uses->pdata[i]);
}

void
gst_cl_storage_record (
    GstClStorage *storage, GstClAccess access, GstClCommand *command)
{
  gst_cl_command_ref (command);
  for (guint i = storage->uses->len; i-- > 0;) {
    GstClCommand *use = storage->uses->pdata[i];

    if (gst_cl_command_has_ended (use) ||
        gst_cl_command_get_queue (use) == gst_cl_command_get_queue (command))
      g_ptr_array_remove_index_fast (storage->uses, i);
  }
  g_ptr_array_add (storage->uses, command);

  if (access == GST_CL_WRITE) {
    gst_cl_command_replace (&storage->writer, command);
    storage->stream = gst_cl_command_get_stream (command);
  }
}

gboolean
gst_cl_storage_is_busy (GstClStorage *storage)
{
  for (guint i = 0; i < storage->uses->len; i++) {
    if (!gst_cl_command_has_ended (storage->uses->pdata[i]))
      return TRUE;
  }
  return FALSE;
}

gboolean
gst_cl_storage_is_free_for_caller (GstClStorage *storage)
{
  for (guint i = 0; i < storage->uses->len; i++) {
    GstClCommand *use = storage->uses->pdata[i];

    if (!gst_cl_command_has_ended (use) &&
        !gst_cl_stream_is_callers (gst_cl_command_get_stream (use)))
      return FALSE;
  }
  return TRUE;
}

void
gst_cl_storage_adopt (GstClStorage *storage)
{
  if (!gst_cl_stream_is_callers (storage->stream))
    storage->stream = storage->stream->device->service;
  for (guint i = 0; i < storage->uses->len; i++) {
    if (!gst_cl_command_has_ended (storage->uses->pdata[i]))
      storage->stream = gst_cl_command_get_stream (storage->uses->pdata[i]);
  }
}
