/* Small results of kernels, handed to the CPU without holding up the stream.
 *
 * A download costs the host more than the kernels of a fast frame do, so
 * results that come in quick succession share a block and its download.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclresults.h"

/* A batch takes results until this long after the one before it closed. */
#define BATCH_US 2000
#define BATCH_RESULTS 128
#define BATCH_BYTES (1 << 20)
/* Each closed batch beyond these holds up a frame for a time. So the stream
 * slows to the pace of any callback, but never stops for one. */
#define MAX_CLOSED 2
#define THROTTLE_US 20000

typedef struct {
  gsize offset;
  guint n_calls;
  GstClResultFunc func;
  gpointer user_data;
} Result;

typedef struct {
  GstClBlock *block;
  gsize used;
  guint length;
  /* The next to hand over. */
  guint result, call;
  Result results[BATCH_RESULTS];
} Batch;

struct _GstClResults {
  GstClDevice *device;
  GstClReporter *reporter;
  GObject *owner;

  GMutex lock;
  GCond changed;
  /* A thread that is no longer this one ends as soon as it can. */
  GThread *thread;
  /* When it took up its batch or began its call; 0 if it has neither. */
  gint64 busy_since;
  Batch *open;
  /* The last result of @open has not ended. */
  gboolean writing;
  gint64 deadline;
  /* Oldest first. A batch stays here until it is handed over. */
  GQueue closed;
};

GstClResults *
gst_cl_results_new (
    GstClDevice *device, GstClReporter *reporter, GObject *owner)
{
  GstClResults *self = g_atomic_rc_box_new0 (GstClResults);

  self->device = g_object_ref (device);
  self->reporter = gst_cl_reporter_ref (reporter);
  self->owner = owner;
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  return self;
}

static void
results_clear (gpointer data)
{
  GstClResults *self = data;

  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
  gst_cl_reporter_unref (self->reporter);
  g_object_unref (self->device);
}

static void
batch_clear (gpointer data)
{
  Batch *batch = data;

  for (guint i = 0; i < batch->length; i++)
    g_free (batch->results[i].user_data);
  gst_cl_block_unref (batch->block);
}

static void
batch_unref (gpointer batch)
{
  g_atomic_rc_box_release_full (batch, batch_clear);
}

/* Needs the lock. */
static void
close_batch (GstClResults *self)
{
  g_queue_push_tail (&self->closed, g_steal_pointer (&self->open));
  self->deadline = g_get_monotonic_time () + BATCH_US;
  g_cond_broadcast (&self->changed);
}

/* Needs the lock, but lets go of it for all that takes time. Takes @batch. */
static void
hand_over (GstClResults *self, Batch *batch)
{
  self->busy_since = g_get_monotonic_time ();
  g_mutex_unlock (&self->lock);
  const guint8 *contents = batch->length > 0
      ? gst_cl_block_map (batch->block, GST_CL_READ, self->reporter)
      : NULL;
  g_mutex_lock (&self->lock);

  while (self->thread == g_thread_self () &&
      g_queue_peek_head (&self->closed) == batch) {
    if (!contents || batch->result == batch->length) {
      batch_unref (g_queue_pop_head (&self->closed));
      break;
    }

    const Result *result = &batch->results[batch->result];
    guint call = batch->call++;
    if (call == result->n_calls) {
      batch->result++;
      batch->call = 0;
      continue;
    }

    GObject *owner = g_object_ref (self->owner);
    self->busy_since = g_get_monotonic_time ();
    g_mutex_unlock (&self->lock);
    result->func (contents + result->offset, call, result->user_data);
    g_object_unref (owner);
    g_mutex_lock (&self->lock);
  }

  g_mutex_unlock (&self->lock);
  if (contents)
    gst_cl_block_unmap (batch->block, GST_CL_READ);
  batch_unref (batch);
  g_mutex_lock (&self->lock);

  if (self->thread == g_thread_self ())
    self->busy_since = 0;
  g_cond_broadcast (&self->changed);
}

static gpointer
run (gpointer data)
{
  GstClResults *self = data;

  g_mutex_lock (&self->lock);
  while (self->thread == g_thread_self ()) {
    if (self->closed.length > 0) {
      hand_over (
          self, g_atomic_rc_box_acquire (g_queue_peek_head (&self->closed)));
    } else if (self->open && g_get_monotonic_time () < self->deadline) {
      g_cond_wait_until (&self->changed, &self->lock, self->deadline);
    } else if (self->open && !self->writing) {
      close_batch (self);
    } else {
      g_cond_wait (&self->changed, &self->lock);
    }
  }
  g_mutex_unlock (&self->lock);
  g_atomic_rc_box_release_full (self, results_clear);
  return NULL;
}

