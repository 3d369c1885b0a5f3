/* Where clrotate puts samples, and what it fills the rest with.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "scenes.h"

#include <math.h>

static Picture *
counting (gint width, gint height, gboolean backwards)
{
  Picture *picture = scene_grey (width, height, 0);

  for (gint i = 0; i < width * height; i++)
    picture->components[0].samples[i] = backwards ? width * height - i : i + 1;
  return picture;
}

GST_START_TEST (turns_about_the_centre)
{
  static const guint8 clockwise[] = { 13, 9, 5, 1, 14, 10, 6, 2, 15, 11, 7, 3,
    16, 12, 8, 4 };
  g_autoptr (Rig) rig = rig_new ("clrotate degrees=-90");
  g_autoptr (Picture) square = counting (4, 4, FALSE);
  g_autoptr (Picture) turned = scene_from_bytes (4, 4, clockwise);

  rig_expect (rig, square, turned, 0);
  rig_set (rig, "degrees=180");
  for (gint i = 0; i < 4; i++) {
    g_autoptr (Picture) input = counting (4 + i % 2, 4 + i / 2, FALSE);
    g_autoptr (Picture) reversed = counting (4 + i % 2, 4 + i / 2, TRUE);

    rig_expect (rig, input, reversed, 0);
  }
}
GST_END_TEST;

GST_START_TEST (positive_angles_turn_counter_clockwise)
{
  g_autoptr (Rig) rig = rig_new ("clrotate degrees=30");
  g_autoptr (Picture) input = scene_grey (32, 32, 0);

  scene_add_block (input, 0, (GstVideoRectangle){ 25, 15, 2, 2 }, 255);
  g_autoptr (Picture) output = rig_filter (rig, input);
  assert_near (scene_find_centre (output, 0, 0), (Position){ 24.2, 10.5 }, 0.1);
}
GST_END_TEST;

GST_START_TEST (the_background_follows_matrix_and_range)
{
  static const struct {
    GstVideoFormat format;
    const gchar *colorimetry;
    guint32 argb;
    gint corner[4];
  } fills[] = {
    { GST_VIDEO_FORMAT_NV12, "bt601", 0, { 16, 128, 128 } },
    { GST_VIDEO_FORMAT_NV12, "1:4:5:4", 0, { 0, 128, 128 } },
    { GST_VIDEO_FORMAT_NV12, "bt601", 0xffff0000, { 81, 90, 240 } },
    { GST_VIDEO_FORMAT_NV12, "bt709", 0xffff0000, { 63, 102, 240 } },
    { GST_VIDEO_FORMAT_P010_10LE, "bt709", 0, { 64, 512, 512 } },
    { GST_VIDEO_FORMAT_AYUV, "bt601", 0, { 16, 128, 128, 0 } },
    { GST_VIDEO_FORMAT_BGRA, "sRGB", 0x80102030, { 0x10, 0x20, 0x30, 0x80 } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (fills); i++) {
    g_autoptr (Rig) rig =
        rig_new ("clrotate degrees=45 background-color=%u", fills[i].argb);
    g_autoptr (Picture) input = picture_new_noise (fills[i].format, 32, 32, 1);

    fail_unless (gst_video_colorimetry_from_string (
        &input->info.colorimetry, fills[i].colorimetry));
    g_autoptr (Picture) output = rig_filter (rig, input);
    for (gint c = 0; c < output->n_components; c++)
      if (PICTURE_AT (output, c, 0, 0) != fills[i].corner[c])
        rig_fail (rig, "component %d of the corner is %d, not %d", c,
            PICTURE_AT (output, c, 0, 0), fills[i].corner[c]);
  }
}
GST_END_TEST;

GST_START_TEST (a_disc_stays_round_with_wide_pixels)
{
  g_autoptr (Picture) disc = scene_grey (32, 64, 0);

  disc->info.par_n = 2;
  for (gint y = 0; y < 64; y++)
    for (gint x = 0; x < 32; x++)
      PICTURE_AT (disc, 0, x, y) =
          hypot ((x - 15.5) * 2, y - 31.5) <= 14 ? 255 : 0;

  for (gint degrees = 15; degrees < 360; degrees += 25) {
    g_autoptr (Rig) rig = rig_new ("clrotate degrees=%d", degrees);
    g_autoptr (Picture) output = rig_filter (rig, disc);
    gdouble width = 0, height = 0;

    for (gint x = 0; x < 32; x++)
      width += PICTURE_AT (output, 0, x, 32) / 255.0;
    for (gint y = 0; y < 64; y++)
      height += PICTURE_AT (output, 0, 16, y) / 255.0;
    assert_near ((Position){ width, height }, (Position){ 14, 28 }, 1);
  }
}
GST_END_TEST;

GST_START_TEST (colour_stays_on_its_luma)
{
  g_autoptr (Picture) input = picture_new (GST_VIDEO_FORMAT_I420, 96, 96);

  input->info.chroma_site = GST_VIDEO_CHROMA_SITE_MPEG2;
  for (gint c = 0; c < 3; c++)
    for (gint y = 0; y < input->components[c].height; y++)
      for (gint x = 0; x < input->components[c].width; x++) {
        gdouble distance = c == 0 ? hypot (x - 70, y - 50)
                                  : hypot (2 * x - 70, 2 * y + 0.5 - 50);

        PICTURE_AT (input, c, x, y) =
            128 + (gint) round (120 * exp (-distance * distance / 32));
      }

  /* Ignoring the siting costs 0.26 px at 30 degrees and 0.97 at 150. */
  for (gint degrees = 30; degrees <= 150; degrees += 120) {
    g_autoptr (Rig) rig =
        rig_new ("clrotate degrees=%d off-edge-pixels=clamp", degrees);
    g_autoptr (Picture) output = rig_filter (rig, input);

    for (gint c = 1; c < 3; c++) {
      Position chroma = scene_find_centre (output, c, 128);

      assert_near ((Position){ 2 * chroma.x, 2 * chroma.y + 0.5 },
          scene_find_centre (output, 0, 128), 0.25);
    }
  }
}
GST_END_TEST;

