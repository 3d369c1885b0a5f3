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
/* A slow callback holds up the stream rather than let memory grow. */
#define MAX_CLOSED 2

typedef struct {
  gsize offset;
  GstClResultFunc func;
  gpointer user_data;
} Result;

typedef struct {
  GstClBlock *block;
  gsize used;
  guint length;
  Result results[BATCH_RESULTS];
} Batch;

struct _GstClResults {
  GstClDevice *device;
  GstClReporter *reporter;
  GThread *thread;

  GMutex lock;
  GCond changed;
  Batch *open;
  /* The last result of @open has not ended. */
  gboolean writing;
  gint64 deadline;
  /* Oldest first. A batch stays here until it is handed over. */
  GQueue closed;
  gboolean stopping;
};

GstClResults *
gst_cl_results_new (GstClDevice *device, GstClReporter *reporter)
{
  GstClResults *self = g_new0 (GstClResults, 1);

  self->device = g_object_ref (device);
  self->reporter = gst_cl_reporter_ref (reporter);
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  return self;
}

/* Needs the lock. */
static void
close_batch (GstClResults *self)
{
  g_queue_push_tail (&self->closed, g_steal_pointer (&self->open));
  self->deadline = g_get_monotonic_time () + BATCH_US;
  g_cond_broadcast (&self->changed);
}

static void
hand_over (GstClResults *self, Batch *batch)
{
  const guint8 *contents = batch->length > 0
      ? gst_cl_block_map (batch->block, GST_CL_READ, self->reporter)
      : NULL;

  for (Result *result = batch->results; result < batch->results + batch->length;
       result++) {
    if (contents)
      result->func (contents + result->offset, result->user_data);
    g_free (result->user_data);
  }
  if (contents)
    gst_cl_block_unmap (batch->block, GST_CL_READ);
  gst_cl_block_unref (batch->block);
}

static gpointer
run (gpointer data)
{
  GstClResults *self = data;

  g_mutex_lock (&self->lock);
  while (!self->stopping) {
    Batch *oldest = g_queue_peek_head (&self->closed);

    if (oldest) {
      g_mutex_unlock (&self->lock);
      hand_over (self, oldest);
      g_mutex_lock (&self->lock);
      g_free (g_queue_pop_head (&self->closed));
      g_cond_broadcast (&self->changed);
    } else if (self->open && g_get_monotonic_time () < self->deadline) {
      g_cond_wait_until (&self->changed, &self->lock, self->deadline);
    } else if (self->open && !self->writing) {
      close_batch (self);
    } else {
      g_cond_wait (&self->changed, &self->lock);
    }
  }
  g_mutex_unlock (&self->lock);
  return NULL;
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
  while (self->closed.length >= MAX_CLOSED)
    g_cond_wait (&self->changed, &self->lock);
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
  if (!self->thread)
    self->thread = g_thread_new ("clresults", run, self);

  Batch *batch = g_new0 (Batch, 1);
  batch->block = block;
  g_mutex_lock (&self->lock);
  self->open = batch;
  g_mutex_unlock (&self->lock);
  return batch;
}

GstClBlock *
gst_cl_results_begin (GstClResults *self, gsize size, gsize *offset,
    GstClResultFunc func, gpointer user_data)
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
  batch->results[batch->length++] = (Result){ *offset, func, user_data };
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

void
gst_cl_results_drain (GstClResults *self)
{
  g_mutex_lock (&self->lock);
  if (self->open)
    close_batch (self);
  while (self->closed.length > 0)
    g_cond_wait (&self->changed, &self->lock);
  g_mutex_unlock (&self->lock);
}

void
gst_cl_results_free (GstClResults *self)
{
  gst_cl_results_drain (self);
  g_mutex_lock (&self->lock);
  self->stopping = TRUE;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);

  g_clear_pointer (&self->thread, g_thread_join);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
  gst_cl_reporter_unref (self->reporter);
  g_object_unref (self->device);
  g_free (self);
}
