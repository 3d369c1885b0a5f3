/* The kernels that turn a picture, one for each interpolation.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "interpolate.cl"

/* Each shape has its own. */
INLINE void make_tiles (local uint *words, const Turn *turn, INPUT (in),
    OUTPUT (out), const int taps);

INLINE void
turn_plane (PLANE_TURN, local uint *words, const int taps, float curve)
{
  Turn turn = { map.s01, map.s23, map.s45, map.s67, sizes.xy, sizes.z, sizes.w,
    edge, (Pixel) background, curve, ALPHA, in };

  make_tiles (words, &turn, PASS (in), PASS (out), taps);
}

#define TURN_PLANES(taps, curve) \
  local uint words[PATCH_WORDS]; \
  FOR_EACH_PLANE (in, turn_plane, (TURN_OF_PLANE, words, taps, curve))

#if MAX_TAPS == 6 && BY_ALPHA

SHAPED_KERNEL
rotate_lanczos_by_alpha (TURN_PARAMETERS)
{
  TURN_PLANES (6, 0);
}

#elif MAX_TAPS == 6

SHAPED_KERNEL
rotate_lanczos (TURN_PARAMETERS)
{
  TURN_PLANES (6, 0);
}

#elif BY_ALPHA

SHAPED_KERNEL
rotate_linear_by_alpha (TURN_PARAMETERS)
{
  TURN_PLANES (2, OF_PLANE (curves));
}

SHAPED_KERNEL
rotate_cubic_by_alpha (TURN_PARAMETERS)
{
  TURN_PLANES (4, OF_PLANE (curves));
}

#elif CURVES

/* On a GPU, a test for it would cost the bilinear turn a tenth of its time. */
SHAPED_KERNEL
rotate_cosine (TURN_PARAMETERS)
{
  TURN_PLANES (2, 1);
}

SHAPED_KERNEL
rotate_cubic (TURN_PARAMETERS)
{
  TURN_PLANES (4, OF_PLANE (curves));
}

#else

SHAPED_KERNEL
rotate_pick (TURN_PARAMETERS)
{
  TURN_PLANES (1, 0);
}

SHAPED_KERNEL
rotate_linear (TURN_PARAMETERS)
{
  TURN_PLANES (2, 0);
}

#endif
