/* The test descriptor of cldenoise. It has no model, because no formula says
 * what it must give: tests/pixels/denoise.c judges it by its results.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "filter.h"

#include <string.h>

static void
draw_settings (
    GString *text, GRand *rand, const GstVideoInfo *info, gint max_taps)
{
  g_string_append_printf (text, " strength=%de-2",
      draw_one_in (rand, 2) ? 100 : draw_int (rand, 0, 400));
  if (draw_one_in (rand, 2))
    draw_choice (text, rand, "noise", "0 0 0 1e-30 100");
  else
    g_string_append_printf (text, " noise=%de-1", draw_int (rand, 1, 1000));
  draw_choice (text, rand, "temporal", "true true true false");
  draw_components (text, rand);
}

static gboolean
keeps_history (const gchar *settings)
{
  return strstr (settings, "temporal=false") == NULL;
}

/* clang-format off */
const Filter denoise_filter = {
  .name = "cldenoise",
  .always_measures = TRUE,
  .converts_samples = TRUE,
  .keeps_history = keeps_history,
  .draw_settings = draw_settings,
  .examples = {
    { "", TYPICAL | KEEPS_FLAT | KEEPS_FIELDS },
    { "noise=100 strength=4", EXTREME | KEEPS_FLAT | KEEPS_FIELDS },
    { "temporal=false strength=0.5", SET_LATE | HAS_DECIMALS },
  },
  .switches = {
    { "", "strength=0", "strength=1" },
    { "", "components=alpha", "components=luma" },
  },
  .animations = {
    { "", "strength", { 0, 1, 4, 0, 2 } },
  },
  .races = {
    { "temporal=false", { "noise=10", "noise=30", "noise=100" } },
  },
  .tours = {
    { "strength=0", { "strength=1", "noise=20", "temporal=false",
        "components=chroma", "components=luma+chroma+alpha" } },
  },
};
/* clang-format on */
