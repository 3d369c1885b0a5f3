/* clconvert as it plays: new caps, the crop, the bars, metas and pointers.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"

#include <gst/base/gstbasetransform.h>

#define SQUARE "pixel-aspect-ratio=1/1"
#define MASTERED(luminance) \
  ", mastering-display-info=(string)" \
  "35400:14600:8500:39850:6550:2300:15635:16450:" luminance ":1"
#define LIT(nits) ", content-light-level=(string)" nits ":100"

static const GstVideoRectangle marker = { 12, 30, 8, 6 };

static Picture *
marked (void)
{
  Picture *picture = scene_grey (64, 48, 0);

  scene_add_block (picture, 0, marker, 255);
  return picture;
}

/* Has downstream take only video with these @fields from now on. */
static void
ask_for (Rig *rig, const gchar *fields)
{
  g_autofree gchar *text = g_strconcat ("video/x-raw, ", fields, NULL);

  gst_harness_set_sink_caps_str (rig->harness, text);
}

static void
assert_output (Rig *rig, const Picture *input, GstVideoFormat format,
    gint width, gint height)
{
  g_autoptr (Picture) output = rig_filter (rig, input);
  const GstVideoInfo *info = &output->info;

  if (info->finfo->format != format || info->width != width ||
      info->height != height)
    rig_fail (
        rig, "it gives %s %dx%d", info->finfo->name, info->width, info->height);
}

static gboolean
is_passthrough (Rig *rig)
{
  return gst_base_transform_is_passthrough (GST_BASE_TRANSFORM (rig->element));
}

GST_START_TEST (it_follows_either_side_while_playing)
{
  g_autoptr (Rig) rig = rig_new ("clconvert");
  g_autoptr (Picture) grey = marked ();
  g_autoptr (Picture) colour =
      picture_new_noise (GST_VIDEO_FORMAT_I420, 40, 40, 1);

  rig_expect (rig, grey, grey, 0);
  fail_unless (is_passthrough (rig));

  ask_for (rig, "format=I420, width=32, " SQUARE);
  assert_output (rig, grey, GST_VIDEO_FORMAT_I420, 32, 24);
  assert_output (rig, colour, GST_VIDEO_FORMAT_I420, 32, 32);
  fail_if (is_passthrough (rig));

  ask_for (rig, "format={GRAY8, I420}");
  rig_expect (rig, colour, colour, 0);
  rig_expect (rig, colour, colour, 0);
  fail_unless (is_passthrough (rig));
}
GST_END_TEST;

GST_START_TEST (a_free_source_makes_what_downstream_wants)
{
  g_autoptr (App) app =
      app_new ("videotestsrc num-buffers=1 ! clconvert name=it"
               " ! " SMALL ("GBR_12LE") " ! fakesink");

  app_play_to_end (app);
  fail_unless (gst_base_transform_is_passthrough (
      GST_BASE_TRANSFORM (app_get (app, "it"))));
}
GST_END_TEST;

GST_START_TEST (caps_that_cannot_be_met_are_not_negotiated)
{
  static const gchar *const demands[] = { "format=v210", "width=16385",
    "framerate=7/1", "interlace-mode=interleaved", NULL };
  g_autoptr (Picture) input = marked ();

  FOR_EACH_FILTER (demand, demands) {
    g_autoptr (Rig) rig = rig_new ("clconvert");

    rig_expect (rig, input, input, 0);
    ask_for (rig, demand);
    fail_unless_equals_int (
        gst_harness_push (rig->harness, rig_pack (rig, input)),
        GST_FLOW_NOT_NEGOTIATED);
  }
}
GST_END_TEST;

GST_START_TEST (the_output_has_the_size_of_the_crop)
{
  g_autoptr (Rig) rig = rig_new ("clconvert crop=12,30,8,6");
  g_autoptr (Picture) input = marked ();
  g_autoptr (Picture) white = scene_grey (8, 6, 255);
  g_autoptr (Picture) black = scene_grey (8, 6, 0);

  rig_expect (rig, input, white, 0);
  rig_set (rig, "crop='[0, 0, 8, 6]'");
  rig_expect (rig, input, black, 0);
  rig_set (rig, "crop=-10,40,30,2147483647");
  assert_output (rig, input, GST_VIDEO_FORMAT_GRAY8, 20, 8);
  rig_set (rig, "crop=");
  rig_expect (rig, input, input, 0);
  rig_expect (rig, input, input, 0);
  fail_unless (is_passthrough (rig));
  rig_set (rig, "crop=12,30,8,6");
  rig_expect (rig, input, white, 0);
}
GST_END_TEST;

