/* clkernel with kernels that are bad, and with kernels that change.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"
#include "usage.h"

#include <glib/gstdio.h>
#include <gst/base/gstbasetransform.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHADE "float shade (Frame in, int c, int x, int y) "
#define INVERT SHADE "{ return 1 - at (in, c, x, y); }"
#define WHITE SHADE "{ return 1; } // a last line that goes on \\"
#define MISTAKE "\r\n" SHADE "{\r\n  return missing;\r\n}"
#define RECURSION \
  "int f (int n) { return n < 2 ? n : f (n - 1) + f (n - 2); }" SHADE \
  "{ return f (x & 3); }"

#define GREY 55
#define INVERTED (255 - GREY)
#define MIB (1 << 20)

static gchar *folder, *path;

/* The name needs care in a line directive. */
static void
make_folder (void)
{
  layer_install ();
  folder = g_dir_make_tmp (NULL, NULL);
  path = g_build_filename (folder, "%s\"\\ m\xc3\xbcne.cl", NULL);
}

static void
remove_folder (void)
{
  g_remove (path);
  g_rmdir (folder);
  g_free (path);
  g_free (folder);
}

static void
save (const gchar *text)
{
  fail_unless (g_file_set_contents (path, text, -1, NULL));
}

/* What becomes of a grey frame. */
static gint
shade_of (Rig *rig)
{
  g_autoptr (Picture) input = scene_grey (8, 8, GREY);
  g_autoptr (Picture) output = rig_filter (rig, input);

  return PICTURE_AT (output, 0, 7, 7);
}

static Rig *
new_playing (const gchar *source)
{
  Rig *rig = rig_new ("clkernel");

  g_object_set (rig->element, "source", source, NULL);
  shade_of (rig);
  return rig;
}

static gboolean
inverts_and_has_warned (Rig *rig)
{
  assert_equals_int (shade_of (rig), INVERTED);
  return gst_bus_have_pending (rig->bus);
}

static void
expect_warning (const gchar *property, const gchar *value, const gchar *cause)
{
  g_autoptr (Rig) rig = new_playing (INVERT);

  gst_bus_set_flushing (rig->bus, TRUE);
  gst_bus_set_flushing (rig->bus, FALSE);
  g_object_set (rig->element, property, value, NULL);
  fail_unless (EVENTUALLY (inverts_and_has_warned (rig)));
  rig_set (rig, "p0=1");
  assert_equals_int (shade_of (rig), INVERTED);
  assert_complaint (rig->bus, GST_MESSAGE_WARNING, cause, NULL);
}

static void
expect_error (const gchar *property, const gchar *value, const gchar *cause)
{
  g_autoptr (Rig) rig = rig_new ("clkernel");
  g_autoptr (Picture) input = scene_grey (8, 8, GREY);

  gst_element_set_state (rig->element, GST_STATE_READY);
  g_object_set (rig->element, property, value, NULL);
  if (gst_element_set_state (rig->element, GST_STATE_PLAYING) !=
      GST_STATE_CHANGE_FAILURE) {
    assert_equals_int (
        gst_harness_push (rig->harness, rig_pack (rig, input)), GST_FLOW_ERROR);
  }
  assert_complaint (rig->bus, GST_MESSAGE_ERROR, cause, NULL);
  /* GstHarness ends only an element that plays. */
  gst_element_set_state (rig->element, GST_STATE_READY);
  g_object_set (rig->element, property, NULL, NULL);
  gst_harness_play (rig->harness);
}

static void
expect_refusal (const gchar *property, const gchar *value, const gchar *cause)
{
  expect_error (property, value, cause);
  expect_warning (property, value, cause);
}

static gchar *
pad_to (const gchar *text, gint size)
{
  return g_strdup_printf (
      "/*%*s*/%s", size - 4 - (gint) strlen (text), "", text);
}

GST_START_TEST (a_bad_file_is_an_error_at_start_and_a_warning_later)
{
  g_autoptr (Rig) holder = new_playing (INVERT);
  g_autofree gchar *too_large = pad_to (WHITE, MIB + 1);
  const gchar *const cases[][2] = {
    { "", "ne.cl\" is empty" },
    { "\xef\xbb\xbf \r\n", "is empty" },
    { too_large, "1 MiB" },
    { "/* caf\xe9 */" WHITE, "UTF-8" },
    { "/* shade\n */ float shader (); // shade", "no function \"shade\"" },
  };

  expect_refusal ("location", path, "No such file");
  expect_refusal ("location", folder, "not a regular file");
  fail_unless (mkfifo (path, 0600) == 0);
  expect_refusal ("location", path, "not a regular file");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    save (cases[i][0]);
    expect_refusal ("location", path, cases[i][1]);
  }
  expect_refusal ("source", too_large, "1 MiB");
  expect_refusal ("source", "\xff" WHITE, "UTF-8");

  save (WHITE);
  if (g_chmod (path, 0) == 0 && access (path, R_OK) != 0)
    expect_refusal ("location", path, "Permission denied");
}
GST_END_TEST;

