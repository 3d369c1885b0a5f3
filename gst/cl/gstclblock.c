/* Bytes that the CPU and the device both use, moved only when they must be.
 *
 * Where memory is shared, an upload is an unmap and a download is a map, and
 * the contents are on one side at a time.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclblock.h"

struct _GstClBlock {
  GstClDevice *device;
  GstClBlockKind kind;
  gsize size;

  GMutex lock;
  GCond unclaimed;
  GstClStorage *storage;
  /* Which sides hold the contents; neither while they are undefined. */
  gboolean on_host, on_device;
  /* The command that last wrote or moved the contents. */
  GstClCommand *source;
  guint maps, write_maps, claims;
};

GstClBlock *
gst_cl_block_new (GstClDevice *device, GstClBlockKind kind, guint64 size,
    GstClReporter *reporter)
{
  g_autoptr (GError) error = NULL;
  GstClStorage *storage =
      gst_cl_storage_acquire (device, size, kind != GST_CL_BLOCK_SCRATCH,
          kind != GST_CL_BLOCK_DATA, reporter, &error);

  if (!storage) {
    gst_cl_reporter_report (reporter, error);
    return NULL;
  }

  GstClBlock *block = g_atomic_rc_box_new0 (GstClBlock);
  block->device = g_object_ref (device);
  block->kind = kind;
  block->size = size;
  block->storage = storage;
  g_mutex_init (&block->lock);
  g_cond_init (&block->unclaimed);
  return block;
}

GstClBlock *
gst_cl_block_ref (GstClBlock *block)
{
  return g_atomic_rc_box_acquire (block);
}

static void
block_clear (gpointer data)
{
  GstClBlock *block = data;

  g_clear_pointer (&block->source, gst_cl_command_unref);
  gst_cl_storage_release (block->device, block->storage);
  g_object_unref (block->device);
  g_mutex_clear (&block->lock);
  g_cond_clear (&block->unclaimed);
}

void
gst_cl_block_unref (GstClBlock *block)
{
  g_atomic_rc_box_release_full (block, block_clear);
}

GstClDevice *
gst_cl_block_get_device (GstClBlock *block)
{
  return block->device;
}

gsize
gst_cl_block_get_size (GstClBlock *block)
{
  return block->size;
}

cl_mem
gst_cl_block_get_buffer (GstClBlock *block)
{
  return block->storage->buffer;
}

void
gst_cl_block_discard (GstClBlock *block)
{
  g_mutex_lock (&block->lock);
  if (block->maps == 0) {
    block->on_host = block->on_device = FALSE;
    g_clear_pointer (&block->source, gst_cl_command_unref);
  }
  g_mutex_unlock (&block->lock);
}

/* Enqueues an upload or a download, after all other uses of the storage. An
 * upload reads @from if that is set, and else the host side. */
static gboolean
transfer (GstClBlock *block, GstClQueue way, gconstpointer from,
    GstClReporter *reporter, GError **error)
{
  GstClDevice *device = block->device;
  GstClStorage *storage = block->storage;
  cl_command_queue queue = device->queues[way];
  g_auto (GstClWaitList) waits = { 0 };
  cl_event event = NULL;
  const gchar *call;
  cl_int code;

  for (GstClQueue other = 0; other < GST_CL_N_QUEUES; other++) {
    if (other != way)
      gst_cl_wait_list_add (&waits, storage->latest[other]);
  }

  if (device->shares_memory && way == GST_CL_UPLOAD) {
    call = "clEnqueueUnmapMemObject";
    code = clEnqueueUnmapMemObject (queue, storage->buffer, storage->host,
        GST_CL_WAIT_LIST (&waits), &event);
    if (code == CL_SUCCESS)
      storage->host = NULL;
  } else if (device->shares_memory) {
    call = "clEnqueueMapBuffer";
    storage->host = clEnqueueMapBuffer (queue, storage->buffer, CL_FALSE,
        CL_MAP_READ | CL_MAP_WRITE, 0, storage->capacity,
        GST_CL_WAIT_LIST (&waits), &event, &code);
  } else if (way == GST_CL_UPLOAD) {
    call = "clEnqueueWriteBuffer";
    code = clEnqueueWriteBuffer (queue, storage->buffer, CL_FALSE, GST_CL_GUARD,
        block->size, from ? from : storage->host + GST_CL_GUARD,
        GST_CL_WAIT_LIST (&waits), &event);
  } else {
    call = "clEnqueueReadBuffer";
    code = clEnqueueReadBuffer (queue, storage->buffer, CL_FALSE, GST_CL_GUARD,
        block->size, storage->host + GST_CL_GUARD, GST_CL_WAIT_LIST (&waits),
        &event);
  }

  if (!gst_cl_storage_submit (
          device, storage, way, code, event, call, reporter, error))
    return FALSE;

  gst_cl_command_add_input (storage->latest[way], block->source);
  gst_cl_command_replace (&block->source, storage->latest[way]);
  if (block->kind == GST_CL_BLOCK_FRAME && (block->on_host || block->on_device))
    g_atomic_pointer_add (
        way == GST_CL_UPLOAD ? &device->uploads : &device->downloads, 1);
  return TRUE;
}

