/* A filter reaches every pixel of its regions, and no other.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "reference/regions.h"
#include "scenes.h"

#ifdef HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

/* Makes 0 of every sample that it filters, and so shows which those are. */
#define BLACK_OUT \
  "cldilate operation=gradient kernel-width=1 components=luma+chroma"

#define WIDTH 75
#define HEIGHT 43

typedef GstVideoRectangle Box;

static Picture *
new_bright (GstVideoFormat format)
{
  return scene_flat (format, WIDTH, HEIGHT, (const gint[4]){ 255, 254, 253 });
}

static void
make_interlaced (Picture *picture)
{
  picture->info.interlace_mode = GST_VIDEO_INTERLACE_MODE_INTERLEAVED;
  picture->interlaced = TRUE;
}

/* Takes @buffer, a bright GRAY8 frame. The @boxes end with an empty one. */
static void
expect_black (Rig *rig, GstBuffer *buffer, const Box *boxes)
{
  g_autoptr (Picture) expected = new_bright (GST_VIDEO_FORMAT_GRAY8);
  g_autoptr (GstBuffer) output = rig_process (rig, buffer);
  g_autoptr (Picture) actual = rig_unpack (rig, output);

  for (; boxes->w > 0; boxes++)
    scene_add_block (expected, 0, *boxes, 0);

  g_autofree gchar *mismatch = picture_compare (actual, expected, 0);
  if (mismatch)
    rig_fail (rig, "%s", mismatch);
}

GST_START_TEST (a_rectangle_gets_its_margin_and_is_cut_to_the_picture)
{
  static const struct {
    const gchar *settings;
    Box black[5];
  } cases[] = {
    { "region=0,0,1,1;74,0,1,1;0,42,1,1;74,42,1,1",
        { { 0, 0, 1, 1 }, { 74, 0, 1, 1 }, { 0, 42, 1, 1 },
            { 74, 42, 1, 1 } } },
    { "region=-5,-6,8,8;70,40,99,99", { { 0, 0, 3, 2 }, { 70, 40, 5, 3 } } },
    { "region=75,0,9,9;0,-9,9,9" },
    { "region=1,1,2147483647,2147483647", { { 1, 1, 74, 42 } } },
    { "region=31,5,2,9;32,7,33,2;31,5,2,9",
        { { 31, 5, 2, 9 }, { 32, 7, 33, 2 } } },
    { "region=1,20,4,4 region-margin=3", { { 0, 17, 8, 10 } } },
    { "region=77,9,4,4 region-margin=3", { { 74, 6, 1, 10 } } },
    { "region=9,9,1,1 region-margin=4096", { { 0, 0, WIDTH, HEIGHT } } },
    { "region=0,0,70,30;0,20,70,20 region-margin=1 region-invert=true",
        { { 71, 0, 4, HEIGHT }, { 0, 41, WIDTH, 2 } } },
    { "region=20%,50%,40%,1", { { 15, 21, 30, 2 } } },
    { "region=1.5,2.,3,4e0", { { 1, 2, 4, 4 } } },
    { "region-polygon=3,4,20,4,20,9,3,9", { { 3, 4, 17, 5 } } },
    { "region-polygon=3,4,20,4,20,9,3,9 region-margin=2", { { 1, 2, 21, 9 } } },
    { "region-polygon=-9,4,-1,4,-1,9,-9,9 region-margin=3",
        { { 0, 1, 2, 11 } } },
    { "region-polygon=0,0,1,0,1,0.5,0,0.5", { { 0, 0, WIDTH, 21 } } },
    { "region-polygon=0,0,20%,0,20%,7,0,7", { { 0, 0, 15, 7 } } },
    /* The centres on its slope are outside, as on any right edge. */
    { "region-polygon=0,0,3,0,0,3", { { 0, 0, 2, 1 }, { 0, 1, 1, 1 } } },
    /* Twice round the middle leaves a hole. */
    { "region-polygon=0,0,6,0,6,6,2,6,2,2,9,2,9,4,0,4",
        { { 0, 0, 6, 2 }, { 0, 2, 2, 2 }, { 6, 2, 3, 2 }, { 2, 4, 4, 2 } } },
    { "region-polygon=2e9,-2e9,2e9,2e9,-2e9,0", { { 0, 0, WIDTH, HEIGHT } } },
    { "region-margin=3 region-invert=true", { { 0, 0, WIDTH, HEIGHT } } },
    { "region-meta=* region-invert=true", { { 0, 0, WIDTH, HEIGHT } } },
  };
  g_autoptr (Picture) input = new_bright (GST_VIDEO_FORMAT_GRAY8);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_new (BLACK_OUT " %s", cases[i].settings);

    expect_black (rig, rig_pack (rig, input), cases[i].black);
  }
}
GST_END_TEST;

