/* What all of clrotate's kernels are given.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../interpolation/pixels.cl"
#include "rotate.h"

/* A program that defines this as 1 weighs each tap's colour by its alpha. */
#ifndef BY_ALPHA
#define BY_ALPHA 0
#endif
#define PACKED_ALPHA (BY_ALPHA && STEP == 4)
#define PLANAR_ALPHA (BY_ALPHA && STEP == 1)

/* Where the weights of a plane's colour are. */
typedef struct {
  /* Planar: a plane on the colour's grid, and its value off the edge. */
  global const uchar *bytes;
  Plane plane;
  uint background;
  /* Unless 0, the bytes from there to a plane of quarters to add. */
  int quarters;
  /* Packed: whether it is the first lane, or else the last. */
  bool leads;
} Alpha;

#if BY_ALPHA
/* Subsampled chroma has its @means: one plane, and one of quarters. */
#define ALPHA_PARAMETERS , PICTURE_IN (means), uint background_alpha
#define ALPHA_OF_PLANE \
  , OF_PLANE (in).sub_x > 1 \
      ? (Alpha){ means_bytes, means.planes[0], background_alpha, \
            means.planes[1].offset } \
      : (Alpha){ in_bytes, in.planes[3], background_alpha, 0, !in.lane_of[3] }
#define WITH_ALPHA , Alpha alpha
#define ALPHA alpha
#else
#define ALPHA_PARAMETERS
#define ALPHA_OF_PLANE
#define WITH_ALPHA
#define ALPHA \
  { \
    0 \
  }
#endif

/* The parameters of a kernel that resamples, those of its function for a plane,
 * and that function's arguments. */
#define TURN_PARAMETERS \
  PICTURE_IN (in), PICTURE_OUT (out), EACH (long8) maps, EACH (int4) sizes, \
      EACH (ulong) backgrounds, EACH (float) curves, int edge ALPHA_PARAMETERS
#define PLANE_TURN \
  INPUT (in), OUTPUT (out), long8 map, int4 sizes, ulong background, \
      int edge WITH_ALPHA
#define TURN_OF_PLANE \
  PLANE (in), PLANE (out), OF_PLANE (maps), OF_PLANE (sizes), \
      OF_PLANE (backgrounds), edge ALPHA_OF_PLANE
