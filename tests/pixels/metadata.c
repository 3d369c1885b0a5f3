/* What travels with the frames: times, flags, metas, tags and pointers.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "scenes.h"

static const GstVideoRectangle region = { 40, 10, 8, 6 };

static GstBuffer *
pack_with_region (Rig *rig, const Picture *picture)
{
  GstBuffer *buffer = rig_pack (rig, picture);

  gst_buffer_add_video_region_of_interest_meta (
      buffer, "face", region.x, region.y, region.w, region.h);
  return buffer;
}

static void
check_what_travels (Rig *rig, const Picture *input)
{
  static const guint8 caption[] = { 0x94, 0x2c };
  const guint flags = GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_MARKER |
      GST_BUFFER_FLAG_DELTA_UNIT | GST_BUFFER_FLAG_CORRUPTED;
  g_autoptr (GstCaps) clock = gst_caps_new_empty_simple ("timestamp/x-test");
  GstBuffer *buffer = rig_pack (rig, input);

  GST_BUFFER_PTS (buffer) = 1001;
  GST_BUFFER_DTS (buffer) = 1000;
  GST_BUFFER_DURATION (buffer) = 33;
  GST_BUFFER_OFFSET (buffer) = 7;
  GST_BUFFER_OFFSET_END (buffer) = 8;
  GST_BUFFER_FLAG_SET (buffer, flags);
  gst_buffer_add_reference_timestamp_meta (buffer, clock, 12345, 1);
  gst_buffer_add_video_caption_meta (
      buffer, GST_VIDEO_CAPTION_TYPE_CEA608_RAW, caption, sizeof caption);

  g_autoptr (GstBuffer) output = rig_process (rig, buffer);
  if (GST_BUFFER_PTS (output) != 1001 || GST_BUFFER_DTS (output) != 1000 ||
      GST_BUFFER_DURATION (output) != 33 || GST_BUFFER_OFFSET (output) != 7 ||
      GST_BUFFER_OFFSET_END (output) != 8)
    rig_fail (rig, "times or offsets have changed");
  if (!GST_BUFFER_FLAG_IS_SET (output, flags))
    rig_fail (rig, "flags are lost");
  if (gst_buffer_get_n_meta (output, GST_REFERENCE_TIMESTAMP_META_API_TYPE) !=
          1 ||
      gst_buffer_get_n_meta (output, GST_VIDEO_CAPTION_META_API_TYPE) != 1)
    rig_fail (rig, "a meta is lost or doubled");
  assert_equals_uint64 (
      gst_buffer_get_reference_timestamp_meta (output, clock)->timestamp,
      12345);
}

GST_START_TEST (times_flags_and_metas_are_kept)
{
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 64, 48, 1);

  FOR_EACH_FILTER (filter, filters_with (TYPICAL | KEEPS_FLAT)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);

    for (gint i = 0; i < 6; i++) {
      rig->pooled = i >= 3;
      check_what_travels (rig, input);
    }
  }
}
GST_END_TEST;

GST_START_TEST (regions_are_kept_where_nothing_moves)
{
  g_autoptr (Picture) input = scene_grey (64, 48, 0);

  FOR_EACH_DESCRIPTOR (filter) {
    g_autoptr (Rig) rig = rig_new ("%s %s", filter->name,
        filter->holds_frames ? filter->switches[0].idle : "");

    for (gint i = 0; i < 2; i++) {
      rig->pooled = i == 1;
      g_autoptr (GstBuffer) output =
          rig_process (rig, pack_with_region (rig, input));
      const GstVideoRegionOfInterestMeta *meta =
          gst_buffer_get_video_region_of_interest_meta (output);

      if (!meta || (gint) meta->x != region.x || (gint) meta->y != region.y ||
          (gint) meta->w != region.w || (gint) meta->h != region.h)
        rig_fail (rig, "the region is lost or has moved");
    }
  }
}
GST_END_TEST;

static const gchar *const turns[] = { "degrees=30", "degrees=180",
  "degrees=-70 size-mode=expand", "degrees=10 size-mode=zoom",
  "video-direction=90r", "video-direction=horiz",
  "video-direction=ur-ll degrees=20 size-mode=expand",
  "degrees=20 scale=0.7 center-x=0.2 center-y=0.9",
  "degrees=-30 size-mode=expand output-width=150 output-height=60",
  "video-direction=90l size-mode=zoom output-width=50 output-height=60", NULL };

static const gchar *const warps[] = { "distortion=-0.2 pan=5",
  "lens=fisheye mount=ceiling view=panorama output-width=200",
  "corners=20,2,60,5,63,40,9,30", NULL };

static Picture *
marked_region (void)
{
  Picture *picture = scene_grey (64, 48, 0);

  scene_add_block (picture, 0, region, 255);
  return picture;
}

GST_START_TEST (regions_follow_a_turn)
{
  g_autoptr (Picture) input = marked_region ();

  FOR_EACH_FILTER (turn, turns) {
    g_autoptr (Rig) rig = rig_new ("clrotate %s", turn);

    for (gint i = 0; i < 2; i++) {
      rig->pooled = i == 1;
      g_autoptr (GstBuffer) buffer =
          rig_process (rig, pack_with_region (rig, input));
      g_autoptr (Picture) output = rig_unpack (rig, buffer);
      const GstVideoRegionOfInterestMeta *meta =
          gst_buffer_get_video_region_of_interest_meta (buffer);

      if (!meta)
        rig_fail (rig, "the region is lost");
      assert_near ((Position){ meta->x + (meta->w - 1) / 2.0,
                       meta->y + (meta->h - 1) / 2.0 },
          scene_find_centre (output, 0, 0), 1);
    }
  }
}
GST_END_TEST;

static void
check_pointer (const gchar *element, const gchar *settings)
{
  g_autoptr (Rig) rig = rig_new ("%s %s", element, settings);

  for (gint aspect = 1; aspect <= 2; aspect++) {
    g_autoptr (Picture) input = marked_region ();

    input->info.par_d = aspect;
    g_autoptr (Picture) output = rig_filter (rig, input);
    Position seen = scene_find_centre (output, 0, 0);
    Position marker = scene_find_centre (input, 0, 0);

    /* A pointer counts from the corner of the first pixel. */
    assert_near (
        scene_send_pointer (rig, (Position){ seen.x + 0.5, seen.y + 0.5 }),
        (Position){ marker.x + 0.5, marker.y + 0.5 }, 1);
  }
}

