/* Compares clmean's messages with the reference.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "message.h"

#include <math.h>

/* Of full scale: far finer than a code value, yet within single precision. */
#define TOLERANCE 1e-4

GstStructure *
rig_pop_message (Rig *rig)
{
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ELEMENT);

  if (!message)
    return NULL;
  if (!gst_message_has_name (message, "clmean") ||
      GST_MESSAGE_SRC (message) != GST_OBJECT (rig->element))
    rig_fail (rig, "the message has another name or source");
  return gst_structure_copy (gst_message_get_structure (message));
}

void
rig_end_stream (Rig *rig)
{
  if (!gst_harness_push_event (rig->harness, gst_event_new_eos ()))
    rig_fail (rig, "EOS is refused");
}

static void
verify_number (Rig *rig, const gchar *field, const GValue *value,
    gdouble expected, gint scale)
{
  if (!value || !G_VALUE_HOLDS_DOUBLE (value))
    rig_fail (rig, "%s lacks a double", field);
  if (!(fabs (g_value_get_double (value) - expected) <= TOLERANCE * scale))
    rig_fail (
        rig, "%s has %f, not %f", field, g_value_get_double (value), expected);
}

static const GValue *
array_item (
    Rig *rig, const gchar *field, const GValue *array, gint index, gint size)
{
  if (!array || !GST_VALUE_HOLDS_ARRAY (array) ||
      (gint) gst_value_array_get_size (array) != size)
    rig_fail (rig, "%s lacks an array of %d", field, size);
  return gst_value_array_get_value (array, index);
}

void
rig_verify_message (Rig *rig, const Picture *input, const GstStructure *message,
    const gchar *mode)
{
  gint n_components = GST_VIDEO_INFO_N_COMPONENTS (&input->info);

  if (!message)
    rig_fail (rig, "there is no message");
  const GValue *means = gst_structure_get_value (message, "mean");
  const GValue *profiles = gst_structure_get_value (message, "profile");

  verify_number (rig, "brightness",
      gst_structure_get_value (message, "brightness"),
      reference_get_brightness (rig->reference), 1);
  for (gint c = 0; c < n_components; c++)
    verify_number (rig, "mean",
        array_item (rig, "mean", means, c, n_components),
        reference_get_mean (rig->reference, c), input->components[c].max);

  if (g_str_equal (mode, "frame")) {
    if (profiles)
      rig_fail (rig, "a frame has no profile");
    return;
  }
  for (gint c = 0; c < n_components; c++) {
    const Component *component = &input->components[c];
    const GValue *profile =
        array_item (rig, "profile", profiles, c, n_components);
    gint length =
        g_str_equal (mode, "row") ? component->height : component->width;

    for (gint i = 0; i < length; i++)
      verify_number (rig, "profile",
          array_item (rig, "profile", profile, i, length),
          reference_get_profile (rig->reference, c)[i], component->max);
  }
}
