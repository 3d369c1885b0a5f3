/* The application outlives kernels that crash a compiler, keep it busy for
 * ever, or divide by zero.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHADE "float shade (Frame in, int c, int x, int y) "
#define INVERT SHADE "{ return 1 - at (in, c, x, y); }"
#define WHITE SHADE "{ return 1; }"
#define RECURSION \
  "int f (int n) { return n < 2 ? n : f (n - 1) + f (n - 2); }" SHADE \
  "{ return f (x & 3); }"

#define GREY 55
#define INVERTED (255 - GREY)

static gchar *folder;

static void
make_folder (void)
{
  folder = g_dir_make_tmp (NULL, NULL);
}

static void
remove_folder (void)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  for (const gchar *name; (name = g_dir_read_name (listing));) {
    g_autofree gchar *path = g_build_filename (folder, name, NULL);

    g_remove (path);
  }
  g_rmdir (folder);
  g_free (folder);
}

static Rig *
new_rig (const gchar *source)
{
  Rig *rig = rig_new ("clkernel");

  g_object_set (rig->element, "source", source, NULL);
  return rig;
}

/* What becomes of a grey frame. */
static gint
shade_of (Rig *rig)
{
  g_autoptr (Picture) input = scene_grey (8, 8, GREY);
  g_autoptr (Picture) output = rig_filter (rig, input);

  return PICTURE_AT (output, 0, 7, 7);
}

static void
load_plugin_by_link (void)
{
  g_autoptr (GstPlugin) known =
      gst_registry_find_plugin (gst_registry_get (), "opencl");
  g_autofree gchar *real =
      g_canonicalize_filename (gst_plugin_get_filename (known), NULL);
  g_autofree gchar *link = g_build_filename (folder, "libgstopencl.so", NULL);

  fail_unless (symlink (real, link) == 0);
  /* GStreamer would leak its record of a plugin that has another path. */
  gst_registry_remove_plugin (gst_registry_get (), known);
  g_autoptr (GstPlugin) loaded = gst_plugin_load_file (link, NULL);
  assert_equals_string (gst_plugin_get_filename (loaded), link);
}

enum {
  PLAINLY,
  /* As servers often do. */
  IGNORING_CHILDREN,
  THROUGH_A_LINK,
  WITH_NO_CACHE,
  ON_ANOTHER_DRIVER,
  N_WAYS
};

/* It is as long as can be, because the whole text must reach the helper. */
GST_START_TEST (recursion_does_not_end_the_application)
{
  g_autofree gchar *source = g_strdup_printf ("%*s", 1 << 20, RECURSION);
  g_autoptr (Picture) input = scene_grey (8, 8, GREY);
  g_autofree gchar *device = NULL;

  /* For the helper, whose crash would become an abort. */
  g_setenv ("ASAN_OPTIONS", "handle_segv=0", TRUE);
  layer_install ();
  if (__i__ == IGNORING_CHILDREN)
    (void) signal (SIGCHLD, SIG_IGN);
  if (__i__ == THROUGH_A_LINK)
    load_plugin_by_link ();
  if (__i__ == WITH_NO_CACHE)
    g_setenv ("POCL_KERNEL_CACHE", "0", TRUE);
  if (__i__ == ON_ANOTHER_DRIVER)
    layer_name_platform ("Imitation");
  g_setenv ("GST_CL_CACHE", "0", TRUE);

  /* Later versions of PoCL have another name. They and others may allow it. */
  g_autoptr (Rig) rig = new_rig (source);
  g_object_get (rig->element, "device-name", &device, NULL);
  if (!g_str_has_prefix (device, "pthread-"))
    return;

  assert_equals_int (
      gst_harness_push (rig->harness, rig_pack (rig, input)), GST_FLOW_ERROR);
  assert_complaint (rig->bus, GST_MESSAGE_ERROR, "calls itself", NULL);
}
GST_END_TEST;

/* A kernel that includes a pipe. Its compiler waits for as long as we write
 * nothing, and our end of the pipe tells when the compiler is gone. */
typedef struct {
  gchar path[256], source[512];
  gint pipe;
} Endless;

static void
endless_init (Endless *endless, guint number)
{
  g_snprintf (endless->path, sizeof endless->path, "%s/%u", folder, number);
  g_snprintf (endless->source, sizeof endless->source,
      "#include \"%s\"\n" WHITE, endless->path);
  endless->pipe = -1;
  fail_unless (mkfifo (endless->path, 0600) == 0);
}

