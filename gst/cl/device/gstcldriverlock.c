/* A lock around calls into NVIDIA's driver, which seldom changes hands.
 *
 * A thread gives it up between the elements of a chain. A plain mutex
 * would wake a waiter each time, and each change of thread slows the driver's
 * next calls. So one waiter watches, and steps in when the holder pauses.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldriverlock.h"

/* Longer than the way from one element to the next. */
#define PAUSE_US 8
/* The calls of a few frames. A holder that never pauses gets no more. */
#define WATCH_US 500
/* A watcher that is this late has yielded a whole time slice, and the line has
 * stood still. No core is spare, so nobody watches for a while. */
#define LATE_US 1000
#define CROWDED_US (250 * G_TIME_SPAN_MILLISECOND)

void
gst_cl_driver_lock_init (GstClDriverLock *self)
{
  g_mutex_init (&self->lock);
  g_mutex_init (&self->line);
}

void
gst_cl_driver_lock_clear (GstClDriverLock *self)
{
  g_mutex_clear (&self->lock);
  g_mutex_clear (&self->line);
}

static gboolean
take_at_pause (GstClDriverLock *self)
{
  gint64 now = g_get_monotonic_time (), end = now + WATCH_US;

  for (; now < end; now = g_get_monotonic_time ()) {
    gint since = (gint) ((guint) now - g_atomic_int_get (&self->given_up_at));

    if (since > PAUSE_US && g_mutex_trylock (&self->lock))
      return TRUE;
    g_thread_yield ();
  }
  if (now > end + LATE_US)
    self->crowded_until = now + CROWDED_US;
  return FALSE;
}

void
gst_cl_driver_lock_take (GstClDriverLock *self)
{
  if (!g_atomic_int_get (&self->is_overdue) && g_mutex_trylock (&self->lock))
    return;

  g_mutex_lock (&self->line);
  if (g_get_monotonic_time () < self->crowded_until) {
    g_mutex_unlock (&self->line);
    g_mutex_lock (&self->lock);
    return;
  }
  if (!take_at_pause (self)) {
    g_atomic_int_set (&self->is_overdue, TRUE);
    g_mutex_lock (&self->lock);
    g_atomic_int_set (&self->is_overdue, FALSE);
  }
  g_mutex_unlock (&self->line);
}

void
gst_cl_driver_lock_give_up (GstClDriverLock *self)
{
  g_atomic_int_set (&self->given_up_at, (guint) g_get_monotonic_time ());
  g_mutex_unlock (&self->lock);
}
