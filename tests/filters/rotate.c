/* The test descriptor of clrotate.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "filter.h"

static void
draw_settings (
    GString *text, GRand *rand, const GstVideoInfo *info, gint max_taps)
{
  /* A long thin picture expands to a huge one. */
  gboolean may_expand = MAX (info->width, info->height) <= 512;

  if (draw_one_in (rand, 3))
    g_string_append_printf (text, "degrees=%d", 90 * draw_int (rand, -5, 5));
  else if (draw_one_in (rand, 6))
    draw_choice (text, rand, "angle",
        "1.5708 -3.14159 9e-6 2e-5 1.5709 1e6 -123456.789");
  else if (draw_one_in (rand, 4))
    g_string_append_printf (text, "degrees=%d", 15 * draw_int (rand, -24, 24));
  else
    g_string_append_printf (
        text, "angle=%de-4", draw_int (rand, -70000, 70000));
  draw_choice (text, rand, "interpolation",
      "nearest lower bilinear bilinear cosine bicubic catmull-rom");
  draw_choice (
      text, rand, "size-mode", may_expand ? "keep expand zoom" : "keep zoom");
  draw_choice (text, rand, "off-edge-pixels", "ignore ignore clamp wrap");
  draw_choice (text, rand, "video-direction",
      draw_one_in (rand, 2) ? "identity"
                            : "90r 180 90l horiz vert ul-lr ur-ll auto custom");
  g_string_append_printf (text, " background-color=0x%08x",
      draw_one_in (rand, 4) ? 0 : g_rand_int (rand));
}

/* clang-format off */
const Filter rotate_filter = {
  .name = "clrotate",
  .model = &rotate_model,
  .progressive_only = TRUE,
  .draw_settings = draw_settings,
  .examples = {
    { "degrees=17", TYPICAL | ROUNDS },
    { "degrees=-100 interpolation=bicubic off-edge-pixels=wrap", OWN_KERNEL },
    { "video-direction=90r", OWN_KERNEL | SET_LATE },
    { "degrees=33 interpolation=nearest", OWN_KERNEL },
    { "degrees=17 off-edge-pixels=clamp", KEEPS_FLAT },
    { "degrees=-61 off-edge-pixels=clamp interpolation=bicubic", KEEPS_FLAT },
    { "degrees=180 off-edge-pixels=clamp", KEEPS_FLAT },
    { "degrees=17 interpolation=catmull-rom", ROUNDS },
    { "degrees=25", SET_LATE },
    { "angle=1 size-mode=expand interpolation=bicubic", SET_LATE },
    { "degrees=12.5", HAS_DECIMALS },
  },
  .switches = {
    { "", "degrees=0", "degrees=17" },
    { "", "degrees=720", "degrees=180" },
    { "", "video-direction=180 degrees=180", "degrees=5" },
  },
  .animations = {
    { "", "degrees", { 0, 10, 180, 0, -33 } },
    { "size-mode=expand", "degrees", { 0, 10, 90, 0, -33 } },
  },
  .races = {
    { "size-mode=expand", { "degrees=0", "degrees=20", "degrees=90" } },
    { "", { "video-direction=90r", "video-direction=identity",
        "video-direction=vert" } },
  },
  .tours = {
    { "", { "degrees=3", "degrees=180", "degrees=90 size-mode=expand",
        "degrees=40 interpolation=bicubic", "size-mode=zoom",
        "interpolation=nearest off-edge-pixels=wrap" } },
  },
};
/* clang-format on */
