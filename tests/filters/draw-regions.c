/* Draws regions at random, as settings and as metas.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "draw.h"
#include "reference/regions.h"

#include <math.h>

/* Mostly a small part of `limit`, so that a frame has several apart. */
static void
draw_span (GRand *rand, gint low, gint limit, gint64 *start, gint64 *length)
{
  *start = draw_one_in (rand, 8) ? low : draw_int (rand, low, limit);
  *length = draw_skewed (rand, 1, 1 + limit / 5, limit + 3);
}

static Region
draw_region (GRand *rand, gint low, const GstVideoInfo *info)
{
  static const gchar *const labels[] = { "face", "face", "plate", "car", NULL };
  Region region = { .label =
                        labels[draw_int (rand, 0, G_N_ELEMENTS (labels) - 1)] };

  draw_span (rand, low, info->width, &region.x, &region.width);
  draw_span (rand, low, info->height, &region.y, &region.height);
  return region;
}

/* Appends @eighths of a pixel. These keep all arithmetic exact, so that the
 * reference agrees on a centre that lies on an edge. */
static void
append_eighths (GString *text, gint eighths, const gchar *unit)
{
  g_string_append_printf (text, "%de-3%s,", 125 * eighths, unit);
}

/* Concave, crossing itself or partly outside, in pixels, per cent or shares. */
static void
draw_polygon (GString *text, GRand *rand, const GstVideoInfo *info)
{
  gint kind = draw_int (rand, 0, 3), count = draw_skewed (rand, 3, 7, 40);
  gint grain = draw_one_in (rand, 2) ? 8 : 1;

  for (gint i = 0; i < 2 * count; i++) {
    gint size = i % 2 ? info->height : info->width;
    /* The first two points keep it from being a line, or taken for shares. */
    gint low = i / 2 == 1 ? 5 : 0, high = i / 2 == 0 ? 4 : 8;

    if (kind == 0)
      append_eighths (text, draw_int (rand, low, high), "");
    else if (kind == 1)
      append_eighths (text, 100 * draw_int (rand, low ? low : -1, high), "%");
    else if (low)
      append_eighths (text, 8 * (size + 2) + draw_int (rand, 1, 16), "");
    else
      append_eighths (
          text, draw_int (rand, -24 / grain, 8 * size / grain) * grain, "");
  }
  text->str[text->len - 1] = ';';
}

/* Has the centre of a pixel inside, since its corners go round that. */
static void
draw_star (GString *text, GRand *rand, const GstVideoInfo *info)
{
  gint x = 8 * draw_int (rand, 0, info->width - 1) + 4;
  gint y = 8 * draw_int (rand, 0, info->height - 1) + 4;
  gint count = draw_int (rand, 3, 12);

  for (gint i = 0; i < count; i++) {
    gdouble radius = draw_int (rand, 16, 16 + 4 * info->width);

    append_eighths (text, x + (gint) (radius * cos (2 * G_PI * i / count)), "");
    append_eighths (text, y + (gint) (radius * sin (2 * G_PI * i / count)), "");
  }
  text->str[text->len - 1] = ';';
}

static void
draw_rectangle (
    GString *text, GRand *rand, const GstVideoInfo *info, gboolean is_inside)
{
  Region region = draw_region (rand, -2, info);

  if (is_inside) {
    region.x = CLAMP (region.x, 1 - region.width, info->width - 1);
    region.y = CLAMP (region.y, 1 - region.height, info->height - 1);
  }
  if (draw_one_in (rand, 5)) {
    for (gint i = 0; i < 4; i++)
      g_string_append_printf (text, "%de-1%%,", draw_int (rand, 1, 800));
    text->str[text->len - 1] = ';';
  } else {
    g_string_append_printf (text, "%d,%d,%d,%d;", (gint) region.x,
        (gint) region.y, (gint) region.width, (gint) region.height);
  }
}

static void
end_list (GString *text)
{
  g_string_truncate (text, text->len - g_str_has_suffix (text->str, ";"));
  g_string_append_c (text, '"');
}

void
draw_regions (
    GString *text, GRand *rand, const GstVideoInfo *info, gboolean for_hiding)
{
  gboolean limited = draw_one_in (rand, 3) || for_hiding;
  gint rectangles = limited ? draw_int (rand, 0, 4) : 0;
  gint polygons = limited && draw_one_in (rand, 2) ? draw_int (rand, 1, 3) : 0;

  g_string_append (text, " region=\"");
  for (gint i = 0; i < rectangles; i++)
    draw_rectangle (text, rand, info, for_hiding);
  end_list (text);

  g_string_append (text, " region-polygon=\"");
  for (gint i = 0; i < polygons; i++)
    (for_hiding ? draw_star : draw_polygon) (text, rand, info);
  end_list (text);

  draw_choice (text, rand, "region-meta",
      limited && (rectangles + polygons == 0 || draw_one_in (rand, 2))
          ? "\"*\" \"face\" \"plate,face\""
          : "\"\"");
  draw_choice (text, rand, "region-scale", "1 1 1 1.3 1.5 8");
  draw_choice (text, rand, "region-hold", "0 0 1 2 15");
  draw_choice (text, rand, "region-margin", "0 0 0 0 0 0 1 1 2 3 12 4096");
  draw_choice (text, rand, "region-invert", "false false false true");
}

void
draw_region_metas (GRand *rand, Picture *picture)
{
  for (gint count = draw_skewed (rand, 0, 3, 20); count > 0; count--)
    picture_add_region (picture, draw_region (rand, -2, &picture->info));
}