GST_START_TEST (a_bad_crop_is_an_error)
{
  g_autoptr (Rig) rig = rig_new ("clconvert crop=64,0,8,8");
  g_autoptr (Picture) input = marked ();

  assert_no_start ("clconvert crop=1,2,3", "\"crop\"", "four numbers");
  assert_no_start ("clconvert crop=1,2,3,0", "\"crop\"", "not above 0");
  assert_no_start (
      "clconvert crop=\"0,0,4,4;4,4,4,4\"", "\"crop\"", "one rectangle");
  fail_unless_equals_int (
      gst_harness_push (rig->harness, rig_pack (rig, input)), GST_FLOW_ERROR);
  assert_complaint (
      rig->bus, GST_MESSAGE_ERROR, "outside the picture", "64x48", NULL);
}
GST_END_TEST;

GST_START_TEST (bars_keep_the_shape_and_end_on_whole_chroma)
{
  static const struct {
    const gchar *settings, *caps;
    GstVideoRectangle picture;
  } cases[] = {
    { "", "format=GRAY8, width=32, height=34, " SQUARE, { 0, 5, 32, 24 } },
    { "", "format=I420, width=32, height=33, " SQUARE, { 0, 4, 32, 24 } },
    { "", "format=I420, width=41, height=24, " SQUARE, { 4, 0, 32, 24 } },
    { "", "format=I420, width=33, height=24, " SQUARE, { 0, 0, 33, 24 } },
    { "", "format=GRAY8, width=32, height=24, pixel-aspect-ratio=2/1",
        { 8, 0, 16, 24 } },
    { "", "format=GRAY8, width=32, height=32", { 0, 0, 32, 32 } },
    { "add-borders=false", "format=GRAY8, width=32, height=34, " SQUARE,
        { 0, 0, 32, 34 } },
    { "crop=0,0,64,1", "format=GRAY8, width=8, height=8, " SQUARE,
        { 0, 4, 8, 1 } },
  };
  g_autoptr (Picture) input = scene_grey (64, 48, 255);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_new ("clconvert %s", cases[i].settings);
    const GstVideoRectangle *box = &cases[i].picture;

    ask_for (rig, cases[i].caps);

    g_autoptr (Picture) output = rig_filter (rig, input);
    for (gint y = 0; y < output->info.height; y++) {
      for (gint x = 0; x < output->info.width; x++) {
        gboolean is_inside = x >= box->x && x < box->x + box->w &&
            y >= box->y && y < box->y + box->h;

        if ((PICTURE_AT (output, 0, x, y) > 128) != is_inside)
          rig_fail (rig, "%s: wrong at %d,%d", cases[i].caps, x, y);
      }
    }
  }
}
GST_END_TEST;

/* Sends a flat PQ frame of about 450 nits whose caps have @fields too, and
 * returns the luma that comes out. */
static gint
show_highlight (Rig *rig, const gchar *fields)
{
  g_autofree gchar *caps =
      g_strconcat ("video/x-raw, format=I420_10LE, width=8, height=8, "
                   "framerate=25/1, colorimetry=bt2100-pq",
          fields, NULL);
  g_autoptr (Picture) input = picture_new (GST_VIDEO_FORMAT_I420_10LE, 8, 8);

  for (gint c = 0; c < 3; c++)
    picture_fill_component (input, c, c ? 512 : 648);
  gst_harness_set_src_caps_str (rig->harness, caps);

  g_autoptr (GstBuffer) buffer = rig_process (rig, layout_pack (NULL, input));
  g_autoptr (Picture) output = rig_unpack (rig, buffer);
  return PICTURE_AT (output, 0, 0, 0);
}

static GstVideoTransferFunction
get_output_transfer (Rig *rig)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->sinkpad);
  GstVideoInfo info;

  fail_unless (gst_video_info_from_caps (&info, caps));
  return info.colorimetry.transfer;
}

