/* Compares clmean's message with the reference.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "model.h"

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

gchar *
reference_compare_means (
    const Reference *reference, const GstStructure *message)
{
  if (!message)
    return g_strdup ("there is no message");

  const gchar *mode = setting_text (reference, "mode");
  gboolean has_profile = !g_str_equal (mode, "frame");
  gint count = GST_VIDEO_INFO_N_COMPONENTS (&reference->input->info);
  const GValue *means = gst_structure_get_value (message, "mean");
  const GValue *profiles = gst_structure_get_value (message, "profile");

  if (profiles && !has_profile)
    return g_strdup ("a frame has no profile");

  gchar *mismatch = compare_number ("brightness",
      gst_structure_get_value (message, "brightness"),
      reference_get_brightness (reference), 1);
  for (gint c = 0; c < count && !mismatch; c++) {
    const Component *component = &reference->input->components[c];
    const GValue *profile = array_item (profiles, c, count);
    gint length =
        g_str_equal (mode, "row") ? component->height : component->width;

    mismatch = compare_number ("mean", array_item (means, c, count),
        reference_get_mean (reference, c), component->max);
    for (gint i = 0; has_profile && i < length && !mismatch; i++)
      mismatch = compare_number ("profile", array_item (profile, i, length),
          reference_get_profile (reference, c)[i], component->max);
  }
  return mismatch;
}
