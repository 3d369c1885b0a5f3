/* What clkernel's shade () sees and gives, and the kernels in docs/examples.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "scenes.h"

/* Odd. Chroma is just wide enough for an interior in both shapes. */
#define WIDTH 139
#define HEIGHT 5

static const gchar *const examples[] = {
  EXAMPLE_KERNEL ("median"),
  EXAMPLE_KERNEL ("chroma-key"),
  EXAMPLE_KERNEL ("pixelate") " p0=6",
  EXAMPLE_KERNEL ("sharpen"),
  EXAMPLE_KERNEL ("sobel") " p0=0.25",
  EXAMPLE_KERNEL ("threshold"),
};

/* Planar, semi-planar and packed, of one byte and of two. */
static const GstVideoFormat kinds[] = { GST_VIDEO_FORMAT_A420,
  GST_VIDEO_FORMAT_NV12, GST_VIDEO_FORMAT_BGRA, GST_VIDEO_FORMAT_YUY2,
  GST_VIDEO_FORMAT_RGB, GST_VIDEO_FORMAT_P010_10LE, GST_VIDEO_FORMAT_AYUV64 };

static gboolean
tests_all (void)
{
  return g_strcmp0 (g_getenv ("TEST_FORMATS"), "all") == 0;
}

static Picture *
new_input (GstVideoFormat format, gint width, gint height, gboolean interlaced)
{
  GstVideoInfo info;

  gst_video_info_set_interlaced_format (&info, format,
      interlaced ? GST_VIDEO_INTERLACE_MODE_INTERLEAVED
                 : GST_VIDEO_INTERLACE_MODE_PROGRESSIVE,
      width, height);
  Picture *picture = picture_new_for_info (&info);

  picture_fill (picture, CONTENT_NOISE, 1);
  return picture;
}

/* Each pair is a build. So unless all are asked for, an example gets the first
 * kind and one other. */
GST_START_TEST (each_example_matches_its_model)
{
  g_autoptr (Rig) rig =
      rig_new ("clkernel components=luma+chroma+alpha %s", examples[__i__]);

  for (gint i = 0; i < (gint) G_N_ELEMENTS (kinds); i++) {
    if (i != 0 && i != __i__ + 1 && !tests_all ())
      continue;
    if (strstr (examples[__i__], "chroma-key") &&
        !GST_VIDEO_FORMAT_INFO_HAS_ALPHA (gst_video_format_get_info (kinds[i])))
      continue;

    g_autoptr (Picture) whole = new_input (kinds[i], WIDTH, HEIGHT, FALSE);
    g_autoptr (Picture) fields = new_input (kinds[i], WIDTH, HEIGHT, TRUE);

    rig_check (rig, whole);
    rig_check (rig, fields);
  }
}
GST_END_TEST;

/* Shows one thing that it sees, which p0 chooses. Its own names are those that
 * the plugin's kernels use. */
static const gchar probe[] =
    "#define x_of(in) (in.p[2])\n"
    "enum { STEP, SAMPLE_BYTES, DEPTH, SHIFT, GUARD, GROUP_ROWS, CPU_SHAPE, "
    "INLINE, ROW };\n"
    "typedef int Sample, Plane;\n"
    "kernel void copy (global int *to) { *to = 1; }\n"
    "static int clamp_index (int i, float by) {\n"
    "  return by > 9e5f ? INT_MAX : by < -9e5f ? INT_MIN : i + (int) by;\n"
    "}\n"
    "float shade (Frame in, int c, int x, int y) {\n"
    "  int other = in.p[1] == 9 ? c : in.p[1];\n"
    "  int width = width (in, other), height = height (in, other);\n"
    "  switch ((int) in.p[0]) {\n"
    "    case 0: return at (in, other, clamp_index (x, x_of (in)),\n"
    "        clamp_index (y, in.p[3]));\n"
    "    case 1: return width / 255.0f;\n"
    "    case 2: return height / 255.0f;\n"
    "    case 3: return in.time;\n"
    "    case 4: return in.is_yuv;\n"
    "    case 5: return in.p[x % 8] / 255;\n"
    "    case 7: return in.days / 255.0f;\n"
    "    case 8: return in.neutral + 1e3f * (at (in, c, x, y) - in.neutral);\n"
    "    default: return in.p[4] / in.p[5];\n"
    "  }\n"
    "}";

