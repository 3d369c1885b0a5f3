/* Alpha as a weight, from a pixel's own lane or from a plane of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "packs.cl"

/* Alpha weighs in a program that defines this as 1. */
#ifndef BY_ALPHA
#define BY_ALPHA 0
#endif

/* The parameters for it. @source.x is its lane in @alpha, or -1 if it does
 * not weigh, as in its own plane. With @source.y, @alpha has two pixels each
 * way to each weighted one, whose weight is their sum. Their rows are that far
 * apart: 2 among fields. */
#define ALPHA INPUT (alpha), int2 source
#define PASS_ALPHA PASS (alpha), source
#define ALPHA_OF(picture) \
  picture##_bytes, picture.planes[3], \
      (int2) (plane_index == 3 || picture.n_components < 4 ? -1 \
               : picture.lane_of[3], \
          OF_PLANE (picture).sub_x == 1 \
              ? 0 \
              : 1 + (picture.is_interlaced && OF_PLANE (picture).height > 1))

/* The alpha of each sample in the pack that has @values. */
INLINE Ints
load_alphas (ALPHA, int y, int pack, Ints values)
{
#if STEP == 4
  return source.x == 0 ? FIRST_LANE (values) : FOURTH_LANE (values);
#else
  if (!source.y)
    return load_values (PASS (alpha), y, pack);

  int top = clamp_index (2 * y - (y & (source.y - 1)), alpha.height);
  int bottom = top + source.y < alpha.height ? top + source.y : top;
  Ints first = load_values (PASS (alpha), top, 2 * pack) +
      load_values (PASS (alpha), bottom, 2 * pack);
  Ints second = load_values (PASS (alpha), top, 2 * pack + 1) +
      load_values (PASS (alpha), bottom, 2 * pack + 1);
  Ints left = (Ints) (first.even, second.even);
  Ints right = (Ints) (first.odd, second.odd);

  return left +
      (2 * (pack * PACK_WIDTH + PACK_INDICES) + 1 < alpha.width ? right : left);
#endif
}

/* Their weights. Alpha itself gets the plain mean. */
INLINE Ints
load_weights (ALPHA, int y, int pack, Ints values)
{
  if (!BY_ALPHA || STEP == 2 || STEP == 3 || source.x < 0)
    return 1;

  Ints alphas = load_alphas (PASS_ALPHA, y, pack, values);
  return STEP == 4 ? (PACK_INDICES % STEP == source.x ? 1 : alphas) : alphas;
}
