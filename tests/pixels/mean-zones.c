/* clmean's regions, each of which is a picture of its own along an axis.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "message.h"
#include "reference/regions.h"
#include "scenes.h"

static const gchar *const modes[] = { "row", "column", "frame", NULL };

static void
check_with_messages (Rig *rig, Picture *input)
{
  rig_check (rig, input);
  rig_end_stream (rig);
  rig_verify_messages (rig);
}

GST_START_TEST (a_later_region_is_drawn_over_an_earlier)
{
  g_autoptr (Rig) rig =
      rig_new ("clmean mode=frame region=\"2,0,3,1;0,0,3,1\"");
  g_autoptr (Picture) input =
      scene_from_bytes (6, 1, (guint8[]){ 10, 20, 30, 40, 80, 99 });
  g_autoptr (Picture) expected =
      scene_from_bytes (6, 1, (guint8[]){ 20, 20, 20, 50, 50, 99 });

  rig_expect (rig, input, expected, 0);
}
GST_END_TEST;

static void
expect_message (Rig *rig, const gchar *fields)
{
  g_autoptr (GstStructure) message = rig_pop_message (rig);
  g_autoptr (GstStructure) expected = gst_structure_from_string (fields, NULL);

  fail_unless (message, "there is no %s", fields);
  gst_structure_remove_fields (message, "timestamp", "stream-time",
      "running-time", "duration", "brightness", NULL);
  fail_unless (gst_structure_is_equal (message, expected), "%s is not %s",
      gst_structure_to_string (message), fields);
}

GST_START_TEST (each_region_posts_its_own_message)
{
  g_autoptr (Rig) rig =
      rig_new ("clmean mode=column message=true draw=false region-margin=1 "
               "region=\"50,0,1,1;5,0,9,1\" region-meta=door");
  g_autoptr (Picture) input =
      scene_from_bytes (6, 1, (guint8[]){ 10, 20, 30, 40, 80, 100 });

  picture_add_region (input, (Region){ 0, 0, 3, 1, "window" });
  picture_add_region (input, (Region){ 2, 0, 1, 1, "door" });
  rig_expect (rig, input, input, 0);
  rig_end_stream (rig);
  expect_message (rig,
      "clmean, x=4, y=0, width=2, height=1, mean=<90.0>, "
      "profile=<<80.0, 100.0>>");
  expect_message (rig,
      "clmean, x=1, y=0, width=3, height=1, label=door, mean=<30.0>, "
      "profile=<<20.0, 30.0, 40.0>>");
  fail_if (rig_pop_message (rig));
}
GST_END_TEST;

GST_START_TEST (inverted_regions_limit_only_the_drawing)
{
  g_autoptr (Rig) rig = rig_new (
      "clmean mode=frame message=true region=1,0,2,1 region-invert=true");
  g_autoptr (Picture) input =
      scene_from_bytes (4, 1, (guint8[]){ 10, 20, 30, 100 });
  g_autoptr (Picture) expected =
      scene_from_bytes (4, 1, (guint8[]){ 40, 20, 30, 40 });

  rig_expect (rig, input, expected, 0);
  rig_end_stream (rig);
  expect_message (rig, "clmean, mean=<40.0>");
  fail_if (rig_pop_message (rig));
}
GST_END_TEST;

GST_START_TEST (a_thousand_metas_are_all_measured)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_I420,
    GST_VIDEO_FORMAT_YUY2, GST_VIDEO_FORMAT_RGB };
  g_autoptr (Picture) input = picture_new_noise (formats[__i__], 321, 181, 1);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (gint i = 0; i < 1000; i++) {
    Region region = { .label = i % 2 ? "face" : NULL };

    region.x = draw_int (rand, 0, 320);
    region.y = draw_int (rand, 0, 180);
    region.width = draw_int (rand, 1, 19);
    region.height = draw_int (rand, 1, 19);
    picture_add_region (input, region);
  }
  FOR_EACH_FILTER (mode, modes) {
    g_autoptr (Rig) rig =
        rig_new ("clmean mode=%s weights=1,3 message=true region-meta=*", mode);

    check_with_messages (rig, input);
  }
}
GST_END_TEST;

GST_START_TEST (the_longest_regions_keep_their_means)
{
  g_autoptr (Picture) input = picture_new_noise (
      GST_VIDEO_FORMAT_RGBA, __i__ ? 3 : 16384, __i__ ? 16384 : 3, 1);

  FOR_EACH_FILTER (mode, modes) {
    g_autoptr (Rig) rig = rig_new ("clmean mode=%s weights=3,1 message=true "
                                   "region=1,1,16384,16384",
        mode);

    check_with_messages (rig, input);
  }
}
GST_END_TEST;

/* No output is read until all frames are in flight. */
GST_START_TEST (regions_may_change_with_every_frame)
{
  g_autoptr (Rig) rig = rig_new ("clmean mode=frame region-meta=*");
  Picture *inputs[12];
  GstBuffer *outputs[G_N_ELEMENTS (inputs)];

  for (gint i = 0; i < (gint) G_N_ELEMENTS (inputs); i++) {
    inputs[i] = picture_new_noise (GST_VIDEO_FORMAT_I420, 64, 48, i);
    if (i != 5)
      picture_add_region (inputs[i], (Region){ i < 8 ? i : 8, 3, 21, 30 });
    outputs[i] = rig_process (rig, rig_pack (rig, inputs[i]));
  }
  for (gsize i = 0; i < G_N_ELEMENTS (inputs); i++) {
    rig_verify (rig, inputs[i], outputs[i]);
    picture_unref (inputs[i]);
    gst_buffer_unref (outputs[i]);
  }
}
GST_END_TEST;