/* Single precision has only 10 bits left for the fraction out here. */
GST_START_TEST (the_widest_picture_is_accurate_at_16_bits)
{
  static const gchar *const settings[] = { "degrees=0.05",
    "degrees=179.9 interpolation=bicubic", "degrees=17 off-edge-pixels=wrap",
    "degrees=-44 off-edge-pixels=wrap interpolation=cosine", NULL };

  FOR_EACH_FILTER (setting, settings) {
    g_autoptr (Rig) rig = rig_new ("clrotate %s", setting);
    g_autoptr (Picture) input =
        picture_new (GST_VIDEO_FORMAT_GRAY16_LE, 16384, 24);

    picture_fill (input, CONTENT_EXTREMES, 1);
    rig_check (rig, input);
  }
}
GST_END_TEST;

GST_START_TEST (zoom_shows_no_background)
{
  g_autoptr (Picture) flat = scene_grey (64, 36, 200);

  for (gint degrees = 5; degrees < 360; degrees += 17) {
    g_autoptr (Rig) rig = rig_new (
        "clrotate size-mode=zoom interpolation=bicubic degrees=%d", degrees);

    rig_expect (rig, flat, flat, 0);
  }
}
GST_END_TEST;

GST_START_TEST (expand_renegotiates_while_playing)
{
  static const struct {
    const gchar *setting;
    gint width, height;
  } steps[] = { { "degrees=30", 48, 40 }, { "degrees=90", 21, 41 },
    { "degrees=0", 41, 21 }, { "degrees=45", 44, 44 },
    { "size-mode=keep", 41, 21 }, { "video-direction=90r", 21, 41 } };
  g_autoptr (Rig) rig = rig_new ("clrotate size-mode=expand");
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_I420, 41, 21, 1);

  rig_check (rig, input);
  for (gsize i = 0; i < 2 * G_N_ELEMENTS (steps); i++) {
    if (i % 2 == 0)
      rig_set (rig, steps[i / 2].setting);
    rig->pooled = i % 2 == 1;
    rig_check (rig, input);
    assert_equals_int (
        reference_get_output_info (rig->reference)->width, steps[i / 2].width);
    assert_equals_int (reference_get_output_info (rig->reference)->height,
        steps[i / 2].height);
  }
}
GST_END_TEST;

static GstPadProbeReturn
straighten (GstPad *pad, GstPadProbeInfo *info, gpointer element)
{
  g_object_set (element, "video-direction", GST_VIDEO_ORIENTATION_IDENTITY,
      "degrees", 0.0, NULL);
  return GST_PAD_PROBE_OK;
}

