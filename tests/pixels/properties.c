/* When settings take effect: passthrough, controllers and bad text.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "scenes.h"

#include <gst/base/gstbasetransform.h>
#include <gst/controller/controller.h>
#include <gst/video/gstvideofilter.h>
#include <math.h>

static Picture *
new_input (void)
{
  return picture_new_noise (GST_VIDEO_FORMAT_I420, 34, 22, 1);
}

GST_START_TEST (a_value_acts_the_same_whenever_it_is_set)
{
  g_autoptr (Picture) input = new_input ();

  FOR_EACH_ROW (filter, example, examples) {
    if (!(example->traits & SET_LATE))
      continue;

    g_autoptr (Rig) at_launch =
        rig_new ("%s %s", filter->name, example->settings);
    g_autoptr (Rig) in_ready = rig_new ("%s", filter->name);
    g_autoptr (Rig) in_playing = rig_new ("%s", filter->name);
    g_autoptr (Picture) expected = rig_filter (at_launch, input);

    rig_check (at_launch, input);

    gst_element_set_state (in_ready->element, GST_STATE_READY);
    rig_set (in_ready, example->settings);
    gst_harness_play (in_ready->harness);
    gst_harness_push_event (
        in_ready->harness, gst_event_new_stream_start ("again"));
    rig_expect (in_ready, input, expected, 0);

    rig_check (in_playing, input);
    rig_set (in_playing, example->settings);
    if (filter_keeps_history (at_launch->label))
      rig_flush (in_playing);
    rig_expect (in_playing, input, expected, 0);
  }
}
GST_END_TEST;

static gboolean
leaves_as_the_same_buffer (Rig *rig, Picture *input)
{
  GstBuffer *buffer = rig_pack (rig, input);
  /* A foreign buffer that is held here can only come out untouched. */
  g_autoptr (GstBuffer) held = rig->pooled ? NULL : gst_buffer_ref (buffer);
  g_autoptr (GstBuffer) output = rig_process (rig, buffer);

  rig_verify (rig, input, output);
  return output == buffer;
}

static void
expect_passthrough (Rig *rig, Picture *input)
{
  guint64 frames = rig_stat (rig, "frames"),
          uploads = rig_stat (rig, "uploads");

  rig->pooled = FALSE;
  if (!leaves_as_the_same_buffer (rig, input) ||
      !gst_base_transform_is_passthrough (GST_BASE_TRANSFORM (rig->element)))
    rig_fail (rig, "it is not in passthrough");
  assert_equals_uint64 (rig_stat (rig, "frames"), frames + 1);
  assert_equals_uint64 (rig_stat (rig, "uploads"), uploads);
}

GST_START_TEST (idle_settings_pass_through_and_the_fast_path_returns)
{
  g_autoptr (Picture) input = new_input ();

  FOR_EACH_ROW (filter, row, switches) {
    g_autoptr (Rig) rig =
        rig_new ("%s %s %s", filter->name, row->settings, row->idle);

    expect_passthrough (rig, input);
    gst_pad_check_reconfigure (rig->harness->srcpad);
    rig_set (rig, row->busy);
    rig_check (rig, input);
    if (!gst_pad_check_reconfigure (rig->harness->srcpad))
      rig_fail (rig, "upstream is not told to ask for the pool again");

    rig->pooled = TRUE;
    if (leaves_as_the_same_buffer (rig, input) == filter->holds_frames ||
        rig_stat (rig, "frames-in-place") != !filter->holds_frames)
      rig_fail (rig, "a pooled frame is not filtered in place");

    rig_set (rig, row->idle);
    expect_passthrough (rig, input);
  }
}
GST_END_TEST;

/* The new size renegotiates downstream only, so upstream keeps its strides. */
GST_START_TEST (padded_rows_do_not_pass_through_when_a_turn_ends)
{
  static const Layout padded = { .row_padding = { 10 } };
  g_autoptr (Rig) rig = rig_new ("clrotate video-direction=90r");
  g_autoptr (Picture) input = new_input ();

  rig->layout = &padded;
  rig_check (rig, input);
  rig_set (rig, "video-direction=identity");
  for (gint i = 0; i < 2; i++) {
    g_autoptr (GstBuffer) output = rig_process (rig, rig_pack (rig, input));

    /* The harness has not said that it reads video meta. */
    assert_equals_int (
        gst_buffer_get_video_meta (output)->stride[0], input->info.stride[0]);
    rig_verify (rig, input, output);
  }
}
GST_END_TEST;

