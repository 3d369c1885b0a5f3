/* Times subjects in interleaved rounds, so that noise hits all alike.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "subject.h"

typedef struct {
  guint rounds;
  gdouble round_seconds;
} Effort;

typedef struct {
  gdouble best, median; /* seconds a frame */
  gdouble spread; /* the middle half of the rounds, over the median */
} Timing;

gboolean rounds_measure (Subject **subjects, guint count, const Effort *effort,
    Timing *timings, GError **error);
