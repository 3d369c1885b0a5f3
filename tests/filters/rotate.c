/* The test descriptor of clrotate.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "filter.h"

static void
draw_share (GString *text, GRand *rand, const gchar *name)
{
  if (draw_one_in (rand, 2))
    draw_choice (text, rand, name, "0 0.25 0.5 0.5 1");
  else
    g_string_append_printf (text, " %s=%de-3", name, draw_int (rand, 0, 1000));
}

static void
draw_framing (
    GString *text, GRand *rand, const GstVideoInfo *info, gint max_taps)
{
  /* From one side, a long thin picture would get a huge other one. */
  gboolean may_follow =
      MAX (info->width, info->height) <= 8 * MIN (info->width, info->height);
  /* In thousandths. */
  gint least_scale = MAX (63, (gint) (3000 / sqrt (max_taps)));
  gint sides = draw_one_in (rand, 2) ? 0
      : may_follow                   ? draw_int (rand, 1, 4)
                                     : 3;

  draw_share (text, rand, "center-x");
  draw_share (text, rand, "center-y");
  if (draw_one_in (rand, 2))
    draw_choice (text, rand, "scale",
        max_taps < 2000 ? "1 1 0.5 2" : "1 1 1 1 0.5 0.25 0.0625 2 16");
  else if (draw_one_in (rand, 3))
    g_string_append_printf (
        text, " scale=%de-3", draw_skewed (rand, 1000, 3000, 16000));
  else
    g_string_append_printf (
        text, " scale=%de-3", draw_int (rand, MIN (least_scale, 1000), 1000));
  g_string_append_printf (text, " output-width=%d",
      sides == 0 || sides == 2 ? 0 : draw_int (rand, 1, 90));
  g_string_append_printf (
      text, " output-height=%d", sides < 2 ? 0 : draw_int (rand, 1, 60));
}

/* Framing compiles more programs for each sample type. */
static gboolean
may_frame (const GstVideoInfo *info)
{
  return GST_VIDEO_INFO_COMP_DEPTH (info, 0) == 8 ||
      GST_VIDEO_INFO_HAS_ALPHA (info) ||
      GST_VIDEO_INFO_FORMAT (info) == GST_VIDEO_FORMAT_P010_10LE ||
      g_strcmp0 (g_getenv ("TEST_FORMATS"), "all") == 0;
}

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
      "nearest lower bilinear bilinear cosine bicubic catmull-rom lanczos");
  draw_choice (
      text, rand, "size-mode", may_expand ? "keep expand zoom" : "keep zoom");
  draw_choice (text, rand, "off-edge-pixels", "ignore ignore clamp wrap");
  draw_choice (text, rand, "video-direction",
      draw_one_in (rand, 2) ? "identity"
                            : "90r 180 90l horiz vert ul-lr ur-ll auto custom");
  g_string_append_printf (text, " background-color=0x%08x",
      draw_one_in (rand, 4) ? 0 : g_rand_int (rand));
  draw_choice (text, rand, "weight-by-alpha", "true true true false");
  if (draw_one_in (rand, 2) && may_frame (info))
    draw_framing (text, rand, info, max_taps);
  else
    g_string_append (text,
        " center-x=0.5 center-y=0.5 scale=1 output-width=0 output-height=0");
}

/* clang-format off */
const Filter rotate_filter = {
  .name = "clrotate",
  .model = &rotate_model,
  .draw_settings = draw_settings,
  .examples = {
    { "degrees=17", TYPICAL | ROUNDS },
    { "degrees=-100 interpolation=bicubic off-edge-pixels=wrap", OWN_KERNEL },
    { "video-direction=90r", OWN_KERNEL | SET_LATE },
    { "degrees=33 interpolation=nearest", OWN_KERNEL },
    { "degrees=52 interpolation=cosine", OWN_KERNEL },
    { "degrees=-8 interpolation=lanczos", OWN_KERNEL },
    { "degrees=5 scale=0.4", OWN_KERNEL | SET_LATE | HAS_DECIMALS },
    { "degrees=-20 size-mode=expand output-width=50 output-height=14 "
      "off-edge-pixels=wrap", OWN_KERNEL | SET_LATE },
    { "scale=0.2 center-x=0.1 interpolation=lower off-edge-pixels=clamp "
      "output-width=30 output-height=21", OWN_KERNEL },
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
    { "center-x=0.2", "scale=1", "scale=2" },
  },
  .animations = {
    { "", "degrees", { 0, 10, 180, 0, -33 } },
    { "size-mode=expand", "degrees", { 0, 10, 90, 0, -33 } },
    { "degrees=10 output-width=20", "scale", { 1, 2, 16, 1, 3 } },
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
    { "scale=1.5", { "scale=1", "scale=0.7 degrees=9", "center-x=0.2",
        "output-width=40 output-height=40", "interpolation=nearest scale=0.1",
        "interpolation=bicubic" } },
  },
};
/* clang-format on */
