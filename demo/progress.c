/* Has the kernels compiled before the demo starts, and shows how far that is.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "progress.h"

#include <unistd.h>

#define POLL_US (100 * G_TIME_SPAN_MILLISECOND)
#define POLLS_A_SECOND 10

static void
stop (gpointer pipeline)
{
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_object_unref (pipeline);
}

static guint
count_ready (GPtrArray *pipelines)
{
  guint count = 0;

  for (guint i = 0; i < pipelines->len; i++) {
    GstElement *pipeline = pipelines->pdata[i];
    g_autoptr (GstMessage) error =
        gst_bus_pop_filtered (GST_ELEMENT_BUS (pipeline), GST_MESSAGE_ERROR);

    if (error)
      gst_element_set_state (pipeline, GST_STATE_NULL);
    count += gst_element_get_state (pipeline, NULL, NULL, 0) !=
        GST_STATE_CHANGE_ASYNC;
  }
  return count;
}

/* A terminal gets one line that changes, and a log a line for each step. */
static void
show_progress (GPtrArray *pipelines)
{
  gboolean is_terminal = isatty (STDOUT_FILENO);
  guint ready = 0;

  for (guint polls = 0; ready < pipelines->len; polls++) {
    guint before = ready;

    g_usleep (POLL_US);
    ready = count_ready (pipelines);
    if (is_terminal || ready != before || polls == 0) {
      g_autofree gchar *bar = g_strnfill (ready, '#');

      g_print ("Compiling kernels [%-*s] %u of %u, %u s%s",
          (gint) pipelines->len, bar, ready, pipelines->len,
          polls / POLLS_A_SECOND,
          is_terminal && ready < pipelines->len ? "\r" : "\n");
    }
  }
}

GPtrArray *
demo_compile (const gchar *caps, const gchar *const *filters)
{
  GPtrArray *pipelines = g_ptr_array_new_with_free_func (stop);

  for (; *filters; filters++) {
    g_autofree gchar *line =
        g_strdup_printf ("videotestsrc ! %s ! %s ! fakesink", caps, *filters);
    GstElement *pipeline =
        gst_parse_launch_full (line, NULL, GST_PARSE_FLAG_FATAL_ERRORS, NULL);

    if (pipeline) {
      g_ptr_array_add (pipelines, gst_object_ref_sink (pipeline));
      gst_element_set_state (pipeline, GST_STATE_PAUSED);
    }
  }
  show_progress (pipelines);
  return pipelines;
}
