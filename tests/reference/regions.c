/* Which samples of a frame the region properties select.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "model.h"
#include "polygon.h"

#include <string.h>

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
keep_region (
    GArray *regions, Region region, gint margin, const GstVideoInfo *info)
{
  region.extent = MAX (region.width, region.height) + 2 * (gint64) margin;
  grow_and_cut (&region.x, &region.width, margin, info->width);
  grow_and_cut (&region.y, &region.height, margin, info->height);
  region_set_steady (&region, region);
  if (region.width > 0 && region.height > 0)
    g_array_append_val (regions, region);
}

/* The smallest whole rectangle around one of any numbers. */
static Region
round_outward (gdouble x, gdouble y, gdouble width, gdouble height)
{
  Region region = { (gint64) floor (x + 1e-7), (gint64) floor (y + 1e-7) };

  region.width = (gint64) ceil (x + width - 1e-7) - region.x;
  region.height = (gint64) ceil (y + height - 1e-7) - region.y;
  return region;
}

/* Notes the size that the pixels of the setting `name` count in, and returns
 * its margin. */
static gint
follow_text (const Reference *reference, const gchar *name, Meaning *meaning)
{
  const GstVideoInfo *info = &reference->input->info;
  gdouble margin = setting_number (reference, "region-margin");

  if (!reference->model->hides || meaning->size[0] == 0 ||
      g_strcmp0 (meaning->text, setting_text (reference, name)) != 0) {
    g_free (meaning->text);
    *meaning = (Meaning){ g_strdup (setting_text (reference, name)),
      { info->width, info->height } };
  }
  return (gint) CLAMP (ceil (fmax (margin * info->width / meaning->size[0],
                           margin * info->height / meaning->size[1])),
      margin, G_MAXINT16);
}

/* Returns the numbers of `text` in pixels. They take turns at the two axes. */
static GArray *
read_pixels (const gchar *text, gboolean may_be_shares, const Meaning *meaning,
    const GstVideoInfo *info)
{
  g_auto (GStrv) words = g_strsplit (text, ",", -1);
  GArray *pixels = g_array_new (FALSE, FALSE, sizeof (gdouble));

  for (gint i = 0; words[i]; i++) {
    gdouble number = g_ascii_strtod (words[i], NULL);

    may_be_shares &= number >= 0 && number <= 1 && !strchr (words[i], '%');
  }
  for (gint i = 0; words[i]; i++) {
    gdouble whole = may_be_shares ? 1
        : strchr (words[i], '%')  ? 100
                                  : meaning->size[i % 2];
    gdouble number = g_ascii_strtod (words[i], NULL) *
        (i % 2 ? info->height : info->width) / whole;

    g_array_append_val (pixels, number);
  }
  return pixels;
}

static void
add_rectangles (Reference *reference, GStrv texts)
{
  const GstVideoInfo *info = &reference->input->info;
  gint margin = follow_text (reference, "region", &reference->meanings[0]);

  for (; *texts; texts++) {
    g_autoptr (GArray) pixels =
        read_pixels (*texts, FALSE, &reference->meanings[0], info);
    const gdouble *n = (const gdouble *) pixels->data;

    keep_region (reference->regions, round_outward (n[0], n[1], n[2], n[3]),
        margin, info);
  }
}

static void
add_polygons (Reference *reference, GStrv texts)
{
  const GstVideoInfo *info = &reference->input->info;
  gint margin =
      follow_text (reference, "region-polygon", &reference->meanings[1]);

  for (; *texts; texts++) {
    g_autoptr (GArray) pixels =
        read_pixels (*texts, TRUE, &reference->meanings[1], info);
    Region region = polygon_find_pixels (pixels, margin, info);

    region_set_steady (&region, region);
    if (region.inside)
      g_array_append_val (reference->regions, region);
  }
}

static gboolean
is_wanted (GStrv labels, const gchar *label)
{
  for (; *labels; labels++) {
    if (g_str_equal (*labels, "*") ||
        (label && !g_ascii_strcasecmp (*labels, label)))
      return TRUE;
  }
  return FALSE;
}

static gint64
overlap (Region a, Region b)
{
  return MAX (MIN (a.x + a.width, b.x + b.width) - MAX (a.x, b.x), 0) *
      MAX (MIN (a.y + a.height, b.y + b.height) - MAX (a.y, b.y), 0);
}

static Region
resize (Region region, const GstVideoInfo *from, const GstVideoInfo *to)
{
  gdouble across = (gdouble) to->width / from->width;
  gdouble down = (gdouble) to->height / from->height;

  return round_outward ((gdouble) region.x * across, (gdouble) region.y * down,
      (gdouble) region.width * across, (gdouble) region.height * down);
}

static void
succeed (Region *next, Region steady, const GstVideoInfo *info)
{
  gint64 area = overlap (*next, *next);

  if (overlap (*next, steady) < area || 3 * area < overlap (steady, steady)) {
    gdouble width = (gdouble) next->width, height = (gdouble) next->height;

    steady = round_outward ((gdouble) next->x - width / 8,
        (gdouble) next->y - height / 8, 1.25 * width, 1.25 * height);
    steady.extent = MAX (steady.width, steady.height);
    grow_and_cut (&steady.x, &steady.width, 0, info->width);
    grow_and_cut (&steady.y, &steady.height, 0, info->height);
  }
  region_set_steady (next, steady);
  next->extent = MAX (next->extent, steady.extent);
}

