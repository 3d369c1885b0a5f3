/* Storage that waits to be used again. Buffer pools cannot do that job: they
 * free every buffer whose memory was ever shared.
 *
 * Storage is freed, oldest first, when there is too much of it, when an
 * allocation fails, and when it has waited too long.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclidle.h"

#include "cl/device/gstclexit.h"

#define MAX_AGE_US (5 * G_TIME_SPAN_SECOND)
/* Each stream may keep the larger of these, on the device and pinned together.
 */
#define STREAM_BYTES (G_GUINT64_CONSTANT (256) << 20)
#define STREAM_FRAMES 4
/* All of them may keep this part of the device, or one STREAM_BYTES: clmean's
 * history counts as a frame, and can fill the rest. */
#define MEMORY_DIVISOR 4

struct _GstClIdle {
  GstClDevice *device;
  GThread *sweeper;

  /* Under the device's lock. Newest first. */
  GQueue storages;
  guint64 bytes;
  GCond closed;
  gboolean closing;
};

static guint64
bytes_of (const GstClStorage *storage)
{
  return (guint64) storage->capacity * (storage->pinned ? 2 : 1);
}

/* Needs the device's lock. */
static GstClStorage *
remove_storage (GstClIdle *self, GstClStorage *storage)
{
  g_queue_unlink (&self->storages, &storage->link);
  self->bytes -= bytes_of (storage);
  return storage;
}

/* Frees what exceeds @limit, and what has been idle since before @time. Needs
 * the device's lock, but lets go of it. */
static void
trim (GstClIdle *self, guint64 limit, gint64 time)
{
  for (GstClStorage *oldest; (oldest = g_queue_peek_tail (&self->storages)) &&
       (self->bytes > limit || oldest->idle_since < time);) {
    remove_storage (self, oldest);
    g_mutex_unlock (&self->device->lock);
    gst_cl_storage_free (oldest);
    g_mutex_lock (&self->device->lock);
  }
}

static gpointer
sweep (gpointer data)
{
  GstClIdle *self = data;

  g_mutex_lock (&self->device->lock);
  while (!self->closing && gst_cl_hold_off_exit ()) {
    gint64 now = g_get_monotonic_time ();

    trim (self, G_MAXUINT64, now - MAX_AGE_US);
    gst_cl_allow_exit ();

    const GstClStorage *oldest = g_queue_peek_tail (&self->storages);
    if (!self->closing) {
      g_cond_wait_until (&self->closed, &self->device->lock,
          (oldest ? oldest->idle_since : now) + MAX_AGE_US);
    }
  }
  g_mutex_unlock (&self->device->lock);
  return NULL;
}

GstClIdle *
gst_cl_idle_new (GstClDevice *device)
{
  GstClIdle *self = g_new0 (GstClIdle, 1);

  self->device = device;
  g_cond_init (&self->closed);

  /* Oclgrind crashes if another thread frees a buffer during a kernel. */
  if (!device->info.is_simulator)
    self->sweeper = g_thread_new ("clsweep", sweep, self);
  return self;
}

void
gst_cl_idle_free (GstClIdle *self)
{
  g_mutex_lock (&self->device->lock);
  self->closing = TRUE;
  g_cond_signal (&self->closed);
  trim (self, 0, 0);
  g_mutex_unlock (&self->device->lock);

  g_clear_pointer (&self->sweeper, g_thread_join);
  g_cond_clear (&self->closed);
  g_free (self);
}

/* Eight sizes an octave, so that frames of a changing size find storage. */
static guint64
round_capacity (guint64 size)
{
  guint64 granule =
      MAX (G_GUINT64_CONSTANT (1) << g_bit_storage (size >> 4), GST_CL_PAGE);

  return (size + granule - 1) / granule * granule;
}

/* The most recent, which the caches are likeliest to hold. Where memory is
 * shared, one that is on the right side already saves a map or an unmap. */