GST_START_TEST (chroma_rounds_outward)
{
  static const Box luma = { 3, 7, 4, 2 };
  static const struct {
    GstVideoFormat format;
    gboolean interlaced;
    Box chroma;
  } cases[] = {
    { GST_VIDEO_FORMAT_I420, FALSE, { 1, 3, 3, 2 } },
    { GST_VIDEO_FORMAT_NV12, FALSE, { 1, 3, 3, 2 } },
    { GST_VIDEO_FORMAT_P010_10LE, FALSE, { 1, 3, 3, 2 } },
    { GST_VIDEO_FORMAT_YUY2, FALSE, { 1, 7, 3, 2 } },
    { GST_VIDEO_FORMAT_Y444, FALSE, { 3, 7, 4, 2 } },
    { GST_VIDEO_FORMAT_I420, TRUE, { 1, 2, 3, 4 } },
    { GST_VIDEO_FORMAT_UYVY, TRUE, { 1, 7, 3, 2 } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_new (BLACK_OUT " region=3,7,4,2");
    g_autoptr (Picture) input = new_bright (cases[i].format);
    g_autoptr (Picture) expected = new_bright (cases[i].format);

    if (cases[i].interlaced) {
      make_interlaced (input);
      make_interlaced (expected);
    }
    for (gint c = 0; c < 3; c++)
      scene_add_block (expected, c, c == 0 ? luma : cases[i].chroma, 0);
    rig_expect (rig, input, expected, 0);
  }
}
GST_END_TEST;

/* Large enough that the regions lie in windows of their own. */
GST_START_TEST (a_region_shows_what_the_whole_picture_would)
{
  static const gchar *const filters[] = { "clbilateral sigma-range=200",
    "clbilateral sigma-spatial=8 sigma-range=200 components=chroma",
    "cldilate kernel-width=8 iterations=3 components=luma+chroma",
    "cldilate operation=blackhat shape=cross kernel-width=9 iterations=2",
    "cldilate operation=erode kernel-width=1 kernel-height=12 border-value=0",
    "cldilate mask=0000001/0000000/0000000/0000000/0000100 iterations=6",
    "clmean kernel-width=31", "clmean kernel-width=4", NULL };
  g_autoptr (Picture) input = picture_new (GST_VIDEO_FORMAT_NV12, 401, 260);

  picture_fill (input, CONTENT_NOISE, 1);
  if (__i__)
    make_interlaced (input);

  FOR_EACH_FILTER (filter, filters) {
    g_autoptr (Rig) rig = rig_new ("%s region=%s", filter,
        "0,0,9,9;393,255,8,7;193,121,30,22;211,131,13,29;65,221,15,3");

    rig_check (rig, input);
    rig_set (rig, "region=193,121,30,22");
    rig_check (rig, input);
    rig_set (rig, "region-invert=true");
    rig_check (rig, input);
  }
}
GST_END_TEST;

static gboolean
has_regions (const Rig *rig)
{
  return g_object_class_find_property (
             G_OBJECT_GET_CLASS (rig->element), "region") != NULL;
}

/* Needs no model. A history must also have had the frames with no region. */
GST_START_TEST (every_filter_gives_its_usual_bytes_in_a_region)
{
  static const Box box = { 37, 19, 30, 21 };

  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    g_autoptr (Rig) whole = rig_new ("%s", filter);

    /* To clredact, each region is a picture of its own. */
    if (!has_regions (whole) || g_str_has_prefix (filter, "clredact"))
      continue;

    g_autoptr (Rig) limited = rig_new ("%s region-meta=*", filter);
    for (gint i = 0; i < 4; i++) {
      g_autoptr (Picture) input =
          picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 2 * WIDTH, 2 * HEIGHT, i);
      g_autoptr (Picture) expected =
          picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 2 * WIDTH, 2 * HEIGHT, i);
      g_autoptr (Picture) filtered = rig_filter (whole, input);

      if (i % 2) {
        picture_add_region (input, (Region){ box.x, box.y, box.w, box.h });
        for (gint y = box.y; y < box.y + box.h; y++) {
          memcpy (&PICTURE_AT (expected, 0, box.x, y),
              &PICTURE_AT (filtered, 0, box.x, y), box.w * sizeof (guint16));
        }
      }
      rig_expect (limited, input, expected, 0);
    }
  }
}
GST_END_TEST;

