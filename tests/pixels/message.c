/* The messages that an element posts.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "message.h"

GstStructure *
rig_pop_message (Rig *rig)
{
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ELEMENT);
  GstElementFactory *factory = gst_element_get_factory (rig->element);

  if (!message)
    return NULL;
  if (!gst_message_has_name (message, GST_OBJECT_NAME (factory)) ||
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

void
rig_verify_messages (Rig *rig)
{
  g_autoptr (GPtrArray) latest =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_structure_free);

  for (GstStructure *message; (message = rig_pop_message (rig));) {
    GstClockTime time = GST_CLOCK_TIME_NONE;

    gst_structure_get_clock_time (message, "timestamp", &time);
    if (time == (rig->n_packed - 1) * RIG_FRAME_DURATION)
      g_ptr_array_add (latest, message);
    else
      gst_structure_free (message);
  }

  g_autofree gchar *mismatch = rig->reference
      ? reference_compare_messages (rig->reference, latest)
      : NULL;
  if (mismatch)
    rig_fail (rig, "%s", mismatch);
}

void
rig_verify_means (Rig *rig, const GstStructure *message)
{
  g_autofree gchar *mismatch =
      reference_compare_means (rig->reference, message);

  if (mismatch)
    rig_fail (rig, "%s", mismatch);
}