/* An empty answer would stop a source that is renegotiating. */
GST_START_TEST (a_change_during_a_caps_query_does_not_empty_it)
{
  static const gchar *const settings[] = { "video-direction=90r",
    "degrees=30 size-mode=expand", NULL };
  g_autoptr (GstCaps) caps = gst_caps_from_string (
      "video/x-raw, format=GRAY8, width=8, height=4, framerate=25/1");

  FOR_EACH_FILTER (setting, settings) {
    g_autoptr (Rig) rig = rig_new ("clrotate %s", setting);

    gst_pad_add_probe (rig->harness->sinkpad,
        GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, straighten, rig->element, NULL);
    g_autoptr (GstCaps) allowed =
        gst_pad_peer_query_caps (rig->harness->srcpad, caps);
    fail_unless (gst_caps_can_intersect (allowed, caps), "%s", setting);
  }
}
GST_END_TEST;

GST_START_TEST (growing_past_the_size_limit_is_an_error)
{
  static const gchar *const settings_and_cures[][2] = {
    { "size-mode=expand degrees=0.2", "size-mode" },
    { "output-height=100", "output-width" },
  };
  g_autoptr (Picture) input = scene_grey (16384, 64, 0);

  for (gsize i = 0; i < G_N_ELEMENTS (settings_and_cures); i++) {
    g_autoptr (Rig) rig = rig_new ("clrotate %s", settings_and_cures[i][0]);

    fail_if (
        gst_harness_push (rig->harness, rig_pack (rig, input)) == GST_FLOW_OK);
    assert_complaint (
        rig->bus, GST_MESSAGE_ERROR, settings_and_cures[i][1], NULL);
  }
}
GST_END_TEST;

/* Such pixels shrink the kernels' tiles, down to a single pixel. */
GST_START_TEST (very_wide_and_very_tall_pixels_are_right)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_NV12,
    GST_VIDEO_FORMAT_UYVY, GST_VIDEO_FORMAT_RGB, GST_VIDEO_FORMAT_P010_10LE };
  static const gint aspects[][2] = { { 9, 1 }, { 1, 9 }, { 70, 1 }, { 1, 70 },
    { 3000, 1 }, { 1, 3000 } };
  static const gchar *const settings[] = { "degrees=3",
    "degrees=40 off-edge-pixels=wrap interpolation=bicubic",
    "degrees=-100 off-edge-pixels=clamp interpolation=nearest",
    "degrees=25 size-mode=zoom", NULL };

  FOR_EACH_FILTER (setting, settings) {
    g_autoptr (Rig) rig = rig_new ("clrotate %s", setting);

    for (gsize i = 0; i < G_N_ELEMENTS (formats) * G_N_ELEMENTS (aspects);
         i++) {
      g_autoptr (Picture) input =
          picture_new_noise (formats[i / G_N_ELEMENTS (aspects)], 71, 37, i);

      input->info.par_n = aspects[i % G_N_ELEMENTS (aspects)][0];
      input->info.par_d = aspects[i % G_N_ELEMENTS (aspects)][1];
      rig_check (rig, input);
    }
  }
}
GST_END_TEST;

GST_START_TEST (an_absurd_pixel_aspect_ratio_is_an_error)
{
  g_autoptr (Rig) rig = rig_new ("clrotate degrees=30");
  g_autoptr (Picture) input = scene_grey (64, 64, 0);

  input->info.par_n = G_MAXINT;
  fail_if (
      gst_harness_push (rig->harness, rig_pack (rig, input)) == GST_FLOW_OK);
  assert_complaint (rig->bus, GST_MESSAGE_ERROR, "pixel aspect ratio", NULL);
}
GST_END_TEST;

GST_START_TEST (colours_implied_by_the_height_survive_a_turn)
{
  g_autoptr (Rig) rig = rig_new ("clrotate video-direction=90r");
  GstVideoInfo in, out;

  gst_harness_set_src_caps_str (rig->harness,
      "video/x-raw, format=I420, width=1280, height=16, framerate=25/1");
  g_autoptr (GstCaps) sent = gst_pad_get_current_caps (rig->harness->srcpad);
  g_autoptr (GstCaps) got = gst_pad_get_current_caps (rig->harness->sinkpad);

  fail_unless (gst_video_info_from_caps (&in, sent));
  fail_unless (gst_video_info_from_caps (&out, got));
  assert_equals_int (out.height, 1280);
  assert_equals_int (out.colorimetry.matrix, in.colorimetry.matrix);
  assert_equals_int (out.chroma_site, in.chroma_site);
}
GST_END_TEST;

