/* The bilateral filter's arithmetic.
 *
 * Both terms of a weight fold into one power of two. With samples scaled by
 * falloff.z, a tap at (dx, dy) whose sample differs by d from the centre has
 *
 *     w = 2 ^ (falloff.x dx^2 + falloff.y dy^2 - d^2)
 *
 * The kernels sum w and w d, so that a flat picture stays exactly flat.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../common/part.cl"
#include "bilateral.h"

INLINE float
spatial_exponent (float4 falloff, float dx, float dy)
{
  return falloff.x * (dx * dx) + falloff.y * (dy * dy);
}

/* falloff.w is 1 / falloff.z. The result is a mean of samples, and so in range;
 * it has 0.5 added, for conversions that round down. */
#define WEIGHTED_MEAN(centre, sum, weights, falloff) \
  (((centre) + (sum) / (weights)) * (falloff).w + 0.5f)
