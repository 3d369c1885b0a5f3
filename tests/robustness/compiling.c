/* The compiler holds up nobody, and its caches are never in the way.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

#define SKIPPED 77

/* Takes the place of the user's cache folder. */
static gchar *home;

static void
remove_tree (const gchar *path)
{
  const gchar *command[] = { "rm", "-rf", path, NULL };

  g_spawn_sync (NULL, (GStrv) command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
      NULL, NULL, NULL, NULL);
}

static gchar *
new_path (const gchar *name)
{
  gchar *path = g_build_filename (home, name, NULL);

  remove_tree (path);
  return path;
}

static void
filter_a_frame (const gchar *filter)
{
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 20, 10, 1);
  g_autoptr (Rig) rig = rig_new ("%s", filter);

  rig_check (rig, input);
}

/* Returns how many programs came from binaries. */
static gint
start_on (const LayerDevice *device)
{
  gint before = layer_count_loaded_binaries ();

  imitate (device, 1);
  filter_a_frame ("clbilateral");
  return layer_count_loaded_binaries () - before;
}

/* clbilateral's and the base class's. */
#define N_PROGRAMS 2

static const LayerDevice cacheless = { "cacheless", .driver_version = "1" };

static gchar *
imitate_cacheless_driver (void)
{
  layer_name_platform ("Imitation");
  layer_imitate_binaries ();
  return new_path ("gst-opencl");
}

static GPtrArray *
list_files (const gchar *folder)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  for (const gchar *name; listing && (name = g_dir_read_name (listing));)
    g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  return paths;
}

GST_START_TEST (a_binary_serves_only_the_same_device_driver_and_options)
{
  static const LayerDevice others[] = { { "other", .driver_version = "1" },
    { "cacheless", .driver_version = "2" },
    { "cacheless", .driver_version = "1", .max_group_size = 32 } };
  g_autofree gchar *folder G_GNUC_UNUSED = imitate_cacheless_driver ();

  assert_equals_int (start_on (&cacheless), 0);
  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    assert_equals_int (start_on (&others[i]), 0);
  assert_equals_int (start_on (&cacheless), N_PROGRAMS);

  /* Only the base class's text is the same. */
  gint before = layer_count_loaded_binaries ();
  filter_a_frame ("cldilate");
  assert_equals_int (layer_count_loaded_binaries () - before, 1);
}
GST_END_TEST;

enum {
  CUT_SHORT,
  FLIPPED,
  EMPTIED,
  SWAPPED,
  A_PIPE,
  N_DAMAGES
};

static void
damage (const gchar *path, gint how)
{
  g_autofree gchar *contents = NULL;
  gsize size;

  fail_unless (g_file_get_contents (path, &contents, &size, NULL));
  contents[size - 9] = (gchar) (contents[size - 9] ^ (how == FLIPPED));
  size = how == EMPTIED ? 0 : size - (how == CUT_SHORT);
  fail_unless (g_file_set_contents (path, contents, (gssize) size, NULL));
  if (how == A_PIPE)
    fail_unless (g_unlink (path) == 0 && mkfifo (path, 0600) == 0);
}

GST_START_TEST (a_damaged_or_foreign_binary_is_built_again)
{
  g_autofree gchar *folder = imitate_cacheless_driver ();
  g_autofree gchar *aside = new_path ("aside");

  start_on (&cacheless);
  for (gint how = 0; how < N_DAMAGES; how++) {
    g_autoptr (GPtrArray) files = list_files (folder);

    assert_equals_int (files->len, N_PROGRAMS);
    damage (files->pdata[0], how);
    damage (files->pdata[1], how);
    if (how == SWAPPED) {
      fail_if (g_rename (files->pdata[0], aside) ||
          g_rename (files->pdata[1], files->pdata[0]) ||
          g_rename (aside, files->pdata[1]));
    }
    assert_equals_int (start_on (&cacheless), 0);
    assert_equals_int (start_on (&cacheless), N_PROGRAMS);
  }
}
GST_END_TEST;

