/* Choosing a device, having none, using two, and using a small one.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"
#include "layer/layer.h"

#include <glib/gstdio.h>

static void
assert_choice (const gchar *wanted, const gchar *expected)
{
  g_autoptr (Rig) rig = rig_new ("cldilate device=\"%s\"", wanted);
  g_autofree gchar *name = NULL;

  g_object_get (rig->element, "device-name", &name, NULL);
  assert_equals_string (name, expected);
}

/* Listed from worst to best, so that "the first" is always wrong. */
static const LayerDevice mixed_devices[] = {
  { "llvmpipe (LLVM)", CL_DEVICE_TYPE_GPU },
  { "Plain Processor", CL_DEVICE_TYPE_CPU },
  { "Built-in Graphics", CL_DEVICE_TYPE_GPU },
  { "Big Card 4090", CL_DEVICE_TYPE_GPU, .discrete = TRUE },
};

GST_START_TEST (auto_takes_the_best_device)
{
  imitate (mixed_devices, 1);
  layer_reuse_builds ();
  for (guint count = 1; count <= G_N_ELEMENTS (mixed_devices); count++) {
    layer_imitate (mixed_devices, count);
    assert_choice ("auto", mixed_devices[count - 1].name);
  }
}
GST_END_TEST;

GST_START_TEST (a_device_is_chosen_by_kind_index_or_name)
{
  imitate (mixed_devices, G_N_ELEMENTS (mixed_devices));
  layer_reuse_builds ();
  assert_choice ("GPU", "Big Card 4090");
  assert_choice ("cpu", "Plain Processor");
  assert_choice ("2", "Built-in Graphics");
  assert_choice ("bUILT-IN g", "Built-in Graphics");
  assert_choice ("4090", "Big Card 4090");

  g_setenv ("GST_CL_DEVICE", "processor", TRUE);
  assert_choice ("auto", "Plain Processor");
  assert_choice ("gpu", "Big Card 4090");
}
GST_END_TEST;

GST_START_TEST (no_match_is_an_error_that_lists_the_devices)
{
  imitate (mixed_devices + 1, 2);
  assert_no_start ("clmean device=%s%n", "\"%s%n\"", "0: Plain Processor");
  assert_no_start ("clmean device=2", "\"device\"", "1: Built-in Graphics");
  layer_imitate (mixed_devices + 1, 1);
  assert_no_start ("clmean device=gpu", "\"gpu\"", "0: Plain Processor");
  g_setenv ("GST_CL_DEVICE", "absent", TRUE);
  assert_no_start ("clmean", "GST_CL_DEVICE", "0: Plain Processor");
}
GST_END_TEST;

GST_START_TEST (no_driver_is_an_error_that_says_what_to_install)
{
  g_autofree gchar *empty = g_dir_make_tmp (NULL, NULL);

  g_setenv ("OCL_ICD_VENDORS", empty, TRUE);
  g_unsetenv ("OCL_ICD_FILENAMES");
  FOR_EACH_FILTER (filter, app_filters ())
    assert_no_start (filter, "install", "pocl-opencl-icd");
  g_rmdir (empty);
}
GST_END_TEST;

/* As gst-inspect-1.0 does. The loader takes the layer at the first call. */
GST_START_TEST (inspecting_an_element_does_not_call_opencl)
{
  layer_install ();
  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    g_autoptr (GstElement) element =
        gst_object_ref_sink (gst_parse_launch (filter, NULL));
    g_autofree gchar *name = NULL;

    gst_element_set_state (element, GST_STATE_READY);
    g_object_get (element, "device-name", &name, NULL);
    fail_if (name);
    assert_equals_uint64 (element_stat (element, "uploads"), 0);
    gst_element_set_state (element, GST_STATE_NULL);
  }
  fail_if (layer_is_loaded ());

  rig_free (rig_new ("clmean"));
  fail_unless (layer_is_loaded ());
}
GST_END_TEST;

