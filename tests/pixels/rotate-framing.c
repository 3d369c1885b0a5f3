/* clrotate's pivot, scale and output size, and the metas that follow them.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "scenes.h"

#include <math.h>

#ifdef HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

static const GstVideoRectangle marker = { 12, 30, 8, 6 };

static Picture *
marked (void)
{
  Picture *picture = scene_grey (64, 48, 0);

  scene_add_block (picture, 0, marker, 255);
  return picture;
}

static Position
centre_of (GstVideoRectangle block)
{
  return (
      Position){ block.x + (block.w - 1) / 2.0, block.y + (block.h - 1) / 2.0 };
}

GST_START_TEST (the_pivot_stays_put)
{
  static const gchar *const settings[] = { "degrees=40", "scale=2.5",
    "degrees=-100 scale=0.6", NULL };
  g_autoptr (Picture) input = marked ();

  FOR_EACH_FILTER (setting, settings) {
    g_autoptr (Rig) rig =
        rig_new ("clrotate center-x=0.25 center-y=0.6875 %s", setting);
    g_autoptr (Picture) output = rig_filter (rig, input);

    assert_near (scene_find_centre (output, 0, 0), centre_of (marker), 0.05);
  }
}
GST_END_TEST;

GST_START_TEST (an_odd_side_that_is_made_even_gets_no_dark_edge)
{
  g_autoptr (Rig) rig = rig_new ("clrotate output-width=64");
  g_autoptr (Picture) input = scene_grey (64, 47, 200);
  g_autoptr (Picture) expected = scene_grey (64, 48, 200);

  rig_expect (rig, input, expected, 0);
}
GST_END_TEST;

GST_START_TEST (scale_magnifies_about_the_centre)
{
  g_autoptr (Rig) rig = rig_new ("clrotate scale=0.5");
  g_autoptr (Picture) input = marked ();
  g_autoptr (Picture) output = rig_filter (rig, input);

  assert_near (scene_find_centre (output, 0, 0), (Position){ 23.5, 28 }, 0.05);
}
GST_END_TEST;

GST_START_TEST (the_picture_keeps_its_shape_in_any_output)
{
  static const struct {
    const gchar *settings;
    gint width, height;
    GstVideoRectangle picture;
  } cases[] = {
    { "output-width=32", 32, 24, { 0, 0, 32, 24 } },
    { "output-width=30", 30, 22, { 0, 0, 30, 22 } },
    { "output-height=96", 128, 96, { 0, 0, 128, 96 } },
    { "output-width=24 video-direction=90r", 24, 32, { 0, 0, 24, 32 } },
    { "output-width=40 output-height=24", 40, 24, { 4, 0, 32, 24 } },
    { "output-width=32 output-height=32", 32, 32, { 0, 4, 32, 24 } },
    { "output-width=32 output-height=32 size-mode=expand degrees=90", 32, 32,
        { 4, 0, 24, 32 } },
    { "output-width=32 output-height=32 size-mode=zoom degrees=9", 32, 32,
        { 0, 0, 32, 32 } },
  };
  g_autoptr (Picture) input = scene_grey (64, 48, 200);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_new ("clrotate %s", cases[i].settings);
    g_autoptr (Picture) expected =
        scene_grey (cases[i].width, cases[i].height, 0);

    scene_add_block (expected, 0, cases[i].picture, 200);
    rig_expect (rig, input, expected, 0);
  }
}
GST_END_TEST;

static guint
count_caps_events (Rig *rig)
{
  guint count = 0;

  for (GstEvent *event; (event = gst_harness_try_pull_event (rig->harness));
       gst_event_unref (event))
    count += GST_EVENT_TYPE (event) == GST_EVENT_CAPS;
  return count;
}

GST_START_TEST (a_fixed_size_never_renegotiates)
{
  static const gchar *const steps[] = { "degrees=17", "degrees=0", "degrees=90",
    "video-direction=90r", "size-mode=zoom", "degrees=-90", "scale=3",
    "size-mode=keep scale=1", "video-direction=identity degrees=0", NULL };
  g_autoptr (Rig) rig =
      rig_new ("clrotate size-mode=expand output-width=64 output-height=48");
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_I420, 64, 48, 1);

  FOR_EACH_FILTER (step, steps) {
    rig_set (rig, step);
    rig_check (rig, input);
  }
  assert_equals_int (count_caps_events (rig), 1);
}
GST_END_TEST;

GST_START_TEST (a_checkerboard_shrinks_to_a_flat_grey)
{
  static const gchar *const turns[] = { "degrees=0", "degrees=5",
    "degrees=45 interpolation=bicubic", NULL };
  g_autoptr (Picture) board = scene_grey (96, 96, 0);
  g_autoptr (Picture) grey = scene_grey (96, 96, 128);

  for (gint i = 0; i < 96 * 96; i++)
    board->components[0].samples[i] = (i / 96 + i) % 2 * 255;

  FOR_EACH_FILTER (turn, turns) {
    g_autoptr (Rig) rig = rig_new ("clrotate off-edge-pixels=wrap %s", turn);

    for (gint eighths = 2 * 8; eighths <= 16 * 8; eighths++) {
      g_object_set (rig->element, "scale", 8.0 / eighths, NULL);
      rig_expect (rig, board, grey, 8);
    }
  }
}
GST_END_TEST;

GST_START_TEST (a_picture_shrinks_to_a_few_pixels)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_GRAY16_LE,
    GST_VIDEO_FORMAT_RGBA };

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (Rig) rig = rig_new ("clrotate degrees=3 output-width=5");
    g_autoptr (Picture) input = picture_new_noise (formats[i], 600, 450, 1);

    rig_check (rig, input);
    rig_set (rig, "output-width=3");
    rig_check (rig, input);
  }
}
GST_END_TEST;

GST_START_TEST (with_no_turn_the_picture_is_that_of_clconvert)
{
  static const gchar *const interpolations[] = { "bicubic", "catmull-rom",
    "lanczos", NULL };
  static const struct {
    GstVideoFormat format;
    gint width, height;
  } cases[] = {
    { GST_VIDEO_FORMAT_NV12, 64, 48 },
    { GST_VIDEO_FORMAT_NV12, 44, 33 },
    { GST_VIDEO_FORMAT_I420, 40, 24 },
    { GST_VIDEO_FORMAT_RGBA, 36, 41 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Picture) input = picture_new_noise (cases[i].format, 96, 72, 1);

    FOR_EACH_FILTER (interpolation, interpolations) {
      g_autoptr (Rig) convert =
          rig_new ("clconvert interpolation=%s ! video/x-raw, width=%d, "
                   "height=%d, pixel-aspect-ratio=1/1",
              interpolation, cases[i].width, cases[i].height);
      g_autoptr (Rig) rotate =
          rig_new ("clrotate interpolation=%s output-width=%d output-height=%d",
              interpolation, cases[i].width, cases[i].height);
      g_autoptr (Picture) expected = rig_filter (convert, input);

      rig_expect (rotate, input, expected, 0);
    }
  }
}
GST_END_TEST;

/* Stripes with a period of four of the output's pixels, and a swing of 100. */
GST_START_TEST (a_sharper_interpolation_shrinks_more_sharply)
{
  static const struct {
    const gchar *interpolation;
    gdouble least, most;
  } swings[] = { { "lanczos", 97, 105 }, { "catmull-rom", 85, 92 },
    { "bilinear", 82, 88 } };
  g_autoptr (Picture) stripes = scene_grey (96, 96, 0);

  for (gint i = 0; i < 96 * 96; i++)
    stripes->components[0].samples[i] = 128 + lround (100 * sin (i * G_PI / 6));

  for (gsize i = 0; i < G_N_ELEMENTS (swings); i++) {
    g_autoptr (Rig) rig =
        rig_new ("clrotate degrees=20 output-width=32 interpolation=%s",
            swings[i].interpolation);
    g_autoptr (Picture) output = rig_filter (rig, stripes);
    gdouble power = 0;

    for (gint j = 0; j < 16 * 16; j++) {
      gint value = PICTURE_AT (output, 0, 8 + j % 16, 8 + j / 16) - 128;

      power += value * value;
    }

    gdouble swing = sqrt (2 * power / (16 * 16));
    if (swing < swings[i].least || swing > swings[i].most)
      rig_fail (rig, "the stripes swing by %.1f", swing);
  }
}
GST_END_TEST;