static GstBuffer *
filter_with_metas (const gchar *setting)
{
  g_autoptr (Rig) rig = rig_new ("clrotate %s", setting);
  g_autoptr (Picture) input = scene_grey (64, 48, 0);
  GstBuffer *buffer = rig_pack (rig, input);
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

  crop->x = 4;
  crop->y = 2;
  crop->width = 30;
  crop->height = 20;
  gst_buffer_add_video_region_of_interest_meta (buffer, "corner", 0, 0, 3, 2);
  gst_buffer_add_video_affine_transformation_meta (buffer);
  return rig_process (rig, buffer);
}

GST_START_TEST (rectangles_follow_a_quarter_turn_exactly)
{
  g_autoptr (GstBuffer) buffer = filter_with_metas ("video-direction=90r");
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);
  const GstVideoRegionOfInterestMeta *region =
      gst_buffer_get_video_region_of_interest_meta (buffer);

  fail_unless (crop && crop->x == 26 && crop->y == 4 && crop->width == 20 &&
      crop->height == 30);
  fail_unless (region && region->x == 46 && region->y == 0 && region->w == 2 &&
      region->h == 3);
}
GST_END_TEST;

GST_START_TEST (metas_that_cannot_follow_are_dropped)
{
  g_autoptr (GstBuffer) buffer = filter_with_metas ("degrees=45");

  fail_if (gst_buffer_get_video_crop_meta (buffer));
  fail_if (gst_buffer_get_video_region_of_interest_meta (buffer));
  fail_if (gst_buffer_get_video_affine_transformation_meta (buffer));
}
GST_END_TEST;

static void
send_tags (Rig *rig, GstTagScope scope, const gchar *name, const gchar *value)
{
  GstTagList *tags = gst_tag_list_new (name, value, NULL);

  gst_tag_list_set_scope (tags, scope);
  gst_harness_push_event (rig->harness, gst_event_new_tag (tags));
}

static gint
filtered_width (Rig *rig)
{
  g_autoptr (Picture) input = scene_grey (8, 4, 0);
  g_autoptr (Picture) output = rig_filter (rig, input);

  return output->info.width;
}

static GstVideoOrientationMethod
orientation_downstream (Rig *rig)
{
  g_autoptr (GstEvent) event =
      gst_pad_get_sticky_event (rig->harness->sinkpad, GST_EVENT_TAG, 0);
  GstVideoOrientationMethod direction;
  GstTagList *tags;

  gst_event_parse_tag (event, &tags);
  fail_unless (gst_video_orientation_from_tag (tags, &direction));
  return direction;
}

GST_START_TEST (the_tag_follows_a_switch_to_auto_and_back)
{
  g_autoptr (Rig) rig = rig_new ("clrotate");

  assert_equals_int (filtered_width (rig), 8);
  send_tags (rig, GST_TAG_SCOPE_STREAM, GST_TAG_IMAGE_ORIENTATION, "rotate-90");
  rig_set (rig, "video-direction=auto");
  assert_equals_int (filtered_width (rig), 4);
  assert_equals_int (
      orientation_downstream (rig), GST_VIDEO_ORIENTATION_IDENTITY);
  rig_set (rig, "video-direction=identity");
  assert_equals_int (filtered_width (rig), 8);
  assert_equals_int (orientation_downstream (rig), GST_VIDEO_ORIENTATION_90R);
}
GST_END_TEST;

GST_START_TEST (stream_tags_override_global_ones_until_the_next_stream)
{
  g_autoptr (Rig) rig = rig_new ("clrotate video-direction=auto");

  assert_equals_int (filtered_width (rig), 8);
  send_tags (rig, GST_TAG_SCOPE_STREAM, GST_TAG_IMAGE_ORIENTATION, "rotate-0");
  send_tags (rig, GST_TAG_SCOPE_GLOBAL, GST_TAG_IMAGE_ORIENTATION, "rotate-90");
  assert_equals_int (filtered_width (rig), 8);
  send_tags (rig, GST_TAG_SCOPE_STREAM, GST_TAG_TITLE, "no orientation");
  assert_equals_int (filtered_width (rig), 4);
  gst_harness_push_event (rig->harness, gst_event_new_stream_start ("next"));
  assert_equals_int (filtered_width (rig), 8);
}
GST_END_TEST;