GST_START_TEST (only_a_face_is_filtered_and_its_meta_stays)
{
  g_autoptr (Rig) rig = rig_new ("clmean kernel-width=31 region-meta=*");
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_I420, 160, 120, 1);

  picture_add_region (input, (Region){ 51, 33, 40, 50, "face" });
  g_autoptr (GstBuffer) output = rig_process (rig, rig_pack (rig, input));

  rig_verify (rig, input, output);
  assert_equals_int (gst_buffer_get_n_meta (
                         output, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE),
      1);
}
GST_END_TEST;

GST_START_TEST (labels_choose_among_the_metas)
{
  static const struct {
    const gchar *settings;
    Box black[5];
  } cases[] = {
    { "region-meta=face", { { 1, 1, 2, 2 } } },
    { "region-meta=plate,face", { { 1, 1, 2, 2 }, { 11, 1, 2, 2 } } },
    { "region-meta=FACE,plate", { { 1, 1, 2, 2 }, { 11, 1, 2, 2 } } },
    { "region-meta=fac,faces" },
    { "region-meta=*",
        { { 1, 1, 2, 2 }, { 11, 1, 2, 2 }, { 21, 1, 2, 2 }, { 31, 1, 2, 2 } } },
    { "region=5,9,1,1", { { 5, 9, 1, 1 } } },
    { "region=5,9,1,1 region-meta=car region-scale=2.5 region-margin=1",
        { { 4, 8, 3, 3 }, { 18, 0, 8, 6 } } },
    { "region=5,9,1,1 region-meta=car region-margin=1",
        { { 4, 8, 3, 3 }, { 20, 0, 4, 4 } } },
  };
  static const gchar *const labels[] = { "face", "Plate", "car", NULL };
  g_autoptr (Picture) input = new_bright (GST_VIDEO_FORMAT_GRAY8);

  for (gsize i = 0; i < G_N_ELEMENTS (labels); i++)
    picture_add_region (
        input, (Region){ 1 + 10 * (gint) i, 1, 2, 2, labels[i] });
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_new (BLACK_OUT " %s", cases[i].settings);

    expect_black (rig, rig_pack (rig, input), cases[i].black);
  }
}
GST_END_TEST;

/* A meta's numbers are unsigned, and a detector's are not. */
GST_START_TEST (a_meta_may_start_outside_the_picture)
{
  g_autoptr (Rig) rig = rig_new (BLACK_OUT " region-meta=*");
  g_autoptr (Picture) input = new_bright (GST_VIDEO_FORMAT_GRAY8);

  picture_add_region (input, (Region){ -3, -4, 10, 10 });
  picture_add_region (input, (Region){ 70, 40, G_MAXUINT, G_MAXUINT });
  picture_add_region (input, (Region){ G_MAXINT, 20, G_MAXUINT, 1 });
  picture_add_region (input, (Region){ 20, 20, 0, 0 });
  expect_black (rig, rig_pack (rig, input),
      (const Box[]){ { 0, 0, 7, 6 }, { 70, 40, 5, 3 }, { 0 } });
}
GST_END_TEST;