static gboolean
move_to_host (GstClBlock *block, GstClReporter *reporter, GError **error)
{
  gboolean shared = block->device->shares_memory;

  while (block->claims > 0)
    g_cond_wait (&block->unclaimed, &block->lock);

  gboolean needed =
      shared ? !block->storage->host : block->on_device && !block->on_host;
  if (needed && !transfer (block, GST_CL_DOWNLOAD, NULL, reporter, error))
    return FALSE;

  block->on_host = TRUE;
  block->on_device &= !shared;
  return TRUE;
}

static gboolean
move_to_device (GstClBlock *block, GstClReporter *reporter, GError **error)
{
  gboolean shared = block->device->shares_memory;
  gboolean needed = shared ? block->storage->host != NULL
                           : block->on_host && !block->on_device;

  if (needed && !transfer (block, GST_CL_UPLOAD, NULL, reporter, error))
    return FALSE;

  /* A decoder keeps its frames mapped, and might write again. */
  block->on_device = block->write_maps == 0;
  block->on_host &= !shared;
  return TRUE;
}

GstClCommand *
gst_cl_block_prefetch (GstClBlock *block, GstClReporter *reporter)
{
  g_autoptr (GError) error = NULL;
  GstClCommand *ready = NULL;

  g_mutex_lock (&block->lock);
  if (move_to_host (block, reporter, &error))
    gst_cl_command_replace (&ready, block->source);
  g_mutex_unlock (&block->lock);

  if (error)
    gst_cl_reporter_report (reporter, error);
  return ready;
}

guint8 *
gst_cl_block_map (
    GstClBlock *block, GstClAccess access, GstClReporter *reporter)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GstClCommand) source = NULL;
  g_auto (GstClWaitList) transfers = { 0 };
  GstClStorage *storage = block->storage;

  g_mutex_lock (&block->lock);
  if (!move_to_host (block, reporter, &error)) {
    g_mutex_unlock (&block->lock);
    gst_cl_reporter_report (reporter, error);
    return NULL;
  }

  guint8 *data = storage->host + GST_CL_GUARD;
  gst_cl_command_replace (&source, block->source);
  gst_cl_wait_list_add (&transfers, storage->latest[GST_CL_DOWNLOAD]);
  block->maps++;
  if (access == GST_CL_WRITE) {
    gst_cl_wait_list_add (&transfers, storage->latest[GST_CL_UPLOAD]);
    block->write_maps++;
    block->on_device = FALSE;
  }
  g_mutex_unlock (&block->lock);

  /* These may be from the storage's earlier life: only their end matters. */
  for (guint i = 0; i < transfers.length; i++)
    gst_cl_command_wait (transfers.commands[i]);

  if (!gst_cl_command_wait (source)) {
    gst_cl_block_unmap (block, access);
    return NULL;
  }
  return data;
}

void
gst_cl_block_unmap (GstClBlock *block, GstClAccess access)
{
  g_mutex_lock (&block->lock);
  block->maps--;
  if (access == GST_CL_WRITE)
    block->write_maps--;
  g_mutex_unlock (&block->lock);
}

gboolean
gst_cl_block_is_mapped (GstClBlock *block)
{
  g_mutex_lock (&block->lock);
  gboolean mapped = block->maps > 0;
  g_mutex_unlock (&block->lock);

  return mapped;
}

gboolean
gst_cl_block_upload_from (
    GstClBlock *block, gconstpointer data, GstClReporter *reporter)
{
  g_autoptr (GError) error = NULL;

  if (block->device->shares_memory)
    return FALSE;

  block->on_device = TRUE;
  if (!transfer (block, GST_CL_UPLOAD, data, reporter, &error))
    gst_cl_reporter_report (reporter, error);
  if (gst_cl_command_wait (block->source) && !error)
    return TRUE;

  gst_cl_block_discard (block);
  return FALSE;
}

gboolean
gst_cl_block_claim (GstClBlock *block)
{
  g_mutex_lock (&block->lock);
  gboolean claimed = !block->device->shares_memory || block->maps == 0;
  block->claims += claimed;
  g_mutex_unlock (&block->lock);

  return claimed;
}

void
gst_cl_block_unclaim (GstClBlock *block)
{
  g_mutex_lock (&block->lock);
  if (--block->claims == 0)
    g_cond_broadcast (&block->unclaimed);
  g_mutex_unlock (&block->lock);
}

gboolean
gst_cl_block_prepare (GstClBlock *block, GstClAccess access,
    GstClWaitList *waits, GstClCommand **source, GstClReporter *reporter)
{
  g_autoptr (GError) error = NULL;

  g_mutex_lock (&block->lock);
  if (move_to_device (block, reporter, &error)) {
    gst_cl_wait_list_add (waits, block->storage->latest[GST_CL_UPLOAD]);
    if (access == GST_CL_WRITE) {
      gst_cl_wait_list_add (waits, block->storage->latest[GST_CL_DOWNLOAD]);
      block->on_host = FALSE;
    }
    gst_cl_command_replace (source, block->source);
  }
  g_mutex_unlock (&block->lock);

  if (error)
    gst_cl_reporter_report (reporter, error);
  return !error;
}

void
gst_cl_block_record (
    GstClBlock *block, GstClAccess access, GstClCommand *command)
{
  g_mutex_lock (&block->lock);
  gst_cl_command_replace (&block->storage->latest[GST_CL_COMPUTE], command);
  if (access == GST_CL_WRITE)
    gst_cl_command_replace (&block->source, command);
  g_mutex_unlock (&block->lock);
}
