/* The time from making the elements to reading their first frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "subject.h"

/* Two runs of the benchmark itself, each with an option that prints seconds. */
typedef struct {
  const gchar *options[2];
  /* The first this many start with an empty program cache. */
  guint cold_starts;
} StartPair;

gboolean start_measure (const Setup *setup, const StartPair *pair,
    gdouble seconds[2], GError **error);

/* What --first-frame does. */
gboolean start_print (const Setup *setup, GError **error);
