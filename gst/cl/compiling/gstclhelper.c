/* Runs gst-cl-compile, which builds programs into a cache in its own process.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclhelper.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define POLL_MS 20
/* For a helper's status, in an application that reaps all children. */
#define UNKNOWN_STATUS (-1)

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
  g_autofree gchar *real = path ? realpath (path, NULL) : NULL;
  g_autofree gchar *folder = real ? g_path_get_dirname (real) : NULL;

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
          G_SPAWN_STDOUT_TO_DEV_NULL,
      NULL, NULL, &pid, ends[1], -1, ends[1], NULL);
  close (ends[1]);
  if (started)
    return g_memdup2 (&(Helper){ pid, ends[0] }, sizeof (Helper));
  close (ends[0]);
  return NULL;
}

/* Ends any build too. Returns the status of waitpid (), or UNKNOWN_STATUS. */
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

  return ended < 0 ? UNKNOWN_STATUS : status;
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

/* Fills @answer with what the driver printed, a zero, the verdict and a zero.
 * Returns the verdict, or NULL if none came. */
static const gchar *
receive_verdict (const Helper *helper, GString *answer, const gint *is_unwanted)
{
  gchar bytes[4096];

  while (!g_atomic_int_get (is_unwanted)) {
    if (poll (&(struct pollfd){ helper->socket, POLLIN }, 1, POLL_MS) <= 0)
      continue;

    gssize received = recv (helper->socket, bytes, sizeof bytes, MSG_DONTWAIT);
    if (received <= 0)
      break;
    g_string_append_len (answer, bytes, received);

    const gchar *verdict = answer->str + strlen (answer->str) + 1;
    const gchar *end = answer->str + answer->len;
    if (verdict < end && verdict + strlen (verdict) < end)
      return verdict;
  }
  return NULL;
}

static void
explain_end (const GstClRecipe *recipe, gint status, const gchar *last_words,
    GError **error)
{
  g_autofree gchar *words = g_utf8_make_valid (last_words, -1);
  gint killer =
      status != UNKNOWN_STATUS && WIFSIGNALED (status) ? WTERMSIG (status) : 0;

  if (killer == SIGKILL) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_NO_MEMORY,
        "The compiler was killed, probably for want of memory. Free some%s.",
        recipe->by_user ? ", or simplify the kernel" : "");
  } else if (recipe->by_user) {
    /* Recursion overflows its stack. Other ends may be the driver's fault. */
    gboolean overflowed = killer == SIGSEGV || status == UNKNOWN_STATUS;

    g_set_error (error, GST_CL_ERROR,
        overflowed ? GST_CL_ERROR_SETTINGS : GST_CL_ERROR_BUILD,
        "The compiler crashed on the kernel. See that no function calls "
        "itself, which OpenCL forbids.\n%s",
        words);
  } else {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_BUILD,
        "The compiler gave up in mid-build. Update the driver, or choose "
        "another device with the \"device\" property.\n%s",
        words);
  }
}

/* Leaves *@helper NULL if it has ended. */
static gboolean
run_job (Helper **helper, const GstClRecipe *recipe, const gchar *device,
    const gint *is_unwanted, GError **error)
{
  g_autoptr (GString) answer = g_string_new (NULL);

  /* If it has ended already, its last words are still to be read. */
  if (!(send_text (*helper, device) &&
          send_text (*helper, recipe->by_user ? "user" : "") &&
          send_text (*helper, recipe->options) &&
          send_text (*helper, recipe->text)))
    shutdown ((*helper)->socket, SHUT_WR);

  const gchar *verdict = receive_verdict (*helper, answer, is_unwanted);
  if (!verdict) {
    explain_end (
        recipe, helper_end (g_steal_pointer (helper)), answer->str, error);
  } else if (*verdict) {
    g_set_error_literal (error, GST_CL_ERROR, *verdict - '0', verdict + 1);
  }
  return verdict && !*verdict;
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

gboolean
gst_cl_helper_build (const GstClRecipe *recipe, const gchar *device,
    const gint *is_unwanted, GError **error)
{
  /* A user's build may never end, and would then keep its place. */
  gboolean takes_place = !recipe->by_user;

  if (!helper_path)
    return TRUE;

  Helper *helper = takes_place ? take_place () : NULL;
  if (!helper)
    helper = helper_start ();
  gboolean passed =
      !helper || run_job (&helper, recipe, device, is_unwanted, error);

  if (takes_place)
    free_place (&helper);
  g_clear_pointer (&helper, helper_end);
  return passed;
}
