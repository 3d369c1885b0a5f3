/* Lets a user's kernel divide by zero on a CPU.
 *
 * OpenCL promises some value, but an x86 raises SIGFPE. PoCL has a handler that
 * steps over the division, and would do so for the application's own too. So
 * ours stands before it, and gives it only what a kernel has raised.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define _GNU_SOURCE

#include "gstcldivision.h"

#include <dlfcn.h>
#include <glib.h>
#include <string.h>

/* PoCL loads a kernel as a library of the same name. */
#define USERS_KERNEL "gst_cl_shade"

/* Both are constant once our handler is installed. */
static struct sigaction drivers, applications;
static gboolean is_installed;
G_LOCK_DEFINE_STATIC (actions);

void
gst_cl_keep_division_handler (const struct sigaction *action)
{
  G_LOCK (actions);
  /* LLVM's handler, which only reports a crash, is for one use. */
  if (!is_installed && (action->sa_flags & SA_SIGINFO) &&
      !(action->sa_flags & SA_RESETHAND))
    drivers = *action;
  G_UNLOCK (actions);
}

/* A division raises its signal at once, so dladdr () interrupts no other call.
 */
static gboolean
is_from_kernel (const siginfo_t *info)
{
  Dl_info library;

  return (info->si_code == FPE_INTDIV || info->si_code == FPE_INTOVF) &&
      dladdr (info->si_addr, &library) &&
      strstr (library.dli_fname, USERS_KERNEL);
}

static void
pass_on (int number, siginfo_t *info, void *context)
{
  const struct sigaction *action =
      is_from_kernel (info) ? &drivers : &applications;

  if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN ||
      (action->sa_flags & SA_RESETHAND)) {
    sigaction (number, action, NULL);
    (void) raise (number);
  } else if (action->sa_flags & SA_SIGINFO) {
    action->sa_sigaction (number, info, context);
  } else {
    action->sa_handler (number);
  }
}

void
gst_cl_forgive_divisions (void)
{
  G_LOCK (actions);
  if (!is_installed && drivers.sa_sigaction &&
      sigaction (SIGFPE, NULL, &applications) == 0) {
    /* The application's handler runs inside ours, and may need its own stack.
     */
    const struct sigaction ours = { .sa_sigaction = pass_on,
      .sa_mask = applications.sa_mask,
      .sa_flags = SA_SIGINFO | (applications.sa_flags & SA_ONSTACK) };

    is_installed = sigaction (SIGFPE, &ours, NULL) == 0;
  }
  G_UNLOCK (actions);
}
