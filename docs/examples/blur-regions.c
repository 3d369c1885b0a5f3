/* Hides what a detector finds, by attaching a meta to each frame.
 *
 *   cc blur-regions.c $(pkg-config --cflags --libs gstreamer-video-1.0)
 *   ./a.out [SOURCE [SINK]]
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <gst/video/video.h>
#include <stdlib.h>

/* Put your detector here. This one sees a face that walks from left to right
 * at 100 pixels a second. */
static GstVideoRectangle
find_face (GstBuffer *frame)
{
  gint x = (gint) (GST_BUFFER_PTS (frame) / (10 * GST_MSECOND) % 500);

  return (GstVideoRectangle){ x, 60, 80, 100 };
}

static GstPadProbeReturn
attach_metas (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GstBuffer *frame = gst_buffer_make_writable (info->data);
  GstVideoRectangle face = find_face (frame);

  gst_buffer_add_video_region_of_interest_meta (
      frame, "face", face.x, face.y, face.w, face.h);
  info->data = frame;
  return GST_PAD_PROBE_OK;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  gst_init (&argc, &argv);
  g_autofree gchar *description =
      g_strdup_printf ("%s ! clredact name=redact ! clconvert ! queue ! %s",
          argc > 1 ? argv[1] : "v4l2src", argc > 2 ? argv[2] : "autovideosink");
  g_autoptr (GstElement) pipeline = gst_parse_launch (description, &error);
  if (error) {
    g_printerr ("%s\n", error->message);
    return EXIT_FAILURE;
  }

  g_autoptr (GstElement) redact =
      gst_bin_get_by_name (GST_BIN (pipeline), "redact");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (redact, "sink");
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, attach_metas, NULL, NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  g_autoptr (GstMessage) end = gst_bus_timed_pop_filtered (
      bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  if (GST_MESSAGE_TYPE (end) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (end, &error, NULL);
    g_printerr ("%s\n", error->message);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
