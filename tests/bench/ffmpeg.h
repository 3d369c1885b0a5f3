/* FFmpeg's filters as subjects.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "subject.h"

/* The filter is FFmpeg's own; the format is I420. */
Subject *ffmpeg_open (const Setup *setup, GError **error);
