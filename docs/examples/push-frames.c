/* Pushes frames from the elements' own pool, pulls them back, and reads what
 * clmean measures.
 *
 *   cc push-frames.c $(pkg-config --cflags --libs gstreamer-app-1.0)
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include <gst/app/app.h>
#include <stdlib.h>

#define CAPS "video/x-raw,format=GRAY8,width=640,height=480,framerate=25/1"
#define FRAME_BYTES (640 * 480)
#define N_FRAMES 6

static GstBusSyncReply
on_message (GstBus *bus, GstMessage *message, gpointer data)
{
  g_autoptr (GError) error = NULL;
  gdouble brightness;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (message, &error, NULL);
    g_printerr ("%s\n", error->message);
    _Exit (EXIT_FAILURE);
  }
  if (gst_message_has_name (message, "clmean") &&
      gst_structure_get_double (
          gst_message_get_structure (message), "brightness", &brightness))
    g_print ("brightness %.2f\n", brightness);

  gst_message_unref (message);
  return GST_BUS_DROP;
}

/* The device reads this pool's buffers directly; any others cost a copy. */
static GstBufferPool *
request_pool (GstElement *source, GstCaps *caps)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (source, "src");
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  GstBufferPool *pool = NULL;

  if (gst_pad_peer_query (pad, query) &&
      gst_query_get_n_allocation_pools (query) > 0) {
    gst_query_parse_nth_allocation_pool (query, 0, &pool, NULL, NULL, NULL);
    gst_buffer_pool_set_active (pool, TRUE);
  }
  return pool;
}

static void
push_frame (GstElement *source, GstBufferPool *pool, guint index)
{
  GstBuffer *buffer;

  if (!pool ||
      gst_buffer_pool_acquire_buffer (pool, &buffer, NULL) != GST_FLOW_OK)
    buffer = gst_buffer_new_allocate (NULL, FRAME_BYTES, NULL);

  /* An application would map the buffer and draw or capture into it. */
  gst_buffer_memset (buffer, 0, 51 * index, FRAME_BYTES);
  GST_BUFFER_PTS (buffer) = index * GST_SECOND / 25;
  gst_app_src_push_buffer (GST_APP_SRC (source), buffer);
}

static gboolean
pull_frame (GstElement *sink)
{
  g_autoptr (GstSample) sample = gst_app_sink_pull_sample (GST_APP_SINK (sink));
  guint8 pixel;

  /* Reading the buffer is what waits for the device. */
  if (!sample ||
      !gst_buffer_extract (gst_sample_get_buffer (sample), 0, &pixel, 1))
    return FALSE;

  g_print ("pixel %u\n", pixel);
  return TRUE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  gst_init (&argc, &argv);
  g_autoptr (GstElement) pipeline = gst_parse_launch (
      "appsrc name=source format=time ! clbilateral name=first ! "
      "clmean mode=frame draw=false message=true ! appsink "
      "name=sink sync=false",
      &error);
  if (error) {
    g_printerr ("%s\n", error->message);
    return EXIT_FAILURE;
  }

  GstBin *bin = GST_BIN (pipeline);
  g_autoptr (GstElement) source = gst_bin_get_by_name (bin, "source");
  g_autoptr (GstElement) sink = gst_bin_get_by_name (bin, "sink");
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_autoptr (GstCaps) caps = gst_caps_from_string (CAPS);

  gst_bus_set_sync_handler (bus, on_message, NULL, NULL);
  gst_app_src_set_caps (GST_APP_SRC (source), caps);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  /* An element offers its pool once it has the caps, which the first frame
   * brings. */
  push_frame (source, NULL, 0);
  pull_frame (sink);
  g_autoptr (GstBufferPool) pool = request_pool (source, caps);

  /* With one frame ahead, the device works while we fill and read others. */
  push_frame (source, pool, 1);
  for (guint i = 2; i < N_FRAMES; i++) {
    push_frame (source, pool, i);
    pull_frame (sink);
  }
  gst_app_src_end_of_stream (GST_APP_SRC (source));
  while (pull_frame (sink))
    continue;

  g_autoptr (GstStructure) stats = NULL;
  gst_child_proxy_get (GST_CHILD_PROXY (bin), "first::stats", &stats, NULL);
  gst_println ("%" GST_PTR_FORMAT, stats);

  gst_element_set_state (pipeline, GST_STATE_NULL);
  if (pool)
    gst_buffer_pool_set_active (pool, FALSE);
  return EXIT_SUCCESS;
}