GST_START_TEST (the_peak_comes_from_the_caps)
{
  g_autoptr (Rig) rig = rig_new ("clconvert");

  ask_for (rig, "format=I420");

  gint usual = show_highlight (rig, "");
  gint dimmed = show_highlight (rig, LIT ("4000"));

  fail_unless (dimmed < usual, "%d, %d", dimmed, usual);
  fail_unless_equals_int (show_highlight (rig, MASTERED ("40000000")), dimmed);
  fail_unless_equals_int (
      show_highlight (rig, MASTERED ("40000000") LIT ("1000")), usual);
  fail_unless_equals_int (
      show_highlight (rig, MASTERED ("40000000") LIT ("0")), dimmed);
  fail_unless_equals_int (show_highlight (rig, MASTERED ("0")), usual);
}
GST_END_TEST;

GST_START_TEST (without_tone_map_the_light_is_left_alone)
{
  g_autoptr (Rig) rig = rig_new ("clconvert");

  ask_for (rig, "format=I420");
  fail_unless (show_highlight (rig, "") > 200);
  fail_unless_equals_int (get_output_transfer (rig), GST_VIDEO_TRANSFER_BT709);

  rig_set (rig, "tone-map=false");
  fail_unless_equals_int (show_highlight (rig, ""), 648 / 4);
  fail_unless_equals_int (
      get_output_transfer (rig), GST_VIDEO_TRANSFER_SMPTE2084);

  ask_for (rig, "format=I420, colorimetry=bt709");
  fail_unless_equals_int (show_highlight (rig, ""), 648 / 4);
}
GST_END_TEST;

/* Doubles the crop, between bars of 8 pixels at the sides. */
static Rig *
new_framing_rig (void)
{
  Rig *rig = rig_new ("clconvert crop=8,24,32,24");

  ask_for (rig, "width=80, height=48, " SQUARE);
  return rig;
}

GST_START_TEST (regions_follow_the_crop_the_scale_and_the_bars)
{
  static const GstVideoRectangle expected[] = { { 16, 12, 16, 12 },
    { 64, 0, 8, 4 } };
  g_autoptr (Rig) rig = new_framing_rig ();
  g_autoptr (Picture) input = marked ();
  GstBuffer *buffer = rig_pack (rig, input);

  gst_buffer_add_video_region_of_interest_meta (
      buffer, "inside", marker.x, marker.y, marker.w, marker.h)
      ->id = 0;
  gst_buffer_add_video_region_of_interest_meta (buffer, "cut", 36, 20, 20, 6)
      ->id = 1;
  gst_buffer_add_video_region_of_interest_meta (buffer, "gone", 0, 30, 8, 8)
      ->id = 2;

  g_autoptr (GstBuffer) output = rig_process (rig, buffer);
  g_autoptr (Picture) picture = rig_unpack (rig, output);

  assert_near (
      scene_find_centre (picture, 0, 0), (Position){ 23.5, 17.5 }, 0.1);
  fail_unless_equals_int (gst_buffer_get_n_meta (output,
                              GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE),
      2);
  for (gint id = 0; id < 2; id++) {
    GstVideoRegionOfInterestMeta *meta =
        gst_buffer_get_video_region_of_interest_meta_id (output, id);

    fail_unless_equals_int (meta->x, expected[id].x);
    fail_unless_equals_int (meta->y, expected[id].y);
    fail_unless_equals_int (meta->w, expected[id].w);
    fail_unless_equals_int (meta->h, expected[id].h);
  }
}
GST_END_TEST;

GST_START_TEST (a_pointer_goes_back_to_the_input)
{
  g_autoptr (Rig) rig = new_framing_rig ();
  g_autoptr (Picture) input = marked ();
  Position at = { -1, -1 };

  picture_unref (rig_filter (rig, input));
  gst_harness_push_upstream_event (rig->harness,
      gst_navigation_event_new_mouse_move (
          16, 13, GST_NAVIGATION_MODIFIER_NONE));
  for (GstEvent *event;
       (event = gst_harness_try_pull_upstream_event (rig->harness));
       gst_event_unref (event)) {
    if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION)
      gst_navigation_event_get_coordinates (event, &at.x, &at.y);
  }
  assert_near (at, (Position){ 12, 30.5 }, 1e-9);
}
GST_END_TEST;

/* The meta has one number, a column, and knows only how to copy and scale it.
 */