GST_START_TEST (the_line_is_found_for_a_compiler_that_counts_the_whole_text)
{
  static const LayerDevice counting = { "counting", .ignores_lines = TRUE };

  imitate (&counting, 1);
  expect_error ("source", MISTAKE, "source:3:");
}
GST_END_TEST;

GST_START_TEST (a_mistake_is_told_with_its_file_and_line)
{
  save ("\xef\xbb\xbf" MISTAKE);
  expect_refusal ("location", path, "ne.cl:3:");
  expect_error ("source", MISTAKE, "source:3:");
  expect_error ("source", MISTAKE, "missing");
  expect_error ("source", "\nint shade (int x) { return x; }", "source:2:");
  expect_error ("source", "float lost (void);" SHADE "{ return lost (); }",
      "does not compile");
}
GST_END_TEST;

/* Later versions of PoCL have another name, and may allow it. */
static gboolean
crashes_on_recursion (Rig *rig)
{
  g_autofree gchar *device = NULL;

  g_object_get (rig->element, "device-name", &device, NULL);
  return g_str_has_prefix (device, "pthread-");
}

/* The whole text must reach the helper. Servers often ignore SIGCHLD. */
GST_START_TEST (recursion_does_not_end_the_application)
{
  g_autoptr (Rig) holder = rig_new ("clkernel");
  g_autofree gchar *source = pad_to (RECURSION, MIB);

  signal (SIGCHLD, __i__ ? SIG_IGN : SIG_DFL);
  if (crashes_on_recursion (holder))
    expect_error ("source", source, "calls itself");
}
GST_END_TEST;

/* With a build on every core, the next gets a helper that has done a job. */
GST_START_TEST (a_helper_that_is_handed_on_shields_the_application_too)
{
  g_autoptr (Rig) last = new_playing (INVERT);
  g_autoptr (GPtrArray) rigs =
      g_ptr_array_new_with_free_func ((GDestroyNotify) rig_free);

  if (!crashes_on_recursion (last))
    return;

  for (guint i = 0; i < g_get_num_processors (); i++)
    g_ptr_array_add (rigs, new_playing (INVERT));
  for (guint i = 0; i < rigs->len; i++) {
    Rig *rig = rigs->pdata[i];
    g_autofree gchar *unique = g_uuid_string_random ();
    g_autofree gchar *source = g_strconcat (WHITE " ", unique, NULL);

    g_object_set (rig->element, "source", source, NULL);
    shade_of (rig);
  }

  gst_bus_set_flushing (last->bus, TRUE);
  gst_bus_set_flushing (last->bus, FALSE);
  g_object_set (last->element, "source", RECURSION, NULL);
  fail_unless (EVENTUALLY (inverts_and_has_warned (last)));
  assert_complaint (last->bus, GST_MESSAGE_WARNING, "calls itself", NULL);

  for (guint i = 0; i < rigs->len; i++)
    fail_unless (EVENTUALLY (shade_of (rigs->pdata[i]) == 255));
  assert_equals_int (waitpid (-1, NULL, WNOHANG), -1);
}
GST_END_TEST;

GST_START_TEST (a_bad_kernel_disturbs_no_other_element)
{
  g_autoptr (Rig) neighbour = rig_new ("cldilate");
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 8, 8, 1);

  rig_check (neighbour, input);
  expect_refusal ("source", MISTAKE, "missing");
  rig_check (neighbour, input);
  fail_if (gst_bus_pop_filtered (
      neighbour->bus, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING));

  /* A device that was marked as faulty would be opened anew, and build again.
   */
  gint builds = layer_count_builds ();
  g_autoptr (Rig) newcomer = rig_new ("cldilate");
  rig_check (newcomer, input);
  assert_equals_int (layer_count_builds (), builds);
}
GST_END_TEST;