GST_START_TEST (a_meta_that_starts_outside_survives_a_turn)
{
  g_autoptr (Rig) rig =
      rig_new ("clrotate video-direction=horiz ! " BLACK_OUT " region-meta=*");
  g_autoptr (Picture) input = new_bright (GST_VIDEO_FORMAT_GRAY8);

  picture_add_region (input, (Region){ -3, -4, 10, 10 });
  g_autoptr (Picture) output = rig_filter (rig, input);
  assert_equals_int (PICTURE_AT (output, 0, WIDTH - 7, 5), 0);
  fail_if (PICTURE_AT (output, 0, WIDTH - 8, 5) == 0);
}
GST_END_TEST;

GST_START_TEST (none_of_a_thousand_metas_is_left_out)
{
  g_autoptr (Rig) rig = rig_new (BLACK_OUT " region-meta=*");
  g_autoptr (Picture) input = new_bright (GST_VIDEO_FORMAT_GRAY8);
  Box dots[1001] = { 0 };

  for (gint i = 0; i < 1000; i++) {
    gint place = i * 1009 % (WIDTH * HEIGHT);

    dots[i] = (Box){ place % WIDTH, place / WIDTH, 1, 1 };
    picture_add_region (input, (Region){ dots[i].x, dots[i].y, 1, 1 });
  }
  expect_black (rig, rig_pack (rig, input), dots);
}
GST_END_TEST;

GST_START_TEST (positions_count_from_the_corner_of_a_crop)
{
  static const Layout tight = { { 0 } };
  g_autoptr (Rig) rig = rig_new (BLACK_OUT " region=0,0,3,3 region-meta=face");
  g_autoptr (Picture) part = new_bright (GST_VIDEO_FORMAT_GRAY8);
  g_autoptr (Picture) whole = scene_grey (WIDTH + 20, HEIGHT + 10, 9);

  gst_buffer_unref (rig_pack (rig, part));
  scene_add_block (whole, 0, (Box){ 13, 6, WIDTH, HEIGHT }, 255);

  for (gint with_face = 0; with_face < 2; with_face++) {
    GstBuffer *buffer = layout_pack (&tight, whole);
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

    crop->x = 13;
    crop->y = 6;
    crop->width = WIDTH;
    crop->height = HEIGHT;
    gst_buffer_add_video_region_of_interest_meta (
        buffer, with_face ? "face" : "car", 70, 30, 9, 4);
    expect_black (rig, buffer,
        (const Box[]){ { 0, 0, 3, 3 }, { 70, 30, 5 * with_face, 4 }, { 0 } });
  }
}
GST_END_TEST;

GST_START_TEST (a_frame_with_no_region_passes_without_a_transfer)
{
  g_autoptr (Rig) rig = rig_new ("clbilateral region-meta=face");
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_I420, WIDTH, HEIGHT, 1);
  guint64 uploads = rig_stat (rig, "uploads"),
          downloads = rig_stat (rig, "downloads");

  picture_add_region (input, (Region){ 5, 5, 20, 20, "car" });
  rig->pooled = __i__;
  for (gint i = 0; i < 4; i++) {
    GstBuffer *buffer = rig_pack (rig, input);
    g_autoptr (GstBuffer) output = rig_process (rig, buffer);

    fail_unless (output == buffer);
    rig_verify (rig, input, output);
  }
  assert_equals_uint64 (rig_stat (rig, "uploads"), uploads);
  assert_equals_uint64 (rig_stat (rig, "downloads"), downloads);
}
GST_END_TEST;

