/* Runs gst-cl-compile, which builds programs into a cache in its own process.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclhelper.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
  GPid pid;
  gint socket;
} Helper;

static gchar *helper_path;

/* A compiler takes a core and some 200 MB, so there is one place for each core.
 * It also takes half a second to start, so one that has finished goes to a
 * build that waits for a place. */
static GMutex lock;
static GCond place_freed;
static guint taken_places, waiting_builds;
static GQueue spare_helpers;

void
gst_cl_helper_set_plugin_path (const gchar *path)
{
  g_autofree gchar *folder = path ? g_path_get_dirname (path) : NULL;

  if (folder && !helper_path)
    helper_path = g_build_filename (folder, "gst-cl-compile", NULL);
}

/* Returns NULL on failure. */
static Helper *
helper_start (void)
{
  gchar *arguments[] = { helper_path, NULL };
  gint ends[2];
  GPid pid;

  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return NULL;

  /* To close descriptors GLib would fork, which pauses a large process. */
  gboolean started = g_spawn_async_with_fds (NULL, arguments, NULL,
      G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
          G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
      NULL, NULL, &pid, ends[1], -1, -1, NULL);
  close (ends[1]);
  if (started)
    return g_memdup2 (&(Helper){ pid, ends[0] }, sizeof (Helper));
  close (ends[0]);
  return NULL;
}

/* Returns what gst_cl_helper_run () does. */
static gint
helper_end (Helper *helper)
{
  gint status;
  GPid ended;

  /* Closing is not enough if the application has forked. */
  shutdown (helper->socket, SHUT_RDWR);
  close (helper->socket);
  do
    ended = waitpid (helper->pid, &status, 0);
  while (ended < 0 && errno == EINTR);
  g_free (helper);

  if (ended < 0)
    return GST_CL_HELPER_UNKNOWN_END;
  return WIFSIGNALED (status) ? WTERMSIG (status) : 0;
}

static gboolean
send_text (const Helper *helper, const gchar *text)
{
  for (const gchar *end = text + strlen (text) + 1; text < end;) {
    gssize sent = send (helper->socket, text, end - text, MSG_NOSIGNAL);

    if (sent < 0 && errno != EINTR)
      return FALSE;
    text += MAX (sent, 0);
  }
  return TRUE;
}

static gboolean
receive_answer (const Helper *helper)
{
  gssize received;
  gchar answer;

  do
    received = recv (helper->socket, &answer, 1, 0);
  while (received < 0 && errno == EINTR);
  return received == 1;
}

/* Returns the helper that comes with the place, or NULL. */
static Helper *
take_place (void)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&lock);

  waiting_builds++;
  while (taken_places >= g_get_num_processors ())
    g_cond_wait (&place_freed, &lock);
  waiting_builds--;
  taken_places++;
  return g_queue_pop_head (&spare_helpers);
}

/* Takes *@helper if another build will. */
static void
free_place (Helper **helper)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&lock);

  if (*helper && waiting_builds > spare_helpers.length)
    g_queue_push_tail (&spare_helpers, g_steal_pointer (helper));
  taken_places--;
  g_cond_broadcast (&place_freed);
}

gint
gst_cl_helper_run (const GstClRecipe *recipe, const gchar *device)
{
  gint ending = 0;

  if (!helper_path)
    return 0;

  Helper *helper = take_place ();
  if (!helper)
    helper = helper_start ();
  if (helper &&
      !(send_text (helper, device) && send_text (helper, recipe->options) &&
          send_text (helper, recipe->text) && receive_answer (helper)))
    ending = helper_end (g_steal_pointer (&helper));

  free_place (&helper);
  g_clear_pointer (&helper, helper_end);
  return ending;
}
