/* Runs the cases in a worker process, so that a crash or a hang costs one row.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <glib.h>

typedef struct {
  gchar **only; /* globs; NULL for all */
  gchar *kind; /* "gpu" or "cpu"; NULL for that of the device */
  gchar *json;
  gint shrink;
  gint timeout; /* seconds a case; 0 for the device's default */
  gboolean list, quick, with_peers;
} SuiteOptions;

/* Call before gst_init(). Tells whether every case ran with right pixels. */
gboolean suite_run (const SuiteOptions *options, GError **error);
