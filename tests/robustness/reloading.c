/* clkernel with kernels that are bad, and with kernels that change.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"
#include "usage.h"

#include <glib/gstdio.h>
#include <gst/base/gstbasetransform.h>
#include <sys/stat.h>
#include <unistd.h>

#define SHADE "float shade (Frame in, int c, int x, int y) "
#define INVERT SHADE "{ return 1 - at (in, c, x, y); }"
#define WHITE SHADE "{ return 1; } // a last line that goes on \\"
#define MISTAKE "\r\n" SHADE "{\r\n  return missing;\r\n}"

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

static void
forget_messages (Rig *rig)
{
  gst_bus_set_flushing (rig->bus, TRUE);
  gst_bus_set_flushing (rig->bus, FALSE);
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

  forget_messages (rig);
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

  g_setenv ("GST_CL_FORCE", "compile-here", TRUE);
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

GST_START_TEST (what_would_give_any_picture_at_all_is_a_mistake)
{
  g_autoptr (Rig) holder G_GNUC_UNUSED = rig_new ("clkernel");

  expect_error ("source", SHADE "{ if (x > 3) return 1; }", "non-void");
  expect_error ("source", SHADE "{ float sum; return sum; }", "sum");
  expect_error ("source", SHADE "{ return in.p[8]; }", "index 8");
}
GST_END_TEST;

GST_START_TEST (the_compiler_looks_for_shade)
{
  g_autoptr (Rig) rig = new_playing ("float shade\xc2\xa0(Frame in, int c, int "
                                     "x, int y) { return 1; }");
  g_autoptr (GString) unclosed = g_string_new (NULL);

  assert_equals_int (shade_of (rig), 255);
  expect_error ("source", "/* shade */ float shader (void);", "'shade'");
  while (unclosed->len < MIB - 3)
    g_string_append (unclosed, "/* ");
  expect_error ("source", unclosed->str, "unterminated");
}
GST_END_TEST;

GST_START_TEST (an_edit_of_an_included_file_counts)
{
  g_autofree gchar *header = g_build_filename (folder, "level.h", NULL);
  g_autofree gchar *source =
      g_strdup_printf ("#include \"%s\"\n" SHADE "{ return LEVEL; }", header);

  fail_unless (g_file_set_contents (header, "#define LEVEL 0", -1, NULL));
  g_autoptr (Rig) early = new_playing (source);
  assert_equals_int (shade_of (early), 0);

  fail_unless (g_file_set_contents (header, "#define LEVEL 1", -1, NULL));
  g_autoptr (Rig) late = new_playing (source);
  assert_equals_int (shade_of (late), 255);
  g_object_set (early->element, "source", source, NULL);
  fail_unless (EVENTUALLY (shade_of (early) == 255));
  g_remove (header);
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
  assert_equals_int (shade_of (rig), INVERTED);

  save (largest);
  layer_slow_builds (G_USEC_PER_SEC);
  g_object_set (rig->element, "location", path, NULL);
  fail_unless (EVENTUALLY (
      shade_of (rig) == INVERTED && layer_count_slowed_builds () > 0));
  assert_equals_int (shade_of (rig), INVERTED);
  fail_unless (EVENTUALLY (shade_of (rig) == 255));
}
GST_END_TEST;

GST_START_TEST (frames_wait_for_the_first_kernel)
{
  g_autoptr (Rig) rig = new_playing (NULL);

  g_object_set (rig->element, "source", INVERT, NULL);
  assert_equals_int (shade_of (rig), INVERTED);
}
GST_END_TEST;

GST_START_TEST (a_bad_first_kernel_lets_no_frame_pass)
{
  g_autoptr (Rig) rig = new_playing (NULL);
  g_autoptr (Picture) input = scene_grey (8, 8, GREY);

  g_object_set (rig->element, __i__ ? "location" : "source",
      __i__ ? path : MISTAKE, NULL);
  assert_equals_int (
      gst_harness_push (rig->harness, rig_pack (rig, input)), GST_FLOW_ERROR);
  assert_complaint (
      rig->bus, GST_MESSAGE_ERROR, __i__ ? "No such file" : "missing", NULL);
}
GST_END_TEST;

#define SUM SHADE "{ return (in.p[0] + in.p[1] + in.p[2]) / 255; }"
#define PRODUCT SHADE "{ return (in.p[0] * in.p[1] + in.p[2]) / 255; }"

/* Frames come in the midst of a call, and while its kernel is built. */
GST_START_TEST (a_kernel_and_its_numbers_take_effect_together)
{
  g_autoptr (Rig) rig = new_playing (SUM);
  gint shade;

  rig_set (rig, "p0=1 p1=2");
  assert_equals_int (shade_of (rig), 3);

  g_object_freeze_notify (G_OBJECT (rig->element));
  g_object_set (rig->element, "p0", 10.0, "source", PRODUCT, "p1", 20.0, NULL);
  assert_equals_int (shade_of (rig), 3);
  g_object_thaw_notify (G_OBJECT (rig->element));
  assert_equals_int (shade_of (rig), 3);

  /* A later call does not wait. */
  rig_set (rig, "p2=4");
  while ((shade = shade_of (rig)) == 7)
    g_usleep (1000);
  assert_equals_int (shade, 204);

  /* Nor does the end of a build bring in half of a call. */
  g_object_set (rig->element, "source", SUM, NULL);
  shade_of (rig);
  g_object_freeze_notify (G_OBJECT (rig->element));
  g_object_set (rig->element, "p0", 0.0, "source", WHITE, NULL);
  while ((shade = shade_of (rig)) == 204)
    g_usleep (1000);
  assert_equals_int (shade, 34);
  g_object_thaw_notify (G_OBJECT (rig->element));
}
GST_END_TEST;

