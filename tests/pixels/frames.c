/* Strides, sizes, depths and fields, on every element.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "scenes.h"

#include <math.h>

GST_START_TEST (stride_comes_from_the_video_meta)
{
  static const Layout tight = { { 0 } }, padded = { .row_padding = { 10 } };
  g_autoptr (Picture) tens = scene_grey (6, 4, 10);

  FOR_EACH_FILTER (filter, filters_with (KEEPS_FLAT)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);

    rig->layout = &tight;
    rig_expect (rig, tens, tens, 0);
    rig->layout = &padded;
    rig_expect (rig, tens, tens, 0);
  }
}
GST_END_TEST;

GST_START_TEST (plane_offset_comes_from_the_video_meta)
{
  static const Layout chroma_after_row_16 = { .gap = { 0, 6 * 16 } };
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_NV12, 16, 10, 1);

  FOR_EACH_FILTER (filter, filters_with (TYPICAL | KEEPS_FLAT)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);
    g_autoptr (Picture) tight = rig_filter (rig, input);

    rig_flush (rig);
    rig->layout = &chroma_after_row_16;
    rig_expect (rig, input, tight, 0);
  }
}
GST_END_TEST;

/* Beside a GPU, several threads share a copy of this size. */
GST_START_TEST (large_foreign_frames_arrive_whole)
{
  static const Layout padded = { .row_padding = { 7, 3 } };
  g_autoptr (Rig) rig = rig_new ("cldilate");
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_NV12, 1400, 751, 1);

  rig->layout = &padded;
  rig_check (rig, input);
  rig->layout = NULL;
  picture_fill (input, CONTENT_NOISE, 2);
  rig_check (rig, input);
}
GST_END_TEST;

GST_START_TEST (odd_sizes_keep_their_last_chroma)
{
  static const gint sizes[][2] = { { 5, 3 }, { 1, 1 }, { 3, 3 }, { 17, 9 } };

  FOR_EACH_FILTER (filter, filters_with (KEEPS_FLAT)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);

    for (gsize i = 0; i < 2 * G_N_ELEMENTS (sizes); i++) {
      g_autoptr (Picture) flat =
          scene_flat (i % 2 ? GST_VIDEO_FORMAT_NV12 : GST_VIDEO_FORMAT_I420,
              sizes[i / 2][0], sizes[i / 2][1], (gint[4]){ 100, 90, 200 });

      rig_expect (rig, flat, flat, 0);
    }
  }
}
GST_END_TEST;

GST_START_TEST (odd_y210_keeps_the_chroma_beyond_its_last_luma)
{
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_Y210, 7, 5, 1);
  g_autoptr (Rig) rig = rig_new ("cldilate components=luma");

  rig_check (rig, input);
  rig_set (rig, "components=luma+chroma");
  rig_check (rig, input);
}
GST_END_TEST;

GST_START_TEST (flat_stays_exactly_flat_at_every_depth)
{
  g_autoptr (Picture) grey = picture_new (GST_VIDEO_FORMAT_GRAY16_LE, 83, 37);
  g_autoptr (Picture) p010 = scene_flat (
      GST_VIDEO_FORMAT_P010_10LE, 83, 37, (gint[4]){ 1023, 1, 777 });
  g_autoptr (Picture) rgba =
      scene_flat (GST_VIDEO_FORMAT_RGBA, 83, 37, (gint[4]){ 255, 0, 1, 254 });
  static const gint levels[] = { 0, 1, 43691, 65534, 65535 };

  FOR_EACH_FILTER (filter, filters_with (KEEPS_FLAT)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);

    rig_expect (rig, p010, p010, 0);
    rig_expect (rig, rgba, rgba, 0);
    for (gsize i = 0; i < G_N_ELEMENTS (levels); i++) {
      picture_fill_component (grey, 0, levels[i]);
      for (gint frame = 0; frame < 4; frame++)
        rig_expect (rig, grey, grey, 0);
      rig_flush (rig);
    }
  }
}
GST_END_TEST;

GST_START_TEST (a_dot_in_the_last_column_grows_to_a_clipped_block)
{
  g_autoptr (Rig) rig = rig_new ("cldilate");

  for (gint width = 1; width <= 70; width++) {
    g_autoptr (Picture) dot = scene_grey (width, 5, 0);
    g_autoptr (Picture) block = scene_grey (width, 5, 0);

    PICTURE_AT (dot, 0, width - 1, 2) = 255;
    scene_add_block (block, 0, (GstVideoRectangle){ width - 2, 1, 3, 3 }, 255);
    rig_expect (rig, dot, block, 0);
  }
}
GST_END_TEST;