static gboolean
transform_column (GstBuffer *to, GstCustomMeta *meta, GstBuffer *from,
    GQuark type, gpointer data, gpointer name)
{
  const GstVideoMetaTransform *sizes = data;
  gint x = 0;

  gst_structure_get_int (gst_custom_meta_get_structure (meta), "x", &x);
  if (GST_VIDEO_META_TRANSFORM_IS_SCALE (type))
    x = x * sizes->out_info->width / sizes->in_info->width;
  else if (!GST_META_TRANSFORM_IS_COPY (type))
    return FALSE;

  gst_structure_set (
      gst_custom_meta_get_structure (gst_buffer_add_custom_meta (to, name)),
      "x", G_TYPE_INT, x, NULL);
  return TRUE;
}

GST_START_TEST (a_meta_stays_unless_what_it_is_tied_to_changes)
{
  static gchar *const names[] = { "Colour", "Orientation", "Size" };
  static const gchar *tags[][2] = { { GST_META_TAG_VIDEO_COLORSPACE_STR },
    { GST_META_TAG_VIDEO_ORIENTATION_STR }, { GST_META_TAG_VIDEO_SIZE_STR } };
  static const struct {
    const gchar *settings, *caps;
    /* 0 if the meta is dropped. */
    gint columns[3];
  } cases[] = {
    { "", "format=GRAY8", { 10, 10, 10 } },
    { "", "format=I420", { 0, 10, 10 } },
    { "", "colorimetry=(string)2:4:0:0", { 0, 10, 10 } },
    { "", "width=32, height=24", { 10, 10, 5 } },
    { "crop=4,4,32,24", "format=GRAY8", { 10, 10, 0 } },
  };
  g_autoptr (Picture) input = marked ();

  for (gsize k = 0; k < G_N_ELEMENTS (names); k++)
    gst_meta_register_custom (
        names[k], tags[k], transform_column, names[k], NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_new ("clconvert %s", cases[i].settings);

    ask_for (rig, cases[i].caps);

    GstBuffer *buffer = rig_pack (rig, input);
    for (gsize k = 0; k < G_N_ELEMENTS (names); k++) {
      gst_structure_set (gst_custom_meta_get_structure (
                             gst_buffer_add_custom_meta (buffer, names[k])),
          "x", G_TYPE_INT, 10, NULL);
    }

    g_autoptr (GstBuffer) output = rig_process (rig, buffer);
    for (gsize k = 0; k < G_N_ELEMENTS (names); k++) {
      GstCustomMeta *meta = gst_buffer_get_custom_meta (output, names[k]);
      gint x = 0;

      if (meta)
        gst_structure_get_int (gst_custom_meta_get_structure (meta), "x", &x);
      if (x != cases[i].columns[k])
        rig_fail (rig, "%s: %s has %d", cases[i].caps, names[k], x);
    }
  }
}
GST_END_TEST;

GST_START_TEST (either_side_can_be_big_endian)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_GRAY16_BE,
    GST_VIDEO_FORMAT_GRAY16_LE };

  for (gint i = 0; i < 2; i++) {
    g_autoptr (Rig) rig = rig_new ("clconvert");
    g_autoptr (Picture) input = picture_new_noise (formats[i], 21, 9, 1);
    g_autoptr (Picture) expected = picture_new_noise (formats[!i], 21, 9, 1);

    ask_for (rig, i ? "format=GRAY16_BE" : "format=GRAY16_LE");
    rig_expect (rig, input, expected, 0);
  }
}
GST_END_TEST;

static Suite *
negotiating_suite (void)
{
  Suite *suite = suite_create ("negotiating");
  TCase *tcase = suite_add_case_with_device (suite, "negotiating");

  tcase_add_test (tcase, it_follows_either_side_while_playing);
  tcase_add_test (tcase, a_free_source_makes_what_downstream_wants);
  tcase_add_test (tcase, caps_that_cannot_be_met_are_not_negotiated);
  tcase_add_test (tcase, the_output_has_the_size_of_the_crop);
  tcase_add_test (tcase, a_bad_crop_is_an_error);
  tcase_add_test (tcase, bars_keep_the_shape_and_end_on_whole_chroma);
  tcase_add_test (tcase, the_peak_comes_from_the_caps);
  tcase_add_test (tcase, without_tone_map_the_light_is_left_alone);
  tcase_add_test (tcase, regions_follow_the_crop_the_scale_and_the_bars);
  tcase_add_test (tcase, a_pointer_goes_back_to_the_input);
  tcase_add_test (tcase, a_meta_stays_unless_what_it_is_tied_to_changes);
  tcase_add_test (tcase, either_side_can_be_big_endian);
  return suite;
}

GST_CHECK_MAIN (negotiating);
