/* Keeps the process from exiting while our threads are inside a driver, whose
 * destructors would tear down what a build is using.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define _GNU_SOURCE

#include "gstclexit.h"

#include <stdlib.h>
#include <unistd.h>

static GMutex exit_lock;
static GCond exit_allowed;
static guint exit_holds;
static gboolean exiting;
static pid_t process;

static void
await_holds (void)
{
  /* A forked child has the count, but not the threads. */
  if (process && process != getpid ())
    return;

  g_mutex_lock (&exit_lock);
  exiting = TRUE;
  while (exit_holds > 0)
    g_cond_wait (&exit_allowed, &exit_lock);
  g_mutex_unlock (&exit_lock);
}

#ifdef __GLIBC__
/* What C++ compilers call for a thread_local object. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
extern int __cxa_thread_atexit_impl (void (*) (void *), void *, void *);
extern void *__dso_handle;
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void
end_main_thread (gpointer unused)
{
  await_holds ();
}
#endif

/* LLVM registers more destructors during a build, and those would run before
 * our atexit () handler. The exiting thread's own run earlier still. */
void
gst_cl_watch_for_exit (void)
{
#ifdef __GLIBC__
  static gboolean watching;

  if (gettid () == getpid () && !watching)
    watching =
        __cxa_thread_atexit_impl (end_main_thread, NULL, &__dso_handle) == 0;
#endif
}

gboolean
gst_cl_hold_off_exit (void)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&exit_lock);

  /* For an exit from another thread. Handlers run in reverse order. */
  if (!process) {
    process = getpid ();
    (void) atexit (await_holds);
  }
  exit_holds += !exiting;
  return !exiting;
}

void
gst_cl_allow_exit (void)
{
  g_mutex_lock (&exit_lock);
  if (--exit_holds == 0)
    g_cond_signal (&exit_allowed);
  g_mutex_unlock (&exit_lock);
}
