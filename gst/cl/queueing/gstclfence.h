/* One event for many kernels, made only when somebody needs it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclstream.h"

/* On NVIDIA an event costs the host as much as the launch itself, and a failed
 * kernel fails all that follows. So kernels go without, and join their stream's
 * open fence. Closing it puts a marker behind them. Thread-safe; it must not
 * outlive its device. */

/* Call it after the launch. Returns a reference. */
GstClFence *gst_cl_fence_join (GstClStream *stream);
void gst_cl_fence_unref (GstClFence *fence);

/* Returns the marker's event, which the fence owns, or NULL on failure.
 * NULL without an error means that the fence has been passed. */
cl_event gst_cl_fence_close (GstClFence *fence, GError **error);

/* Spares the other kernels of a fence the question to the driver. */
void gst_cl_fence_set_passed (GstClFence *fence);
gboolean gst_cl_fence_is_passed (GstClFence *fence);
