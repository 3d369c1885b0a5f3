/* Shields the process from drivers, when they start and when it exits.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* The signal handlers, this thread's signal stack and the environment at one
 * moment. */
typedef struct _GstClHostState GstClHostState;

GstClHostState *gst_cl_host_state_save (void);
/* Puts back what has changed since, and frees @state. */
void gst_cl_host_state_restore (GstClHostState *state);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClHostState, gst_cl_host_state_restore)

/* A driver's destructors crash a thread that is still inside it, so our own
 * threads call it only between these two. The first returns FALSE once the
 * process is exiting. Call it only after a device has been opened. */
gboolean gst_cl_hold_off_exit (void);
void gst_cl_allow_exit (void);

/* Call it wherever the application's main thread may pass. */
void gst_cl_watch_for_exit (void);