GST_START_TEST (a_cache_that_is_off_or_unwritable_is_no_error)
{
  g_autofree gchar *folder = imitate_cacheless_driver ();

  g_setenv ("GST_CL_CACHE", "0", TRUE);
  start_on (&cacheless);
  fail_if (g_file_test (folder, G_FILE_TEST_EXISTS));

  /* Permissions would not stop root. */
  g_unsetenv ("GST_CL_CACHE");
  fail_unless (g_file_set_contents (folder, "in the way", -1, NULL));
  assert_equals_int (start_on (&cacheless) + start_on (&cacheless), 0);
}
GST_END_TEST;

GST_START_TEST (the_cache_drops_what_was_used_longest_ago)
{
  g_autofree gchar *folder = imitate_cacheless_driver ();
  gchar *paths[3];

  g_mkdir (folder, 0700);
  for (gint i = 0; i < 3; i++) {
    paths[i] = g_strdup_printf ("%s/%d", folder, i);
    fail_if (!g_file_set_contents (paths[i], "", 0, NULL) ||
        truncate (paths[i], 50 << 20) ||
        g_utime (paths[i], &(struct utimbuf){ 1000 + i, 1000 + i }));
  }
  start_on (&cacheless);
  for (gint i = 0; i < 3; i++) {
    assert_equals_int (g_file_test (paths[i], G_FILE_TEST_EXISTS), i > 0);
    g_free (paths[i]);
  }
  assert_equals_int (start_on (&cacheless), N_PROGRAMS);
}
GST_END_TEST;

/* Each build outlasts the test, so waiting for one would be a hang. */
GST_START_TEST (neither_a_stop_nor_a_neighbour_waits_for_a_build)
{
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 20, 10, 1);
  g_autoptr (App) app = app_new (SOURCE
      " ! " SMALL ("GRAY8") " ! identity drop-allocation=%d ! clbilateral ! "
                            "queue ! clmean ! fakesink",
      __i__);

  layer_install ();
  g_autoptr (Rig) neighbour = rig_new ("cldilate");
  rig_check (neighbour, input);

  layer_slow_builds (G_TIME_SPAN_HOUR);
  gst_element_set_state (app->pipeline, GST_STATE_PLAYING);
  fail_unless (EVENTUALLY (layer_count_slowed_builds () > 0));
  rig_check (neighbour, input);
  filter_a_frame ("cldilate");
  app_set_state (app, GST_STATE_NULL);

  /* exit () would wait for those builds. */
  _Exit (EXIT_SUCCESS);
}
GST_END_TEST;

static void
fail_if_a_build_runs (void)
{
  _Exit (layer_count_slowed_builds () > 0 ? EXIT_FAILURE : EXIT_SUCCESS);
}

/* The handler stands for a destructor that LLVM registers in mid-build. */
GST_START_TEST (an_exit_lets_the_driver_finish_its_build)
{
  g_autoptr (App) app =
      app_new (SOURCE " ! " SMALL ("GRAY8") " ! clbilateral ! fakesink");

  layer_install ();

  layer_slow_builds (G_USEC_PER_SEC / 2);
  gst_element_set_state (app->pipeline, GST_STATE_PLAYING);
  fail_unless (EVENTUALLY (layer_count_slowed_builds () > 0));
  (void) atexit (fail_if_a_build_runs);
  exit (EXIT_FAILURE);
}
GST_END_TEST;

