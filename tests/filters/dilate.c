/* The test descriptor of cldilate.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "filter.h"

/* Gives the mask's area. */
static gint
draw_mask (GString *text, GRand *rand, gint max_area)
{
  gint width = draw_skewed (rand, 1, 5, 31);
  gint height = draw_skewed (rand, 1, 5, 31);
  gint sparseness = draw_skewed (rand, 1, 3, 40);

  height = CLAMP (max_area / width, 1, height);
  gint surely_set = draw_int (rand, 0, width * height - 1);

  g_string_append (text, " mask=\"");
  for (gint cell = 0; cell < width * height; cell++) {
    if (cell > 0 && cell % width == 0)
      g_string_append_c (text, '/');
    g_string_append_c (
        text, cell == surely_set || draw_one_in (rand, sparseness) ? '1' : '0');
  }
  g_string_append_c (text, '"');
  return width * height;
}

static void
draw_settings (
    GString *text, GRand *rand, const GstVideoInfo *info, gint max_taps)
{
  gint area = draw_window (text, rand, max_taps);
  gint iterations = draw_one_in (rand, 3) ? draw_skewed (rand, 2, 4, 64) : 1;

  if (draw_one_in (rand, 3))
    area = draw_mask (text, rand, max_taps);
  else
    g_string_append (text, " mask=\"\"");
  g_string_append_printf (text, " iterations=%d border-value=%d",
      CLAMP (max_taps / area, 1, iterations),
      draw_one_in (rand, 3) ? draw_skewed (rand, 0, 255, 255) : -1);
  draw_choice (text, rand, "operation",
      "dilate dilate erode open close gradient tophat blackhat");
  draw_choice (text, rand, "shape", "rectangle rectangle cross ellipse");
  draw_components (text, rand);
}

/* clang-format off */
const Filter dilate_filter = {
  .name = "cldilate",
  .model = &dilate_model,
  .draw_settings = draw_settings,
  .examples = {
    { "", TYPICAL },
    { "components=luma+chroma", OWN_KERNEL | KEEPS_FLAT | KEEPS_FIELDS },
    { "operation=gradient kernel-width=6 border-value=9", OWN_KERNEL },
    { "operation=open shape=ellipse kernel-width=9", OWN_KERNEL },
    { "operation=tophat", OWN_KERNEL },
    { "shape=cross kernel-width=21", OWN_KERNEL },
    { "operation=open shape=ellipse kernel-width=7 components=luma+chroma",
        KEEPS_FLAT },
    { "operation=erode kernel-width=6", KEEPS_FIELDS },
    { "kernel-width=255", EXTREME },
    { "kernel-width=255 shape=cross", EXTREME },
    { "kernel-width=255 kernel-height=9 shape=ellipse", EXTREME },
    { "kernel-width=255 operation=erode border-value=7", EXTREME },
    { "iterations=64 kernel-width=2 operation=close", EXTREME },
    { "kernel-width=6 operation=close", SET_LATE },
    { "mask=100/001", SET_LATE },
    { "mask=\"1,0/0,1\"", HAS_DECIMALS },
  },
  .switches = {
    { "", "kernel-width=1", "kernel-width=3" },
    { "", "mask=000/010/000", "mask=11" },
    { "kernel-width=1", "operation=open", "operation=tophat" },
    { "kernel-width=1", "operation=close", "operation=blackhat" },
  },
  .animations = {
    { "", "kernel-width", { 1, 3, 8, 1, 5 } },
  },
  .races = {
    { "components=luma+chroma", { "mask=1", "mask=101/010", "mask=11111" } },
  },
  .tours = {
    { "kernel-width=1", { "kernel-width=3", "kernel-width=101",
        "kernel-width=9 shape=ellipse", "operation=gradient iterations=2",
        "mask=101/010 border-value=9", "operation=tophat",
        "components=chroma" } },
  },
};
/* clang-format on */
