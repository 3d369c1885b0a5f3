/* A lock around calls into NVIDIA's driver, which seldom changes hands.
 *
 * A thread gives up its turn between the elements of a chain. A plain mutex
 * would wake a waiter each time, and each change of thread slows the driver's
 * next calls. So one waiter watches, and steps in when the holder pauses.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldriverturn.h"

/* Longer than the way from one element to the next. */
#define PAUSE_US 8
/* The calls of a few frames. A holder that never pauses gets no more. */
#define WATCH_US 500
/* A watcher that is this late has yielded a whole time slice, and the line has
 * stood still. No core is spare, so nobody watches for a while. */
#define LATE_US 1000
#define CROWDED_US (250 * G_TIME_SPAN_MILLISECOND)

void
gst_cl_driver_turn_init (GstClDriverTurn *turn)
{
  g_mutex_init (&turn->lock);
  g_mutex_init (&turn->line);
}

void
gst_cl_driver_turn_clear (GstClDriverTurn *turn)
{
  g_mutex_clear (&turn->lock);
  g_mutex_clear (&turn->line);
}

static gboolean
take_at_pause (GstClDriverTurn *turn)
{
  gint64 now = g_get_monotonic_time (), end = now + WATCH_US;

  for (; now < end; now = g_get_monotonic_time ()) {
    gint since = (gint) ((guint) now - g_atomic_int_get (&turn->given_up_at));

    if (since > PAUSE_US && g_mutex_trylock (&turn->lock))
      return TRUE;
    g_thread_yield ();
  }
  if (now > end + LATE_US)
    turn->crowded_until = now + CROWDED_US;
  return FALSE;
}

void
gst_cl_driver_turn_take (GstClDriverTurn *turn)
{
  if (!g_atomic_int_get (&turn->is_overdue) && g_mutex_trylock (&turn->lock))
    return;

  g_mutex_lock (&turn->line);
  if (g_get_monotonic_time () < turn->crowded_until) {
    g_mutex_unlock (&turn->line);
    g_mutex_lock (&turn->lock);
    return;
  }
  if (!take_at_pause (turn)) {
    g_atomic_int_set (&turn->is_overdue, TRUE);
    g_mutex_lock (&turn->lock);
    g_atomic_int_set (&turn->is_overdue, FALSE);
  }
  g_mutex_unlock (&turn->line);
}

void
gst_cl_driver_turn_give_up (GstClDriverTurn *turn)
{
  g_atomic_int_set (&turn->given_up_at, (guint) g_get_monotonic_time ());
  g_mutex_unlock (&turn->lock);
}