GST_START_TEST (every_vector_tail_is_right)
{
  FOR_EACH_FILTER (filter, filters_with (TYPICAL | KEEPS_FLAT)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);

    for (gint width = 1; width <= 70; width++) {
      g_autoptr (Picture) input =
          picture_new_noise (GST_VIDEO_FORMAT_GRAY8, width, 5, width);

      rig_check (rig, input);
    }
  }
}
GST_END_TEST;

static Picture *
striped_fields (GstVideoFormat format, GstVideoInterlaceMode mode)
{
  GstVideoInfo info;

  gst_video_info_set_interlaced_format (&info, format, mode, 20, 12);
  Picture *picture = picture_new_for_info (&info);
  picture->interlaced = TRUE;
  for (gint c = 0; c < picture->n_components; c++)
    for (gint y = 0; y < info.height; y++)
      scene_add_block (picture, c, (GstVideoRectangle){ 0, y, info.width, 1 },
          y % 2 ? 200 : 50);
  return picture;
}

GST_START_TEST (fields_are_not_blended)
{
  FOR_EACH_FILTER (filter, filters_with (KEEPS_FIELDS)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);
    g_autoptr (Picture) interleaved = striped_fields (
        GST_VIDEO_FORMAT_I420, GST_VIDEO_INTERLACE_MODE_INTERLEAVED);
    g_autoptr (Picture) mixed =
        striped_fields (GST_VIDEO_FORMAT_NV12, GST_VIDEO_INTERLACE_MODE_MIXED);

    rig_expect (rig, interleaved, interleaved, 0);
    rig_expect (rig, mixed, mixed, 0);
    mixed->interlaced = FALSE;
    rig_check (rig, mixed);
  }
}
GST_END_TEST;

static gboolean
accepts (Rig *rig, const gchar *interlace_mode)
{
  g_autoptr (GstCaps) caps = gst_caps_from_string (
      "video/x-raw, format=I420, width=16, height=16, framerate=25/1");

  gst_caps_set_simple (
      caps, "interlace-mode", G_TYPE_STRING, interlace_mode, NULL);
  return gst_pad_peer_query_accept_caps (rig->harness->srcpad, caps);
}

GST_START_TEST (unsupported_interlacing_is_refused)
{
  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);
    gboolean takes_fields = !filter_find (filter)->progressive_only;

    fail_unless (accepts (rig, "progressive"), "%s", filter);
    fail_unless (accepts (rig, "interleaved") == takes_fields, "%s", filter);
    fail_unless (accepts (rig, "mixed") == takes_fields, "%s", filter);
    fail_if (accepts (rig, "fields"), "%s", filter);
    fail_if (accepts (rig, "alternate"), "%s", filter);
  }
}
GST_END_TEST;

GST_START_TEST (caps_without_an_interlace_mode_leave_unchanged)
{
  g_autoptr (GstCaps) caps = gst_caps_from_string (
      "video/x-raw, format=GRAY8, width=8, height=8, framerate=25/1");

  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    const gchar *asked;
    g_autofree gchar *element = filter_split_caps (filter, &asked);
    g_autoptr (Rig) rig = rig_new ("%s", element);
    /* What a capsfilter would make of them for a source that has no caps. */
    g_autoptr (GstCaps) allowed =
        gst_pad_peer_query_caps (rig->harness->srcpad, caps);

    fail_unless (gst_caps_is_fixed (allowed), "%s", filter);
    gst_harness_set_src_caps (rig->harness, gst_caps_ref (caps));
    gst_buffer_unref (
        rig_process (rig, gst_harness_create_buffer (rig->harness, 64)));

    g_autoptr (GstCaps) sent = gst_pad_get_current_caps (rig->harness->sinkpad);
    fail_unless (gst_caps_is_strictly_equal (sent, caps), "%s", filter);
  }
}
GST_END_TEST;

/* As an encoder does, it answers in its own order, not in the filter's. */
static GstPadProbeReturn
prefer_y444 (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  g_autoptr (GstCaps) caps =
      gst_caps_from_string ("video/x-raw, format={ Y444, I420 }");

  gst_query_set_caps_result (GST_PAD_PROBE_INFO_QUERY (info), caps);
  return GST_PAD_PROBE_HANDLED;
}

