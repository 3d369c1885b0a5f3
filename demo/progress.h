/* Has the kernels compiled before the demo starts, and shows how far that is.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/gst.h>

/* Gives a frame to each of @filters, which are parts of launch lines. The
 * programs stay loaded until the result is freed. A failure is left for the
 * demo's own pipeline to report. */
GPtrArray *demo_compile (const gchar *caps, const gchar *const *filters);