GST_START_TEST (a_live_stream_builds_the_other_modes_before_they_are_needed)
{
  static const gchar *const modes[] = { "mode=time", "mode=row", "mode=channel",
    "mode=box", "mode=gaussian" };
  /* The resampler has two more programs, the base class one, and so has a box
   * that alpha weighs. */
  gint programs = (gint) G_N_ELEMENTS (modes) + 3 + __i__;
  /* A GPU's large boxes are apart. */
  programs += strstr (g_getenv ("GST_CL_FORCE") ?: "", "gpu-kernels") != NULL;
  g_autoptr (Picture) input = picture_new_noise (
      __i__ ? GST_VIDEO_FORMAT_A420 : GST_VIDEO_FORMAT_GRAY8, 20, 10, 1);

  layer_install ();
  g_autoptr (Rig) rig = rig_new ("clmean mode=time");
  gst_harness_set_live (rig->harness, TRUE);
  fail_unless (
      EVENTUALLY ((rig_check (rig, input), layer_count_builds () >= programs)));
  gint builds = layer_count_builds ();
  for (gsize i = 0; i < G_N_ELEMENTS (modes); i++) {
    rig_set (rig, modes[i]);
    rig_check (rig, input);
  }
  assert_equals_int (layer_count_builds (), builds);
}
GST_END_TEST;

/* Returns NULL on any other driver. */
static Rig *
start_on_cold_pocl (const gchar *folder)
{
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 20, 10, 1);

  g_setenv ("POCL_CACHE_DIR", folder, TRUE);
  g_autoptr (Rig) rig = rig_new ("clmean mode=channel");
  if (!rig_is_on_pocl (rig))
    return NULL;

  rig_check (rig, input);
  return g_steal_pointer (&rig);
}

GST_START_TEST (
    pocl_goes_on_when_its_cache_is_deleted_and_is_named_when_that_fails)
{
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 20, 10, 1);
  g_autofree gchar *folder = new_path ("pocl");
  g_autoptr (Rig) rig = start_on_cold_pocl (folder);

  if (!rig)
    return;

  remove_tree (folder);
  rig_set (rig, "mode=time");
  rig_check (rig, input);

  remove_tree (folder);
  fail_unless (g_file_set_contents (folder, "in the way", -1, NULL));
  rig_set (rig, "mode=box");
  assert_equals_int (
      gst_harness_push (rig->harness, rig_pack (rig, input)), GST_FLOW_ERROR);
  assert_complaint (rig->bus, GST_MESSAGE_ERROR, "cache folder", folder, NULL);
}
GST_END_TEST;

/* It does so when it cannot link, for want of room or of a linker. */
GST_START_TEST (an_abort_of_the_compiler_is_one_error)
{
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 20, 10, 1);
  g_autofree gchar *folder = new_path ("pocl");
  g_autoptr (Rig) rig = start_on_cold_pocl (folder);

  if (!rig)
    return;

  g_setenv ("PATH", home, TRUE);
  rig_set (rig, "mode=time");
  GstFlowReturn flow = gst_harness_push (rig->harness, rig_pack (rig, input));

  /* Some builds of PoCL have a linker of their own. */
  if (flow != GST_FLOW_OK)
    assert_complaint (rig->bus, GST_MESSAGE_ERROR, "\"ld\"", NULL);
}
GST_END_TEST;

/* Starts the base class's program on the PoCL cache in @folder, in a process of
 * its own that can write no file larger than @room. Returns FALSE on any other
 * driver. */
static gboolean
start_afresh (const gchar *folder, rlim_t room, GstFlowReturn expected)
{
  pid_t child = fork ();
  gint status;

  if (child == 0) {
    g_autoptr (Picture) input = scene_grey (8, 8, 0);

    g_setenv ("POCL_CACHE_DIR", folder, TRUE);
    Rig *rig = rig_new ("clkernel");
    if (!rig_is_on_pocl (rig))
      _Exit (SKIPPED);

    (void) signal (SIGXFSZ, SIG_IGN);
    setrlimit (RLIMIT_FSIZE, &(struct rlimit){ room, room });
    assert_equals_int (
        gst_harness_push (rig->harness, rig_pack (rig, input)), expected);
    if (expected == GST_FLOW_ERROR)
      assert_complaint (rig->bus, GST_MESSAGE_ERROR, folder, "room", NULL);
    _Exit (EXIT_SUCCESS);
  }

  fail_unless (waitpid (child, &status, 0) == child && WIFEXITED (status));
  if (WEXITSTATUS (status) == SKIPPED)
    return FALSE;
  assert_equals_int (WEXITSTATUS (status), EXIT_SUCCESS);
  return TRUE;
}

