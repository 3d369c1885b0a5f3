/* Checks that another's filter did the job that ours is timed on.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "subject.h"

/* How far its picture may be from ours. Each 0 stands for 1. */
typedef struct {
  /* The root mean square of the difference, in code values. */
  gdouble error;
  /* The difference is first averaged over squares with this side. */
  gint side;
} Likeness;

/* Ends the work of @peer. */
gboolean likeness_check (
    Subject *peer, const Setup *ours, Likeness likeness, GError **error);
