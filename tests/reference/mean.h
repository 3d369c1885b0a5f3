/* What the reference for clmean shares with the check of its messages.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "model.h"

typedef struct {
  gdouble sum, weight;
} Total;

/* One component's means along an axis: one a row, one a column, or one. */
typedef struct {
  Region area;
  Total whole;
  gint n_lines;
  Total *lines;
} Measurement;

/* A picture with means of its own: a region, or else the whole one. */
typedef struct {
  const Region *region;
  Measurement components[GST_VIDEO_MAX_COMPONENTS];
} Zone;

/* The Zones of the latest frame. Only row, column and frame mode have any. */
const GArray *mean_get_zones (const Reference *reference);

gchar *mean_compare_messages (
    const Reference *reference, const GPtrArray *messages);