static GstClStorage *
take_fitting (
    GstClIdle *self, gsize capacity, gboolean pinned, GstClBlockKind kind)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&self->device->lock);
  gboolean on_host = kind == GST_CL_BLOCK_NEW_FRAME;
  gboolean counted = kind != GST_CL_BLOCK_DATA;
  /* Else filling it would wait for the frames before. Only for a frame in
   * shared memory do the caches count for more. */
  gboolean must_rest =
      kind == GST_CL_BLOCK_DATA || (on_host && !self->device->shares_memory);
  GstClStorage *best = NULL;

  for (GList *link = self->storages.head; link; link = link->next) {
    GstClStorage *storage = link->data;

    if (storage->capacity != capacity || (storage->pinned != NULL) != pinned ||
        storage->counted != counted ||
        (must_rest ? gst_cl_storage_is_busy (storage)
                   : !gst_cl_storage_is_free_for_caller (storage)))
      continue;

    gboolean ideal =
        !self->device->shares_memory || (storage->host != NULL) == on_host;
    if (ideal || !best)
      best = storage;
    if (ideal)
      break;
  }
  if (!best)
    return NULL;

  gst_cl_storage_adopt (best);
  return remove_storage (self, best);
}

GstClStorage *
gst_cl_idle_take (
    GstClIdle *self, guint64 size, GstClBlockKind kind, GError **error)
{
  GstClDevice *device = self->device;
  /* Kernels address with int, and pinned memory takes a page more. */
  guint64 allowed = MIN (device->info.max_allocation, G_MAXINT32);
  guint64 limit = (allowed / GST_CL_PAGE - 1) * GST_CL_PAGE;
  guint64 needed = size + GST_CL_GUARD + GST_CL_GUARD;

  if (needed > limit) {
    g_autofree gchar *needed_text = g_format_size (needed);
    g_autofree gchar *limit_text = g_format_size (allowed);

    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_NO_MEMORY,
        "A buffer of %s is needed, but %s allows %s at most. Use smaller "
        "frames, or choose another device with the \"device\" property.",
        needed_text, device->info.name, limit_text);
    return NULL;
  }

  gsize capacity = MIN (round_capacity (needed), limit);
  gboolean pinned = kind != GST_CL_BLOCK_SCRATCH && !device->shares_memory;
  GstClStorage *storage = take_fitting (self, capacity, pinned, kind);
  if (storage)
    return storage;

  /* Drivers have many names for a lack of memory, so any failure counts. */
  g_autoptr (GError) cause = NULL;
  storage = gst_cl_storage_new (device, capacity, pinned, &cause);
  if (!storage) {
    g_mutex_lock (&device->lock);
    trim (self, 0, 0);
    g_mutex_unlock (&device->lock);
    storage = gst_cl_storage_new (device, capacity, pinned, NULL);
  }

  if (!storage) {
    g_propagate_error (error, g_steal_pointer (&cause));
  } else if (kind != GST_CL_BLOCK_DATA) {
    storage->counted = TRUE;
    g_atomic_pointer_add (&device->allocations, 1);
  }
  return storage;
}

/* Needs the device's lock. */
static guint64
find_limit (GstClIdle *self)
{
  guint64 streams = MAX (g_atomic_int_get (&self->device->streams_in_use), 1);
  guint64 each = STREAM_BYTES, busy = 0;

  for (GList *link = self->storages.head; link; link = link->next) {
    each = MAX (each, STREAM_FRAMES * bytes_of (link->data));
    busy += gst_cl_storage_is_busy (link->data) ? bytes_of (link->data) : 0;
  }
  /* The frames in flight must not crowd out the one that has rested. */
  return busy +
      MAX (STREAM_BYTES,
          MIN (
              streams * each, self->device->info.memory_size / MEMORY_DIVISOR));
}

void
gst_cl_idle_add (GstClIdle *self, GstClStorage *storage)
{
  storage->idle_since = g_get_monotonic_time ();

  g_mutex_lock (&self->device->lock);
  g_queue_push_head_link (&self->storages, &storage->link);
  self->bytes += bytes_of (storage);
  if (self->bytes > STREAM_BYTES)
    trim (self, find_limit (self), 0);
  g_mutex_unlock (&self->device->lock);
}