/* The outputs are read late, so that several masks are in use at once. */
GST_START_TEST (each_frame_gets_its_own_regions)
{
  g_autoptr (Rig) rig = rig_new ("cldilate operation=open region-meta=*");
  g_autoptr (GPtrArray) inputs =
      g_ptr_array_new_with_free_func ((GDestroyNotify) picture_unref);
  g_autoptr (GstBufferList) outputs = gst_buffer_list_new ();

  rig->pooled = TRUE;
  for (gint i = 0; i < 40; i++) {
    Picture *input = picture_new_noise (GST_VIDEO_FORMAT_I420, 200, 120, i);

    if (i % 7 != 3)
      picture_add_region (input, (Region){ i * i % 23 * 7, 9, 5 + i % 3, 60 });
    g_ptr_array_add (inputs, input);
    gst_buffer_list_add (outputs, rig_process (rig, rig_pack (rig, input)));
  }
  for (guint i = 0; i < inputs->len; i++)
    rig_verify (rig, inputs->pdata[i], gst_buffer_list_get (outputs, i));
}
GST_END_TEST;

GST_START_TEST (each_property_changes_while_playing)
{
  static const gchar *const steps[] = { "region=3,3,20,9", "region=4,3,20,9",
    "region-margin=2", "region-invert=true", "region-meta=face", "region=''",
    "region-polygon=3,3,60,9,20,40", "region-scale=2", "region-invert=false",
    "region-polygon=3,3,60,9,20,41", "region-polygon=''", "region-meta=plate",
    "region-meta=''", NULL };
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_I420, WIDTH, HEIGHT, 1);

  picture_add_region (input, (Region){ 41, 21, 9, 9, "face" });
  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);

    if (!has_regions (rig))
      continue;
    rig_check (rig, input);
    FOR_EACH_FILTER (step, steps) {
      rig_set (rig, step);
      rig_check (rig, input);
    }
  }
}
GST_END_TEST;

#ifdef HAVE_GST_ANALYTICS
GST_START_TEST (object_detections_are_regions)
{
  g_autoptr (Rig) rig = rig_new (BLACK_OUT " region-meta=face");
  g_autoptr (Picture) input = new_bright (GST_VIDEO_FORMAT_GRAY8);
  GQuark face = g_quark_from_static_string ("face");
  GQuark car = g_quark_from_static_string ("car");
  GstBuffer *buffer = rig_pack (rig, input);
  GstAnalyticsRelationMeta *meta =
      gst_buffer_add_analytics_relation_meta (buffer);
  GstAnalyticsMtd added;

  gst_analytics_relation_meta_add_od_mtd (meta, face, -2, -1, 9, 9, 1, &added);
  gst_analytics_relation_meta_add_one_cls_mtd (meta, 1, face, &added);
  gst_analytics_relation_meta_add_od_mtd (meta, car, 20, 20, 9, 9, 1, &added);
  gst_analytics_relation_meta_add_od_mtd (meta, face, 61, 31, 3, 5, 0, &added);
  gst_buffer_add_video_region_of_interest_meta (buffer, "face", 40, 1, 2, 2);
  expect_black (rig, buffer,
      (const Box[]){
          { 0, 0, 7, 8 }, { 61, 31, 3, 5 }, { 40, 1, 2, 2 }, { 0 } });
}
GST_END_TEST;

/* Each face has a meta of its own, as from two detectors. */
GST_START_TEST (detections_are_covered_behind_any_filter)
{
  static const gchar *const filters[] = { "cldilate",
    "clrotate video-direction=horiz", "clrotate degrees=9", NULL };
  static const Box faces[] = { { 14, 14, 12, 12 }, { 44, 18, 12, 12 } };
  g_autoptr (Picture) input = scene_grey (WIDTH, HEIGHT, 0);

  for (gsize i = 0; i < G_N_ELEMENTS (faces); i++) {
    scene_add_block (
        input, 0, (Box){ faces[i].x + 3, faces[i].y + 3, 6, 6 }, 255);
  }
  FOR_EACH_FILTER (filter, filters) {
    g_autoptr (Rig) rig =
        rig_new ("%s ! " BLACK_OUT " region-meta=face", filter);

    rig->pooled = __i__;
    GstBuffer *buffer = rig_pack (rig, input);
    for (gsize i = 0; i < G_N_ELEMENTS (faces); i++) {
      GstAnalyticsMtd added;

      gst_analytics_relation_meta_add_od_mtd (
          gst_buffer_add_analytics_relation_meta (buffer),
          g_quark_from_static_string ("face"), faces[i].x, faces[i].y,
          faces[i].w, faces[i].h, 1, &added);
    }
    expect_black (rig, buffer, (const Box[]){ { 0, 0, WIDTH, HEIGHT }, { 0 } });
  }
}
GST_END_TEST;

