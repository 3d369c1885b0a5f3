/* The host process is left as it was, and nothing grows with time.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define _GNU_SOURCE

#include "app.h"
#include "layer/layer.h"
#include "usage.h"

#include <link.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void
ignore_signal (int number)
{
}

static gchar *
describe_process (void)
{
  GString *text = g_string_new (setlocale (LC_ALL, NULL));
  g_auto (GStrv) environment = g_get_environ ();
  sigset_t blocked;
  stack_t stack;

  sigaltstack (NULL, &stack);
  g_string_append_printf (text, "\nsignal stack: %p", stack.ss_sp);
  pthread_sigmask (SIG_BLOCK, NULL, &blocked);
  for (gint number = 1; number < NSIG; number++) {
    struct sigaction action;

    if (sigaction (number, NULL, &action) == 0) {
      g_string_append_printf (text, "\nsignal %d: %p, blocked %d", number,
          (gpointer) action.sa_handler, sigismember (&blocked, number));
    }
  }
  for (GStrv entry = environment; *entry; entry++)
    g_string_append_printf (text, "\n%s", *entry);
  return g_string_free (text, FALSE);
}

static void
assert_process_is (const gchar *before)
{
  g_autofree gchar *after = describe_process ();
  gsize same = 0;

  for (gsize i = 0; before[i] && before[i] == after[i]; i++) {
    if (before[i] == '\n')
      same = i + 1;
  }
  fail_unless (g_str_equal (before, after), "'%.80s' has become '%.80s'",
      before + same, after + same);
}

GST_START_TEST (signals_locale_and_environment_stay_and_nothing_is_printed)
{
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 20, 10, 1);
  FILE *output = tmpfile ();
  gint out = dup (STDOUT_FILENO), err = dup (STDERR_FILENO);
  struct stat printed;

  /* The compiler must really run. */
  g_setenv ("POCL_KERNEL_CACHE", "0", TRUE);
  g_setenv ("CUDA_CACHE_DISABLE", "1", TRUE);
  (void) setlocale (LC_ALL, "C.UTF-8");
  (void) signal (SIGUSR1, ignore_signal);
  (void) signal (SIGINT, ignore_signal);
  gst_debug_set_active (FALSE);
  (void) fflush (NULL);
  dup2 (fileno (output), STDOUT_FILENO);
  dup2 (fileno (output), STDERR_FILENO);

  g_autofree gchar *before = describe_process ();
  Rig *rig = rig_new ("clmean mode=time");
  rig_check (rig, input);
  assert_process_is (before);
  rig_free (rig);
  assert_process_is (before);

  (void) fflush (NULL);
  dup2 (out, STDOUT_FILENO);
  dup2 (err, STDERR_FILENO);
  fstat (fileno (output), &printed);
  assert_equals_int64 (printed.st_size, 0);
  (void) fclose (output);
}
GST_END_TEST;

/* As if another thread did this while the device opens. */
static void
set_handler (void)
{
  (void) signal (SIGUSR2, ignore_signal);
}

GST_START_TEST (a_handler_that_is_set_while_a_second_element_starts_stays)
{
  layer_install ();
  g_autoptr (Rig) first G_GNUC_UNUSED = rig_new ("cldilate");

  layer_call_at_listing (set_handler);
  rig_free (rig_new ("cldilate"));
  fail_unless (signal (SIGUSR2, SIG_DFL) == ignore_signal);
}
GST_END_TEST;

static gpointer
run_flat_pipeline (gpointer data)
{
  const guint8 level = GPOINTER_TO_INT (data);
  g_autoptr (Picture) flat = scene_grey (50, 38, level);
  g_autoptr (Rig) rig = rig_new ("%s", filters_chain (KEEPS_FLAT));

  for (gint i = 0; i < 200; i++) {
    rig->pooled = i % 2;
    rig_expect (rig, flat, flat, 0);
  }
  return NULL;
}

GST_START_TEST (four_pipelines_start_at_once_and_do_not_mix)
{
  GThread *threads[4];

  for (gint i = 0; i < 4; i++) {
    threads[i] =
        g_thread_new (NULL, run_flat_pipeline, GINT_TO_POINTER (10 + 50 * i));
  }
  for (gint i = 0; i < 4; i++)
    g_thread_join (threads[i]);
}
GST_END_TEST;

/* GLib keeps a few idle threads, and a few frames may be unfinished. */
static void
assert_level (Usage before, Usage after, gint64 heap_bytes, gint opencl_objects)
{
  fail_unless (after.heap_bytes - before.heap_bytes <= heap_bytes &&
          after.threads - before.threads <= 3 &&
          after.descriptors <= before.descriptors &&
          after.opencl_objects - before.opencl_objects <= opencl_objects,
      "gained %" G_GINT64_FORMAT " bytes, %d threads, %d descriptors and %d "
      "OpenCL objects",
      after.heap_bytes - before.heap_bytes, after.threads - before.threads,
      after.descriptors - before.descriptors,
      after.opencl_objects - before.opencl_objects);
}

static void
filter_frames (Rig *rig, gint count)
{
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 8, 2, 1);

  for (gint i = 0; i < count; i++) {
    rig->pooled = i % 2;
    picture_unref (rig_filter (rig, input));
  }
}