GST_START_TEST (a_history_takes_frames_that_have_no_region)
{
  g_autoptr (Rig) rig = rig_new ("clmean mode=time frames=2 region-meta=*");
  g_autoptr (Picture) plain = scene_grey (8, 4, 200);
  g_autoptr (Picture) marked = scene_grey (8, 4, 0);
  g_autoptr (Picture) expected = scene_grey (8, 4, 0);

  picture_add_region (marked, (Region){ 1, 1, 2, 2 });
  scene_add_block (expected, 0, (GstVideoRectangle){ 1, 1, 2, 2 }, 100);
  rig_expect (rig, plain, plain, 0);
  rig_expect (rig, marked, expected, 0);
}
GST_END_TEST;

GST_START_TEST (regions_beyond_all_memory_are_an_error)
{
  g_autoptr (Rig) rig = rig_new ("clmean mode=row region-meta=*");
  g_autoptr (Picture) input = scene_grey (1, 16384, 0);

  for (gint i = 0; i < 17000; i++)
    picture_add_region (input, (Region){ 0, 0, 1, 16384 });
  fail_if (
      gst_harness_push (rig->harness, rig_pack (rig, input)) == GST_FLOW_OK);
  assert_complaint (
      rig->bus, GST_MESSAGE_ERROR, "17000 regions", "region-meta", NULL);
  assert_equals_int (gst_harness_buffers_received (rig->harness), 0);
}
GST_END_TEST;

static Suite *
zones_suite (void)
{
  Suite *suite = suite_create ("mean-zones");
  TCase *tcase = suite_add_case_with_device (suite, "zones");

  tcase_add_test (tcase, a_later_region_is_drawn_over_an_earlier);
  tcase_add_test (tcase, each_region_posts_its_own_message);
  tcase_add_test (tcase, inverted_regions_limit_only_the_drawing);
  tcase_add_loop_test (tcase, a_thousand_metas_are_all_measured, 0, 3);
  tcase_add_loop_test (tcase, the_longest_regions_keep_their_means, 0, 2);
  tcase_add_test (tcase, regions_may_change_with_every_frame);
  tcase_add_test (tcase, a_history_takes_frames_that_have_no_region);
  tcase_add_test (tcase, regions_beyond_all_memory_are_an_error);
  return suite;
}

GST_CHECK_MAIN (zones);
