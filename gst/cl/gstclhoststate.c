/* Shields the process from drivers. When they start, PoCL and LLVM take over
 * some fifteen signals and the thread's signal stack, and set environment
 * variables. When the process exits, they tear down what builds are using.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define _GNU_SOURCE

#include "gstclhoststate.h"

#include "gstcldivision.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

struct _GstClHostState {
  struct sigaction actions[NSIG];
  stack_t signal_stack;
  GStrv environment;
};

static GMutex exit_lock;
static GCond exit_allowed;
static guint exit_holds;
static gboolean exiting;
static pid_t process;

GstClHostState *
gst_cl_host_state_save (void)
{
  GstClHostState *state = g_new0 (GstClHostState, 1);

  for (gint number = 1; number < NSIG; number++)
    sigaction (number, NULL, &state->actions[number]);
  sigaltstack (NULL, &state->signal_stack);
  state->environment = g_get_environ ();
  return state;
}

void
gst_cl_host_state_restore (GstClHostState *state)
{
  for (gint number = 1; number < NSIG; number++) {
    struct sigaction now;

    if (sigaction (number, NULL, &now) != 0 ||
        now.sa_handler == state->actions[number].sa_handler)
      continue;

    sigaction (number, &state->actions[number], NULL);
    if (number == SIGFPE)
      gst_cl_keep_division_handler (&now);
  }
  sigaltstack (&state->signal_stack, NULL);

  g_auto (GStrv) names = g_listenv ();
  for (GStrv name = names; *name; name++) {
    const gchar *before = g_environ_getenv (state->environment, *name);

    if (!before)
      g_unsetenv (*name);
    else if (g_strcmp0 (before, g_getenv (*name)) != 0)
      g_setenv (*name, before, TRUE);
  }

  g_strfreev (state->environment);
  g_free (state);
}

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
