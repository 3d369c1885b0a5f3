/* What clredact hides cannot be had back, and no frame shows it.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "scenes.h"

#define WIDTH 160
#define HEIGHT 96

typedef GstVideoRectangle Box;

static const gchar *const methods[] = { "blur", "pixelate", "fill", NULL };

static Picture *
new_noise (GstVideoFormat format)
{
  return picture_new_noise (format, WIDTH, HEIGHT, 1);
}

/* Changes the samples of @box in every component, but not their sum. */
static void
scramble (Picture *picture, Box box, GRand *rand)
{
  for (gint c = 0; c < picture->n_components; c++) {
    const Component *component = &picture->components[c];
    gint left = box.x / component->sub_x, top = box.y / component->sub_y;
    gint width = box.w / component->sub_x, height = box.h / component->sub_y;

    for (gint i = 0; i < width * height; i++) {
      gint other = draw_int (rand, 0, width * height - 1);
      guint16 *a = &PICTURE_AT (picture, c, left + i % width, top + i / width);
      guint16 *b =
          &PICTURE_AT (picture, c, left + other % width, top + other / width);
      gint moved = draw_int (rand, 0, MIN (*a, component->max - *b));

      *a -= moved;
      *b += moved;
    }
  }
}

/* The same for each square of @side in @area. */
static void
scramble_cells (Picture *picture, Box area, gint side)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (side);

  for (gint y = area.y; y < area.y + area.h; y += side) {
    for (gint x = area.x; x < area.x + area.w; x += side)
      scramble (picture, (Box){ x, y, side, side }, rand);
  }
}

/* In each case, the @areas have cells of that @side. */
GST_START_TEST (pictures_with_equal_cell_means_give_equal_output)
{
  static const struct {
    const gchar *settings;
    Box areas[2];
    gint side;
  } cases[] = {
    { "region=30,10,80,48", { { 30, 10, 80, 48 } }, 16 },
    /* In two corners, where the cells keep their size. */
    { "region=-48,-32,80,80;128,64,80,80",
        { { 0, 0, 32, 48 }, { 128, 64, 32, 32 } }, 16 },
    { "region-polygon=-48,-32,32,-32,32,48,-48,48", { { 0, 0, 32, 48 } }, 16 },
    /* Finer regions, within it and across its edge, tell no more of it. */
    { "region=41,21,25,20;30,10,80,48;97,45,30,30", { { 30, 10, 80, 48 } },
        16 },
    /* Nor does one with cells of the same size in other places. */
    { "region=30,10,80,48;38,18,80,48", { { 30, 10, 80, 48 } }, 16 },
    /* The finer keeps to its own cells beyond the other. */
    { "region=0,0,80,80;64,8,40,40", { { 64, 8, 40, 40 } }, 8 },
    { "region-polygon=30,10,110,10,110,58,62,58,62,26,30,26",
        { { 30, 10, 80, 16 }, { 62, 26, 48, 32 } }, 16 },
    { "region=0,0,64,96 region-invert=true", { { 64, 0, 96, 96 } }, 32 },
  };
  GstVideoFormat format = picture_formats[__i__];

  for (gsize i = 0;
       picture_format_is_tested (format) && i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Picture) first = new_noise (format), second = new_noise (format);
    g_autoptr (Rig) rig = rig_new ("clredact %s", cases[i].settings);

    for (gint j = 0; j < 2; j++)
      scramble_cells (second, cases[i].areas[j], cases[i].side);
    g_autofree gchar *difference = picture_compare (first, second, 9);
    fail_unless (difference != NULL);

    FOR_EACH_FILTER (method, methods) {
      gst_util_set_object_arg (G_OBJECT (rig->element), "method", method);
      g_autoptr (Picture) expected = rig_filter (rig, first);

      rig_expect (rig, second, expected, 0);
    }
  }
}
GST_END_TEST;

