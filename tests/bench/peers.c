/* Other libraries as subjects. Each runs in a process of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "peers.h"

#include <stdio.h>
#include <string.h>

/* A program in peers/. It prints "ready", then answers each line
 * "OPERATION NUMBER WIDTH HEIGHT CHANNELS FRAMES" with the seconds that took.
 * It serves all cases, and ends with its input. */
typedef struct {
  gboolean tried;
  FILE *requests, *answers;
} Server;

typedef struct {
  Subject subject;
  Setup setup;
  Server *server;
} Peer;

static Subject *
peer_new (const Setup *setup, Server *server,
    gdouble (*run) (Subject *, guint, GError **), guint least_frames)
{
  Peer *self = g_new (Peer, 1);

  *self = (Peer){ { run, NULL, (void (*) (Subject *)) g_free, least_frames },
    *setup, server };
  return &self->subject;
}

static gchar *
path_beside_program (const gchar *name)
{
  g_autofree gchar *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree gchar *folder = g_path_get_dirname (program);

  return g_build_filename (folder, name, NULL);
}

static gboolean
start_server (Server *server, const gchar *const *argv)
{
  gint input, output;
  gchar line[16];

  if (server->tried)
    return server->answers != NULL;
  server->tried = TRUE;
  if (!g_spawn_async_with_pipes (NULL, (gchar **) argv, NULL,
          G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, &input, &output, NULL, NULL))
    return FALSE;

  server->requests = fdopen (input, "w");
  server->answers = fdopen (output, "r");
  if (fgets (line, sizeof line, server->answers) &&
      g_str_equal (line, "ready\n"))
    return TRUE;
  g_clear_pointer (&server->requests, fclose);
  g_clear_pointer (&server->answers, fclose);
  return FALSE;
}

static gdouble
ask_server (Subject *subject, guint frames, GError **error)
{
  Peer *self = (Peer *) subject;
  GstVideoInfo info = setup_get_info (&self->setup);
  gchar line[256] = "no answer";
  gdouble seconds = 0;

  fprintf (self->server->requests, "%s %d %d %d %u\n", self->setup.filter,
      info.width, info.height, GST_VIDEO_INFO_COMP_PSTRIDE (&info, 0), frames);
  if (fflush (self->server->requests) == 0 &&
      fgets (line, sizeof line, self->server->answers))
    seconds = g_ascii_strtod (line, NULL);
  if (seconds > 0)
    return seconds / frames;
  bench_fail (error, FAILED, "the peer fails: %s", g_strchomp (line));
  return -1;
}

static Subject *
open_served (const Setup *setup, Server *server, GError **error)
{
  g_autoptr (Subject) subject = peer_new (setup, server, ask_server, 2);

  return ask_server (subject, 1, error) < 0 ? NULL : g_steal_pointer (&subject);
}

Subject *
peer_open_npp (const Setup *setup, GError **error)
{
  static Server server;
  g_autofree gchar *program = path_beside_program ("npp-peer");

  if (start_server (&server, (const gchar *[]){ program, NULL }))
    return open_served (setup, &server, error);
  bench_fail (
      error, ABSENT, "NPP is absent (tests/bench/peers/build-npp %s)", program);
  return NULL;
}

Subject *
peer_open_opencv (const Setup *setup, GError **error)
{
  static Server server;
  g_autofree gchar *script = path_beside_program ("opencv_peer.py");
  const gchar *python = g_getenv ("GST_CL_BENCH_PYTHON");

  if (!python)
    python = "/usr/bin/python3";
  if (start_server (&server, (const gchar *[]){ python, script, NULL }))
    return open_served (setup, &server, error);
  bench_fail (error, ABSENT, "OpenCV for %s is absent", python);
  return NULL;
}

/* FFmpeg's own clock leaves out the start of the program. */
static gdouble
time_ffmpeg (
    const Setup *setup, const gchar *filter, guint frames, GError **error)
{
  g_autofree gchar *graph = g_strdup_printf (
      "color=gray:s=%dx%d,format=yuv420p,noise=alls=60:allf=t+u,"
      "loop=-1:%d,trim=end_frame=%u,%s",
      setup->width, setup->height, BENCH_RING, frames, filter);
  const gchar *argv[] = { "ffmpeg", "-nostdin", "-hide_banner", "-nostats",
    "-benchmark", "-filter_complex", graph, "-f", "null", "-", NULL };
  g_autofree gchar *log = NULL;
  const gchar *time;
  gint status;

  if (!g_spawn_sync (NULL, (gchar **) argv, NULL, G_SPAWN_SEARCH_PATH, NULL,
          NULL, NULL, &log, &status, error))
    return -1;
  time = strstr (log, "rtime=");
  if (status == 0 && time)
    return g_ascii_strtod (time + strlen ("rtime="), NULL);
  bench_fail (error, FAILED, "FFmpeg fails on %s", filter);
  return -1;
}

static gdouble
run_ffmpeg (Subject *subject, guint frames, GError **error)
{
  const Setup *setup = &((Peer *) subject)->setup;
  gdouble source = time_ffmpeg (setup, "null", frames, error);
  gdouble whole =
      source < 0 ? -1 : time_ffmpeg (setup, setup->filter, frames, error);

  return whole < 0 ? -1 : MAX (whole - source, 0) / frames;
}

Subject *
peer_open_ffmpeg (const Setup *setup, GError **error)
{
  g_autofree gchar *program = g_find_program_in_path ("ffmpeg");

  /* A frame of these takes longer than 32 of any other filter. */
  gboolean is_slow = g_str_has_prefix (setup->filter, "nlmeans") ||
      g_str_has_prefix (setup->filter, "geq");

  if (program)
    return peer_new (setup, NULL, run_ffmpeg, is_slow ? 2 : 32);
  bench_fail (error, ABSENT, "FFmpeg is absent");
  return NULL;
}