GST_START_TEST (the_channel_mean_of_grey_passes_through)
{
  g_autoptr (Rig) rig = rig_new ("clmean mode=channel");
  g_autoptr (Picture) grey =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 34, 22, 1);
  g_autoptr (Picture) colour = new_input ();

  expect_passthrough (rig, grey);
  rig_check (rig, colour);
  expect_passthrough (rig, grey);
}
GST_END_TEST;

GST_START_TEST (angle_and_degrees_are_one_setting)
{
  g_autoptr (Rig) rig = rig_new ("clrotate degrees=-450");
  gdouble value;

  g_object_get (rig->element, "angle", &value, NULL);
  fail_unless (fabs (value + 2.5 * G_PI) < 1e-12);
  rig_set (rig, "angle=1");
  g_object_get (rig->element, "degrees", &value, NULL);
  fail_unless (fabs (value - 180 / G_PI) < 1e-12);
}
GST_END_TEST;

GST_START_TEST (numbers_enums_and_booleans_are_controllable)
{
  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);
    guint count;
    g_autofree GParamSpec **specs = g_object_class_list_properties (
        G_OBJECT_GET_CLASS (rig->element), &count);

    for (guint i = 0; i < count; i++) {
      const GParamSpec *spec = specs[i];

      if (g_type_is_a (GST_TYPE_VIDEO_FILTER, spec->owner_type) ||
          !(spec->flags & G_PARAM_WRITABLE) || G_IS_PARAM_SPEC_STRING (spec) ||
          G_IS_PARAM_SPEC_FLAGS (spec))
        continue;
      if (!(spec->flags & GST_PARAM_CONTROLLABLE))
        rig_fail (rig, "%s is not controllable", spec->name);
    }
  }
}
GST_END_TEST;

GST_START_TEST (a_controller_sets_each_frame_even_from_passthrough)
{
  g_autoptr (Picture) input = new_input ();

  FOR_EACH_ROW (filter, animation, animations) {
    g_autoptr (Rig) rig = rig_new ("%s %s", filter->name, animation->settings);
    g_autoptr (GstControlSource) source =
        gst_interpolation_control_source_new ();
    GstObject *object = GST_OBJECT (rig->element);

    for (gint frame = 0; frame < ANIMATION_FRAMES; frame++)
      gst_timed_value_control_source_set (
          GST_TIMED_VALUE_CONTROL_SOURCE (source), frame * RIG_FRAME_DURATION,
          animation->values[frame]);
    fail_unless (gst_object_add_control_binding (object,
        gst_direct_control_binding_new_absolute (
            object, animation->property, source)));

    for (gint frame = 0; frame < ANIMATION_FRAMES; frame++) {
      g_autofree gchar *setting = g_strdup_printf (
          "%s=%d", animation->property, animation->values[frame]);

      rig_assume (rig, setting);
      rig_check (rig, input);
    }
  }
}
GST_END_TEST;

GST_START_TEST (text_may_be_written_in_several_ways)
{
  static const gchar *const spellings[][3] = {
    { "cldilate mask=110/001", "mask", "1 1 0 / 0 0 1" },
    { "cldilate mask=110/001", "mask", "1,1,0;0,0,1" },
    { "cldilate mask=110/001", "mask", "110\n001" },
    { "cldilate kernel-width=5", "mask", "" },
    { "clmean mode=row weights=\"1 2 7\"", "weights", "1,2,7" },
    { "clmean mode=row weights=\"1 2 7\"", "weights", "1, 2, 7" },
    { "clmean mode=row weights=\"1 2 7\"", "weights", " 0.1  2e-1 0.70 " },
    { "clmean mode=row", "weights", "" },
  };
  g_autoptr (Picture) input = new_input ();

  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++) {
    g_autoptr (Rig) rig = rig_new ("%s", spellings[i][0]);

    g_object_set (rig->element, spellings[i][1], "1", NULL);
    g_object_set (rig->element, spellings[i][1], spellings[i][2], NULL);
    rig_check (rig, input);
  }
}
GST_END_TEST;

