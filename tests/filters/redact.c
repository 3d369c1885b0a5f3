/* The test descriptor of clredact.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "filter.h"

#define FACE "region=20%,10%,30%,40%"

static void
draw_settings (
    GString *text, GRand *rand, const GstVideoInfo *info, gint max_taps)
{
  draw_choice (text, rand, "method", "blur blur blur pixelate pixelate fill");
  g_string_append_printf (text, " cells=%d", draw_skewed (rand, 1, 8, 64));
  g_string_append_printf (text, " color=0x%08x", g_rand_int (rand));
  draw_regions (text, rand, info, TRUE);
}

/* clang-format off */
const Filter redact_filter = {
  .name = "clredact",
  .model = &redact_model,
  .draw_settings = draw_settings,
  .examples = {
    { FACE, TYPICAL | KEEPS_FLAT },
    { "region=0,0,100%,100%", KEEPS_FLAT | ROUNDS },
    { "method=pixelate region-invert=true cells=64", EXTREME | KEEPS_FLAT },
    { "method=fill " FACE, SET_LATE },
    { "region-polygon=0.1,0.1,0.9,0.25,0.5,0.9 region=0,0,60%,9", OWN_KERNEL |
      HAS_DECIMALS },
  },
  .animations = {
    { FACE, "cells", { 1, 3, 8, 1, 5 } },
  },
  .races = {
    { FACE, { "method=blur", "method=pixelate", "method=fill" } },
  },
  .tours = {
    { FACE, { "method=pixelate", "method=fill", "method=blur cells=9",
        "region-polygon=0,0,1,0,0,1", "region-invert=true" } },
  },
};
/* clang-format on */