GST_START_TEST (frames_flow_until_the_edited_file_takes_over)
{
  g_autoptr (Rig) rig = new_playing (NULL);
  g_autofree gchar *largest = pad_to (WHITE, MIB);

  g_setenv ("GST_CL_CACHE", "0", TRUE);
  save (INVERT);
  g_object_set (rig->element, "location", path, NULL);
  fail_unless (EVENTUALLY (shade_of (rig) == INVERTED));

  save (largest);
  layer_slow_builds (G_USEC_PER_SEC);
  g_object_set (rig->element, "location", path, NULL);
  fail_unless (EVENTUALLY (
      shade_of (rig) == INVERTED && layer_count_slowed_builds () > 0));
  assert_equals_int (shade_of (rig), INVERTED);
  fail_unless (EVENTUALLY (shade_of (rig) == 255));
}
GST_END_TEST;

GST_START_TEST (the_one_set_last_counts_and_neither_is_passthrough)
{
  g_autoptr (Rig) rig = new_playing (INVERT);
  g_autofree gchar *source = NULL;

  save (WHITE);
  g_object_set (rig->element, "location", NULL, NULL);
  assert_equals_int (shade_of (rig), INVERTED);

  /* The second is set while the first is being built. */
  g_object_set (rig->element, "source", MISTAKE, NULL);
  shade_of (rig);
  g_object_set (rig->element, "location", path, NULL);
  fail_unless (EVENTUALLY (shade_of (rig) == 255));
  g_object_get (rig->element, "source", &source, NULL);
  fail_unless (source == NULL);

  /* It does not wait for the build that it overtakes. */
  g_object_set (rig->element, "source", INVERT, NULL);
  shade_of (rig);
  g_object_set (rig->element, "source", NULL, NULL);
  assert_equals_int (shade_of (rig), GREY);
  fail_unless (gst_base_transform_is_passthrough ((gpointer) rig->element));
}
GST_END_TEST;

static void
reload (Rig *rig, gint from, gint to, gboolean all_differ)
{
  for (gint i = from; i < to; i++) {
    g_autofree gchar *source = g_strdup_printf (
        "/* %d */ %s", all_differ ? i : 0, i % 2 ? INVERT : WHITE);

    g_object_set (rig->element, "source", source, NULL);
    fail_unless (EVENTUALLY (shade_of (rig) == (i % 2 ? INVERTED : 255)));
  }
  /* The last frames' events go, and so does the builder's thread. */
  for (gint i = 0; i < 8; i++)
    shade_of (rig);
}

/* The layer spares the driver its builds, unless RELOADS gives their number. */
GST_START_TEST (a_thousand_reloads_leave_memory_and_objects_level)
{
  const gchar *real = g_getenv ("RELOADS");
  gint count = real ? (gint) g_ascii_strtoll (real, NULL, 10) : 1000;

  if (!real)
    layer_reuse_builds ();
  g_autoptr (Rig) rig = new_playing (INVERT);

  reload (rig, 0, 10, real != NULL);
  Usage before = usage_measure ();
  gint builds = layer_count_builds ();

  reload (rig, 10, 10 + count, real != NULL);
  Usage after = usage_measure ();
  gint64 growth = after.heap_bytes - before.heap_bytes;

  /* A program that had been kept would not have been built again. */
  assert_equals_int (layer_count_builds () - builds, count);
  assert_equals_int (after.opencl_objects, before.opencl_objects);
  assert_equals_int (after.descriptors, before.descriptors);
  fail_unless (growth < 256 << 10, "%" G_GINT64_FORMAT " bytes more", growth);
}
GST_END_TEST;

static Suite *
reloading_suite (void)
{
  Suite *suite = suite_create ("reloading");
  TCase *tcase = suite_add_case (suite, "reloading");

  tcase_add_checked_fixture (tcase, make_folder, remove_folder);
  tcase_add_test (tcase, a_bad_file_is_an_error_at_start_and_a_warning_later);
  tcase_add_test (tcase, a_mistake_is_told_with_its_file_and_line);
  tcase_add_test (
      tcase, the_line_is_found_for_a_compiler_that_counts_the_whole_text);
  tcase_add_loop_test (tcase, recursion_does_not_end_the_application, 0, 2);
  tcase_add_test (
      tcase, a_helper_that_is_handed_on_shields_the_application_too);
  tcase_add_test (tcase, a_bad_kernel_disturbs_no_other_element);
  tcase_add_test (tcase, frames_flow_until_the_edited_file_takes_over);
  tcase_add_test (tcase, the_one_set_last_counts_and_neither_is_passthrough);
  tcase_add_test (tcase, a_thousand_reloads_leave_memory_and_objects_level);
  return suite;
}

GST_CHECK_MAIN (reloading);
