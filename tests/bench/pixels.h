/* Compares a stream's output with the reference.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "stream.h"

/* How many frames the filter remembers at most, or 0. */
guint pixels_get_history (const gchar *filter);

/* Pushes @frames whole pictures through the running stream, ends it, and gives
 * the last one's output, on which no earlier frame has a bearing. */
Picture *pixels_draw (Stream *stream, guint frames, GError **error);

/* Pushes whole pictures through the running stream, ends it, and compares
 * parts of the last frame. Without a model, that need only be readable. */
gboolean pixels_check (Stream *stream, GError **error);
