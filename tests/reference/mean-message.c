/* Compares clmean's message with the reference.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "mean.h"

/* Of full scale: far finer than a code value, yet within single precision. */
#define TOLERANCE 1e-4

static gchar *
compare_number (
    const gchar *field, const GValue *value, gdouble expected, gint scale)
{
  if (!value || !G_VALUE_HOLDS_DOUBLE (value))
    return g_strdup_printf ("%s lacks a double", field);
  if (fabs (g_value_get_double (value) - expected) <= TOLERANCE * scale)
    return NULL;
  return g_strdup_printf (
      "%s has %f, not %f", field, g_value_get_double (value), expected);
}

/* NULL unless it is an array of that size. */
static const GValue *
array_item (const GValue *array, gint index, gint size)
{
  return array && GST_VALUE_HOLDS_ARRAY (array) &&
          (gint) gst_value_array_get_size (array) == size
      ? gst_value_array_get_value (array, index)
      : NULL;
}

static gdouble
reported (Total total)
{
  return total.weight > 0 ? total.sum / total.weight : 0;
}

static gdouble
brightness_of (const Zone *zone, const GstVideoInfo *info)
{
  gint offset[GST_VIDEO_MAX_COMPONENTS], scale[GST_VIDEO_MAX_COMPONENTS];
  gdouble luma = reported (zone->components[0].whole);

  if (GST_VIDEO_INFO_IS_RGB (info))
    luma = 0.2126 * luma + 0.7152 * reported (zone->components[1].whole) +
        0.0722 * reported (zone->components[2].whole);
  gst_video_color_range_offsets (
      info->colorimetry.range, info->finfo, offset, scale);
  return CLAMP ((luma - offset[0]) / scale[0], 0, 1);
}

static gchar *
compare_region (const Region *region, const GstStructure *message)
{
  const gchar *label = gst_structure_get_string (message, "label");
  gint x, y, width, height;
  gboolean has_region =
      gst_structure_get (message, "x", G_TYPE_INT, &x, "y", G_TYPE_INT, &y,
          "width", G_TYPE_INT, &width, "height", G_TYPE_INT, &height, NULL);

  if (!region)
    return has_region || label ? g_strdup ("a message names a region") : NULL;
  if (!has_region || x != region->x || y != region->y ||
      width != region->width || height != region->height ||
      g_strcmp0 (label, region->label) != 0)
    return g_strdup ("a message does not name its region");
  return NULL;
}

static gchar *
compare_zone (
    const Reference *reference, const Zone *zone, const GstStructure *message)
{
  const GstVideoInfo *info = &reference->input->info;
  gboolean has_profile =
      !g_str_equal (setting_text (reference, "mode"), "frame");
  gint count = GST_VIDEO_INFO_N_COMPONENTS (info);
  const GValue *means = gst_structure_get_value (message, "mean");
  const GValue *profiles = gst_structure_get_value (message, "profile");

  if (profiles && !has_profile)
    return g_strdup ("a frame has no profile");

  gchar *mismatch = compare_region (zone->region, message);
  if (!mismatch)
    mismatch = compare_number ("brightness",
        gst_structure_get_value (message, "brightness"),
        brightness_of (zone, info), 1);
  for (gint c = 0; c < count && !mismatch; c++) {
    const Measurement *measured = &zone->components[c];
    const GValue *profile = array_item (profiles, c, count);
    gint max = reference->input->components[c].max;

    mismatch = compare_number (
        "mean", array_item (means, c, count), reported (measured->whole), max);
    for (gint i = 0; has_profile && i < measured->n_lines && !mismatch; i++)
      mismatch =
          compare_number ("profile", array_item (profile, i, measured->n_lines),
              reported (measured->lines[i]), max);
  }
  return mismatch;
}

static const Zone *
zone_at (const Reference *reference, guint index)
{
  return &g_array_index (mean_get_zones (reference), Zone, index);
}

gdouble
reference_get_mean (const Reference *reference, gint component)
{
  return reported (zone_at (reference, 0)->components[component].whole);
}

gchar *
reference_compare_means (
    const Reference *reference, const GstStructure *message)
{
  return message ? compare_zone (reference, zone_at (reference, 0), message)
                 : g_strdup ("there is no message");
}

gchar *
mean_compare_messages (const Reference *reference, const GPtrArray *messages)
{
  guint count = setting_choice (reference, "message", "false true")
      ? mean_get_zones (reference)->len
      : 0;
  gchar *mismatch = NULL;

  if (messages->len != count)
    return g_strdup_printf ("%u messages came, not %u", messages->len, count);
  for (guint i = 0; i < count && !mismatch; i++)
    mismatch =
        compare_zone (reference, zone_at (reference, i), messages->pdata[i]);
  return mismatch;
}
