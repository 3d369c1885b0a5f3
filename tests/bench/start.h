/* The time from making the elements to reading their first frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "subject.h"

/* Seconds in a new process with an empty program cache, and in a second one. */
gboolean start_measure (
    const Setup *setup, gdouble *cold, gdouble *warm, GError **error);

/* What those processes do: prints the seconds. */
gboolean start_print (const Setup *setup, GError **error);