GST_START_TEST (frames_cross_between_two_devices)
{
  static const LayerDevice pair[] = { { "left" },
    { "right", .discrete = TRUE } };

  imitate (pair, G_N_ELEMENTS (pair));
  g_autoptr (Rig) left G_GNUC_UNUSED = rig_new ("clmean device=left");
  g_autoptr (GPtrArray) inputs =
      pictures_from (SOURCE " num-buffers=12 ! " SMALL ("I420"));
  g_autoptr (GPtrArray) expected = pictures_filter (
      inputs, "clbilateral ! clrotate degrees=17 ! cldilate ! clmean");
  g_autoptr (App) app = app_new (SOURCE " num-buffers=12 ! " SMALL (
      "I420") " ! "
              "clbilateral device=left ! clrotate degrees=17 device=right "
              "name=b ! "
              "queue ! cldilate device=left ! clmean device=right ! " SINK);
  g_autoptr (GPtrArray) actual = app_collect (app, "sink");

  assert_same_pictures (app->label, actual, expected);
  assert_equals_uint64 (element_stat (app_get (app, "b"), "uploads"), 2 * 12);
}
GST_END_TEST;

GST_START_TEST (a_small_device_makes_the_same_pixels)
{
  static const LayerDevice small = { "small", CL_DEVICE_TYPE_GPU,
    .max_group_size = 32, .local_memory = 16 << 10, .max_allocation = 1 << 20,
    .discrete = TRUE };
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 301, 41, 1);

  g_unsetenv ("GST_CL_FORCE");
  imitate (&small, 1);
  g_autoptr (Rig) holder G_GNUC_UNUSED = rig_new ("clmean");

  FOR_EACH_FILTER (filter, filters_with (TYPICAL | KEEPS_FLAT | EXTREME)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);

    rig_check (rig, input);
  }
}
GST_END_TEST;

GST_START_TEST (a_frame_above_the_allocation_limit_is_one_error)
{
  static const LayerDevice tiny = { "tiny", .max_allocation = 1000000 };

  imitate (&tiny, 1);
  g_autoptr (Rig) holder G_GNUC_UNUSED = rig_new ("clmean");

  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    g_autoptr (Picture) large = scene_grey (2000, 1000, 0);

    for (gint pooled = 0; pooled < 2; pooled++) {
      g_autoptr (Rig) rig = rig_new ("%s", filter);

      rig->pooled = pooled;
      assert_equals_int (gst_harness_push (rig->harness, rig_pack (rig, large)),
          GST_FLOW_ERROR);
      assert_complaint (
          rig->bus, GST_MESSAGE_ERROR, "2.0", "tiny allows 1.0", NULL);
    }
  }
}
GST_END_TEST;

/* A few of them, kept for recycling, would leave no room for the next. */
GST_START_TEST (a_small_device_does_not_keep_a_large_history_that_has_ended)
{
  static const LayerDevice small = { "small", .memory = 1 << 30 };
  g_autoptr (Picture) input = scene_grey (2048, 1024, 0);
  guint64 allocations = 0;

  imitate (&small, 1);
  g_autoptr (Rig) rig = rig_new ("clmean mode=time");

  for (gint i = 0; i < 2; i++) {
    rig_set (rig, "frames=2");
    for (gint frame = 0; frame < 5; frame++)
      picture_unref (rig_filter (rig, input));
    allocations = rig_stat (rig, "allocations");
    rig_set (rig, "frames=128");
    picture_unref (rig_filter (rig, input));
  }
  fail_unless (rig_stat (rig, "allocations") > allocations);
}
GST_END_TEST;

static Suite *
devices_suite (void)
{
  Suite *suite = suite_create ("devices");
  TCase *tcase = suite_add_case (suite, "devices");

  tcase_add_test (tcase, auto_takes_the_best_device);
  tcase_add_test (tcase, a_device_is_chosen_by_kind_index_or_name);
  tcase_add_test (tcase, no_match_is_an_error_that_lists_the_devices);
  tcase_add_test (tcase, no_driver_is_an_error_that_says_what_to_install);
  tcase_add_test (tcase, inspecting_an_element_does_not_call_opencl);
  tcase_add_test (tcase, frames_cross_between_two_devices);
  tcase_add_test (tcase, a_small_device_makes_the_same_pixels);
  tcase_add_test (tcase, a_frame_above_the_allocation_limit_is_one_error);
  tcase_add_test (
      tcase, a_small_device_does_not_keep_a_large_history_that_has_ended);
  return suite;
}

GST_CHECK_MAIN (devices);