/* Needs the lock. Leaves the former thread, if any, to its call. */
static void
start_thread (GstClResults *self)
{
  g_clear_pointer (&self->thread, g_thread_unref);
  self->thread =
      g_thread_new ("clresults", run, g_atomic_rc_box_acquire (self));
  self->busy_since = 0;
}

/* Returns the open batch, if it has room. Until the result ends, the other
 * thread leaves it alone. */
static Batch *
resume_batch (GstClResults *self, gsize size)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&self->lock);
  Batch *batch = self->open;

  self->writing = TRUE;
  if (batch && batch->length < BATCH_RESULTS &&
      batch->used + size <= gst_cl_block_get_size (batch->block))
    return batch;

  if (batch)
    close_batch (self);
  return NULL;
}

static Batch *
open_batch (GstClResults *self, gsize size)
{
  g_mutex_lock (&self->lock);
  gboolean alone = g_get_monotonic_time () >= self->deadline;
  g_mutex_unlock (&self->lock);

  gsize count = alone ? 1 : CLAMP (BATCH_BYTES / size, 1, BATCH_RESULTS);
  GstClBlock *block = gst_cl_block_new (
      self->device, GST_CL_BLOCK_DATA, size * count, self->reporter);

  if (!block)
    return NULL;

  Batch *batch = g_atomic_rc_box_new0 (Batch);
  batch->block = block;
  g_mutex_lock (&self->lock);
  self->open = batch;
  if (!self->thread)
    start_thread (self);
  g_mutex_unlock (&self->lock);
  return batch;
}

GstClBlock *
gst_cl_results_begin (GstClResults *self, gsize size, gsize *offset,
    guint n_calls, GstClResultFunc func, gpointer user_data)
{
  gsize padded =
      (size + GST_CL_ALIGNMENT - 1) / GST_CL_ALIGNMENT * GST_CL_ALIGNMENT;
  Batch *batch = resume_batch (self, padded);

  if (!batch)
    batch = open_batch (self, padded);
  if (!batch) {
    g_free (user_data);
    return NULL;
  }

  *offset = batch->used;
  batch->used += padded;
  batch->results[batch->length++] =
      (Result){ *offset, n_calls, func, user_data };
  return batch->block;
}

void
gst_cl_results_end (GstClResults *self, gboolean written)
{
  g_mutex_lock (&self->lock);
  Batch *batch = self->writing ? self->open : NULL;

  self->writing = FALSE;
  if (batch && !written)
    g_free (batch->results[--batch->length].user_data);
  if (batch && g_get_monotonic_time () >= self->deadline)
    close_batch (self);
  else if (batch && batch->length <= 1)
    g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);
}

gboolean
gst_cl_results_throttle (GstClResults *self, gint64 waited, gint64 timeout)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&self->lock);

  if (((gint64) self->closed.length - MAX_CLOSED) * THROTTLE_US <= waited)
    return TRUE;

  gint64 deadline = g_get_monotonic_time () + timeout;
  while (self->closed.length > MAX_CLOSED &&
      g_cond_wait_until (&self->changed, &self->lock, deadline))
    continue;
  return self->closed.length <= MAX_CLOSED;
}

/* Needs the lock. */
static gboolean
wait_until_idle (GstClResults *self, gint64 timeout)
{
  gint64 deadline = g_get_monotonic_time () + timeout;

  if (self->open)
    close_batch (self);
  while (self->closed.length > 0 || self->busy_since) {
    if (self->thread == g_thread_self () ||
        !g_cond_wait_until (&self->changed, &self->lock, deadline))
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_cl_results_wait (GstClResults *self, gint64 timeout)
{
  g_mutex_lock (&self->lock);
  gboolean idle = wait_until_idle (self, timeout);
  if (self->thread == g_thread_self () ||
      (self->busy_since &&
          g_get_monotonic_time () - self->busy_since > GST_CL_PATIENCE_US))
    start_thread (self);
  g_mutex_unlock (&self->lock);

  return idle;
}

void
gst_cl_results_finish (GstClResults *self)
{
  g_mutex_lock (&self->lock);
  wait_until_idle (self, GST_CL_PATIENCE_US / 4);
  GQueue dropped = self->closed;
  g_queue_init (&self->closed);
  wait_until_idle (self, GST_CL_PATIENCE_US / 4);
  g_mutex_unlock (&self->lock);

  g_queue_clear_full (&dropped, batch_unref);
}

void
gst_cl_results_free (GstClResults *self)
{
  gst_cl_results_finish (self);

  g_mutex_lock (&self->lock);
  GThread *thread = g_steal_pointer (&self->thread);
  gboolean busy = self->busy_since != 0;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);

  if (thread && busy)
    g_thread_unref (thread);
  else if (thread)
    g_thread_join (thread);
  g_atomic_rc_box_release_full (self, results_clear);
}