/* If the cells followed the box, each frame would tell more of the face. */
GST_START_TEST (a_box_that_jitters_tells_no_more_than_two_frames_do)
{
  g_autoptr (Picture) input = new_noise (GST_VIDEO_FORMAT_GRAY8);
  g_autoptr (Rig) rig = rig_new ("clredact region-hold=%d", 15 * __i__);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (
      g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);

  for (gint frame = 0; frame < 100; frame++) {
    Region face = { draw_int (rand, 59, 61) };

    face.y = draw_int (rand, 29, 31);
    face.width = face.height = draw_int (rand, 39, 41);
    g_clear_pointer (&input->regions, g_array_unref);
    picture_add_region (input, face);

    g_autoptr (Picture) output = rig_filter (rig, input);
    g_hash_table_add (seen,
        g_bytes_new (&PICTURE_AT (output, 0, 60, 50), 40 * sizeof (guint16)));
  }
  assert_equals_int (g_hash_table_size (seen), 2);
}
GST_END_TEST;

GST_START_TEST (a_number_plate_gets_one_row_of_cells)
{
  g_autoptr (Rig) rig = rig_new ("clredact method=pixelate region=9,9,104,22");
  g_autoptr (Picture) input = scene_grey (WIDTH, HEIGHT, 0);
  g_autoptr (Picture) expected = scene_grey (WIDTH, HEIGHT, 0);

  scene_add_block (input, 0, (Box){ 9, 9, 104, 11 }, 200);
  scene_add_block (expected, 0, (Box){ 9, 9, 104, 22 }, 100);
  rig_expect (rig, input, expected, 0);
}
GST_END_TEST;

/* A white frame, with a @face for a detector to mark unless that is empty. */
static Picture *
new_white (gint width, gint height, Box face)
{
  Picture *picture = scene_grey (width, height, 255);

  if (face.w > 0)
    picture_add_region (picture, (Region){ face.x, face.y, face.w, face.h });
  return picture;
}

/* For "method=fill". The boxes end with an empty one. */
static void
expect_hidden (Rig *rig, gint width, gint height, Box face, const Box *hidden)
{
  g_autoptr (Picture) input = new_white (width, height, face);
  g_autoptr (Picture) expected = scene_grey (width, height, 255);

  for (; hidden->w > 0; hidden++)
    scene_add_block (expected, 0, *hidden, 0);
  rig_expect (rig, input, expected, 0);
}

#define EXPECT(rig, face, ...) \
  expect_hidden (rig, WIDTH, HEIGHT, face, (const Box[]){ __VA_ARGS__, { 0 } })

static const Box none = { 0 }, whole = { 0, 0, WIDTH, HEIGHT };
/* A detector's box, and what the defaults make of it. */
static const Box marked = { 20, 30, 40, 20 }, grown = { 14, 27, 52, 26 };

GST_START_TEST (a_face_stays_hidden_through_fifteen_misses)
{
  g_autoptr (Rig) rig = rig_new ("clredact method=fill");

  for (gint round = 0; round < 2; round++) {
    EXPECT (rig, marked, grown);
    for (gint miss = 0; miss < 15; miss++) {
      /* New settings do not end a hold. */
      g_object_set (rig->element, "cells", 1 + miss, NULL);
      EXPECT (rig, none, grown);
    }
  }
  EXPECT (rig, none, none);
}
GST_END_TEST;

GST_START_TEST (a_held_box_ends_only_when_a_new_one_covers_most_of_it)
{
  static const Box first = { 0, 0, 30, 30 }, near = { 10, 0, 30, 30 };
  static const Box far = { 21, 0, 30, 30 }, small = { 25, 5, 20, 20 };
  g_autoptr (Rig) rig = rig_new ("clredact method=fill region-scale=1");

  EXPECT (rig, first, first);
  EXPECT (rig, near, near);
  EXPECT (rig, far, near, far);
  EXPECT (rig, small, near, far);

  /* Someone nearer walks past. */
  rig_flush (rig);
  EXPECT (rig, first, first);
  EXPECT (rig, ((Box){ 5, 0, 90, 90 }), first, { 5, 0, 90, 90 });
  EXPECT (rig, ((Box){ 30, 0, 90, 90 }), first, { 30, 0, 90, 90 });
}
GST_END_TEST;

GST_START_TEST (a_seek_or_a_new_stream_ends_holds_and_keeps_fixed_regions)
{
  static const Box fixed = { 100, 0, 9, 9 };
  g_autoptr (Rig) rig = rig_new ("clredact method=fill region=100,0,9,9");

  EXPECT (rig, marked, fixed, grown);
  (__i__ ? rig_start_new_stream : rig_flush) (rig);
  EXPECT (rig, none, fixed);
  (__i__ ? rig_start_new_stream : rig_flush) (rig);
  EXPECT (rig, marked, fixed, grown);
}
GST_END_TEST;

