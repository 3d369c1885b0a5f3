/* Draws regions at random, as settings and as metas.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "draw.h"
#include "reference/regions.h"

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

void
draw_regions (GString *text, GRand *rand, const GstVideoInfo *info)
{
  gboolean limited = draw_one_in (rand, 3);
  gint count = limited ? draw_int (rand, 0, 4) : 0;

  g_string_append (text, " region=\"");
  for (gint i = 0; i < count; i++) {
    Region region = draw_region (rand, -2, info);

    g_string_append_printf (text, "%s%d,%d,%d,%d", i > 0 ? ";" : "",
        (gint) region.x, (gint) region.y, (gint) region.width,
        (gint) region.height);
  }
  g_string_append_c (text, '"');

  draw_choice (text, rand, "region-meta",
      limited && (count == 0 || draw_one_in (rand, 2))
          ? "\"*\" \"face\" \"plate,face\""
          : "\"\"");
  draw_choice (text, rand, "region-margin", "0 0 0 0 0 0 1 1 2 3 12 4096");
  draw_choice (text, rand, "region-invert", "false false false true");
}

void
draw_region_metas (GRand *rand, Picture *picture)
{
  for (gint count = draw_skewed (rand, 0, 3, 20); count > 0; count--)
    picture_add_region (picture, draw_region (rand, -2, &picture->info));
}
