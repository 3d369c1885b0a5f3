/* Keeps the process from exiting while our threads are inside a driver.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* A driver's destructors crash a thread that is still inside it, so our own
 * threads call it only between these two. The first returns FALSE once the
 * process is exiting. Call it only after a device has been opened. */
gboolean gst_cl_hold_off_exit (void);
void gst_cl_allow_exit (void);

/* Call it wherever the application's main thread may pass. */
void gst_cl_watch_for_exit (void);
