/* Shields the process from drivers, when they start.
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
