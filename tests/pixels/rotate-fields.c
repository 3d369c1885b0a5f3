/* What clrotate makes of the fields of interlaced video.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "scenes.h"

#include <gst/base/gstbasetransform.h>

#define TOP GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST
#define BOTTOM GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST
#define UNKNOWN GST_VIDEO_FIELD_ORDER_UNKNOWN
#define INTERLEAVED GST_VIDEO_INTERLACE_MODE_INTERLEAVED
#define MIXED GST_VIDEO_INTERLACE_MODE_MIXED
#define INTERLACED GST_VIDEO_BUFFER_FLAG_INTERLACED
#define TFF GST_VIDEO_BUFFER_FLAG_TFF

#define EARLIER 50
#define LATER 200

/* The ways to say which field comes first. */
typedef struct {
  GstVideoInterlaceMode mode;
  GstVideoFieldOrder order;
  guint flags;
} Marking;

static const Marking markings[] = {
  { INTERLEAVED, TOP, 0 },
  { INTERLEAVED, TOP, INTERLACED | TFF },
  { INTERLEAVED, BOTTOM, 0 },
  { INTERLEAVED, UNKNOWN, TFF },
  { INTERLEAVED, UNKNOWN, 0 },
  { MIXED, UNKNOWN, INTERLACED | TFF },
  { MIXED, UNKNOWN, INTERLACED },
};

static gint
first_row (const Marking *marking)
{
  return marking->order == TOP || (marking->flags & TFF) ? 0 : 1;
}

/* Its fields are flat in every component, EARLIER and then LATER. */
static Picture *
new_fields (GstVideoFormat format, gint height, const Marking *marking)
{
  GstVideoInfo info;

  gst_video_info_set_interlaced_format (
      &info, format, marking->mode, 16, height);
  GST_VIDEO_INFO_FIELD_ORDER (&info) = marking->order;

  Picture *picture = picture_new_for_info (&info);
  picture->interlaced = TRUE;
  for (gint c = 0; c < picture->n_components; c++) {
    for (gint y = 0; y < height; y++) {
      scene_add_block (picture, c, (GstVideoRectangle){ 0, y, 16, 1 },
          y % 2 == first_row (marking) ? EARLIER : LATER);
    }
  }
  return picture;
}

static GstBuffer *
filter_marked (Rig *rig, Picture *picture, const Marking *marking)
{
  GstBuffer *input = rig_pack (rig, picture);

  GST_BUFFER_FLAG_SET (input, marking->flags);
  GstBuffer *output = rig_process (rig, input);

  rig_verify (rig, picture, output);
  return output;
}

static GstBuffer *
filter_fields (Rig *rig, const Marking *marking, gint height)
{
  g_autoptr (Picture) picture =
      new_fields (GST_VIDEO_FORMAT_GRAY8, height, marking);

  return filter_marked (rig, picture, marking);
}

static void
assert_rows (Rig *rig, const Picture *picture, gint even, gint odd)
{
  for (gint c = 0; c < picture->n_components; c++) {
    const Component *component = &picture->components[c];

    for (gint i = 0; i < component->width * component->height; i++) {
      gint y = i / component->width;

      if (component->samples[i] != (y % 2 ? odd : even)) {
        rig_fail (
            rig, "row %d of component %d has %d", y, c, component->samples[i]);
      }
    }
  }
}

/* Reads the order as a deinterlacer does. */
static void
assert_earlier_field_is_first (Rig *rig, GstBuffer *buffer)
{
  g_autoptr (Picture) picture = rig_unpack (rig, buffer);
  GstVideoFrame frame;

  fail_unless (
      gst_video_frame_map (&frame, &picture->info, buffer, GST_MAP_READ));
  gboolean is_interlaced = GST_VIDEO_FRAME_IS_INTERLACED (&frame);
  gboolean top_first = GST_VIDEO_FRAME_IS_TFF (&frame);
  gst_video_frame_unmap (&frame);

  if (!is_interlaced)
    rig_fail (rig, "the output is marked progressive");
  assert_rows (
      rig, picture, top_first ? EARLIER : LATER, top_first ? LATER : EARLIER);
  if (gst_bus_pop_filtered (rig->bus, GST_MESSAGE_WARNING))
    rig_fail (rig, "there is a warning");
}

static void
assert_only_earlier_field_shows (Rig *rig, GstBuffer *buffer)
{
  g_autoptr (Picture) picture = rig_unpack (rig, buffer);

  if (GST_VIDEO_INFO_IS_INTERLACED (&picture->info) ||
      GST_BUFFER_FLAGS (buffer) & (INTERLACED | TFF))
    rig_fail (rig, "the output is not marked progressive");
  assert_rows (rig, picture, EARLIER, EARLIER);
}

static void
take_only_progressive (Rig *rig, const Marking *marking)
{
  gst_harness_set_sink_caps_str (
      rig->harness, "video/x-raw, interlace-mode=progressive");
  rig_assume (rig, first_row (marking) ? "only-field=1" : "only-field=0");
}

GST_START_TEST (no_turn_is_passthrough)
{
  g_autoptr (Rig) rig = rig_new ("clrotate video-direction=auto");
  g_autoptr (GstBuffer) output = filter_fields (rig, &markings[__i__], 8);

  fail_unless (
      gst_base_transform_is_passthrough (GST_BASE_TRANSFORM (rig->element)));
  assert_earlier_field_is_first (rig, output);
}
GST_END_TEST;

/* None shows any background. */
static const gchar *const turns[] = { "video-direction=horiz",
  "video-direction=vert", "video-direction=180", "degrees=180",
  "degrees=9 off-edge-pixels=clamp", "degrees=170 size-mode=zoom",
  "video-direction=90r", "scale=2", "output-width=32", "output-width=11",
  NULL };

