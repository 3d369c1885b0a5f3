/* The test descriptor of clwarp.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "filter.h"

/* Appends `count` numbers after commas, each within +-`reach` ten-thousandths.
 */
static void
draw_terms (GString *text, GRand *rand, gint count, gint reach)
{
  for (gint i = 0; i < count; i++)
    g_string_append_printf (text, ",%de-4", draw_int (rand, -reach, reach));
}

static void
draw_distortion (GString *text, GRand *rand, gboolean is_fisheye)
{
  g_string_append (text, " distortion=\"");
  if (!draw_one_in (rand, 3)) {
    g_string_append_printf (
        text, "%de-3", draw_int (rand, is_fisheye ? -100 : -400, 200));
    draw_terms (text, rand, 1, is_fisheye ? 100 : 1000);
    draw_terms (text, rand, 2, 30);
    if (!is_fisheye && draw_one_in (rand, 2)) {
      draw_terms (text, rand, 4, 500);
      draw_terms (text, rand, 4, 10);
    }
  }
  g_string_append_c (text, '"');
}

static void
draw_matrix (GString *text, GRand *rand, const GstVideoInfo *info)
{
  gint width = draw_one_in (rand, 2) ? 640 : 0,
       side = width ? width : info->width;
  gint focal = 3 + draw_int (rand, side / 3, 2 * side),
       other = focal + draw_int (rand, 0, focal / 8);
  gint x = side * draw_int (rand, 40, 60),
       y = info->height * draw_int (rand, 40, 60) * side / info->width;

  g_string_append_printf (text, " calibration-width=%d camera-matrix=", width);
  if (draw_one_in (rand, 2))
    g_string_append (text, "\"\"");
  else if (draw_one_in (rand, 2))
    g_string_append_printf (text, "%d,%d,%de-2,%de-2", focal, other, x, y);
  else
    g_string_append_printf (
        text, "%d,%de-2,%de-2,0,%d,%de-2,0,0,1", focal, focal, x, other, y);
}

/* Each near a corner of its own, so that they never cross. */
static void
draw_corners (GString *text, GRand *rand, const GstVideoInfo *info)
{
  gint first = draw_int (rand, 0, 3), way = draw_one_in (rand, 4) ? 3 : 1;
  gint count = draw_one_in (rand, 3) ? 4 : 0;

  g_string_append (text, " corners=\"");
  for (gint i = 0; i < count; i++) {
    gint corner = (first + way * i) % 4;
    gint x = draw_int (rand, -10, 20) + (corner == 1 || corner == 2) * 90;
    gint y = draw_int (rand, -10, 20) + (corner >= 2) * 90;

    g_string_append_printf (text, "%s%de-2,%de-2", i ? "," : "",
        x * (info->width + 2), y * (info->height + 2));
  }
  g_string_append_c (text, '"');
}

static void
draw_angle (GString *text, GRand *rand, const gchar *name)
{
  gint reach = draw_one_in (rand, 3) ? 0 : draw_one_in (rand, 4) ? 4000 : 250;

  g_string_append_printf (
      text, " %s=%de-1", name, draw_int (rand, -reach, reach));
}

static void
draw_settings (
    GString *text, GRand *rand, const GstVideoInfo *info, gint max_taps)
{
  gboolean is_fisheye = draw_one_in (rand, 2),
           is_panorama = draw_one_in (rand, 3);
  /* From one side, a long thin picture would get a huge other one. The settings
   * also meet the next picture, whatever its size. */
  gboolean has_size = is_panorama || max_taps < 2000 || draw_one_in (rand, 2);

  g_string_append_printf (text, " lens=%s view=%s",
      is_fisheye ? "fisheye" : "pinhole", is_panorama ? "panorama" : "flat");
  g_string_append_printf (text, " lens-fov=%d",
      draw_one_in (rand, 2) ? 0 : draw_int (rand, 20, is_fisheye ? 280 : 150));
  g_string_append_printf (text, " fov=%d",
      draw_one_in (rand, 2) ? 0 : draw_int (rand, 10, is_panorama ? 360 : 170));
  draw_matrix (text, rand, info);
  draw_distortion (text, rand, is_fisheye);
  draw_choice (text, rand, "mount",
      is_fisheye ? "wall ceiling floor" : "wall wall wall ceiling floor");
  draw_angle (text, rand, "pan");
  draw_angle (text, rand, "tilt");
  draw_angle (text, rand, "roll");
  draw_corners (text, rand, info);
  g_string_append_printf (
      text, " output-width=%d", has_size ? draw_int (rand, 1, 90) : 0);
  g_string_append_printf (
      text, " output-height=%d", has_size ? draw_int (rand, 1, 60) : 0);
  draw_choice (text, rand, "interpolation",
      "nearest lower bilinear bilinear bilinear cosine bicubic catmull-rom "
      "lanczos");
  g_string_append_printf (text, " background-color=0x%08x",
      draw_one_in (rand, 4) ? 0 : g_rand_int (rand));
}

/* clang-format off */
const Filter warp_filter = {
  .name = "clwarp",
  .model = &warp_model,
  .draw_settings = draw_settings,
  .examples = {
    { "distortion=-0.1 roll=2", TYPICAL | ROUNDS | HAS_DECIMALS },
    { "fov=60 tilt=3 interpolation=bicubic", OWN_KERNEL | SET_LATE },
    { "lens=fisheye mount=ceiling view=panorama output-width=12 "
      "output-height=5", OWN_KERNEL | SET_LATE },
    { "distortion=-0.4 pan=30 interpolation=nearest", OWN_KERNEL },
    { "lens=fisheye fov=40", KEEPS_FLAT | KEEPS_FIELDS },
    { "lens=fisheye lens-fov=360 fov=100 interpolation=lanczos", KEEPS_FLAT },
    { "corners=2.5,1,30,3.25,28,20,1,17", SET_LATE | HAS_DECIMALS },
  },
  .switches = {
    { "", "pan=0", "pan=10" },
    { "camera-matrix=50,50,20,10", "distortion=0,0,0,0", "distortion=0.1" },
  },
  .animations = {
    { "lens=fisheye mount=ceiling", "pan", { 0, 10, 180, 0, -33 } },
    { "lens=fisheye view=panorama", "fov", { 90, 180, 360, 180, 100 } },
  },
  .races = {
    { "roll=5", { "output-width=0", "output-width=20", "output-width=40" } },
  },
  .tours = {
    { "", { "pan=3", "lens=fisheye interpolation=lanczos", "view=panorama",
        "interpolation=nearest mount=floor" } },
  },
};
/* clang-format on */
