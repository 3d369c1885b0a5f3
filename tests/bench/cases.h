/* The cases: what is compared with what, and the target.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "likeness.h"

typedef enum {
  METHOD_SPEED, /* the peer's time over ours; at least the target */
  METHOD_COST, /* our time over the peer's; at most the target */
  METHOD_LIVE_LOAD, /* our CPU time over a frame's duration */
  METHOD_RESIDENT_SET, /* after a long run, over after warm-up */
  METHOD_ALLOCATIONS, /* the same */
  METHOD_FIRST_FRAME, /* with a warm program cache, over with an empty one */
  METHOD_HEAVY_NEIGHBOUR, /* a camera's rate, over that with it elsewhere */
  METHOD_COMPILING_NEIGHBOUR, /* its longest pause, in the same way */
} Method;

typedef struct {
  const gchar *name; /* group/case */
  Method method;
  gdouble target; /* 0 for none */
  Setup ours;
  const gchar *peer_name;
  Setup peer;
  gdouble work; /* ours over the peer's, whose time is scaled by it; 0 is 1 */
  guint stretch; /* makes the rounds this much longer; 0 is 1 */
  gdouble rate; /* frames a second, which stand in for a peer; 0 for none */
  guint extra_peers; /* further variants of the peer; the fastest counts */
  Likeness likeness; /* of a third party's pixels to ours */
} Case;

/* Gives an array of Case, with width and height divided by @shrink. */
GArray *cases_new (gboolean for_gpu, gint shrink);