static gboolean
has_begun (Endless *endless)
{
  if (endless->pipe < 0)
    endless->pipe = open (endless->path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
  return endless->pipe >= 0;
}

static gboolean
has_ended (const Endless *endless)
{
  return poll (&(struct pollfd){ endless->pipe }, 1, 0) == 1;
}

static Rig *
new_stuck_rig (Endless *endless)
{
  Rig *rig = new_rig (INVERT);

  shade_of (rig);
  g_object_set (rig->element, "source", endless->source, NULL);
  assert_equals_int (shade_of (rig), INVERTED);
  fail_unless (EVENTUALLY (has_begun (endless)));
  return rig;
}

GST_START_TEST (endless_builds_hold_up_no_other_and_end_when_unwanted)
{
  guint count = MAX (g_get_num_processors (), 2);
  g_autofree Endless *builds = g_new (Endless, count);
  g_autofree Rig **rigs = g_new (Rig *, count);

  for (guint i = 0; i < count; i++) {
    endless_init (&builds[i], i);
    rigs[i] = new_stuck_rig (&builds[i]);
  }

  /* No cache has it. */
  g_autofree gchar *unique = g_uuid_string_random ();
  g_autofree gchar *corrected = g_strconcat (WHITE " // ", unique, NULL);
  g_object_set (rigs[0]->element, "source", corrected, NULL);
  fail_unless (EVENTUALLY (shade_of (rigs[0]) == 255));
  fail_unless (EVENTUALLY (has_ended (&builds[0])));
  fail_if (has_ended (&builds[1]));

  for (guint i = 0; i < count; i++) {
    rig_free (rigs[i]);
    fail_unless (EVENTUALLY (has_ended (&builds[i])));
  }
  fail_unless (EVENTUALLY (
      waitid (P_ALL, 0, &(siginfo_t){ 0 }, WEXITED | WNOHANG | WNOWAIT) < 0));
}
GST_END_TEST;

static gpointer
await_shade (gpointer rig)
{
  return GINT_TO_POINTER (shade_of (rig));
}

GST_START_TEST (a_frame_that_waits_for_an_endless_build_takes_the_correction)
{
  Endless build;

  endless_init (&build, 0);
  g_autoptr (Rig) rig = new_rig (build.source);
  GThread *stream = g_thread_new (NULL, await_shade, rig);

  fail_unless (EVENTUALLY (has_begun (&build)));
  g_object_set (rig->element, "source", INVERT, NULL);
  fail_unless (EVENTUALLY (has_ended (&build)));
  assert_equals_int (GPOINTER_TO_INT (g_thread_join (stream)), INVERTED);
}
GST_END_TEST;

GST_START_TEST (the_helper_ends_with_the_application)
{
  Endless build;

  endless_init (&build, 0);
  pid_t application = fork ();
  if (application == 0) {
    shade_of (new_rig (build.source));
    _Exit (EXIT_FAILURE);
  }

  gboolean began = EVENTUALLY (has_begun (&build));
  kill (application, SIGKILL);
  waitpid (application, NULL, 0);
  fail_unless (began && EVENTUALLY (has_ended (&build)));
}
GST_END_TEST;

static volatile sig_atomic_t n_signals;

static void
count_signal (int number)
{
  n_signals++;
}

static void
divide_by_zero (void)
{
  g_autoptr (Rig) rig =
      new_rig (SHADE "{ int n = in.p[0]; return at (in, c, x / n * n, y); }");

  assert_equals_int (shade_of (rig), GREY);
}

GST_START_TEST (a_division_by_zero_is_not_the_applications)
{
  (void) signal (SIGFPE, count_signal);
  divide_by_zero ();
  assert_equals_int (n_signals, 0);
  (void) raise (SIGFPE);
  assert_equals_int (n_signals, 1);
}
GST_END_TEST;

GST_START_TEST (the_applications_own_signal_still_ends_it)
{
  pid_t application = fork ();
  gint status;

  if (application == 0) {
    (void) signal (SIGFPE, SIG_DFL);
    divide_by_zero ();
    fail_if (g_rmdir (folder));
    (void) raise (SIGFPE);
    _Exit (EXIT_SUCCESS);
  }

  waitpid (application, &status, 0);
  fail_unless (WIFSIGNALED (status) && WTERMSIG (status) == SIGFPE);
  fail_if (g_mkdir (folder, 0700), "it did not outlive the kernel");
}
GST_END_TEST;

static Suite *
shielding_suite (void)
{
  Suite *suite = suite_create ("shielding");
  TCase *tcase = suite_add_case (suite, "shielding");

  tcase_add_checked_fixture (tcase, make_folder, remove_folder);
  tcase_add_loop_test (
      tcase, recursion_does_not_end_the_application, 0, N_WAYS);
  tcase_add_test (tcase, endless_builds_hold_up_no_other_and_end_when_unwanted);
  tcase_add_test (
      tcase, a_frame_that_waits_for_an_endless_build_takes_the_correction);
  tcase_add_test (tcase, the_helper_ends_with_the_application);
  tcase_add_test (tcase, a_division_by_zero_is_not_the_applications);
  tcase_add_test (tcase, the_applications_own_signal_still_ends_it);
  return suite;
}

GST_CHECK_MAIN (shielding);
