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

#undef QUICK_TO_BUILD
#define QUICK_TO_BUILD

INLINE float
spatial_exponent (float4 falloff, float dx, float dy)
{
  return falloff.x * (dx * dx) + falloff.y * (dy * dy);
}

/* falloff.w is 1 / falloff.z. The result is a mean of samples, and so in range;
 * it has 0.5 added, for conversions that round down. */
#define WEIGHTED_MEAN(centre, sum, weights, falloff) \
  (((centre) + (sum) / (weights)) * (falloff).w + 0.5f)

/* Each shape has its own. Only a CPU has @lines. */
INLINE void filter_plane (INPUT (in), OUTPUT (out), int2 radius, float4 falloff,
    global float *lines, Part part);

/* A band's lines last from part to part, so then each plane has its own. */
SHAPED_KERNEL
bilateral (PICTURE_IN (in), PICTURE_OUT (out), EACH (int2) radii,
    EACH (float4) falloffs, global float *lines, Part part)
{
  FILTER_PLANES (in, out, filter_plane,
      (PLANE (in), PLANE (out), OF_PLANE (radii), OF_PLANE (falloffs),
          lines + BAND_LINES * LINE_FLOATS *
              (get_global_id (0) * in.n_planes + (part.y > 1) * plane_index),
          part));
}
