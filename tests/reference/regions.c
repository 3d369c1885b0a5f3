/* Which samples of a frame the region properties select.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "model.h"

void
picture_add_region (Picture *picture, Region region)
{
  if (!picture->regions)
    picture->regions = g_array_new (FALSE, FALSE, sizeof (Region));
  g_array_append_val (picture->regions, region);
}

void
picture_attach_regions (const Picture *picture, GstBuffer *buffer)
{
  for (guint i = 0; picture->regions && i < picture->regions->len; i++) {
    const Region *region = &g_array_index (picture->regions, Region, i);

    gst_buffer_add_video_region_of_interest_meta (buffer, region->label,
        region->x, region->y, region->width, region->height);
  }
}

static GStrv
split_setting (const Reference *reference, const gchar *name, const gchar *by)
{
  const gchar *text = setting_text (reference, name);

  return g_strsplit_set (text ? text : "", by, -1);
}

static void
grow_and_cut (gint64 *start, gint64 *length, gint margin, gint limit)
{
  gint64 end = CLAMP (*start + *length + margin, 0, limit);

  *start = CLAMP (*start - margin, 0, limit);
  *length = end - *start;
}

static void
keep_region (Reference *reference, Region region)
{
  gint margin = (gint) setting_number (reference, "region-margin");

  grow_and_cut (&region.x, &region.width, margin, reference->input->info.width);
  grow_and_cut (
      &region.y, &region.height, margin, reference->input->info.height);
  if (region.width > 0 && region.height > 0)
    g_array_append_val (reference->regions, region);
}

void
reference_find_regions (Reference *reference)
{
  g_auto (GStrv) numbers = split_setting (reference, "region", ",;");
  g_auto (GStrv) labels = split_setting (reference, "region-meta", ",");
  const GArray *metas = reference->input->regions;

  g_clear_pointer (&reference->regions, g_array_unref);
  reference->invert = setting_choice (reference, "region-invert", "false true");
  if (!numbers[0] && !labels[0])
    return;

  reference->regions = g_array_new (FALSE, FALSE, sizeof (Region));
  for (gchar **number = numbers; *number; number += 4) {
    gint64 values[4];

    for (gint i = 0; i < 4; i++)
      values[i] = g_ascii_strtoll (number[i], NULL, 10);
    keep_region (
        reference, (Region){ values[0], values[1], values[2], values[3] });
  }

  for (guint i = 0; metas && i < metas->len; i++) {
    Region meta = g_array_index (metas, Region, i);
    gboolean wanted = FALSE;

    for (gchar **label = labels; *label; label++)
      wanted |= g_str_equal (*label, "*") ||
          (meta.label && !g_ascii_strcasecmp (*label, meta.label));
    if (wanted)
      keep_region (reference, meta);
  }
}

Region
region_in_component (const Reference *reference, const Region *region, gint c)
{
  const Component *component = &reference->input->components[c];
  gint64 left = region->x / component->sub_x;
  gint64 right = (region->x + region->width - 1) / component->sub_x;
  gint64 top = region->y / component->sub_y;
  gint64 bottom = (region->y + region->height - 1) / component->sub_y;

  /* Each row brings its neighbour from the other field. */
  if (reference->input->interlaced && component->sub_y > 1) {
    top &= ~1;
    bottom = MIN (bottom | 1, component->height - 1);
  }
  return (
      Region){ left, top, right - left + 1, bottom - top + 1, region->label };
}

gboolean
reference_select_row (
    const Reference *reference, gint c, gint y, gboolean *filtered)
{
  gint width = reference->input->components[c].width;
  gboolean any = FALSE;

  for (gint x = 0; x < width; x++)
    filtered[x] = !reference->regions || reference->invert;

  for (guint i = 0; reference->regions && i < reference->regions->len; i++) {
    Region area = region_in_component (
        reference, &g_array_index (reference->regions, Region, i), c);

    if (y >= area.y && y < area.y + area.height) {
      for (gint64 x = area.x; x < area.x + area.width; x++)
        filtered[x] = !reference->invert;
    }
  }

  for (gint x = 0; x < width; x++)
    any |= filtered[x];
  return any;
}
