/* Lets a user's kernel divide by zero on a CPU.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <signal.h>

/* Takes what a driver had installed for SIGFPE. */
void gst_cl_keep_division_handler (const struct sigaction *action);

/* From now on, that handler gets the signals that users' kernels raise. */
void gst_cl_forgive_divisions (void);