GST_START_TEST (rectangles_follow_a_scaling_into_bars)
{
  g_autoptr (Rig) rig = rig_new ("clrotate output-width=40 output-height=24");
  g_autoptr (Picture) input = marked ();
  GstBuffer *buffer = rig_pack (rig, input);
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

  crop->x = 4;
  crop->y = 2;
  crop->width = 30;
  crop->height = 20;
  gst_buffer_add_video_region_of_interest_meta (buffer, "edge", 60, 8, 20, 4);

  g_autoptr (GstBuffer) output = rig_process (rig, buffer);
  const GstVideoRegionOfInterestMeta *region =
      gst_buffer_get_video_region_of_interest_meta (output);

  crop = gst_buffer_get_video_crop_meta (output);
  fail_unless (crop && crop->x == 6 && crop->y == 1 && crop->width == 15 &&
      crop->height == 10);
  fail_unless (region && region->x == 34 && region->y == 4 && region->w == 2 &&
      region->h == 2);
}
GST_END_TEST;

G_GNUC_UNUSED static const gchar *const mappings[] = { "video-direction=90r",
  "video-direction=horiz", "degrees=20 scale=0.8 center-x=0.1",
  "output-width=200 output-height=60",
  "degrees=-30 size-mode=expand output-width=60 output-height=150", NULL };

#if GST_CHECK_VERSION(1, 28, 0)

