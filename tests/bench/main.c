/* The command line of gst-cl-bench.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "adhoc.h"
#include "neighbour.h"
#include "pipeline.h"
#include "start.h"
#include "suite.h"

#define LARGEST_SIDE 16384
#define LARGEST_SHRINK 64

static SuiteOptions suite = { .shrink = 1, .with_peers = TRUE };
static gchar **filters, *format, *size, *beside;
static gboolean resident, first_frame;

static const GOptionEntry entries[] = {
  { "only", 0, 0, G_OPTION_ARG_STRING_ARRAY, &suite.only,
      "Run the groups or cases that match; repeatable", "GLOB" },
  { "list", 0, 0, G_OPTION_ARG_NONE, &suite.list, "List the cases" },
  { "json", 0, 0, G_OPTION_ARG_FILENAME, &suite.json,
      "Write the table as JSON too", "FILE" },
  { "quick", 0, 0, G_OPTION_ARG_NONE, &suite.quick, "Take few, short rounds" },
  { "no-peers", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &suite.with_peers,
      "Leave out NPP, OpenCV, FFmpeg and GStreamer's filters" },
  { "as", 0, 0, G_OPTION_ARG_STRING, &suite.kind,
      "Run the cases for this kind of device", "gpu|cpu" },
  { "shrink", 0, 0, G_OPTION_ARG_INT, &suite.shrink,
      "Divide the cases' widths and heights", "N" },
  { "timeout", 0, 0, G_OPTION_ARG_INT, &suite.timeout,
      "Give a case up after this long", "SECONDS" },
  { "filter", 0, 0, G_OPTION_ARG_STRING_ARRAY, &filters,
      "Time this launch line in place of the cases; repeatable", "LINE" },
  { "format", 0, 0, G_OPTION_ARG_STRING, &format,
      "With --filter: the format (GRAY8)", "NAME" },
  { "size", 0, 0, G_OPTION_ARG_STRING, &size,
      "With --filter: the size (1920x1080)", "WxH" },
  { "resident", 0, 0, G_OPTION_ARG_NONE, &resident,
      "With --filter: keep the frames on the device" },
  { "first-frame", 0, 0, G_OPTION_ARG_NONE, &first_frame,
      "With --filter: print the seconds to the first frame" },
  { "beside", 0, 0, G_OPTION_ARG_STRING, &beside,
      "With --filter: print the seconds between a live neighbour's frames",
      NEIGHBOUR_KINDS },
  { NULL },
};

static gboolean
parse_size (const gchar *text, Setup *setup)
{
  g_auto (GStrv) sides = g_strsplit (text, "x", 2);
  guint64 width, height;

  if (g_strv_length (sides) != 2 ||
      !g_ascii_string_to_unsigned (
          sides[0], 10, 1, LARGEST_SIDE, &width, NULL) ||
      !g_ascii_string_to_unsigned (
          sides[1], 10, 1, LARGEST_SIDE, &height, NULL))
    return FALSE;
  setup->width = (gint) width;
  setup->height = (gint) height;
  return TRUE;
}

static gboolean
time_filters (GError **error)
{
  static const Effort effort = { 9, 0.03 };
  Setup setup = { pipeline_open, filters[0],
    .feed = resident ? FEED_RESIDENT : FEED_KEPT };

  gst_init (NULL, NULL);
  setup.format = gst_video_format_from_string (format ? format : "GRAY8");
  if (setup.format <= GST_VIDEO_FORMAT_ENCODED)
    bench_fail (error, FAILED, "--format takes a name such as NV12");
  else if (!parse_size (size ? size : "1920x1080", &setup))
    bench_fail (error, FAILED, "--size takes 1x1 to 16384x16384");
  else if (first_frame)
    return start_print (&setup, error);
  else if (beside)
    return neighbour_print (&setup, beside, error);
  else
    return adhoc_run (filters, &setup, &effort, error);
  return FALSE;
}

static gboolean
run_suite (GError **error)
{
  if (format || size || resident || first_frame || beside)
    bench_fail (error, FAILED, "that option needs --filter; see --help");
  else if (suite.kind && !g_str_equal (suite.kind, "gpu") &&
      !g_str_equal (suite.kind, "cpu"))
    bench_fail (error, FAILED, "--as takes gpu or cpu");
  else if (suite.shrink < 1 || suite.shrink > LARGEST_SHRINK)
    bench_fail (error, FAILED, "--shrink takes 1 to %d", LARGEST_SHRINK);
  else
    return suite_run (&suite, error);
  return FALSE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;
  gboolean right = FALSE;

  g_option_context_set_summary (context,
      "Times the OpenCL elements against peers and limits, and checks their "
      "pixels.\n"
      "GST_CL_DEVICE picks the device. A missed target leaves the exit status "
      "at 0.");
  g_option_context_add_main_entries (context, entries, NULL);
  if (g_option_context_parse (context, &argc, &argv, &error)) {
    if (argc > 1)
      bench_fail (&error, FAILED, "unexpected \"%s\"; see --help", argv[1]);
    else
      right = filters ? time_filters (&error) : run_suite (&error);
  }
  if (error)
    g_printerr ("gst-cl-bench: %s\n", error->message);
  return right ? 0 : 1;
}
