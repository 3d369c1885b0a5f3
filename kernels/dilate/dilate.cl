/* The morphology kernels that both shapes have.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "maxima.cl"

/* Each shape has its own. */
INLINE void gather_plane_3x3 (
    OUTPUT (out), INPUT (in), INPUT (original), int2 mode);
INLINE void subtract_plane (
    OUTPUT (out), INPUT (in), INPUT (original), int reversed);

SHAPED_KERNEL
gather_3x3 (PICTURES, int2 mode)
{
  FILTER_PLANES (original, out, gather_plane_3x3, (PLANES, mode));
}

/* Takes @in from @out, or if @reversed, @out from @in. */
SHAPED_KERNEL
subtract (PICTURES, int reversed)
{
  FOR_EACH_PLANE (out, subtract_plane, (PLANES, reversed));
}
