/* Shows a video beside what each filter makes of it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "pipeline.h"

#include <glib-unix.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

#define DEFAULT_FILE "demo.webm"

typedef struct {
  GMainLoop *loop;
  GstElement *pipeline, *grid, *turn, *sink;
  /* Runs from the first frame, so that compiling the kernels is left out. */
  GTimer *timer;
  gint frames;
  gboolean failed;
} Demo;

static GstPadProbeReturn
on_frame (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Demo *demo = data;

  if (g_atomic_int_get (&demo->frames) == 0) {
    g_autofree gchar *device = NULL;

    g_object_get (demo->turn, "device-name", &device, NULL);
    g_print ("Device: %s\n", device);
    g_timer_start (demo->timer);
  }
  g_atomic_int_inc (&demo->frames);
  return GST_PAD_PROBE_OK;
}

static void
print_rate (Demo *demo, gint frames, const gchar *ending)
{
  g_print ("%d frames, %.1f frames a second  %s", frames,
      (frames - 1) / g_timer_elapsed (demo->timer, NULL), ending);
}

static gboolean
on_tick (gpointer data)
{
  Demo *demo = data;
  gint frames = g_atomic_int_get (&demo->frames);
  gint64 position, duration;

  if (frames < 2)
    return G_SOURCE_CONTINUE;

  if (gst_element_query_position (demo->grid, GST_FORMAT_TIME, &position) &&
      gst_element_query_duration (demo->grid, GST_FORMAT_TIME, &duration) &&
      duration > 0)
    g_print ("%3.0f%%, ", 100.0 * position / duration);
  print_rate (demo, frames, isatty (STDOUT_FILENO) ? "\r" : "\n");
  return G_SOURCE_CONTINUE;
}

/* The stream is ended, so that the file is complete. A second Ctrl-C kills. */
static gboolean
on_interrupt (gpointer data)
{
  Demo *demo = data;

  gst_element_send_event (demo->pipeline, gst_event_new_eos ());
  return G_SOURCE_REMOVE;
}

static void
on_error (GstBus *bus, GstMessage *message, Demo *demo)
{
  g_autoptr (GError) error = NULL;
  g_autofree gchar *details = NULL;

  gst_message_parse_error (message, &error, &details);
  g_main_loop_quit (demo->loop);
  g_signal_handlers_disconnect_by_data (bus, demo);

  /* How video sinks say that their window was closed. */
  if (g_error_matches (
          error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND) &&
      gst_object_has_as_ancestor (message->src, GST_OBJECT (demo->sink)))
    return;

  g_printerr ("Error: %s\n%s\n", error->message, details ? details : "");
  demo->failed = TRUE;
}

static gboolean
play (GstElement *pipeline)
{
  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, FALSE);
  g_autoptr (GTimer) timer = g_timer_new ();
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  GstBin *bin = GST_BIN (pipeline);
  g_autoptr (GstElement) grid = gst_bin_get_by_name (bin, "grid");
  g_autoptr (GstElement) turn = gst_bin_get_by_name (bin, "turn");
  g_autoptr (GstElement) sink = gst_bin_get_by_name (bin, "sink");
  /* Not the grid's: behind a camera it makes frames even if none comes in. */
  g_autoptr (GstPad) pad = gst_element_get_static_pad (turn, "src");
  Demo demo = { loop, pipeline, grid, turn, sink, timer };

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, on_frame, &demo, NULL);
  gst_bus_add_signal_watch (bus);
  g_signal_connect (bus, "message::error", G_CALLBACK (on_error), &demo);
  g_signal_connect_swapped (
      bus, "message::eos", G_CALLBACK (g_main_loop_quit), loop);
  g_unix_signal_add (SIGINT, on_interrupt, &demo);
  g_timeout_add_seconds (1, on_tick, &demo);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_main_loop_run (loop);
  g_timer_stop (timer);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_bus_remove_signal_watch (bus);

  if (!demo.failed) {
    g_print ("Done: eight tiles of %dx%d, ", DEMO_TILE_WIDTH, DEMO_TILE_HEIGHT);
    print_rate (&demo, demo.frames, "\n");
  }
  return !demo.failed;
}

static gchar *
uri_of (const gchar *source, GError **error)
{
  if (g_str_has_prefix (source, "/dev/video"))
    return g_strconcat ("v4l2://", source, NULL);
  if (gst_uri_is_valid (source))
    return g_strdup (source);
  return gst_filename_to_uri (source, error);
}

static int
fail (const gchar *message)
{
  g_printerr ("Error: %s\n", message);
  return EXIT_FAILURE;
}

int
main (int argc, char **argv)
{
  g_autofree gchar *file = NULL;
  g_autofree gchar *uri = NULL;
  gboolean wants_scene = FALSE;
  g_autoptr (GError) error = NULL;
  g_autoptr (GOptionContext) context =
      g_option_context_new ("[FILE | URI | /dev/videoN]");
  const GOptionEntry options[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &file,
        "Write WebM to FILE (with no display: " DEFAULT_FILE ")", "FILE" },
    { "scene", 0, 0, G_OPTION_ARG_NONE, &wants_scene,
        "Print the launch line of the built-in scene, and exit" },
    { NULL },
  };

  setlocale (LC_ALL, "");
  g_option_context_add_main_entries (context, options, NULL);
  g_option_context_add_group (context, gst_init_get_option_group ());
  if (!g_option_context_parse (context, &argc, &argv, &error))
    return fail (error->message);
  if (wants_scene) {
    g_autoptr (GString) scene = g_string_new (NULL);

    demo_describe_scene (scene);
    g_print ("%s\n", scene->str);
    return EXIT_SUCCESS;
  }
  if (argc > 2)
    return fail ("Give one file, URI or camera at most.");
  if (argc == 2 && !(uri = uri_of (argv[1], &error)))
    return fail (error->message);
  if (!file && !g_getenv ("DISPLAY") && !g_getenv ("WAYLAND_DISPLAY"))
    file = g_strdup (DEFAULT_FILE);

  g_autoptr (GstElement) pipeline = demo_pipeline_new (uri, file, &error);
  if (!pipeline)
    return fail (error->message);

  g_print ("Only the first run has to wait for the compiler. Ctrl-C stops.\n");
  g_autoptr (GPtrArray) compiled G_GNUC_UNUSED = demo_pipeline_compile (!uri);
  if (!play (pipeline))
    return EXIT_FAILURE;
  if (file)
    g_print ("Wrote %s\n", file);
  return EXIT_SUCCESS;
}
