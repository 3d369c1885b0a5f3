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

/* Whoever lets go last sees all that the other owners did. */
#define LET_GO(object) (__tsan_release (object), __tsan_acquire (object))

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

void
g_object_unref (gpointer object)
{
  LET_GO (object);
  REAL (g_object_unref) (object);
}

void
gst_mini_object_unref (GstMiniObject *mini_object)
{
  /* A sample lets go of its buffer inside the library, out of our sight. */
  GstBuffer *buffer = GST_IS_SAMPLE (mini_object)
      ? gst_sample_get_buffer (GST_SAMPLE (mini_object))
      : NULL;

  if (buffer)
    LET_GO (buffer);
  LET_GO (mini_object);
  REAL (gst_mini_object_unref) (mini_object);
}

/* A pool hands its buffers on through this. */
void
gst_atomic_queue_push (GstAtomicQueue *queue, gpointer data)
{
  __tsan_release (data);
  REAL (gst_atomic_queue_push) (queue, data);
}

gpointer
gst_atomic_queue_pop (GstAtomicQueue *queue)
{
  gpointer data = REAL (gst_atomic_queue_pop) (queue);

  if (data)
    __tsan_acquire (data);
  return data;
}