GST_START_TEST (pointer_events_are_mapped_back)
{
  FOR_EACH_FILTER (turn, turns)
    check_pointer ("clrotate", turn);
  FOR_EACH_FILTER (warp, warps)
    check_pointer ("clwarp", warp);
}
GST_END_TEST;

static void
send_orientation (Rig *rig, const gchar *orientation)
{
  gst_harness_push_event (rig->harness,
      gst_event_new_tag (gst_tag_list_new (GST_TAG_IMAGE_ORIENTATION,
          orientation, GST_TAG_TITLE, "clip", NULL)));
}

static Picture *
filter_tagged (Rig *rig, const Picture *input, const gchar *orientation)
{
  GstBuffer *buffer = rig_pack (rig, input);

  send_orientation (rig, orientation);
  g_autoptr (GstBuffer) output = rig_process (rig, buffer);
  return rig_unpack (rig, output);
}

static void
assert_orientation_sent_on (Rig *rig, const gchar *expected)
{
  g_autoptr (GstEvent) event =
      gst_pad_get_sticky_event (rig->harness->sinkpad, GST_EVENT_TAG, 0);
  GstTagList *tags = NULL;
  const gchar *text = NULL;

  fail_unless (event);
  gst_event_parse_tag (event, &tags);
  fail_unless (gst_tag_list_peek_string_index (
      tags, GST_TAG_IMAGE_ORIENTATION, 0, &text));
  assert_equals_string (text, expected);
  fail_unless (gst_tag_list_peek_string_index (tags, GST_TAG_TITLE, 0, &text));
}

static void
assert_same (Rig *rig, const Picture *actual, const Picture *expected)
{
  g_autofree gchar *mismatch = picture_compare (actual, expected, 0);

  if (mismatch)
    rig_fail (rig, "%s", mismatch);
}

GST_START_TEST (phone_clips_come_upright_once)
{
  static const gchar *const pipelines[] = { "clrotate video-direction=auto",
    "clrotate video-direction=auto ! videoflip video-direction=auto", NULL };
  g_autoptr (Picture) sideways = scene_grey (8, 4, 0);
  g_autoptr (Picture) upright = scene_grey (4, 8, 0);

  PICTURE_AT (sideways, 0, 0, 0) = 255;
  PICTURE_AT (upright, 0, 3, 0) = 255;
  FOR_EACH_FILTER (pipeline, pipelines) {
    g_autoptr (Rig) rig = rig_new ("%s", pipeline);
    g_autoptr (Picture) output = filter_tagged (rig, sideways, "rotate-90");

    assert_same (rig, output, upright);
    assert_orientation_sent_on (rig, "rotate-0");
  }
}
GST_END_TEST;

GST_START_TEST (every_orientation_tag_acts_as_on_videoflip)
{
  static const gchar *const orientations[] = { "rotate-90", "rotate-180",
    "rotate-0", "rotate-270", "flip-rotate-0", "flip-rotate-90",
    "flip-rotate-180", "flip-rotate-270", NULL };
  g_autoptr (Rig) rig = rig_new ("clrotate video-direction=auto");
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 12, 8, 1);

  FOR_EACH_FILTER (orientation, orientations) {
    g_autoptr (Rig) videoflip = rig_new ("videoflip video-direction=auto");
    g_autoptr (Picture) expected =
        filter_tagged (videoflip, input, orientation);
    g_autoptr (Picture) actual = filter_tagged (rig, input, orientation);

    assert_same (rig, actual, expected);
    assert_orientation_sent_on (rig, "rotate-0");
  }
}
GST_END_TEST;

GST_START_TEST (the_orientation_tag_is_left_alone_unless_auto)
{
  g_autoptr (Rig) rig = rig_new ("clrotate");
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 12, 8, 1);
  g_autoptr (Picture) output = filter_tagged (rig, input, "rotate-90");

  fail_unless (GST_IS_VIDEO_DIRECTION (rig->element));
  assert_same (rig, output, input);
  assert_orientation_sent_on (rig, "rotate-90");
}
GST_END_TEST;

static Suite *
metadata_suite (void)
{
  Suite *suite = suite_create ("metadata");
  TCase *tcase = suite_add_case_with_device (suite, "metadata");

  tcase_add_test (tcase, times_flags_and_metas_are_kept);
  tcase_add_test (tcase, regions_are_kept_where_nothing_moves);
  tcase_add_test (tcase, regions_follow_a_turn);
  tcase_add_test (tcase, pointer_events_are_mapped_back);
  tcase_add_test (tcase, phone_clips_come_upright_once);
  tcase_add_test (tcase, every_orientation_tag_acts_as_on_videoflip);
  tcase_add_test (tcase, the_orientation_tag_is_left_alone_unless_auto);
  return suite;
}

GST_CHECK_MAIN (metadata);
