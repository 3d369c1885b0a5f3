/* Runs gst-cl-compile, which builds a program into a cache in its own process.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclhelper.h"

#include <string.h>
#include <sys/wait.h>

/* Linux takes no variable of more than 128 KiB. */
#define PIECE_BYTES 65536

static gchar *helper_path;

/* A compiler takes a core and some 200 MB. */
static GMutex lock;
static GCond helper_ended;
static guint running_helpers;

void
gst_cl_helper_set_plugin_path (const gchar *path)
{
  g_autofree gchar *folder = path ? g_path_get_dirname (path) : NULL;

  if (folder && !helper_path)
    helper_path = g_build_filename (folder, "gst-cl-compile", NULL);
}

static void
count_helpers (gint change)
{
  g_mutex_lock (&lock);
  while (running_helpers + change > g_get_num_processors ())
    g_cond_wait (&helper_ended, &lock);
  running_helpers += change;
  g_cond_broadcast (&helper_ended);
  g_mutex_unlock (&lock);
}

static GStrv
put_in_environment (const gchar *text)
{
  GStrv environment = g_get_environ ();
  gsize length = strlen (text);

  /* An empty piece ends them. */
  for (gsize i = 0; i * PIECE_BYTES < length + PIECE_BYTES; i++) {
    g_autofree gchar *name = g_strdup_printf (GST_CL_HELPER_PIECE, (guint) i);
    g_autofree gchar *piece =
        g_strndup (text + MIN (i * PIECE_BYTES, length), PIECE_BYTES);

    environment = g_environ_setenv (environment, name, piece, TRUE);
  }
  return environment;
}

gint
gst_cl_helper_run (const GstClRecipe *recipe, const gchar *device)
{
  const gchar *arguments[] = { helper_path, device, recipe->options, NULL };
  gint status = 0;

  if (!helper_path)
    return 0;

  /* To close descriptors GLib would fork, which pauses a large process. */
  g_auto (GStrv) environment = put_in_environment (recipe->text);
  count_helpers (1);
  g_spawn_sync (NULL, (GStrv) arguments, environment,
      G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_STDOUT_TO_DEV_NULL |
          G_SPAWN_STDERR_TO_DEV_NULL,
      NULL, NULL, NULL, NULL, &status, NULL);
  count_helpers (-1);
  return WIFSIGNALED (status) ? WTERMSIG (status) : 0;
}