/* Upside down, 4:2:0 swaps luma's fields, chroma's, both or neither. */
GST_START_TEST (each_field_is_made_from_its_own)
{
  const Marking *marking = &markings[__i__];

  FOR_EACH_FILTER (turn, turns) {
    g_autoptr (Rig) rig = rig_new ("clrotate %s", turn);

    for (gint height = 20; height < 24; height++) {
      g_autoptr (Picture) input =
          new_fields (GST_VIDEO_FORMAT_I420, height, marking);

      rig->pooled = (height + __i__) % 2;
      g_autoptr (GstBuffer) output = filter_marked (rig, input, marking);
      assert_earlier_field_is_first (rig, output);
    }
  }
}
GST_END_TEST;

GST_START_TEST (the_first_field_makes_a_progressive_frame)
{
  const Marking *marking = &markings[__i__];
  g_autoptr (Picture) input = new_fields (GST_VIDEO_FORMAT_I420, 22, marking);

  FOR_EACH_FILTER (turn, turns) {
    g_autoptr (Rig) rig = rig_new ("clrotate %s", turn);

    take_only_progressive (rig, marking);
    g_autoptr (GstBuffer) output = filter_marked (rig, input, marking);
    assert_only_earlier_field_shows (rig, output);
  }
}
GST_END_TEST;

/* On noise, where a field that lies a row off would show. */
GST_START_TEST (the_first_field_keeps_its_place)
{
  static const gchar *const settings[] = { "", "video-direction=vert",
    "degrees=9", "degrees=90 size-mode=expand interpolation=bicubic",
    "output-width=12 output-height=30", NULL };
  const Marking *marking = &markings[__i__];
  g_autoptr (Picture) input = new_fields (GST_VIDEO_FORMAT_NV12, 22, marking);

  picture_fill (input, CONTENT_NOISE, 1);
  FOR_EACH_FILTER (setting, settings) {
    g_autoptr (Rig) rig = rig_new ("clrotate %s", setting);

    take_only_progressive (rig, marking);
    gst_buffer_unref (filter_marked (rig, input, marking));
  }
}
GST_END_TEST;

GST_START_TEST (the_marks_follow_a_change_while_playing)
{
  static const gchar *const steps[] = { "degrees=0", "degrees=180", "degrees=5",
    "degrees=0", "degrees=5", "degrees=180", "degrees=0", NULL };
  const Marking *marking = &markings[__i__];
  g_autoptr (Rig) rig = rig_new ("clrotate off-edge-pixels=clamp");

  FOR_EACH_FILTER (step, steps) {
    rig_set (rig, step);
    g_autoptr (GstBuffer) output = filter_fields (rig, marking, 8);

    assert_earlier_field_is_first (rig, output);
  }

  take_only_progressive (rig, marking);
  FOR_EACH_FILTER (step, steps) {
    rig_set (rig, step);
    g_autoptr (GstBuffer) output = filter_fields (rig, marking, 8);

    assert_only_earlier_field_shows (rig, output);
  }
}
GST_END_TEST;

/* Decoders call a stream mixed before they know. */
GST_START_TEST (a_progressive_frame_in_mixed_video_is_turned_whole)
{
  const Marking unmarked = { MIXED, UNKNOWN, 0 };
  g_autoptr (Rig) rig = rig_new ("clrotate video-direction=90r");
  g_autoptr (Picture) input = new_fields (GST_VIDEO_FORMAT_GRAY8, 8, &unmarked);

  input->interlaced = FALSE;
  if (__i__)
    take_only_progressive (rig, &unmarked);
  g_autoptr (Picture) output = rig_filter (rig, input);
  assert_equals_int (PICTURE_AT (output, 0, 0, 0), EARLIER);
  assert_equals_int (PICTURE_AT (output, 0, 1, 0), LATER);
}
GST_END_TEST;

/* Encoders refuse any other. */
GST_START_TEST (a_height_of_its_own_choice_gives_each_field_whole_chroma)
{
  static const gchar *const settings[] = { "output-width=18",
    "degrees=3 size-mode=expand", NULL };
  g_autoptr (Picture) input = new_fields (GST_VIDEO_FORMAT_I420, 20, markings);

  FOR_EACH_FILTER (setting, settings) {
    g_autoptr (Rig) rig = rig_new ("clrotate %s", setting);
    g_autoptr (Picture) output = rig_filter (rig, input);

    assert_equals_int (output->info.height, 24);
  }
}
GST_END_TEST;

static Suite *
rotate_fields_suite (void)
{
  Suite *suite = suite_create ("rotate-fields");
  TCase *tcase = suite_add_case_with_device (suite, "rotate-fields");
  gint count = G_N_ELEMENTS (markings);

  tcase_add_loop_test (tcase, no_turn_is_passthrough, 0, count);
  tcase_add_loop_test (tcase, each_field_is_made_from_its_own, 0, count);
  tcase_add_loop_test (
      tcase, the_first_field_makes_a_progressive_frame, 0, count);
  tcase_add_loop_test (tcase, the_first_field_keeps_its_place, 1, 3);
  tcase_add_loop_test (
      tcase, the_marks_follow_a_change_while_playing, 0, count);
  tcase_add_loop_test (
      tcase, a_progressive_frame_in_mixed_video_is_turned_whole, 0, 2);
  tcase_add_test (
      tcase, a_height_of_its_own_choice_gives_each_field_whole_chroma);
  return suite;
}

GST_CHECK_MAIN (rotate_fields);