/* The device does so when an allocation fails, in any element. */
static void
free_idle_storage (void)
{
  g_autoptr (Picture) large = scene_grey (256, 256, 0);
  g_autoptr (Rig) rig = rig_new ("cldilate");
  GstBuffer *buffer = rig_pack (rig, large);

  layer_limit_bytes (0);
  assert_equals_int (gst_harness_push (rig->harness, buffer), GST_FLOW_ERROR);
  layer_limit_bytes (G_MAXINT64);
}

/* PoCL's buffers are on the heap, and how many a stream's results take depends
 * on the threads' timing. So this is the least that a few frames need, with no
 * storage idle. It does not flush, which could free what has piled up. */
static Usage
measure_least (Rig *rig)
{
  Usage least = { G_MAXINT64 };

  for (gint i = 0; i < 8; i++) {
    filter_frames (rig, 2);
    free_idle_storage ();

    Usage now = usage_measure ();
    if (now.heap_bytes < least.heap_bytes)
      least = now;
  }
  return least;
}

GST_START_TEST (ten_thousand_frames_leak_nothing)
{
  const gint stretches = 9, frames = 1000;
  /* The smallest allocation, lost at each frame, would be twice this. */
  const gint64 bytes_a_frame = 16;
  gint growing = 0;

  layer_install ();
  g_autoptr (Rig) rig = rig_new ("%s", filters_chain (TYPICAL | OWN_STATE));
  gst_bus_set_flushing (rig->bus, TRUE);
  filter_frames (rig, frames);

  Usage warm = measure_least (rig), last = warm;
  for (gint i = 0; i < stretches; i++) {
    gint64 before = last.heap_bytes;

    filter_frames (rig, frames);
    last = measure_least (rig);
    growing += last.heap_bytes - before > bytes_a_frame * frames;
  }

  /* Whatever else is freed meanwhile could hide a leak in the sum. */
  fail_unless (growing <= stretches / 2, "%d stretches grew", growing);
  fail_unless (warm.opencl_objects > 0);
  assert_level (warm, last, bytes_a_frame * stretches * frames, 20);
}
GST_END_TEST;

static void
restart (App *app, gint count)
{
  for (gint i = 0; i < count; i++) {
    app_play_to_end (app);
    app_set_state (app, i % 2 ? GST_STATE_NULL : GST_STATE_READY);
    assert_equals_int (layer_count_objects (), 0);
  }
}

GST_START_TEST (a_hundred_restarts_leak_nothing)
{
  g_autoptr (App) app =
      app_new (SOURCE " num-buffers=3 ! " SMALL ("GRAY8") " ! %s ! fakesink",
          filters_chain (TYPICAL | OWN_STATE));

  layer_install ();
  layer_reuse_builds ();
  /* The builds' threads would add arenas, whose own bytes count as used. */
  mallopt (M_ARENA_MAX, 1);
  restart (app, 20);
  Usage warm = usage_measure ();
  restart (app, 100);
  assert_level (warm, usage_measure (), 32 << 10, 0);
}
GST_END_TEST;

/* Here the driver really closes and opens, and its compiler's heap varies. */
GST_START_TEST (reopening_the_device_gains_no_thread_or_descriptor)
{
  g_autoptr (App) app = app_new (
      SOURCE " num-buffers=3 ! " SMALL ("GRAY8") " ! clbilateral ! fakesink");

  layer_install ();
  restart (app, 2);
  Usage warm = usage_measure ();
  restart (app, 6);
  assert_level (warm, usage_measure (), 4 << 20, 0);
}
GST_END_TEST;

static int
read_load_count (struct dl_phdr_info *info, size_t size, void *count)
{
  *(guint64 *) count = info->dlpi_adds;
  return 1;
}

/* PoCL compiles at a launch too, and then loads the result as a library. */
static guint64
count_compiles (void)
{
  guint64 libraries = 0;

  dl_iterate_phdr (read_load_count, &libraries);
  return libraries + layer_count_builds ();
}

GST_START_TEST (nothing_is_compiled_after_the_first_frame)
{
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_NV12, 50, 38, 1);

  layer_install ();
  FOR_EACH_ROW (filter, tour, tours) {
    g_autoptr (Rig) rig = rig_new ("%s %s", filter->name, tour->settings);

    picture_unref (rig_filter (rig, input));
    guint64 compiles = count_compiles ();
    fail_unless (layer_count_builds () > 0);

    for (gsize i = 0; i < G_N_ELEMENTS (tour->steps) && tour->steps[i]; i++) {
      rig_set (rig, tour->steps[i]);
      picture_unref (rig_filter (rig, input));
      if (count_compiles () != compiles)
        rig_fail (rig, "a kernel was compiled");
    }
  }
}
GST_END_TEST;

static Suite *
process_suite (void)
{
  Suite *suite = suite_create ("process");
  TCase *tcase = suite_add_case (suite, "process");

  tcase_add_test (
      tcase, signals_locale_and_environment_stay_and_nothing_is_printed);
  tcase_add_test (
      tcase, a_handler_that_is_set_while_a_second_element_starts_stays);
  tcase_add_test (tcase, four_pipelines_start_at_once_and_do_not_mix);
  tcase_add_test (tcase, ten_thousand_frames_leak_nothing);
  tcase_add_test (tcase, a_hundred_restarts_leak_nothing);
  tcase_add_test (tcase, reopening_the_device_gains_no_thread_or_descriptor);
  tcase_add_test (tcase, nothing_is_compiled_after_the_first_frame);
  return suite;
}

GST_CHECK_MAIN (process);
