/* The demo's pipeline: a source, six labelled tiles, and a window or a file.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/gst.h>

#define DEMO_TILE_WIDTH 400
#define DEMO_TILE_HEIGHT 300

/* Appends the launch line of the built-in scene to @text. */
void demo_describe_scene (GString *text);

/* Calls demo_compile () with the pipeline's filters. */
GPtrArray *demo_pipeline_compile (gboolean with_scene);

/* A NULL @uri means the built-in scene, and a NULL @file a window. The result
 * has the elements "grid" (the compositor), "turn" (a clrotate) and "sink". */
GstElement *demo_pipeline_new (
    const gchar *uri, const gchar *file, GError **error);
