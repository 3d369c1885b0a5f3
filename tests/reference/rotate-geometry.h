/* Where the reference for clrotate takes each position from.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "model.h"

#include <complex.h>

/* In pixels: how far rounding errors can move a whole number. */
#define NEARLY 1e-6

/* A point x + iy. With y pointing down, a product with e^(it) is the manual's
 * (u cos t - v sin t) + i (u sin t + v cos t). */
typedef double complex Point;

typedef struct {
  /* Of the input after video-direction, of the picture that size-mode gives,
   * and of the output. */
  Point in_size, mode_size, out_size;
  /* The point that stays put, from the input's centre. */
  Point pivot;
  Point turn;
  gdouble aspect;
  /* Magnifications: about the pivot, and then to the output's size. */
  gdouble zoom, fit;
  gboolean has_bars;
  /* Whether `ignore` acts as `clamp`: in any frame, and in one with fields. */
  gboolean hides_background, shows_only_input;
} Geometry;

void geometry_init (
    Geometry *self, const Reference *reference, Point in_size, gdouble aspect);

/* The manual's formula, between pictures of these sizes. */
Point geometry_find_source (
    const Geometry *self, Point in_size, Point out_size, Point out);
gboolean geometry_is_lossless (
    const Geometry *self, Point in_size, Point out_size);
gboolean geometry_is_centred (const Geometry *self);
gboolean geometry_is_in_bars (const Geometry *self, gint x, gint y);

static inline Point
nearest_sample (Point point)
{
  return round (creal (point)) + I * round (cimag (point));
}