static void
compute_reading (Reference *reference, gint c, gint y, Expected *row)
{
  const Picture *input = reference->input;
  gint chosen = (gint) setting_number (reference, "p1");
  gint other = chosen == 9 ? c : chosen;
  gint dx = (gint) setting_number (reference, "p2");
  gint dy = (gint) setting_number (reference, "p3");
  gint fields = input->interlaced ? 2 : 1;

  for (gint x = 0; x < input->components[c].width; x++) {
    if (other < 0 || other >= (gint) input->info.finfo->n_components) {
      row[x] = exactly (other == 3 ? input->components[c].max : 0);
      continue;
    }

    const Component *from = &input->components[other];
    const guint16 *samples = field_row_clamped (
        input, other, MIN (y % fields, from->height - 1), y / fields + dy);
    row[x] = exactly (samples[CLAMP (x + dx, 0, from->width - 1)]);
  }
}

static const Model reading_model = {
  .defaults = "p1=0 p2=0 p3=0 components=luma+chroma+alpha",
  .compute_row = compute_reading,
};

static Rig *
new_probe (void)
{
  Rig *rig = rig_new ("clkernel components=luma+chroma+alpha");

  g_object_set (rig->element, "source", probe, NULL);
  reference_free (rig->reference);
  rig->reference = reference_new (&reading_model, "");
  return rig;
}

static void
check_readings (Rig *rig, Picture *input)
{
  static const gint components[] = { 9, 0, 1, 2, 3, 4, -1 };
  static const gint moves[][2] = { { 0, 0 }, { -4, 1 }, { 4, -1 }, { -5, 2 },
    { 5, -3 }, { 1000000, -1000000 }, { -1000000, 1000000 } };

  for (gsize i = 0; i < G_N_ELEMENTS (components); i++) {
    for (gsize j = 0; j < G_N_ELEMENTS (moves); j++) {
      g_free (rig->label);
      rig->label = g_strdup_printf (
          "p1=%d p2=%d p3=%d", components[i], moves[j][0], moves[j][1]);
      element_set (rig->element, rig->label);
      rig_assume (rig, rig->label);
      rig_check (rig, input);
    }
  }
}

GST_START_TEST (any_sample_of_any_component_can_be_read)
{
  static const GstVideoFormat few[] = { GST_VIDEO_FORMAT_A420,
    GST_VIDEO_FORMAT_GRAY8, GST_VIDEO_FORMAT_GBR, GST_VIDEO_FORMAT_UYVY,
    GST_VIDEO_FORMAT_xBGR };
  const GstVideoFormat *formats = tests_all () ? picture_formats : few;
  gsize count = tests_all () ? PICTURE_N_FORMATS : G_N_ELEMENTS (few);
  g_autoptr (Rig) rig = new_probe ();

  for (gsize i = 0; i < count; i++) {
    g_autoptr (Picture) whole = new_input (formats[i], WIDTH, HEIGHT, FALSE);
    g_autoptr (Picture) fields = new_input (formats[i], 136, HEIGHT, TRUE);
    g_autoptr (Picture) tiny = new_input (formats[i], 1, 2, TRUE);

    check_readings (rig, whole);
    check_readings (rig, fields);
    check_readings (rig, tiny);
  }
}
GST_END_TEST;

static void
expect_flat (Rig *rig, const Picture *input, const gchar *settings, gint value)
{
  g_autoptr (Picture) expected = picture_new_for_info (&input->info);

  for (gint c = 0; c < expected->n_components; c++)
    picture_fill_component (expected, c, value);
  rig_set (rig, settings);
  rig_expect (rig, input, expected, 0);
}