GST_START_TEST (a_face_in_a_frame_that_is_dropped_as_late_is_held)
{
  g_autoptr (Rig) rig = rig_new ("clredact method=fill qos=true");
  g_autoptr (Picture) late = new_white (WIDTH, HEIGHT, marked);

  EXPECT (rig, none, none);
  gst_harness_push_upstream_event (rig->harness,
      gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 1, 0, RIG_FRAME_DURATION));
  gst_harness_push (rig->harness, rig_pack (rig, late));
  assert_equals_int (gst_harness_buffers_in_queue (rig->harness), 0);
  EXPECT (rig, none, grown);
}
GST_END_TEST;

GST_START_TEST (fixed_and_held_regions_scale_with_the_picture)
{
  g_autoptr (Rig) rig = rig_new ("clredact method=fill region=101,3,9,9 "
                                 "region-polygon=120,60,140,60,140,80,120,80");

  EXPECT (rig, marked, grown, { 101, 3, 9, 9 }, { 120, 60, 20, 20 });
  expect_hidden (rig, 3 * WIDTH, 2 * HEIGHT, none,
      (const Box[]){ { 42, 54, 156, 52 }, { 303, 6, 27, 18 },
          { 360, 120, 60, 40 }, { 0 } });
  expect_hidden (rig, WIDTH / 2, HEIGHT / 2, none,
      (const Box[]){
          { 7, 13, 26, 14 }, { 50, 1, 5, 5 }, { 60, 30, 10, 10 }, { 0 } });

  /* A new text counts in the pixels of its first frame. */
  rig_flush (rig);
  rig_set (rig, "region=1,1,2,2");
  expect_hidden (rig, WIDTH / 2, HEIGHT / 2, none,
      (const Box[]){ { 1, 1, 2, 2 }, { 60, 30, 10, 10 }, { 0 } });
  EXPECT (rig, none, { 2, 2, 4, 4 }, { 120, 60, 20, 20 });
}
GST_END_TEST;

GST_START_TEST (a_fixed_region_scales_across_a_restart)
{
  g_autoptr (Rig) rig = rig_new ("clredact method=fill region=101,3,9,9");

  EXPECT (rig, none, { 101, 3, 9, 9 });
  gst_element_set_state (rig->element, GST_STATE_NULL);
  gst_element_set_state (rig->element, GST_STATE_PLAYING);
  rig_start_new_stream (rig);
  expect_hidden (rig, 2 * WIDTH, 2 * HEIGHT, none,
      (const Box[]){ { 202, 6, 18, 18 }, { 0 } });
}
GST_END_TEST;

GST_START_TEST (labels_that_only_a_space_splits_are_hidden)
{
  g_autoptr (Rig) rig = rig_new ("clredact method=fill region-scale=1 "
                                 "region-meta=\"face plate\"");
  g_autoptr (Picture) input = new_white (WIDTH, HEIGHT, none);
  g_autoptr (Picture) expected = new_white (WIDTH, HEIGHT, none);

  picture_add_region (input, (Region){ 0, 0, 9, 9, "plate" });
  picture_add_region (input, (Region){ 9, 0, 9, 9, "face plate" });
  picture_add_region (input, (Region){ 18, 0, 9, 9, "car" });
  scene_add_block (expected, 0, (Box){ 0, 0, 18, 9 }, 0);
  rig_expect (rig, input, expected, 0);
}
GST_END_TEST;

GST_START_TEST (bad_text_hides_the_whole_picture_until_it_is_mended)
{
  static const gchar *const texts[][3] = { { "region", "1,2,3", "" },
    { "region-polygon", "1,2,3", "" }, { "region-meta", ",", "*" } };
  const gchar *const *text = texts[__i__];
  g_autoptr (Rig) rig = rig_new ("clredact method=fill");

  EXPECT (rig, none, none);
  g_object_set (rig->element, text[0], text[1], NULL);
  assert_complaint (
      rig->bus, GST_MESSAGE_WARNING, "whole picture", text[0], NULL);
  EXPECT (rig, none, whole);
  g_object_set (rig->element, "cells", 2, NULL);
  EXPECT (rig, marked, whole);
  g_object_set (rig->element, text[0], text[2], NULL);
  EXPECT (rig, none, grown);
}
GST_END_TEST;

