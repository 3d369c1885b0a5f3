/* Shields the process from drivers. When they start, PoCL and LLVM take over
 * some fifteen signals and the thread's signal stack, and set environment
 * variables.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define _GNU_SOURCE

#include "gstclhoststate.h"

#include "gstcldivision.h"

#include <signal.h>

struct _GstClHostState {
  struct sigaction actions[NSIG];
  stack_t signal_stack;
  GStrv environment;
};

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
