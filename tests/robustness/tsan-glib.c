/* Tells ThreadSanitizer how GLib and GStreamer order threads. Their locks and
 * counts are built on atomics in code that it has not instrumented.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define _GNU_SOURCE

#include <dlfcn.h>
#include <gst/gst.h>
#include <sanitizer/tsan_interface.h>

/* The function of this name that the library has. */
#define REAL(name) \
  ({ \
    static gpointer found; \
    if (!g_atomic_pointer_get (&found)) \
      g_atomic_pointer_set (&found, dlsym (RTLD_NEXT, #name)); \
    (__typeof__ (&(name))) g_atomic_pointer_get (&found); \
  })

void
g_mutex_lock (GMutex *mutex)
{
  REAL (g_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

gboolean
g_mutex_trylock (GMutex *mutex)
{
  gboolean locked = REAL (g_mutex_trylock) (mutex);

  if (locked)
    __tsan_acquire (mutex);
  return locked;
}

void
g_mutex_unlock (GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  __tsan_release (mutex);
  gboolean signalled = REAL (g_cond_wait_until) (cond, mutex, end_time);
  __tsan_acquire (mutex);
  return signalled;
}

static _Thread_local GDestroyNotify next_clear;

static void
clear_box (gpointer box)
{
  __tsan_acquire (box);
  if (next_clear)
    next_clear (box);
}

void
g_atomic_rc_box_release_full (gpointer mem_block, GDestroyNotify clear_func)
{
  __tsan_release (mem_block);
  next_clear = clear_func;
  REAL (g_atomic_rc_box_release_full) (mem_block, clear_box);
}

void
g_atomic_rc_box_release (gpointer mem_block)
{
  g_atomic_rc_box_release_full (mem_block, NULL);
}

/* Drops a reference to @object, unless it is the last. Whoever has that one
 * sees all that the other owners did. */
static gboolean
let_go (gpointer object, gint *references)
{
  __tsan_release (object);
  for (gint count; (count = g_atomic_int_get (references)) > 1;) {
    if (g_atomic_int_compare_and_exchange (references, count, count - 1))
      return TRUE;
  }
  __tsan_acquire (object);
  return FALSE;
}

void
g_object_unref (gpointer object)
{
  if (!let_go (object, (gint *) &G_OBJECT (object)->ref_count))
    REAL (g_object_unref) (object);
}

static void
unref_mini_object (GstMiniObject *mini_object)
{
  if (mini_object && !let_go (mini_object, &mini_object->refcount))
    REAL (gst_mini_object_unref) (mini_object);
}

void
gst_mini_object_unref (GstMiniObject *mini_object)
{
  /* A sample would let go of its buffer inside the library, out of sight. */
  GstBuffer *buffer = GST_IS_SAMPLE (mini_object)
      ? gst_sample_get_buffer (GST_SAMPLE (mini_object))
      : NULL;

  if (buffer)
    gst_buffer_ref (buffer);
  unref_mini_object (mini_object);
  unref_mini_object (GST_MINI_OBJECT_CAST (buffer));
}

gboolean
gst_mini_object_is_writable (const GstMiniObject *mini_object)
{
  gboolean is_writable = REAL (gst_mini_object_is_writable) (mini_object);

  if (is_writable)
    __tsan_acquire ((gpointer) mini_object);
  return is_writable;
}

static GstBufferPoolClass *
stock_pool (void)
{
  return g_type_class_peek (GST_TYPE_BUFFER_POOL);
}

static void
release_buffer (GstBufferPool *pool, GstBuffer *buffer)
{
  __tsan_release (buffer);
  stock_pool ()->release_buffer (pool, buffer);
}

static void
free_buffer (GstBufferPool *pool, GstBuffer *buffer)
{
  __tsan_acquire (buffer);
  stock_pool ()->free_buffer (pool, buffer);
}

/* The library calls its own functions directly, so only a pool's class can show
 * when a buffer comes back. */
GstFlowReturn
gst_buffer_pool_acquire_buffer (
    GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
  GstBufferPoolClass *klass = GST_BUFFER_POOL_GET_CLASS (pool);

  if (klass != stock_pool ()) {
    __sync_bool_compare_and_swap (
        &klass->release_buffer, stock_pool ()->release_buffer, release_buffer);
    __sync_bool_compare_and_swap (
        &klass->free_buffer, stock_pool ()->free_buffer, free_buffer);
  }

  GstFlowReturn flow =
      REAL (gst_buffer_pool_acquire_buffer) (pool, buffer, params);
  if (flow == GST_FLOW_OK)
    __tsan_acquire (*buffer);
  return flow;
}
