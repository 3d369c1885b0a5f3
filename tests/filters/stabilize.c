/* The test descriptor of clstabilize. It has no formula, and so no model. The
 * suites want a frame out for each frame in; tests/robustness/delay.c has the
 * rest. SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "filter.h"

static void
draw_settings (
    GString *text, GRand *rand, const GstVideoInfo *info, gint max_taps)
{
  g_string_append_printf (text, " lookahead=0 crop=%de-2",
      draw_one_in (rand, 8) ? 0 : draw_int (rand, 1, 50));
  g_string_append_printf (
      text, " smoothing=%de-1", draw_skewed (rand, 1, 20, 100));
  draw_choice (text, rand, "mode", "follow tripod");
  draw_choice (text, rand, "interpolation",
      "nearest lower bilinear cosine bicubic catmull-rom lanczos");
}

static gboolean
keeps_history (const gchar *settings)
{
  return TRUE;
}

/* clang-format off */
const Filter stabilize_filter = {
  .name = "clstabilize",
  .holds_frames = TRUE,
  .always_measures = TRUE,
  .keeps_history = keeps_history,
  .draw_settings = draw_settings,
  .examples = {
    { "lookahead=0", TYPICAL | KEEPS_FLAT | KEEPS_FIELDS },
    { "lookahead=0 crop=0.25", HAS_DECIMALS },
  },
  .switches = {
    { "lookahead=0", "crop=0", "crop=0.1" },
  },
  .tours = {
    { "lookahead=0", { "mode=tripod", "crop=0.4 interpolation=lanczos" } },
  },
};
/* clang-format on */
