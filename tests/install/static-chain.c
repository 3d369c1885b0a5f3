/* Runs a launch line with the plugin linked into the program.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <gst/gst.h>

GST_PLUGIN_STATIC_DECLARE (opencl);

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  gst_init (&argc, &argv);
  GST_PLUGIN_STATIC_REGISTER (opencl);

  g_autoptr (GstElement) pipeline = gst_parse_launchv_full (
      (const gchar **) argv + 1, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (pipeline) {
    gst_element_set_state (pipeline, GST_STATE_PLAYING);
    g_autoptr (GstMessage) end =
        gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline),
            GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);

    if (GST_MESSAGE_TYPE (end) == GST_MESSAGE_ERROR)
      gst_message_parse_error (end, &error, NULL);
    gst_element_set_state (pipeline, GST_STATE_NULL);
  }
  if (error)
    g_printerr ("%s\n", error->message);
  return error != NULL;
}
