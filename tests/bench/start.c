/* The time from making the elements to reading their first frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "start.h"

#include "pixels.h"

gboolean
start_print (const Setup *setup, GError **error)
{
  gdouble start = bench_now ();
  g_autoptr (Stream) stream = stream_new (setup, error);

  if (!stream || !stream_push (stream, 1, error))
    return FALSE;
  g_print ("%.6f\n", bench_now () - start);
  return pixels_check (stream, error);
}

static gboolean
time_process (const Setup *setup, const gchar *option, gchar **environment,
    gdouble *seconds, GError **error)
{
  g_autofree gchar *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree gchar *size =
      g_strdup_printf ("%dx%d", setup->width, setup->height);
  const gchar *argv[] = { program, option, "--filter", setup->filter,
    "--format", gst_video_format_to_string (setup->format), "--size", size,
    NULL };
  g_autofree gchar *output = NULL;
  g_autofree gchar *complaint = NULL;
  gint status;

  if (!g_spawn_sync (NULL, (gchar **) argv, environment, G_SPAWN_DEFAULT, NULL,
          NULL, &output, &complaint, &status, error))
    return FALSE;
  if (status != 0)
    bench_fail (error, FAILED, "in a new process: %s", g_strchomp (complaint));
  *seconds = g_ascii_strtod (output, NULL);
  return status == 0;
}

gboolean
start_measure (const Setup *setup, const StartPair *pair, gdouble seconds[2],
    GError **error)
{
  static const gchar *const cache_variables[] = { "POCL_CACHE_DIR",
    "CUDA_CACHE_PATH", "MESA_SHADER_CACHE_DIR", "XDG_CACHE_HOME" };
  g_autofree gchar *caches = g_dir_make_tmp ("gst-cl-bench-XXXXXX", error);
  g_auto (GStrv) environment = g_get_environ ();
  gchar *removal[] = { "rm", "-r", "--", caches, NULL };
  gboolean done = TRUE;

  if (!caches)
    return FALSE;
  for (guint run = 0; done && run < 2; run++) {
    g_autofree gchar *cache = g_strdup_printf ("%s/%u", caches, run);

    g_mkdir_with_parents (cache, 0700);
    for (gsize i = 0;
         run < pair->cold_starts && i < G_N_ELEMENTS (cache_variables); i++)
      environment =
          g_environ_setenv (environment, cache_variables[i], cache, TRUE);
    done = time_process (
        setup, pair->options[run], environment, &seconds[run], error);
  }
  g_spawn_sync (NULL, removal, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
      NULL, NULL, NULL);
  return done;
}