static void
expect_error_at_start (const gchar *filter, const gchar *property,
    const gchar *text, const gchar *cause)
{
  g_autoptr (GstElement) element =
      gst_object_ref_sink (gst_parse_launch (filter, NULL));
  g_autoptr (GstBus) bus = gst_bus_new ();

  gst_element_set_bus (element, bus);
  g_object_set (element, property, text, NULL);
  fail_unless (gst_element_set_state (element, GST_STATE_PAUSED) ==
          GST_STATE_CHANGE_FAILURE,
      "%s starts with %s='%.80s'", filter, property, text);
  assert_complaint (bus, GST_MESSAGE_ERROR, property, cause, NULL);

  g_object_set (element, property, NULL, NULL);
  fail_if (gst_element_set_state (element, GST_STATE_PAUSED) ==
      GST_STATE_CHANGE_FAILURE);
  gst_element_set_state (element, GST_STATE_NULL);
  gst_bus_set_flushing (bus, TRUE);
}

static void
expect_bad_text (const gchar *filter, const gchar *property, const gchar *text,
    const gchar *cause)
{
  g_autoptr (Rig) rig = rig_new ("%s", filter);
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_RGBA, 20, 10, 1);

  expect_error_at_start (filter, property, text, cause);

  rig_check (rig, input);
  g_object_set (rig->element, property, text, NULL);
  rig_check (rig, input);
  rig_check (rig, input);
  assert_complaint (rig->bus, GST_MESSAGE_WARNING, property, cause, NULL);
}

static gchar *
repeat (const gchar *piece, gint count)
{
  GString *text = g_string_new ("1");

  for (gint i = 1; i < count; i++)
    g_string_append (text, piece);
  return g_string_free (text, FALSE);
}

GST_START_TEST (a_bad_mask_is_an_error_at_start_and_a_warning_later)
{
  g_autofree gchar *too_wide = repeat ("1", 32);
  g_autofree gchar *too_tall = repeat ("/1", 32);
  g_autofree gchar *too_long = repeat (" ", 262145);
  const gchar *const masks[] = { "010/11/010", "000/000", "012", "%s%n",
    too_wide, too_tall, too_long, NULL };

  FOR_EACH_FILTER (mask, masks)
    expect_bad_text ("cldilate mask=100/001", "mask", mask, NULL);
}
GST_END_TEST;

GST_START_TEST (bad_weights_are_an_error_at_start_and_a_warning_later)
{
  g_autofree gchar *too_many = repeat (" 1", 129);
  g_autofree gchar *too_long = repeat (" ", 262145);
  const gchar *const texts[] = { "0 0 0", "1 -2 1", "1 two", "1 nan", "inf",
    "1e999", "%s%n", too_long, NULL };

  FOR_EACH_FILTER (text, texts)
    expect_bad_text ("clmean mode=row weights=1,5", "weights", text, NULL);
  expect_bad_text (
      "clmean mode=row weights=1,5", "weights", "0,5 0,25", "decimal comma");
  expect_bad_text ("clmean mode=channel weights=1,5,2", "weights", "1 2", NULL);
  expect_bad_text ("clmean mode=time weights=1,5", "weights", too_many, "128");
}
GST_END_TEST;

GST_START_TEST (bad_regions_are_an_error_at_start_and_a_warning_later)
{
  expect_bad_text ("cldilate region=1,2,9,5", "region", "1,2,9", "such as");
  expect_bad_text ("cldilate region-polygon=1,2,9,5,3,9", "region-polygon",
      "1,2,9,5", "three points");
  expect_bad_text ("cldilate region-meta=face", "region-meta", ",", "such as");
}
GST_END_TEST;

static Suite *
properties_suite (void)
{
  Suite *suite = suite_create ("properties");
  TCase *tcase = suite_add_case_with_device (suite, "properties");

  tcase_add_test (tcase, a_value_acts_the_same_whenever_it_is_set);
  tcase_add_test (tcase, idle_settings_pass_through_and_the_fast_path_returns);
  tcase_add_test (tcase, padded_rows_do_not_pass_through_when_a_turn_ends);
  tcase_add_test (tcase, the_channel_mean_of_grey_passes_through);
  tcase_add_test (tcase, angle_and_degrees_are_one_setting);
  tcase_add_test (tcase, numbers_enums_and_booleans_are_controllable);
  tcase_add_test (tcase, a_controller_sets_each_frame_even_from_passthrough);
  tcase_add_test (tcase, text_may_be_written_in_several_ways);
  tcase_add_test (tcase, a_bad_mask_is_an_error_at_start_and_a_warning_later);
  tcase_add_test (tcase, bad_weights_are_an_error_at_start_and_a_warning_later);
  tcase_add_test (tcase, bad_regions_are_an_error_at_start_and_a_warning_later);
  return suite;
}

GST_CHECK_MAIN (properties);