GST_START_TEST (the_frame_tells_its_sizes_time_and_kind)
{
  g_autoptr (Rig) rig = new_probe ();
  g_autoptr (Picture) yuv = new_input (GST_VIDEO_FORMAT_I420, 51, 19, FALSE);
  g_autoptr (Picture) fields = new_input (GST_VIDEO_FORMAT_I420, 8, 20, TRUE);
  g_autoptr (Picture) rgb = new_input (GST_VIDEO_FORMAT_GBR, 8, 8, FALSE);
  g_autoptr (Picture) grey = new_input (GST_VIDEO_FORMAT_GRAY8, 8, 8, FALSE);
  GstSegment segment;

  expect_flat (rig, yuv, "p0=3", 0);
  expect_flat (rig, yuv, "p0=3", 10);
  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.time = 720 * GST_MSECOND;
  gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
  expect_flat (rig, yuv, "p0=3", 204);
  expect_flat (rig, yuv, "p0=7", 0);

  /* Four frames have gone by. */
  segment.time = GST_SECOND * 30 * 24 * 60 * 60;
  gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
  expect_flat (rig, yuv, "p0=3", 41);
  expect_flat (rig, yuv, "p0=3", 51);
  expect_flat (rig, yuv, "p0=7", 30);

  expect_flat (rig, yuv, "p0=1 p1=0", 51);
  expect_flat (rig, yuv, "p0=1 p1=2", 26);
  expect_flat (rig, yuv, "p0=1 p1=3", 51);
  expect_flat (rig, yuv, "p0=2 p1=0", 19);
  expect_flat (rig, yuv, "p0=2 p1=1", 10);
  expect_flat (rig, fields, "p0=2 p1=1", 5);

  expect_flat (rig, yuv, "p0=4", 255);
  expect_flat (rig, rgb, "p0=4", 0);
  expect_flat (rig, grey, "p0=4", 0);
}
GST_END_TEST;

GST_START_TEST (grey_stays_grey_at_any_saturation)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_I420,
    GST_VIDEO_FORMAT_I420_10LE };
  g_autoptr (Rig) rig = new_probe ();

  for (gint i = 0; i < (tests_all () ? 2 : 1); i++) {
    g_autoptr (Picture) grey = new_input (formats[i], WIDTH, HEIGHT, FALSE);

    for (gint c = 0; c < grey->n_components; c++)
      picture_fill_component (grey, c, 128 << 2 * i);
    expect_flat (rig, grey, "p0=8", 128 << 2 * i);
  }
}
GST_END_TEST;

GST_START_TEST (each_parameter_arrives)
{
  static const guint8 values[] = { 5, 11, 22, 33, 44, 55, 66, 77 };
  g_autoptr (Rig) rig = new_probe ();
  g_autoptr (Picture) input = scene_grey (8, 1, 0);
  g_autoptr (Picture) expected = scene_from_bytes (8, 1, values);

  rig_set (rig, "p0=5 p1=11 p2=22 p3=33 p4=44 p5=55 p6=66 p7=77");
  rig_expect (rig, input, expected, 0);
}
GST_END_TEST;

GST_START_TEST (the_result_is_rounded_and_saturated)
{
  g_autoptr (Rig) rig = new_probe ();
  g_autoptr (Picture) input = scene_grey (WIDTH, 2, 99);

  expect_flat (rig, input, "p0=6 p4=100.4 p5=255", 100);
  expect_flat (rig, input, "p4=100.6", 101);
  expect_flat (rig, input, "p4=-3", 0);
  expect_flat (rig, input, "p4=1e6", 255);
  expect_flat (rig, input, "p4=1 p5=0", 255);
  expect_flat (rig, input, "p4=0", 0);
}
GST_END_TEST;

GST_START_TEST (the_chroma_key_says_what_it_lacks)
{
  g_autoptr (Picture) input = picture_new_noise (
      __i__ ? GST_VIDEO_FORMAT_NV12 : GST_VIDEO_FORMAT_BGRA, 8, 8, 1);
  g_autoptr (Rig) rig =
      rig_new ("clkernel " EXAMPLE_KERNEL ("chroma-key") " %s",
          __i__ ? "components=alpha" : "");

  assert_equals_int (
      gst_harness_push (rig->harness, rig_pack (rig, input)), GST_FLOW_ERROR);
  assert_complaint (rig->bus, GST_MESSAGE_ERROR, "components=alpha",
      "format with alpha", NULL);
}
GST_END_TEST;

static Suite *
shade_suite (void)
{
  Suite *suite = suite_create ("shade");
  TCase *tcase = suite_add_case_with_device (suite, "shade");

  tcase_add_loop_test (
      tcase, each_example_matches_its_model, 0, G_N_ELEMENTS (examples));
  tcase_add_test (tcase, any_sample_of_any_component_can_be_read);
  tcase_add_test (tcase, the_frame_tells_its_sizes_time_and_kind);
  tcase_add_test (tcase, grey_stays_grey_at_any_saturation);
  tcase_add_test (tcase, each_parameter_arrives);
  tcase_add_test (tcase, the_result_is_rounded_and_saturated);
  tcase_add_loop_test (tcase, the_chroma_key_says_what_it_lacks, 0, 2);
  return suite;
}

GST_CHECK_MAIN (shade);
