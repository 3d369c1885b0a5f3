/* Draws streams, layouts and settings at random.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "support/layout.h"

/* From `low` to `high`, both included. */
gint draw_int (GRand *rand, gint low, gint high);
gboolean draw_one_in (GRand *rand, gint n);

void draw_info (GRand *rand, gboolean progressive, GstVideoInfo *info);
void draw_layout (GRand *rand, const GstVideoInfo *info, Layout *layout);

/* Every property of the element, as `name=value name=value`. Windows shrink
 * on large pictures, so that no case takes long. */
gchar *draw_settings (
    GRand *rand, const gchar *element, const GstVideoInfo *info);