static gboolean
transform_point (GstBuffer *to, GstCustomMeta *meta, GstBuffer *from,
    GQuark type, gpointer data, gpointer unused)
{
  gint x, y;

  gst_structure_get (
      meta->structure, "x", G_TYPE_INT, &x, "y", G_TYPE_INT, &y, NULL);
  if (GST_VIDEO_META_TRANSFORM_IS_MATRIX (type)
          ? !gst_video_meta_transform_matrix_point_clipped (data, &x, &y)
          : !GST_META_TRANSFORM_IS_COPY (type))
    return FALSE;

  gst_structure_set (gst_buffer_add_custom_meta (to, "Point")->structure, "x",
      G_TYPE_INT, x, "y", G_TYPE_INT, y, NULL);
  return TRUE;
}

GST_START_TEST (a_meta_that_takes_a_matrix_moves_itself)
{
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR,
    GST_META_TAG_VIDEO_SIZE_STR, GST_META_TAG_VIDEO_ORIENTATION_STR, NULL };
  g_autoptr (Picture) input = marked ();

  gst_meta_register_custom ("Point", tags, transform_point, NULL, NULL);
  FOR_EACH_FILTER (mapping, mappings) {
    g_autoptr (Rig) rig = rig_new ("clrotate %s", mapping);
    GstBuffer *buffer = rig_pack (rig, input);
    gint x = marker.x + marker.w / 2, y = marker.y + marker.h / 2;

    gst_structure_set (gst_buffer_add_custom_meta (buffer, "Point")->structure,
        "x", G_TYPE_INT, x, "y", G_TYPE_INT, y, NULL);

    g_autoptr (GstBuffer) output = rig_process (rig, buffer);
    g_autoptr (Picture) picture = rig_unpack (rig, output);
    GstCustomMeta *meta = gst_buffer_get_custom_meta (output, "Point");

    if (!meta || gst_buffer_get_n_meta (output, meta->meta.info->api) != 1)
      rig_fail (rig, "there is not exactly one meta");
    gst_structure_get (
        meta->structure, "x", G_TYPE_INT, &x, "y", G_TYPE_INT, &y, NULL);
    assert_near (
        (Position){ x - 0.5, y - 0.5 }, scene_find_centre (picture, 0, 0), 1);
  }
}
GST_END_TEST;

#endif

#ifdef HAVE_GST_ANALYTICS

GST_START_TEST (a_detection_stays_on_its_object)
{
  g_autoptr (Picture) input = marked ();

  /* After the turns comes a map that no matrix describes. */
  for (guint i = 0; i < G_N_ELEMENTS (mappings); i++) {
    g_autoptr (Rig) rig = mappings[i]
        ? rig_new ("clrotate %s", mappings[i])
        : rig_new ("clwarp distortion=-0.1 pan=9");
    GstBuffer *buffer = rig_pack (rig, input);
    GstAnalyticsODMtd object;
    GstVideoRectangle box;

    gst_analytics_relation_meta_add_od_mtd (
        gst_buffer_add_analytics_relation_meta (buffer),
        g_quark_from_static_string ("face"), marker.x, marker.y, marker.w,
        marker.h, 1, &object);

    g_autoptr (GstBuffer) output = rig_process (rig, buffer);
    g_autoptr (Picture) picture = rig_unpack (rig, output);
    GstAnalyticsRelationMeta *meta =
        gst_buffer_get_analytics_relation_meta (output);
    gpointer state = NULL;

    if (!meta || gst_analytics_relation_get_length (meta) != 1 ||
        !gst_analytics_relation_meta_iterate (
            meta, &state, gst_analytics_od_mtd_get_mtd_type (), &object))
      rig_fail (rig, "there is not exactly one detection");
    gst_analytics_od_mtd_get_location (
        &object, &box.x, &box.y, &box.w, &box.h, NULL);
    assert_near (centre_of (box), scene_find_centre (picture, 0, 0), 1.5);
  }
}
GST_END_TEST;

#endif

static Suite *
rotate_framing_suite (void)
{
  Suite *suite = suite_create ("rotate-framing");
  TCase *tcase = suite_add_case_with_device (suite, "rotate-framing");

  tcase_add_test (tcase, the_pivot_stays_put);
  tcase_add_test (tcase, an_odd_side_that_is_made_even_gets_no_dark_edge);
  tcase_add_test (tcase, scale_magnifies_about_the_centre);
  tcase_add_test (tcase, the_picture_keeps_its_shape_in_any_output);
  tcase_add_test (tcase, a_fixed_size_never_renegotiates);
  tcase_add_test (tcase, a_checkerboard_shrinks_to_a_flat_grey);
  tcase_add_test (tcase, a_picture_shrinks_to_a_few_pixels);
  tcase_add_test (tcase, with_no_turn_the_picture_is_that_of_clconvert);
  tcase_add_test (tcase, a_sharper_interpolation_shrinks_more_sharply);
  tcase_add_test (tcase, rectangles_follow_a_scaling_into_bars);
#if GST_CHECK_VERSION(1, 28, 0)
  tcase_add_test (tcase, a_meta_that_takes_a_matrix_moves_itself);
#endif
#ifdef HAVE_GST_ANALYTICS
  tcase_add_test (tcase, a_detection_stays_on_its_object);
#endif
  return suite;
}

GST_CHECK_MAIN (rotate_framing);
