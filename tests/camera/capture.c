/* Runs filters on the kernel's vivid test camera and records what passes.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "capture.h"

#define DEVICE_FOLDER "/sys/class/video4linux"
/* The smallest picture that vivid's webcam input has. */
#define WIDTH 320
#define HEIGHT 180

gchar *
capture_find_device (void)
{
  g_autoptr (GDir) folder = g_dir_open (DEVICE_FOLDER, 0, NULL);
  const gchar *entry;

  while (folder && (entry = g_dir_read_name (folder))) {
    g_autofree gchar *path =
        g_build_filename (DEVICE_FOLDER, entry, "name", NULL);
    g_autofree gchar *name = NULL;

    if (g_file_get_contents (path, &name, NULL, NULL) &&
        g_pattern_match_simple ("vivid-*-vid-cap\n", name))
      return g_build_filename ("/dev", entry, NULL);
  }
  return NULL;
}

GstElement *
capture_get_element (Capture *capture, const gchar *name)
{
  return gst_bin_get_by_name (GST_BIN (capture->pipeline), name);
}

GstPad *
capture_get_pad (Capture *capture, const gchar *element, const gchar *pad)
{
  g_autoptr (GstElement) found = capture_get_element (capture, element);

  return gst_element_get_static_pad (found, pad);
}

void
capture_watch (Capture *capture, const gchar *element, const gchar *pad,
    GstPadProbeCallback callback, gpointer data)
{
  g_autoptr (GstPad) found = capture_get_pad (capture, element, pad);

  gst_pad_add_probe (found, GST_PAD_PROBE_TYPE_BUFFER, callback, data, NULL);
}

static GstPadProbeReturn
record_input (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Capture *capture = data;
  GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER (probe);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);

  fail_unless (gst_video_info_from_caps (&capture->info, caps));
  g_ptr_array_add (
      capture->inputs, picture_new_from_buffer (&capture->info, buffer));
  g_hash_table_add (
      capture->camera_memories, gst_buffer_peek_memory (buffer, 0));
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
record_output (GstPad *pad, GstPadProbeInfo *probe, gpointer data)
{
  Capture *capture = data;

  g_ptr_array_add (
      capture->outputs, gst_buffer_ref (GST_PAD_PROBE_INFO_BUFFER (probe)));
  return GST_PAD_PROBE_OK;
}

Capture *
capture_new (const gchar *camera, const gchar *format, const gchar *filters)
{
  Capture *capture = g_new0 (Capture, 1);
  g_autofree gchar *device = capture_find_device ();
  g_autoptr (GError) error = NULL;

  capture->label = g_strdup_printf (
      "v4l2src name=camera device=%s %s ! video/x-raw,format=%s,width=%d,"
      "height=%d,framerate=%d/1 ! %s ! fakesink name=sink",
      device, camera, format, WIDTH, HEIGHT, CAPTURE_RATE, filters);
  capture->pipeline = gst_parse_launch (capture->label, &error);
  fail_if (error, "%s: %s", capture->label, error ? error->message : "");

  capture->inputs =
      g_ptr_array_new_with_free_func ((GDestroyNotify) picture_unref);
  capture->outputs =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_buffer_unref);
  capture->camera_memories = g_hash_table_new (NULL, NULL);
  capture_watch (capture, "camera", "src", record_input, capture);
  capture_watch (capture, "sink", "sink", record_output, capture);
  return capture;
}

void
capture_free (Capture *capture)
{
  gst_element_set_state (capture->pipeline, GST_STATE_NULL);
  gst_object_unref (capture->pipeline);
  g_ptr_array_unref (capture->inputs);
  g_ptr_array_unref (capture->outputs);
  g_hash_table_unref (capture->camera_memories);
  g_free (capture->label);
  g_free (capture);
}

void
capture_finish (Capture *capture)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (capture->pipeline);

  GST_INFO ("playing %s", capture->label);
  gst_element_set_state (capture->pipeline, GST_STATE_PLAYING);
  while (TRUE) {
    /* The test case's timeout ends a stall. */
    g_autoptr (GstMessage) message =
        gst_bus_timed_pop_filtered (bus, GST_CLOCK_TIME_NONE,
            GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING |
                GST_MESSAGE_QOS);
    gboolean is_ours = g_str_has_prefix (
        G_OBJECT_TYPE_NAME (GST_MESSAGE_SRC (message)), "GstCl");

    if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS)
      return;
    if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_QOS) {
      capture->n_qos_drops += is_ours;
    } else if (is_ours || GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
      ck_abort_msg ("%s: %.900s", capture->label,
          gst_structure_to_string (gst_message_get_structure (message)));
    }
  }
}
