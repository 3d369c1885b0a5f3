/* The test descriptor of clmean.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "filter.h"

#include <string.h>

static void
draw_weights (GString *text, GRand *rand, gint count)
{
  static const gchar *const separators[] = { " ", ",", ", " };
  const gchar *separator = separators[draw_int (rand, 0, 2)];
  gint surely_set = count > 0 ? draw_int (rand, 0, count - 1) : 0;

  g_string_append (text, " weights=\"");
  for (gint i = 0; i < count; i++) {
    gint thousandths = i != surely_set && draw_one_in (rand, 4)
        ? 0
        : draw_skewed (rand, 1, 3000, 500000);

    g_string_append_printf (text, "%s%d.%03d", i > 0 ? separator : "",
        thousandths / 1000, thousandths % 1000);
  }
  g_string_append_c (text, '"');
}

/* Each of these options has a program of its own for each type of sample. The
 * deep types take a minute to compile, so all but one wait for
 * TEST_FORMATS=all. */
static void
draw_options (GString *text, GRand *rand, const GstVideoInfo *info)
{
  gboolean has_axis = strstr (text->str, "mode=row") ||
      strstr (text->str, "mode=column") || strstr (text->str, "mode=frame");

  if (GST_VIDEO_INFO_COMP_DEPTH (info, 0) > 8 &&
      GST_VIDEO_INFO_FORMAT (info) != GST_VIDEO_FORMAT_A444_10LE &&
      g_strcmp0 (g_getenv ("TEST_FORMATS"), "all") != 0) {
    g_string_append (text, " half-life=0 output=mean weight-by-alpha=false");
    if (has_axis)
      g_string_append (
          text, " region=\"\" region-polygon=\"\" region-meta=\"\"");
    return;
  }

  draw_choice (text, rand, "half-life", "0 0 0 0 0 0 1e-3 0.7 2.5 100000");
  draw_choice (text, rand, "output", "mean mean mean difference");
  draw_choice (text, rand, "threshold", "0 0 0 0.3 4 25 100.5 255");
  draw_choice (text, rand, "weight-by-alpha", "false true");
}

static void
draw_settings (
    GString *text, GRand *rand, const GstVideoInfo *info, gint max_taps)
{
  draw_window (text, rand, G_MAXINT);
  draw_choice (text, rand, "sigma", "0 1e-9 0.2 0.4 0.7 1 2 2 3 4.6 9 20 64");
  draw_choice (text, rand, "mode",
      "box box box gaussian gaussian row column frame time time channel");
  if (draw_one_in (rand, 2))
    draw_weights (text, rand, 0);
  else if (g_str_has_suffix (text->str, "channel"))
    draw_weights (text, rand, 3);
  else
    draw_weights (text, rand, draw_skewed (rand, 1, 5, 40));
  g_string_append_printf (text, " frames=%d", draw_skewed (rand, 0, 4, 128));
  draw_options (text, rand, info);
  draw_choice (text, rand, "draw", "true true true true false");
  draw_choice (text, rand, "message", "false true");
  draw_components (text, rand);
}

static gboolean
keeps_history (const gchar *settings)
{
  return strstr (settings, "mode=time") != NULL;
}

/* clang-format off */
const Filter mean_filter = {
  .name = "clmean",
  .model = &mean_model,
  .keeps_history = keeps_history,
  .draw_settings = draw_settings,
  .before_redrawing = "weights=",
  .examples = {
    { "", TYPICAL | KEEPS_FLAT | KEEPS_FIELDS | ROUNDS },
    { "kernel-width=4", OWN_KERNEL },
    { "kernel-width=7", OWN_KERNEL },
    { "kernel-width=9", KEEPS_FIELDS },
    { "kernel-width=21", ROUNDS },
    { "kernel-width=31", OWN_KERNEL | KEEPS_FLAT },
    { "kernel-width=255", OWN_KERNEL | EXTREME },
    { "kernel-height=7", SET_LATE },
    { "kernel-width=5 weight-by-alpha=false", OWN_KERNEL },
    { "mode=gaussian", OWN_KERNEL | KEEPS_FLAT | KEEPS_FIELDS | ROUNDS },
    { "mode=gaussian sigma=64", KEEPS_FLAT | EXTREME },
    { "output=difference", OWN_KERNEL },
    { "mode=time frames=0", OWN_KERNEL },
    { "mode=time frames=2", OWN_KERNEL },
    { "mode=time frames=3", OWN_STATE | KEEPS_FLAT | ROUNDS },
    { "mode=time weights=1,2", OWN_KERNEL },
    { "mode=time half-life=1.5", OWN_KERNEL | OWN_STATE },
    { "mode=row", ROUNDS },
    { "mode=row message=true", OWN_STATE },
    { "mode=row weights=1,2", OWN_KERNEL },
    { "mode=row weights=1,5", SET_LATE },
    { "mode=row weights=\"0.3 0.7 0.1\"", KEEPS_FLAT },
    { "mode=row weights=\"0.5 0.25\"", HAS_DECIMALS },
    { "mode=column", OWN_KERNEL | KEEPS_FLAT | ROUNDS },
    { "mode=frame", OWN_KERNEL | KEEPS_FLAT },
    { "mode=frame draw=false message=true", OWN_STATE },
    { "mode=frame region=\"3,1,19,7;17,4,30,9\"",
      OWN_KERNEL },
    { "mode=column region=\"3,1,19,7;17,4,30,9\"", OWN_KERNEL },
    { "mode=frame region-polygon=0,0,1,0.25,0.5,1", OWN_KERNEL },
    { "mode=column region-polygon=0,0,1,0.25,0.5,1", OWN_KERNEL },
    { "mode=channel", OWN_KERNEL | ROUNDS },
  },
  .switches = {
    { "", "kernel-width=1", "kernel-width=3" },
    { "mode=gaussian", "sigma=0", "sigma=1" },
    { "mode=time", "frames=1", "frames=2" },
    { "kernel-width=1", "output=mean", "output=difference" },
    { "mode=frame", "draw=false", "draw=true" },
  },
  .animations = {
    { "", "kernel-width", { 1, 3, 8, 1, 5 } },
    { "mode=gaussian", "sigma", { 0, 1, 6, 0, 2 } },
  },
  .races = {
    { "mode=row", { "weights=1,0", "weights=0,0,1", "weights=1" } },
    { "", { "mode=box", "mode=column", "mode=channel" } },
  },
  .tours = {
    { "kernel-width=1", { "kernel-width=3", "kernel-width=6",
        "kernel-width=15", "kernel-width=255" } },
    { "mode=time frames=1", { "frames=5", "frames=0", "weights=1,2,3" } },
    { "mode=row", { "weights=1,2", "mode=column", "mode=frame",
        "draw=false message=true" } },
  },
};
/* clang-format on */