GST_START_TEST (upstream_learns_the_format_that_downstream_prefers)
{
  g_autoptr (GstCaps) offered =
      gst_caps_from_string ("video/x-raw, format={ I420, Y444 }");

  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);

    gst_pad_add_probe (rig->harness->sinkpad,
        GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, prefer_y444, NULL, NULL);
    g_autoptr (GstCaps) chosen = gst_caps_fixate (
        gst_pad_peer_query_caps (rig->harness->srcpad, offered));
    assert_equals_string (
        gst_structure_get_string (gst_caps_get_structure (chosen, 0), "format"),
        "Y444");
  }
}
GST_END_TEST;

GST_START_TEST (size_changes_within_a_stream)
{
  static const gint sizes[][2] = { { 64, 48 }, { 33, 17 }, { 128, 96 } };

  FOR_EACH_FILTER (filter, filters_with (TYPICAL | KEEPS_FLAT)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);

    for (gsize i = 0; i < 2 * G_N_ELEMENTS (sizes); i++) {
      g_autoptr (Picture) input = picture_new_noise (
          GST_VIDEO_FORMAT_I420, sizes[i / 2][0], sizes[i / 2][1], i);

      rig->pooled = i % 2 == 1;
      rig_check (rig, input);
    }
  }
}
GST_END_TEST;

GST_START_TEST (windows_may_be_larger_than_the_picture)
{
  FOR_EACH_FILTER (filter, filters_with (EXTREME)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);
    g_autoptr (Picture) narrow =
        picture_new_noise (GST_VIDEO_FORMAT_I420, 40, 40, 1);
    g_autoptr (Picture) deep =
        picture_new_noise (GST_VIDEO_FORMAT_GRAY16_LE, 40, 40, 2);

    rig_check (rig, narrow);
    rig_check (rig, deep);
  }
}
GST_END_TEST;

GST_START_TEST (the_longest_rows_and_columns_are_right)
{
  FOR_EACH_FILTER (filter, filters_with (TYPICAL | KEEPS_FLAT)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);

    for (gint i = 0; i < 4; i++) {
      g_autoptr (Picture) input = picture_new_noise (
          i / 2 ? GST_VIDEO_FORMAT_GRAY16_LE : GST_VIDEO_FORMAT_NV12,
          i % 2 ? 1 : 16384, i % 2 ? 16384 : 1, i);

      rig_check (rig, input);
    }
  }
}
GST_END_TEST;

GST_START_TEST (sixteen_bits_give_the_same_as_eight)
{
  g_autoptr (Picture) narrow = picture_new (GST_VIDEO_FORMAT_GRAY8, 50, 30);
  g_autoptr (Picture) deep = picture_new (GST_VIDEO_FORMAT_GRAY16_LE, 50, 30);

  picture_fill (narrow, CONTENT_SLOPES, 1);
  for (gint i = 0; i < 50 * 30; i++)
    deep->components[0].samples[i] = narrow->components[0].samples[i] * 257;

  FOR_EACH_FILTER (filter, filters_with (KEEPS_FLAT)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);
    g_autoptr (Picture) scaled = picture_new_for_info (&deep->info);
    g_autoptr (Picture) output = rig_filter (rig, narrow);

    for (gint i = 0; i < 50 * 30; i++)
      scaled->components[0].samples[i] = output->components[0].samples[i] * 257;
    rig_expect (rig, deep, scaled, 257);
  }
}
GST_END_TEST;

/* Truncation stays within the tolerance of 1, but darkens by half a step. */
GST_START_TEST (results_are_rounded_to_nearest)
{
  const gint side = 101;

  FOR_EACH_FILTER (filter, filters_with (ROUNDS)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);
    gdouble error = 0;

    for (gint frame = 0; frame < 3; frame++) {
      g_autoptr (Picture) input =
          picture_new_noise (GST_VIDEO_FORMAT_RGBA, side, side, frame);
      g_autoptr (Picture) actual = rig_filter (rig, input);

      reference_push (rig->reference, input);
      g_autoptr (Picture) expected = reference_render (rig->reference);
      error = 0;
      for (gint i = 0; i < side * side; i++)
        error += actual->components[0].samples[i] -
            expected->components[0].samples[i];
    }
    if (fabs (error) > 0.05 * side * side)
      rig_fail (rig, "the mean error is %.3f", error / (side * side));
  }
}
GST_END_TEST;

/* Filters P010 whose low bits are all set, and counts the words of a plane
 * that still have them. */