static gboolean
videoflip_only_moves (
    Rig *videoflip, const Picture *input, const gchar *direction)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&input->info);
  gboolean packed_422 = input->components[1].sub_x == 2 &&
      GST_VIDEO_INFO_N_PLANES (&input->info) == 1;
  gboolean transposes = direction[0] == '9' || direction[0] == 'u';

  if (transposes && input->components[1].sub_x != input->components[1].sub_y)
    return FALSE;
  /* There it averages the chroma of two pairs. */
  if (packed_422 && input->info.width % 2 == 1)
    return FALSE;
  return gst_pad_peer_query_accept_caps (videoflip->harness->srcpad, caps);
}

GST_START_TEST (turns_and_flips_equal_videoflip)
{
  static const gchar *const pairs[][2] = {
    { "90r", "video-direction=90r" },
    { "180", "video-direction=180" },
    { "90l", "video-direction=90l" },
    { "horiz", "video-direction=horiz" },
    { "vert", "video-direction=vert" },
    { "ul-lr", "video-direction=ul-lr" },
    { "ur-ll", "video-direction=ur-ll" },
    { "180", "angle=3.14159" },
    { "90l", "degrees=90 size-mode=expand" },
    { "90r", "degrees=270 size-mode=expand interpolation=bicubic" },
    { "ul-lr", "video-direction=horiz degrees=90 size-mode=expand" },
  };
  static const gint sizes[][2] = { { 70, 38 }, { 37, 21 }, { 18, 35 } };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++) {
    g_autoptr (Rig) ours = rig_new ("clrotate %s", pairs[i][1]);
    gint n_compared = 0;

    for (gsize j = 0; j < PICTURE_N_FORMATS * G_N_ELEMENTS (sizes); j++) {
      const gint *size = sizes[j / PICTURE_N_FORMATS];
      g_autoptr (Rig) videoflip =
          rig_new ("videoflip video-direction=%s", pairs[i][0]);
      g_autoptr (Picture) input = picture_new_noise (
          picture_formats[j % PICTURE_N_FORMATS], size[0], size[1], j);

      if (!picture_format_is_tested (GST_VIDEO_INFO_FORMAT (&input->info)) ||
          !videoflip_only_moves (videoflip, input, pairs[i][0]))
        continue;
      g_autoptr (Picture) expected = rig_filter (videoflip, input);
      rig_expect (ours, input, expected, 0);
      n_compared++;
    }
    fail_unless (n_compared >= 50, "only %d frames were compared", n_compared);
  }
}
GST_END_TEST;

static Suite *
rotate_suite (void)
{
  Suite *suite = suite_create ("rotate");
  TCase *tcase = suite_add_case_with_device (suite, "rotate");

  tcase_add_test (tcase, turns_about_the_centre);
  tcase_add_test (tcase, positive_angles_turn_counter_clockwise);
  tcase_add_test (tcase, the_background_follows_matrix_and_range);
  tcase_add_test (tcase, a_disc_stays_round_with_wide_pixels);
  tcase_add_test (tcase, colour_stays_on_its_luma);
  tcase_add_test (tcase, the_widest_picture_is_accurate_at_16_bits);
  tcase_add_test (tcase, zoom_shows_no_background);
  tcase_add_test (tcase, expand_renegotiates_while_playing);
  tcase_add_test (tcase, a_change_during_a_caps_query_does_not_empty_it);
  tcase_add_test (tcase, growing_past_the_size_limit_is_an_error);
  tcase_add_test (tcase, very_wide_and_very_tall_pixels_are_right);
  tcase_add_test (tcase, an_absurd_pixel_aspect_ratio_is_an_error);
  tcase_add_test (tcase, colours_implied_by_the_height_survive_a_turn);
  tcase_add_test (tcase, rectangles_follow_a_quarter_turn_exactly);
  tcase_add_test (tcase, metas_that_cannot_follow_are_dropped);
  tcase_add_test (tcase, the_tag_follows_a_switch_to_auto_and_back);
  tcase_add_test (
      tcase, stream_tags_override_global_ones_until_the_next_stream);
  tcase_add_test (tcase, turns_and_flips_equal_videoflip);
  return suite;
}

GST_CHECK_MAIN (rotate);
