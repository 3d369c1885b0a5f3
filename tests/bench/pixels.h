/* Compares a stream's output with the reference.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "stream.h"

/* How many frames the filter remembers: 0 but in clmean's time mode. */
guint pixels_get_history (const gchar *filter);

/* Pushes whole pictures through the running stream, ends it, and compares
 * parts of the last frame. */
gboolean pixels_check (Stream *stream, GError **error);