/* PoCL writes files even for a program that it has. */
GST_START_TEST (a_full_disk_is_one_error_whether_the_cache_is_cold_or_warm)
{
  g_autofree gchar *folder = new_path ("pocl");

  if (start_afresh (folder, 64 << 10, GST_FLOW_ERROR)) {
    start_afresh (folder, RLIM_INFINITY, GST_FLOW_OK);
    start_afresh (folder, 64 << 10, GST_FLOW_ERROR);
  }
}
GST_END_TEST;

/* Returns how many files it has cut. */
static gint
cut_in_half (const gchar *path, const gchar *ending)
{
  g_autoptr (GPtrArray) files = list_files (path);
  GStatBuf file;
  gint count = 0;

  for (guint i = 0; i < files->len; i++)
    count += cut_in_half (files->pdata[i], ending);
  return count +
      (g_str_has_suffix (path, ending) && g_stat (path, &file) == 0 &&
          truncate (path, file.st_size / 2) == 0);
}

GST_START_TEST (pocls_damaged_files_are_built_again_or_their_folder_is_named)
{
  g_autofree gchar *folder = new_path ("pocl");
  g_autofree gchar *lists = g_build_filename (folder, "gst-opencl", NULL);

  if (!start_afresh (folder, RLIM_INFINITY, GST_FLOW_OK))
    return;

  fail_unless (cut_in_half (folder, ".so") > 0);
  start_afresh (folder, RLIM_INFINITY, GST_FLOW_OK);
  fail_unless (cut_in_half (folder, "program.bc") > 0);
  start_afresh (folder, RLIM_INFINITY, GST_FLOW_OK);

  fail_unless (cut_in_half (folder, ".so") > 0 && cut_in_half (lists, "") > 0);
  start_afresh (folder, RLIM_INFINITY, GST_FLOW_ERROR);
}
GST_END_TEST;

static Suite *
compiling_suite (void)
{
  Suite *suite = suite_create ("compiling");
  TCase *tcase = suite_add_case (suite, "compiling");

  tcase_add_test (
      tcase, a_binary_serves_only_the_same_device_driver_and_options);
  tcase_add_test (tcase, a_damaged_or_foreign_binary_is_built_again);
  tcase_add_test (tcase, a_cache_that_is_off_or_unwritable_is_no_error);
  tcase_add_test (tcase, the_cache_drops_what_was_used_longest_ago);
  tcase_add_loop_test (
      tcase, neither_a_stop_nor_a_neighbour_waits_for_a_build, 0, 2);
  tcase_add_test (tcase, an_exit_lets_the_driver_finish_its_build);
  tcase_add_loop_test (
      tcase, a_live_stream_builds_the_other_modes_before_they_are_needed, 0, 2);
  tcase_add_test (tcase,
      pocl_goes_on_when_its_cache_is_deleted_and_is_named_when_that_fails);
  tcase_add_test (tcase, an_abort_of_the_compiler_is_one_error);
  tcase_add_test (
      tcase, a_full_disk_is_one_error_whether_the_cache_is_cold_or_warm);
  tcase_add_test (
      tcase, pocls_damaged_files_are_built_again_or_their_folder_is_named);
  return suite;
}

int
main (int argc, char **argv)
{
  const gchar *cache = g_getenv ("XDG_CACHE_HOME");
  g_autofree gchar *pocl_cache = cache
      ? g_build_filename (cache, "pocl", "kcache", NULL)
      : g_build_filename (g_get_home_dir (), ".cache", "pocl", "kcache", NULL);

  /* PoCL keeps the cache that it has. */
  home = g_dir_make_tmp (NULL, NULL);
  g_setenv ("POCL_CACHE_DIR", pocl_cache, FALSE);
  g_setenv ("XDG_CACHE_HOME", home, TRUE);
  g_unsetenv ("GST_CL_CACHE");

  gst_check_init (&argc, &argv);
  gint failures =
      gst_check_run_suite (compiling_suite (), "compiling", __FILE__);
  remove_tree (home);
  return failures;
}
