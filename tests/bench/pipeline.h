/* GStreamer pipelines as subjects.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "subject.h"

/* The plugin's elements. */
Subject *pipeline_open (const Setup *setup, GError **error);

/* Another plugin's element: it may be absent, and has no reference. */
Subject *pipeline_open_stock (const Setup *setup, GError **error);

/* The least that a lone frame can take: a pinned round trip plus the kernels.
 */
Subject *pipeline_open_lone_limit (const Setup *setup, GError **error);
