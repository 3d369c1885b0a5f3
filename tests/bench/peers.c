/* Other libraries as subjects. Each runs in a process of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "peers.h"

#include "content.h"

#include <stdio.h>

/* A program in peers/. It prints "ready VERSION", serves all cases, and ends
 * with its input. These are the requests:
 *
 *   load WIDTH ROWS CHANNELS OUTPUT-ROW-BYTES OUTPUT-ROWS
 *                                 BENCH_RING frames follow. No answer. The rows
 *                                 of NV12 include those of its chroma.
 *   run OPERATION NUMBER FRAMES   The answer is a line with the seconds taken.
 *   save                          The answer is the last frame's output.
 */
typedef struct {
  gboolean tried;
  FILE *requests, *answers;
  gchar version[16];
} Server;

typedef struct {
  Subject subject;
  Setup setup;
  Server *server;
} Peer;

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
  gchar line[32];

  if (server->tried)
    return server->answers != NULL;
  server->tried = TRUE;
  if (!g_spawn_async_with_pipes (NULL, (gchar **) argv, NULL,
          G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, &input, &output, NULL, NULL))
    return FALSE;

  server->requests = fdopen (input, "w");
  server->answers = fdopen (output, "r");
  if (fgets (line, sizeof line, server->answers) &&
      sscanf (line, "ready %15s", server->version) == 1)
    return TRUE;
  g_clear_pointer (&server->requests, fclose);
  g_clear_pointer (&server->answers, fclose);
  return FALSE;
}

static gdouble
peer_run (Subject *subject, guint frames, GError **error)
{
  Peer *self = (Peer *) subject;
  gchar line[256] = "no answer";
  gdouble seconds = 0;

  fprintf (self->server->requests, "run %s %u\n", self->setup.filter, frames);
  if (fflush (self->server->requests) == 0 &&
      fgets (line, sizeof line, self->server->answers))
    seconds = g_ascii_strtod (line, NULL);
  if (seconds > 0)
    return seconds / frames;
  bench_fail (error, FAILED, "the peer fails: %s", g_strchomp (line));
  return -1;
}

static Picture *
peer_draw (Subject *subject, guint frames, GError **error)
{
  Peer *self = (Peer *) subject;
  GstVideoInfo info = setup_get_output_info (&self->setup);
  gpointer data = g_malloc (info.size);
  g_autoptr (GstBuffer) buffer = gst_buffer_new_wrapped (data, info.size);

  if (peer_run (subject, frames, error) < 0)
    return NULL;

  fputs ("save\n", self->server->requests);
  if (fflush (self->server->requests) == 0 &&
      fread (data, info.size, 1, self->server->answers) == 1)
    return picture_new_from_buffer (&info, buffer);
  bench_fail (error, FAILED, "the peer gives no picture");
  return NULL;
}

static Subject *
open_served (const Setup *setup, Server *server, GError **error)
{
  GstVideoInfo info = setup_get_info (setup);
  GstVideoInfo output = setup_get_output_info (setup);
  g_autoptr (GBytes) ring = content_new_ring (&info);
  Peer *self = g_new (Peer, 1);
  g_autoptr (Subject) subject = &self->subject;

  *self = (Peer){ { peer_run, NULL, (void (*) (Subject *)) g_free, 2, peer_draw,
                      server->version },
    *setup, server };

  /* A failure shows in the first answer. */
  fprintf (server->requests, "load %d %d %d %d %d\n", info.width,
      (gint) info.size / info.stride[0], GST_VIDEO_INFO_COMP_PSTRIDE (&info, 0),
      output.stride[0], output.height);
  fwrite (g_bytes_get_data (ring, NULL), g_bytes_get_size (ring), 1,
      server->requests);
  return peer_run (subject, 1, error) < 0 ? NULL : g_steal_pointer (&subject);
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
  static Server servers[PEER_PYTHONS];
  const gchar *pythons[PEER_PYTHONS] = { "/usr/bin/python3", "python3",
    g_getenv ("GST_CL_BENCH_PYTHON") };
  g_autofree gchar *script = path_beside_program ("opencv_peer.py");
  const gchar *argv[] = { pythons[setup->variant], script, NULL };
  Server *server = &servers[setup->variant];
  gboolean is_new = argv[0] && start_server (server, argv);

  for (const Server *other = servers; other < server; other++)
    is_new &= !g_str_equal (other->version, server->version);
  if (is_new)
    return open_served (setup, server, error);
  bench_fail (error, ABSENT, "OpenCV for Python is absent");
  return NULL;
}
