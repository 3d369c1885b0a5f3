/* The test descriptor of clconvert.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "filter.h"

#define TO(fields) " ! video/x-raw," fields

static void
draw_settings (
    GString *text, GRand *rand, const GstVideoInfo *info, gint max_taps)
{
  draw_choice (text, rand, "interpolation",
      "nearest lower bilinear cosine bicubic catmull-rom lanczos");
  draw_choice (text, rand, "add-borders", "true false");
  draw_choice (text, rand, "dither", "true false");
  draw_choice (text, rand, "tone-map", "true false");
  g_string_append_printf (
      text, " background-color=0x%08x crop=\"\"", g_rand_int (rand));
  /* From the corner, so that it never lies outside a later, smaller picture. */
  if (draw_one_in (rand, 2)) {
    g_string_append_printf (
        text, " crop=0,0,%d", draw_int (rand, 1, info->width));
    g_string_append_printf (text, ",%d", draw_int (rand, 1, info->height));
  }
}

static void
draw_output (GString *text, GRand *rand)
{
  if (!draw_one_in (rand, 5))
    g_string_append_printf (text, ",format=%s",
        gst_video_format_to_string (draw_tested_format (rand)));
  if (!draw_one_in (rand, 3)) {
    g_string_append_printf (text, ",width=%d", draw_skewed (rand, 1, 70, 300));
    g_string_append_printf (text, ",height=%d", draw_skewed (rand, 1, 40, 200));
    if (draw_one_in (rand, 2))
      g_string_append (text, ",pixel-aspect-ratio=1/1");
  }
  if (draw_one_in (rand, 3)) {
    g_string_append_c (text, ',');
    draw_choice (
        text, rand, "colorimetry", "bt601 bt709 bt2020 bt2100-pq bt2100-hlg");
  }
}

/* clang-format off */
const Filter convert_filter = {
  .name = "clconvert",
  .model = &convert_model,
  .draw_settings = draw_settings,
  .draw_output = draw_output,
  .examples = {
    /* No format has this range and matrix by default. */
    { TO ("colorimetry=smpte240m"), TYPICAL },
    { TO ("format=YUY2,width=70,height=18,pixel-aspect-ratio=1/1"), OWN_KERNEL },
    { "interpolation=lanczos" TO ("width=9,height=5,colorimetry=bt2100-pq"),
      OWN_KERNEL },
    { TO ("format=RGB,colorimetry=2:1:7:0"), OWN_KERNEL },
    /* So narrow and tall that it resamples across first, in two passes. */
    { "add-borders=false" TO ("width=2,height=99"), OWN_KERNEL },
    { "crop=3,2,20,11", SET_LATE },
  },
  .races = {
    { "", { "crop=0,0,999,999", "crop=3,2,20,11", "crop=9,0,20,11" } },
  },
  .tours = {
    { "crop=3,2,20,11", { "crop=0,0,9,9", "interpolation=lanczos crop=1,1,9,9",
        "interpolation=nearest", "dither=false tone-map=false" } },
  },
};
/* clang-format on */