/* `held` is of a picture like `before`. */
static void
hold_regions (const Reference *reference, GArray *marked, const GArray *held,
    const GstVideoInfo *before)
{
  const GstVideoInfo *info = &reference->input->info;
  guint n_new = marked->len;
  g_autofree gboolean *has_succeeded = g_new0 (gboolean, n_new + 1);

  for (guint i = 0; i < held->len; i++) {
    Region old = g_array_index (held, Region, i);
    Region region = resize (old, before, info);
    Region steady = resize (region_get_steady (&old), before, info);
    gboolean is_replaced = FALSE;

    region.label = old.label;
    region.age = old.age + 1;
    region.extent = steady.extent = old.extent *
        MAX (steady.width, steady.height) / MAX (old.steady[2], old.steady[3]);
    region_set_steady (&region, steady);
    for (guint j = 0; j < n_new && !is_replaced; j++) {
      Region *next = &g_array_index (marked, Region, j);

      is_replaced =
          3 * overlap (region, *next) >= 2 * overlap (region, region) &&
          2 * overlap (region, *next) >= overlap (*next, *next);
      if (is_replaced && !has_succeeded[j])
        succeed (next, steady, info);
      has_succeeded[j] |= is_replaced;
    }
    if (!is_replaced &&
        region.age <= (gint) setting_number (reference, "region-hold"))
      g_array_append_val (marked, region);
  }
}

static GArray *
find_marked (const Reference *reference, GStrv labels)
{
  const GArray *metas = reference->input->regions;
  GArray *marked = g_array_new (FALSE, FALSE, sizeof (Region));
  gdouble scale = setting_number (reference, "region-scale");

  for (guint i = 0; metas && i < metas->len; i++) {
    Region meta = g_array_index (metas, Region, i);
    gdouble width = (gdouble) meta.width, height = (gdouble) meta.height;
    Region region = round_outward ((gdouble) meta.x + width * (1 - scale) / 2,
        (gdouble) meta.y + height * (1 - scale) / 2, width * scale,
        height * scale);

    region.label = meta.label;
    if (is_wanted (labels, meta.label)) {
      keep_region (marked, region,
          (gint) setting_number (reference, "region-margin"),
          &reference->input->info);
    }
  }
  return marked;
}

static void
clear_region (gpointer region)
{
  g_clear_pointer (&((Region *) region)->inside, g_bytes_unref);
}

void
reference_find_regions (Reference *reference)
{
  g_auto (GStrv) rectangles = split_setting (reference, "region", ";");
  g_auto (GStrv) polygons = split_setting (reference, "region-polygon", ";");
  g_auto (GStrv) labels = split_setting (reference, "region-meta", ",");
  g_autoptr (GArray) held = g_steal_pointer (&reference->marked);
  gboolean has_fixed = rectangles[0] || polygons[0];

  reference->invert = setting_choice (reference, "region-invert", "false true");
  reference->regions = g_array_new (FALSE, FALSE, sizeof (Region));
  g_array_set_clear_func (reference->regions, clear_region);
  add_rectangles (reference, rectangles);
  add_polygons (reference, polygons);

  reference->ignores_star = reference->model->hides && reference->invert &&
      (has_fixed || (reference->ignores_star && labels[0]));
  if (labels[0] && !(reference->ignores_star && is_wanted (labels, NULL))) {
    reference->marked = find_marked (reference, labels);
    if (held)
      hold_regions (reference, reference->marked, held, &reference->marked_in);
    reference->marked_in = reference->input->info;
    g_array_append_vals (
        reference->regions, reference->marked->data, reference->marked->len);
  } else if (!has_fixed && !labels[0]) {
    g_clear_pointer (&reference->regions, g_array_unref);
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
region_has_sample (
    const Reference *reference, const Region *region, gint c, gint x, gint y)
{
  const Picture *input = reference->input;
  const Component *component = &input->components[c];
  gint rows = input->interlaced && component->sub_y > 1 ? 4 : component->sub_y;
  gint top = y * component->sub_y / rows * rows, left = x * component->sub_x;

  if (!region || !region->inside)
    return TRUE;

  const guint8 *inside = g_bytes_get_data (region->inside, NULL);
  for (gint j = top; j < MIN (top + rows, input->info.height); j++) {
    for (gint i = left; i < MIN (left + component->sub_x, input->info.width);
         i++) {
      if (inside[j * input->info.width + i])
        return TRUE;
    }
  }
  return FALSE;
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
    const Region *region = &g_array_index (reference->regions, Region, i);
    Region area = region_in_component (reference, region, c);

    if (y < area.y || y >= area.y + area.height)
      continue;
    for (gint x = (gint) area.x; x < area.x + area.width; x++) {
      if (region_has_sample (reference, region, c, x, y))
        filtered[x] = !reference->invert;
    }
  }

  for (gint x = 0; x < width; x++)
    any |= filtered[x];
  return any;
}
