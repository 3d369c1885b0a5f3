/* The kernels of the interpolations.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "interpolation.h"

#include <math.h>

gint
tap_radius (Interpolation interpolation)
{
  return interpolation == LANCZOS ? 3 : interpolation >= BICUBIC ? 2 : 1;
}

static gdouble
sinc (gdouble x)
{
  return sin (G_PI * x) / (G_PI * x);
}

gdouble
tap_weight (Interpolation interpolation, gdouble distance)
{
  gdouble d = fabs (distance);
  gdouble a = interpolation == BICUBIC ? -1 : -0.5;

  if (d >= tap_radius (interpolation) || d == floor (d))
    return d == 0;
  if (interpolation == BILINEAR)
    return 1 - d;
  if (interpolation == COSINE)
    return (1 + cos (G_PI * d)) / 2;
  if (interpolation == LANCZOS)
    return sinc (d) * sinc (d / 3);
  return d < 1 ? 1 + d * d * ((a + 2) * d - a - 3)
               : a * (d - 1) * (d - 2) * (d - 2);
}