static gint
count_low_bits (const gchar *filter, gint plane)
{
  g_autoptr (Rig) rig = rig_new ("%s", filter);
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_P010_10LE, 40, 8, 1);
  GstBuffer *buffer = rig_pack (rig, input);
  GstMapInfo map;
  gint count = 0;

  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READWRITE));
  for (gsize i = 0; i < map.size; i += 2)
    map.data[i] |= 63;
  gst_buffer_unmap (buffer, &map);

  g_autoptr (GstBuffer) output = rig_process (rig, buffer);
  rig_verify (rig, input, output);
  fail_unless (gst_buffer_map (output, &map, GST_MAP_READ));
  for (gsize i = input->info.offset[plane];
       i < (plane ? input->info.size : input->info.offset[1]); i += 2)
    count += (map.data[i] & 63) != 0;
  gst_buffer_unmap (output, &map);
  return count;
}

static gboolean
has_components (const gchar *filter)
{
  g_autoptr (GstElement) element =
      gst_object_ref_sink (gst_parse_launch (filter, NULL));

  return g_object_class_find_property (
             G_OBJECT_GET_CLASS (element), "components") != NULL;
}

GST_START_TEST (low_bits_of_p010_are_cleared_only_where_filtered)
{
  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    g_autofree gchar *luma = g_strconcat (filter, " components=luma", NULL);
    g_autofree gchar *whole = g_strconcat (filter,
        strstr (filter, "region=") ? " region=0,0,100%,100%" : "", NULL);

    fail_unless (count_low_bits (whole, 0) == 0, "%s", whole);
    if (has_components (filter))
      fail_unless (count_low_bits (luma, 1) == 40 * 4, "%s", luma);
  }
  assert_equals_int (count_low_bits ("clrotate degrees=180", 0), 40 * 8);
}
GST_END_TEST;

GST_START_TEST (the_chain_equals_its_elements_one_at_a_time)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_NV12,
    GST_VIDEO_FORMAT_I420, GST_VIDEO_FORMAT_RGBA };
  g_autoptr (Rig) chain = rig_new ("%s", filters_chain (TYPICAL));

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (formats); i++) {
    g_autoptr (Picture) input = picture_new_noise (formats[i / 2], 321, 181, i);
    g_autoptr (Picture) stepwise = picture_ref (input);

    FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
      g_autoptr (Rig) rig = rig_new ("%s", filter);
      g_autoptr (Picture) before = g_steal_pointer (&stepwise);

      stepwise = rig_filter (rig, before);
    }
    chain->pooled = i % 2 == 1;
    rig_expect (chain, input, stepwise, 0);
    rig_flush (chain);
  }
}
GST_END_TEST;

static Suite *
frames_suite (void)
{
  Suite *suite = suite_create ("frames");
  TCase *tcase = suite_add_case_with_device (suite, "frames");

  tcase_add_test (tcase, stride_comes_from_the_video_meta);
  tcase_add_test (tcase, plane_offset_comes_from_the_video_meta);
  tcase_add_test (tcase, large_foreign_frames_arrive_whole);
  tcase_add_test (tcase, odd_sizes_keep_their_last_chroma);
  if (picture_format_is_tested (GST_VIDEO_FORMAT_Y210))
    tcase_add_test (tcase, odd_y210_keeps_the_chroma_beyond_its_last_luma);
  tcase_add_test (tcase, flat_stays_exactly_flat_at_every_depth);
  tcase_add_test (tcase, a_dot_in_the_last_column_grows_to_a_clipped_block);
  tcase_add_test (tcase, every_vector_tail_is_right);
  tcase_add_test (tcase, fields_are_not_blended);
  tcase_add_test (tcase, unsupported_interlacing_is_refused);
  tcase_add_test (tcase, caps_without_an_interlace_mode_leave_unchanged);
  tcase_add_test (tcase, upstream_learns_the_format_that_downstream_prefers);
  tcase_add_test (tcase, size_changes_within_a_stream);
  tcase_add_test (tcase, windows_may_be_larger_than_the_picture);
  tcase_add_test (tcase, the_longest_rows_and_columns_are_right);
  tcase_add_test (tcase, sixteen_bits_give_the_same_as_eight);
  tcase_add_test (tcase, results_are_rounded_to_nearest);
  tcase_add_test (tcase, low_bits_of_p010_are_cleared_only_where_filtered);
  tcase_add_test (tcase, the_chain_equals_its_elements_one_at_a_time);
  return suite;
}

GST_CHECK_MAIN (frames);
