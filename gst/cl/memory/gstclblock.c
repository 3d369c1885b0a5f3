/* Bytes that the CPU and the device both use, moved only when they must be.
 *
 * Where memory is shared, an upload is an unmap and a download is a map, and
 * the contents are on one side at a time.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclblock.h"

#include "gstclidle.h"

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
  /* Of @unclaimed. Waking none would still be a system call. */
  guint waiters;
  gint *watcher;
};

GstClBlock *
gst_cl_block_new (GstClDevice *device, GstClBlockKind kind, guint64 size,
    GstClReporter *reporter)
{
  g_autoptr (GError) error = NULL;
  GstClStorage *storage = gst_cl_idle_take (device->idle, size, kind, &error);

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

/* Needs the lock. */
static void
tell_watcher (GstClBlock *block, gboolean mapped)
{
  if (block->watcher)
    g_atomic_int_set (block->watcher, mapped);
  g_clear_pointer (&block->watcher, g_atomic_rc_box_release);
}

void
gst_cl_block_watch (GstClBlock *block, gint *mapped)
{
  g_mutex_lock (&block->lock);
  tell_watcher (block, FALSE);
  block->watcher = g_atomic_rc_box_acquire (mapped);
  g_mutex_unlock (&block->lock);
}

static void
block_clear (gpointer data)
{
  GstClBlock *block = data;

  g_clear_pointer (&block->source, gst_cl_command_unref);
  tell_watcher (block, FALSE);
  gst_cl_idle_add (block->device->idle, block->storage);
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
    tell_watcher (block, FALSE);
    g_clear_pointer (&block->source, gst_cl_command_unref);
  }
  g_mutex_unlock (&block->lock);
}

/* Enqueues an upload or a download. An upload reads @from if that is set, and
 * else the host side. */