static gboolean
gives_3_and_has_warned (Rig *rig)
{
  assert_equals_int (shade_of (rig), 3);
  return gst_bus_have_pending (rig->bus);
}

GST_START_TEST (the_numbers_of_a_bad_kernel_wait_for_a_good_one)
{
  g_autoptr (Rig) rig = new_playing (SUM);

  rig_set (rig, "p0=1 p1=2");
  shade_of (rig);
  forget_messages (rig);
  g_object_set (rig->element, __i__ ? "location" : "source",
      __i__ ? path : MISTAKE, "p0", 10.0, NULL);
  fail_unless (EVENTUALLY (gives_3_and_has_warned (rig)));
  rig_set (rig, "p2=4");
  assert_equals_int (shade_of (rig), 7);

  g_object_set (rig->element, "source", PRODUCT, NULL);
  fail_unless (EVENTUALLY (shade_of (rig) == 24));
}
GST_END_TEST;

GST_START_TEST (a_kernel_that_has_had_nothing_to_draw_outlasts_a_bad_one)
{
  g_autoptr (Rig) rig = rig_new ("clkernel region-meta=face");

  g_object_set (rig->element, "source", INVERT, NULL);
  assert_equals_int (shade_of (rig), GREY);
  forget_messages (rig);
  g_object_set (rig->element, "source", MISTAKE, "region-meta", NULL, NULL);
  fail_unless (EVENTUALLY (inverts_and_has_warned (rig)));
  assert_complaint (rig->bus, GST_MESSAGE_WARNING, "missing", NULL);
}
GST_END_TEST;

GST_START_TEST (a_start_takes_a_kernel_that_has_not_been_announced)
{
  g_autoptr (Rig) rig = rig_new ("clkernel");

  gst_element_set_state (rig->element, GST_STATE_NULL);
  g_object_freeze_notify (G_OBJECT (rig->element));
  g_object_set (rig->element, "source", INVERT, NULL);
  gst_harness_play (rig->harness);
  assert_equals_int (shade_of (rig), INVERTED);
  g_object_thaw_notify (G_OBJECT (rig->element));
}
GST_END_TEST;

GST_START_TEST (an_included_file_learns_whether_it_makes_alpha)
{
  g_autofree gchar *header = g_build_filename (folder, "alpha.h", NULL);
  g_autofree gchar *source = g_strdup_printf ("#include \"%s\"", header);
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_BGRA, 8, 8, 1);
  g_autoptr (Rig) rig = rig_new ("clkernel components=alpha");

  fail_unless (g_file_set_contents (
      header, SHADE "{ return GST_CL_MAKES_ALPHA; }", -1, NULL));
  g_object_set (rig->element, "source", source, NULL);

  g_autoptr (Picture) output = rig_filter (rig, input);
  assert_equals_int (PICTURE_AT (output, GST_VIDEO_COMP_A, 7, 7), 255);
  g_remove (header);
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

  if (!real) {
    g_setenv ("GST_CL_FORCE", "compile-here", TRUE);
    layer_reuse_builds ();
  }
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
  tcase_add_test (tcase, what_would_give_any_picture_at_all_is_a_mistake);
  tcase_add_test (tcase, the_compiler_looks_for_shade);
  tcase_add_test (tcase, an_edit_of_an_included_file_counts);
  tcase_add_test (tcase, a_bad_kernel_disturbs_no_other_element);
  tcase_add_test (tcase, frames_flow_until_the_edited_file_takes_over);
  tcase_add_test (tcase, frames_wait_for_the_first_kernel);
  tcase_add_loop_test (tcase, a_bad_first_kernel_lets_no_frame_pass, 0, 2);
  tcase_add_test (tcase, a_kernel_and_its_numbers_take_effect_together);
  tcase_add_loop_test (
      tcase, the_numbers_of_a_bad_kernel_wait_for_a_good_one, 0, 2);
  tcase_add_test (
      tcase, a_kernel_that_has_had_nothing_to_draw_outlasts_a_bad_one);
  tcase_add_test (tcase, a_start_takes_a_kernel_that_has_not_been_announced);
  tcase_add_test (tcase, an_included_file_learns_whether_it_makes_alpha);
  tcase_add_test (tcase, the_one_set_last_counts_and_neither_is_passthrough);
  tcase_add_test (tcase, a_thousand_reloads_leave_memory_and_objects_level);
  return suite;
}

GST_CHECK_MAIN (reloading);
