/* FFmpeg's filters as subjects.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "ffmpeg.h"

#include "content.h"

#include <glib/gstdio.h>
#include <string.h>

typedef struct {
  Subject subject;
  Setup setup;
  gchar *folder, *input, *output;
} Ffmpeg;

/* Gives the seconds by FFmpeg's own clock, which leaves out its start. */
static gdouble
run_program (const Ffmpeg *self, const gchar *filter, guint frames,
    const gchar *muxer, GError **error)
{
  g_autofree gchar *size =
      g_strdup_printf ("%dx%d", self->setup.width, self->setup.height);
  gboolean is_deep = self->setup.format == GST_VIDEO_FORMAT_P010_10LE;
  /* Its filters want planes. Made before the loop, they are not timed. */
  g_autofree gchar *graph =
      g_strdup_printf ("format=%s,loop=-1:%d,trim=end_frame=%u,%s",
          is_deep ? "yuv420p10le" : "yuv420p", BENCH_RING, frames, filter);
  const gchar *argv[] = { "ffmpeg", "-nostdin", "-hide_banner", "-nostats",
    "-benchmark", "-f", "rawvideo", "-pixel_format",
    is_deep ? "p010le" : "yuv420p", "-video_size", size, "-i", self->input,
    "-filter_complex_threads", G_STRINGIFY (BENCH_PEER_THREADS),
    "-filter_complex", graph, "-vsync", "passthrough", "-f", muxer,
    self->output, NULL };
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
ffmpeg_run (Subject *subject, guint frames, GError **error)
{
  Ffmpeg *self = (Ffmpeg *) subject;
  gdouble source = run_program (self, "null", frames, "null", error);
  gdouble whole = source < 0
      ? -1
      : run_program (self, self->setup.filter, frames, "null", error);

  return whole < 0 ? -1 : MAX (whole - source, 0) / frames;
}

static Picture *
ffmpeg_draw (Subject *subject, guint frames, GError **error)
{
  Ffmpeg *self = (Ffmpeg *) subject;
  GstVideoInfo info = setup_get_output_info (&self->setup);
  g_autofree gchar *last = g_strdup_printf (
      "%s,trim=start_frame=%u", self->setup.filter, frames - 1);
  gchar *data;
  gsize size;

  if (run_program (self, last, frames, "rawvideo", error) < 0 ||
      !g_file_get_contents (self->output, &data, &size, error))
    return NULL;

  g_autoptr (GstBuffer) buffer = gst_buffer_new_wrapped (data, size);
  if (size == info.size)
    return picture_new_from_buffer (&info, buffer);
  bench_fail (error, PIXELS, "FFmpeg's output is not one frame");
  return NULL;
}

static void
ffmpeg_free (Subject *subject)
{
  Ffmpeg *self = (Ffmpeg *) subject;
  gchar *paths[] = { self->input, self->output, self->folder };

  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++) {
    g_remove (paths[i]);
    g_free (paths[i]);
  }
  g_free (self);
}

Subject *
ffmpeg_open (const Setup *setup, GError **error)
{
  g_autofree gchar *program = g_find_program_in_path ("ffmpeg");
  GstVideoInfo info = setup_get_info (setup);

  /* A frame of these takes longer than 32 of any other filter. */
  gboolean is_slow = g_str_has_prefix (setup->filter, "nlmeans") ||
      g_str_has_prefix (setup->filter, "geq");

  if (!program) {
    bench_fail (error, ABSENT, "FFmpeg is absent");
    return NULL;
  }

  gchar *folder = g_dir_make_tmp ("gst-cl-bench-XXXXXX", error);
  if (!folder)
    return NULL;

  Ffmpeg *self = g_new (Ffmpeg, 1);
  g_autoptr (Subject) subject = &self->subject;
  g_autoptr (GBytes) ring = content_new_ring (&info);

  *self = (Ffmpeg){ { ffmpeg_run, NULL, ffmpeg_free, is_slow ? 2 : 32,
                        ffmpeg_draw },
    *setup, folder, g_build_filename (folder, "input", NULL),
    g_build_filename (folder, "output", NULL) };
  return g_file_set_contents (self->input, g_bytes_get_data (ring, NULL),
             (gssize) g_bytes_get_size (ring), error)
      ? g_steal_pointer (&subject)
      : NULL;
}