GST_START_TEST (a_fixed_region_outside_the_picture_is_an_error)
{
  static const gchar *const cases[][2] = {
    { "region=0,0,9,9;160,0,9,9", "Rectangle 2" },
    { "region-polygon=150,-20,180,10,180,-20", "Polygon 1" },
  };
  g_autoptr (Rig) rig = rig_new ("clredact %s", cases[__i__][0]);
  g_autoptr (Picture) input = new_white (WIDTH, HEIGHT, none);

  assert_equals_int (
      gst_harness_push (rig->harness, rig_pack (rig, input)), GST_FLOW_ERROR);
  assert_equals_int (gst_harness_buffers_received (rig->harness), 0);
  assert_complaint (
      rig->bus, GST_MESSAGE_ERROR, cases[__i__][1], "160x96", NULL);
}
GST_END_TEST;

GST_START_TEST (showing_only_a_place_does_not_show_the_faces_beside_it)
{
  g_autoptr (Rig) rig =
      rig_new ("clredact method=fill region=100,0,60,96 region-invert=true");

  EXPECT (rig, marked, { 0, 0, 100, HEIGHT });
  g_object_set (rig->element, "region", "", NULL);
  EXPECT (rig, marked, whole);
}
GST_END_TEST;

GST_START_TEST (a_thousand_faces_match_the_reference)
{
  g_autoptr (Rig) rig = rig_new ("clredact");
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (gint frame = 0; frame < 2; frame++) {
    g_autoptr (Picture) input =
        picture_new_noise (GST_VIDEO_FORMAT_NV12, 400, 200, frame);

    for (gint i = 0; i < 1000; i++) {
      Region face = { draw_int (rand, -5, 400) };

      face.y = draw_int (rand, -5, 200);
      face.width = face.height = draw_skewed (rand, 1, 9, 20);
      picture_add_region (input, face);
    }
    rig_check (rig, input);
  }
}
GST_END_TEST;

/* Its sums pass 32 bits, and it fills whole tiles above a finer region. */
GST_START_TEST (a_large_cell_matches_the_reference)
{
  g_autoptr (Rig) rig =
      rig_new ("clredact cells=1 region=9,9,30,30;5,3,600,400");
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY16_LE, 640, 410, 1);

  rig_check (rig, input);
  rig_set (rig, "cells=3 region=590,9,50,390;5,3,600,400");
  rig_check (rig, input);
}
GST_END_TEST;

static Suite *
redact_suite (void)
{
  Suite *suite = suite_create ("redact");
  TCase *tcase = suite_add_case_with_device (suite, "redact");

  tcase_add_loop_test (tcase, pictures_with_equal_cell_means_give_equal_output,
      0, PICTURE_N_FORMATS);
  tcase_add_loop_test (
      tcase, a_box_that_jitters_tells_no_more_than_two_frames_do, 0, 2);
  tcase_add_test (tcase, a_number_plate_gets_one_row_of_cells);
  tcase_add_test (tcase, a_face_stays_hidden_through_fifteen_misses);
  tcase_add_test (tcase, a_held_box_ends_only_when_a_new_one_covers_most_of_it);
  tcase_add_loop_test (
      tcase, a_seek_or_a_new_stream_ends_holds_and_keeps_fixed_regions, 0, 2);
  tcase_add_test (tcase, a_face_in_a_frame_that_is_dropped_as_late_is_held);
  tcase_add_test (tcase, fixed_and_held_regions_scale_with_the_picture);
  tcase_add_test (tcase, a_fixed_region_scales_across_a_restart);
  tcase_add_test (tcase, labels_that_only_a_space_splits_are_hidden);
  tcase_add_loop_test (
      tcase, bad_text_hides_the_whole_picture_until_it_is_mended, 0, 3);
  tcase_add_loop_test (
      tcase, a_fixed_region_outside_the_picture_is_an_error, 0, 2);
  tcase_add_test (
      tcase, showing_only_a_place_does_not_show_the_faces_beside_it);
  tcase_add_test (tcase, a_thousand_faces_match_the_reference);
  tcase_add_test (tcase, a_large_cell_matches_the_reference);
  return suite;
}

GST_CHECK_MAIN (redact);
