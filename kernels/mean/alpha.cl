/* Alpha as a weight, from a pixel's own lane or from a plane of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "packs.cl"

/* The parameters for it. @source.x is its lane in @alpha, or -1 if it does not
 * weigh. With @source.y, @alpha has two pixels each way to each weighted one,
 * whose weight is their sum. Their rows are that far apart: 2 among fields. */
#define ALPHA INPUT (alpha), int2 source
#define PASS_ALPHA PASS (alpha), source

INLINE bool
has_alpha (int2 source)
{
  return (STEP == 1 || STEP == 4) && source.x >= 0;
}

INLINE Ints
load_two_rows (INPUT (alpha), int top, int bottom, int pack)
{
  return values_of (load_pack (PASS (alpha), top, pack)) +
      values_of (load_pack (PASS (alpha), bottom, pack));
}

/* The weight of each sample in the pack that has @values. */
INLINE Ints
load_alphas (ALPHA, int y, int pack, Ints values)
{
#if STEP == 4
  return source.x == 0 ? FIRST_LANE (values) : FOURTH_LANE (values);
#else
  if (!source.y)
    return values_of (load_pack (PASS (alpha), y, pack));

  int top = clamp_index (2 * y - (y & (source.y - 1)), alpha.height);
  int bottom = top + source.y < alpha.height ? top + source.y : top;
  Ints first = load_two_rows (PASS (alpha), top, bottom, 2 * pack);
  Ints second = load_two_rows (PASS (alpha), top, bottom, 2 * pack + 1);
  Ints left = (Ints) (first.even, second.even);
  Ints right = (Ints) (first.odd, second.odd);

  return left +
      (2 * (pack * PACK_WIDTH + PACK_INDICES) + 1 < alpha.width ? right : left);
#endif
}
