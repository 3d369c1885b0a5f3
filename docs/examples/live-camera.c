/* Shows a camera, swaying under GstController, with settings on the keyboard.
 *
 *   cc live-camera.c $(pkg-config --cflags --libs gstreamer-controller-1.0)
 *   ./a.out [SOURCE [SINK]]
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <gst/controller/controller.h>
#include <stdio.h>
#include <stdlib.h>

static GstBusSyncReply
exit_on_error (GstBus *bus, GstMessage *message, gpointer data)
{
  g_autoptr (GError) error = NULL;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (message, &error, NULL);
    g_printerr ("%s\n", error->message);
    _Exit (EXIT_FAILURE);
  }
  gst_message_unref (message);
  return GST_BUS_DROP;
}

/* The element reads the curve at the time of each frame. */
static void
sway (GstElement *turn)
{
  g_autoptr (GstControlSource) wave = gst_lfo_control_source_new ();

  g_object_set (wave, "frequency", 0.2, "amplitude", 0.25, "offset", 0.0, NULL);
  gst_object_add_control_binding (GST_OBJECT (turn),
      gst_direct_control_binding_new_absolute (
          GST_OBJECT (turn), "angle", wave));
}

/* Any thread may set a property; each frame sees one consistent set. */
static void
handle_key (GstChildProxy *pipeline, int key)
{
  gdouble sigma, degrees;
  gint frames;

  gst_child_proxy_get (pipeline, "smooth::sigma-spatial", &sigma,
      "trail::frames", &frames, "turn::degrees", &degrees, NULL);

  if (key == '+' || key == '-') {
    sigma = CLAMP (sigma + (key == '+' ? 1 : -1), 0, 16);
    gst_child_proxy_set (pipeline, "smooth::sigma-spatial", sigma, NULL);
  } else if (key == 't') {
    gst_child_proxy_set (pipeline, "trail::frames", frames > 1 ? 1 : 16, NULL);
  } else if (key == '\n') {
    g_print (
        "sigma-spatial=%g frames=%d degrees=%.1f\n", sigma, frames, degrees);
  }
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  gst_init (&argc, &argv);
  g_autofree gchar *description = g_strdup_printf (
      "%s ! clbilateral name=smooth ! clrotate name=turn size-mode=zoom ! "
      "clmean name=trail mode=time frames=1 ! clconvert ! queue ! %s",
      argc > 1 ? argv[1] : "v4l2src", argc > 2 ? argv[2] : "autovideosink");
  g_autoptr (GstElement) pipeline = gst_parse_launch (description, &error);
  if (error) {
    g_printerr ("%s\n", error->message);
    return EXIT_FAILURE;
  }

  g_autoptr (GstElement) turn =
      gst_bin_get_by_name (GST_BIN (pipeline), "turn");
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  sway (turn);
  gst_bus_set_sync_handler (bus, exit_on_error, NULL, NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  g_print ("Type, then Enter: + and - for smoothing, t for trails, q quits\n");
  for (int key = getchar (); key != EOF && key != 'q'; key = getchar ())
    handle_key (GST_CHILD_PROXY (pipeline), key);

  gst_element_set_state (pipeline, GST_STATE_NULL);
  return EXIT_SUCCESS;
}