#if GST_CHECK_VERSION(1, 26, 0)
GST_START_TEST (a_turned_detection_is_covered_whole)
{
  g_autoptr (Rig) rig = rig_new (BLACK_OUT " region-meta=*");
  g_autoptr (Picture) input = new_bright (GST_VIDEO_FORMAT_GRAY8);
  GstBuffer *buffer = rig_pack (rig, input);

  gst_analytics_relation_meta_add_oriented_od_mtd (
      gst_buffer_add_analytics_relation_meta (buffer), 0, 20, 18, 30, 4,
      (gfloat) G_PI_2, 1, NULL);
  g_autoptr (GstBuffer) output = rig_process (rig, buffer);
  g_autoptr (Picture) actual = rig_unpack (rig, output);

  for (gint y = 5; y < 35; y++) {
    for (gint x = 33; x < 37; x++)
      fail_if (PICTURE_AT (actual, 0, x, y), "%d,%d shows", x, y);
  }
  assert_equals_int (PICTURE_AT (actual, 0, 22, 20), 255);
}
GST_END_TEST;
#endif
#else
GST_START_TEST (detections_that_cannot_be_read_are_an_error)
{
  static const gchar *const before[] = { "", "clrotate degrees=9 ! ",
    "clrotate degrees=180 ! clrotate output-width=20 ! " };
  g_autoptr (Rig) rig =
      rig_new ("%s" BLACK_OUT " region-meta=face", before[__i__]);
  g_autoptr (Picture) input = new_bright (GST_VIDEO_FORMAT_GRAY8);
  GstBuffer *buffer = rig_pack (rig, input);

  gst_buffer_add_meta (buffer, scene_detections_stand_in (), NULL);
  assert_equals_int (gst_harness_push (rig->harness, buffer), GST_FLOW_ERROR);
  assert_equals_int (gst_harness_buffers_received (rig->harness), 0);
  assert_complaint (rig->bus, GST_MESSAGE_ERROR, "-Danalytics", NULL);
}
GST_END_TEST;
#endif

static Suite *
regions_suite (void)
{
  Suite *suite = suite_create ("regions");
  TCase *tcase = suite_add_case_with_device (suite, "regions");

  tcase_add_test (tcase, a_rectangle_gets_its_margin_and_is_cut_to_the_picture);
  tcase_add_test (tcase, chroma_rounds_outward);
  tcase_add_loop_test (
      tcase, a_region_shows_what_the_whole_picture_would, 0, 2);
  tcase_add_test (tcase, every_filter_gives_its_usual_bytes_in_a_region);
  tcase_add_test (tcase, only_a_face_is_filtered_and_its_meta_stays);
  tcase_add_test (tcase, labels_choose_among_the_metas);
  tcase_add_test (tcase, a_meta_may_start_outside_the_picture);
  tcase_add_test (tcase, a_meta_that_starts_outside_survives_a_turn);
  tcase_add_test (tcase, none_of_a_thousand_metas_is_left_out);
  tcase_add_test (tcase, positions_count_from_the_corner_of_a_crop);
  tcase_add_loop_test (
      tcase, a_frame_with_no_region_passes_without_a_transfer, 0, 2);
  tcase_add_test (tcase, each_frame_gets_its_own_regions);
  tcase_add_test (tcase, each_property_changes_while_playing);
#ifdef HAVE_GST_ANALYTICS
  tcase_add_test (tcase, object_detections_are_regions);
  tcase_add_loop_test (tcase, detections_are_covered_behind_any_filter, 0, 2);
#if GST_CHECK_VERSION(1, 26, 0)
  tcase_add_test (tcase, a_turned_detection_is_covered_whole);
#endif
#else
  tcase_add_loop_test (
      tcase, detections_that_cannot_be_read_are_an_error, 0, 3);
#endif
  return suite;
}

GST_CHECK_MAIN (regions);
