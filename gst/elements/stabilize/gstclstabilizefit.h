/* Finds the one move on which the background's tiles agree.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclstabilizemove.h"

/* A tile's word on the move. Units are about a pixel of the search. */
typedef struct {
  gfloat x, y, shift_x, shift_y;
  /* How sure it is in each direction: a tile on an edge knows only one. The
   * matrix's larger eigenvalue is 1. */
  gfloat xx, xy, yy;
  /* From 0 to 1: how well it matched, and how likely it is background. */
  gfloat quality, trust;
  /* Set by the fit: from 0 to 1, how well it agrees. */
  gfloat agreement;
} GstClVote;

/* *@move comes as the expected one. Returns the support for the move that is
 * found, which is about the number of good votes that agree. */
gdouble gst_cl_fit_move (GstClVote *votes, guint count, GstClMove *move);
