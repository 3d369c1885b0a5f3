/* Hands a detector small RGB frames, and shows how many transfers that took.
 *
 *   cc feed-detector.c $(pkg-config --cflags --libs gstreamer-{app,video}-1.0)
 *   ./a.out ["filesrc location=clip.mp4"]
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <gst/app/app.h>
#include <gst/video/video.h>
#include <stdlib.h>

/* Stands in for a detector. */
static void
detect (const guint8 *rgb, gint width, gint height, gsize stride)
{
  const guint8 *centre = rgb + height / 2 * stride + (gsize) width / 2 * 3;

  g_print ("%dx%d, centre %d %d %d\n", width, height, centre[0], centre[1],
      centre[2]);
}

static GstFlowReturn
take_frame (GstAppSink *sink, gpointer data)
{
  g_autoptr (GstSample) sample = gst_app_sink_pull_sample (sink);
  GstVideoInfo info;
  GstVideoFrame frame;

  if (!sample)
    return GST_FLOW_FLUSHING;
  if (!gst_video_info_from_caps (&info, gst_sample_get_caps (sample)) ||
      !gst_video_frame_map (
          &frame, &info, gst_sample_get_buffer (sample), GST_MAP_READ))
    return GST_FLOW_ERROR;

  detect (GST_VIDEO_FRAME_PLANE_DATA (&frame, 0), info.width, info.height,
      GST_VIDEO_FRAME_PLANE_STRIDE (&frame, 0));
  gst_video_frame_unmap (&frame);
  return GST_FLOW_OK;
}

static void
print_stats (GstElement *pipeline)
{
  g_autoptr (GstStructure) stats = NULL;

  gst_child_proxy_get (
      GST_CHILD_PROXY (pipeline), "shrink::stats", &stats, NULL);
  g_autofree gchar *text = gst_structure_to_string (stats);
  g_print ("%s\n", text);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  gst_init (&argc, &argv);
  g_autofree gchar *description = g_strdup_printf (
      "%s ! decodebin ! clrotate video-direction=auto ! cldenoise ! "
      "clconvert name=shrink ! "
      "video/x-raw,format=RGB,width=320,height=320,pixel-aspect-ratio=1/1 ! "
      "queue ! appsink name=sink sync=false",
      argc > 1 ? argv[1] : "v4l2src num-buffers=100");
  g_autoptr (GstElement) pipeline = gst_parse_launch (description, &error);
  if (error) {
    g_printerr ("%s\n", error->message);
    return EXIT_FAILURE;
  }

  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  GstAppSinkCallbacks callbacks = { .new_sample = take_frame };

  gst_app_sink_set_callbacks (GST_APP_SINK (sink), &callbacks, NULL, NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  g_autoptr (GstMessage) end = gst_bus_timed_pop_filtered (
      bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  if (GST_MESSAGE_TYPE (end) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (end, &error, NULL);
    g_printerr ("%s\n", error->message);
  } else {
    print_stats (pipeline);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
