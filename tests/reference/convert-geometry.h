/* Which samples of the input the reference for clconvert takes, and how much.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "interpolation.h"
#include "model.h"

/* In pixels, along x or y. */
typedef struct {
  gint start, size;
} Span;

/* `source` of the input fills `window` of the output. */
typedef struct {
  Span source, window;
} Stretch;

/* Sets those along x and along y from the settings and both sides' caps. */
void find_stretches (const Reference *reference, Stretch stretches[2]);

/* Samples are `spacing` pixels apart, and the first lies at `first`. */
typedef struct {
  gint spacing;
  gdouble first;
} Sites;

/* `axis` is 0 for x and 1 for y. */
Sites find_sites (const GstVideoInfo *info, gint c, gint axis);

/* One axis, from a component of the input to a component of the output. */
typedef struct {
  Stretch stretch;
  Sites in, out;
  Interpolation interpolation;
  gboolean has_fields;
} Path;

gboolean path_is_in_window (const Path *path, gint index);
/* Whether each sample of the output lies on one of the input's. */
gboolean path_copies (const Path *path);

/* Samples `first`, `first + step` and so on. The weights sum to 1. */
typedef struct {
  gint first, step, count;
  gdouble weights[];
} Taps;

/* For sample `index` of the output. g_free () them. */
Taps *path_find_taps (const Path *path, gint index);
/* The sample that `nearest` or `lower` picks. At a tie, `side` chooses: it is
 * -1 or 1. */
gint path_pick (const Path *path, gint index, gint side);
