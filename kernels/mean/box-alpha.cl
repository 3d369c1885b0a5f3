/* The mean over a window, weighted by alpha: what both devices share.
 *
 * It corrects the plain box's result, which stays for alpha itself and where a
 * whole window is transparent. Sums are whole numbers and exact, since one
 * faint pixel in the largest window must keep its colour.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#define BY_ALPHA 1

#include "alpha.cl"
#include "box.cl"

#if STEP == 4 && SAMPLE_BYTES == 1
#define WIDE_TYPE uint
#else
#define WIDE_TYPE ulong
#endif

typedef PACK_OF (uint) Products;

/* Alpha times each colour. In a pixel that has alpha, that lane keeps it. */
INLINE Products
weigh (Ints values, Ints alphas, int2 source)
{
  if (STEP == 4)
    values = PACK_INDICES % STEP == source.x ? 1 : values;
  return CONVERT_PACK (uint, values) * CONVERT_PACK (uint, alphas);
}

/* In two halves, because few devices convert 64 bits quickly. */
INLINE Floats
floats_of_wide (PACK_OF (WIDE_TYPE) sums)
{
  if (sizeof (WIDE_TYPE) == 4)
    return CONVERT_PACK (float, sums);
  return CONVERT_PACK (float, CONVERT_PACK (int, sums >> 24)) * 0x1p24f +
      CONVERT_PACK (float, CONVERT_PACK (int, sums) & 0xffffff);
}

/* The lanes to filter in @out must leave out alpha. */
INLINE void
correct_pack (OUTPUT (out), int y, int pack, Floats sums, Floats weights)
{
  Samples lanes = pack_lanes (out) & CONVERT_PACK (SAMPLE_TYPE, weights > 0);

  store_pack (blend (samples_of (out, sums / (weights > 0 ? weights : 1)),
                  reload_pack (PASS (out), y, pack), lanes),
      PASS (out), y, pack);
}

INLINE Floats
alpha_lane (Floats pack, int2 source)
{
#if STEP == 4
  return source.x == 0 ? FIRST_LANE (pack) : FOURTH_LANE (pack);
#else
  return pack;
#endif
}