static gboolean
transfer (GstClBlock *block, GstClStream *stream, GstClQueue way,
    gconstpointer from, GstClReporter *reporter)
{
  GstClDevice *device = block->device;
  GstClStorage *storage = block->storage;
  cl_command_queue queue = stream->queues[way];
  GstClAccess access = way == GST_CL_DOWNLOAD && !device->shares_memory
      ? GST_CL_READ
      : GST_CL_WRITE;
  gboolean has_contents = block->on_host || block->on_device;
  g_auto (GstClWaitList) waits = { queue };
  g_autoptr (GError) error = NULL;
  cl_event event = NULL;
  const gchar *call;
  cl_int code;

  gst_cl_storage_add_waits (storage, access, &waits);

  if (device->shares_memory && way == GST_CL_UPLOAD) {
    call = "clEnqueueUnmapMemObject";
    code = clEnqueueUnmapMemObject (queue, storage->buffer, storage->host,
        GST_CL_WAIT_LIST (&waits), &event);
    if (code == CL_SUCCESS)
      storage->host = NULL;
  } else if (device->shares_memory) {
    call = "clEnqueueMapBuffer";
    storage->host = clEnqueueMapBuffer (queue, storage->buffer, CL_FALSE,
        has_contents ? CL_MAP_READ | CL_MAP_WRITE
                     : CL_MAP_WRITE_INVALIDATE_REGION,
        0, storage->capacity, GST_CL_WAIT_LIST (&waits), &event, &code);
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

  if (gst_cl_check (code, call, &error)) {
    g_autoptr (GstClCommand) command =
        gst_cl_command_new (stream, way, event, call, reporter);

    gst_cl_command_add_input (command, block->source);
    gst_cl_command_replace (&block->source, command);
    gst_cl_storage_record (storage, access, command);
    gst_cl_check (clFlush (queue), "clFlush", &error);
  }

  if (!error && has_contents && block->kind != GST_CL_BLOCK_DATA)
    g_atomic_pointer_add (
        way == GST_CL_UPLOAD ? &device->uploads : &device->downloads, 1);
  gst_cl_reporter_report (reporter, error);
  return !error;
}

static gboolean
move_to_host (GstClBlock *block, GstClReporter *reporter)
{
  gboolean shared = block->device->shares_memory;

  block->waiters++;
  while (block->claims > 0)
    g_cond_wait (&block->unclaimed, &block->lock);
  block->waiters--;

  gboolean needed =
      shared ? !block->storage->host : block->on_device && !block->on_host;
  if (needed &&
      !transfer (
          block, block->storage->stream, GST_CL_DOWNLOAD, NULL, reporter))
    return FALSE;

  block->on_host = TRUE;
  block->on_device &= !shared;
  return TRUE;
}

static gboolean
move_to_device (GstClBlock *block, GstClStream *stream, GstClReporter *reporter)
{
  gboolean shared = block->device->shares_memory;
  gboolean needed = shared ? block->storage->host != NULL
                           : block->on_host && !block->on_device;

  if (needed && !transfer (block, stream, GST_CL_UPLOAD, NULL, reporter))
    return FALSE;

  /* A decoder keeps its frames mapped, and might write again. */
  block->on_device = block->write_maps == 0;
  block->on_host &= !shared;
  return TRUE;
}

GstClCommand *
gst_cl_block_prefetch (GstClBlock *block, GstClReporter *reporter)
{
  GST_CL_DEFER_REPORTS;
  GstClCommand *ready = NULL;

  g_mutex_lock (&block->lock);
  if (move_to_host (block, reporter))
    gst_cl_command_replace (&ready, block->source);
  g_mutex_unlock (&block->lock);

  return ready;
}

/* Needs the lock. */
static gboolean
is_empty_and_busy (GstClBlock *block)
{
  return !block->on_host && !block->on_device && block->claims == 0 &&
      block->maps == 0 && gst_cl_storage_is_busy (block->storage);
}

/* A pool gets a frame back while kernels still read it. The next frame's upload
 * would wait for them, and so overlap with nothing. */
static void
leave_busy_storage (GstClBlock *block)
{
  g_mutex_lock (&block->lock);
  gboolean wanted = is_empty_and_busy (block);
  g_mutex_unlock (&block->lock);

  GstClStorage *spare = wanted ? gst_cl_idle_take (block->device->idle,
                                     block->size, GST_CL_BLOCK_NEW_FRAME, NULL)
                               : NULL;
  if (!spare)
    return;

  g_mutex_lock (&block->lock);
  if (is_empty_and_busy (block)) {
    GstClStorage *busy = block->storage;

    block->storage = spare;
    spare = busy;
  }
  g_mutex_unlock (&block->lock);
  gst_cl_idle_add (block->device->idle, spare);
}

guint8 *
gst_cl_block_map (
    GstClBlock *block, GstClAccess access, GstClReporter *reporter)
{
  GST_CL_DEFER_REPORTS;
  g_autoptr (GstClCommand) source = NULL;
  g_auto (GstClWaitList) transfers = { 0 };

  if (!block->device->shares_memory)
    leave_busy_storage (block);
  g_mutex_lock (&block->lock);
  if (!move_to_host (block, reporter)) {
    g_mutex_unlock (&block->lock);
    return NULL;
  }

  GstClStorage *storage = block->storage;
  guint8 *data = storage->host + GST_CL_GUARD;
  gst_cl_command_replace (&source, block->source);
  for (guint i = 0; i < storage->uses->len; i++) {
    GstClQueue way = gst_cl_command_get_way (storage->uses->pdata[i]);

    if (way == GST_CL_DOWNLOAD ||
        (way == GST_CL_UPLOAD && access == GST_CL_WRITE))
      gst_cl_wait_list_add (&transfers, storage->uses->pdata[i]);
  }
  tell_watcher (block, TRUE);
  block->maps++;
  if (access == GST_CL_WRITE) {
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
  if (block->device->shares_memory)
    return FALSE;

  block->on_device = TRUE;
  gboolean started =
      transfer (block, block->storage->stream, GST_CL_UPLOAD, data, reporter);
  if (gst_cl_command_wait (block->source) && started)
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
  if (--block->claims == 0 && block->waiters > 0)
    g_cond_broadcast (&block->unclaimed);
  g_mutex_unlock (&block->lock);
}

gboolean
gst_cl_block_prepare (GstClBlock *block, GstClAccess access,
    GstClStream *stream, GstClWaitList *waits, GstClCommand **source,
    GstClReporter *reporter)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&block->lock);

  if (!move_to_device (block, stream, reporter))
    return FALSE;

  gst_cl_storage_add_waits (block->storage, access, waits);
  block->on_host &= access == GST_CL_READ;
  gst_cl_command_replace (source, block->source);
  return TRUE;
}

void
gst_cl_block_record (
    GstClBlock *block, GstClAccess access, GstClCommand *command)
{
  g_mutex_lock (&block->lock);
  gst_cl_storage_record (block->storage, access, command);
  if (access == GST_CL_WRITE)
    gst_cl_command_replace (&block->source, command);
  g_mutex_unlock (&block->lock);
}
