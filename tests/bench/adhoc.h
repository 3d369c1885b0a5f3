/* Times launch lines given on the command line, side by side.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "rounds.h"

/* @base gives all but the filter. */
gboolean adhoc_run (
    gchar **filters, const Setup *base, const Effort *effort, GError **error);
