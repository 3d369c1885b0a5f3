/* The command line of gst-cl-bench.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "adhoc.h"
#include "pipeline.h"

#include <stdio.h>

int
main (int argc, char **argv)
{
  gchar **filters = NULL, *format = "GRAY8", *size = "1920x1080";
  gboolean resident = FALSE;
  const GOptionEntry entries[] = {
    { "filter", 0, 0, G_OPTION_ARG_STRING_ARRAY, &filters,
        "Time this launch line", "LINE" },
    { "format", 0, 0, G_OPTION_ARG_STRING, &format, "Its format (GRAY8)",
        "NAME" },
    { "size", 0, 0, G_OPTION_ARG_STRING, &size, "Its size (1920x1080)", "WxH" },
    { "resident", 0, 0, G_OPTION_ARG_NONE, &resident,
        "Keep its frames on the device" },
    { NULL },
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;
  Setup setup = { pipeline_open };
  Effort effort = { 9, 0.03 };

  g_option_context_add_main_entries (context, entries, NULL);
  if (g_option_context_parse (context, &argc, &argv, &error)) {
    gst_init (NULL, NULL);
    setup.format = gst_video_format_from_string (format);
    setup.feed = resident ? FEED_RESIDENT : FEED_KEPT;
    if (!filters || !setup.format ||
        sscanf (size, "%dx%d", &setup.width, &setup.height) != 2)
      g_set_error (&error, BENCH_ERROR, BENCH_ERROR_FAILED,
          "give --filter, with a valid --format and --size");
    else
      adhoc_run (filters, &setup, &effort, &error);
  }
  if (error)
    g_printerr ("gst-cl-bench: %s\n", error->message);
  return error ? 1 : 0;
}
