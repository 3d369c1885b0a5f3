/* The kernels of the interpolations.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <glib.h>

typedef enum {
  NEAREST,
  LOWER,
  BILINEAR,
  COSINE,
  BICUBIC,
  CATMULL_ROM,
  LANCZOS
} Interpolation;

/* For those from BILINEAR on. A tap has no weight from this distance on. */
gint tap_radius (Interpolation interpolation);
gdouble tap_weight (Interpolation interpolation, gdouble distance);
