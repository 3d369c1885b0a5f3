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

/* Filters a frame whose fields are flat, EARLIER and then LATER. */
static GstBuffer *
filter_fields (Rig *rig, const Marking *marking, gint height)
{
  g_autoptr (Picture) picture = scene_grey (16, height, LATER);
  gboolean top_first = marking->order == TOP || (marking->flags & TFF);

  picture->info.interlace_mode = marking->mode;
  GST_VIDEO_INFO_FIELD_ORDER (&picture->info) = marking->order;
  for (gint y = top_first ? 0 : 1; y < height; y += 2)
    scene_add_block (picture, 0, (GstVideoRectangle){ 0, y, 16, 1 }, EARLIER);

  GstBuffer *input = rig_pack (rig, picture);
  GST_BUFFER_FLAG_SET (input, marking->flags);
  GstBuffer *output = rig_process (rig, input);

  rig_verify (rig, picture, output);
  return output;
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
  gint first_row = GST_VIDEO_FRAME_IS_TFF (&frame) ? 0 : 1;
  gst_video_frame_unmap (&frame);

  if (!is_interlaced || PICTURE_AT (picture, 0, 0, first_row) != EARLIER)
    rig_fail (rig, "the fields are lost or in the wrong order");
}

static void
assert_progressive (Rig *rig, GstBuffer *buffer)
{
  g_autoptr (Picture) picture = rig_unpack (rig, buffer);

  if (GST_VIDEO_INFO_IS_INTERLACED (&picture->info) ||
      GST_BUFFER_FLAGS (buffer) & (INTERLACED | TFF))
    rig_fail (rig, "the output is not marked progressive");
}

static void
assert_no_warning (Rig *rig)
{
  if (gst_bus_pop_filtered (rig->bus, GST_MESSAGE_WARNING))
    rig_fail (rig, "there is a warning");
}

GST_START_TEST (no_turn_is_passthrough)
{
  g_autoptr (Rig) rig = rig_new ("clrotate video-direction=auto");
  g_autoptr (GstBuffer) output = filter_fields (rig, &markings[__i__], 8);

  fail_unless (
      gst_base_transform_is_passthrough (GST_BASE_TRANSFORM (rig->element)));
  assert_earlier_field_is_first (rig, output);
  assert_no_warning (rig);
}
GST_END_TEST;

GST_START_TEST (flips_keep_the_earlier_field_first)
{
  static const gchar *const flips[] = { "video-direction=horiz",
    "video-direction=vert", "video-direction=180", "degrees=180", NULL };

  FOR_EACH_FILTER (flip, flips) {
    g_autoptr (Rig) rig = rig_new ("clrotate %s", flip);

    for (gint i = 0; i < 4; i++) {
      rig->pooled = i % 2 == 1;
      g_autoptr (GstBuffer) output =
          filter_fields (rig, &markings[__i__], 8 + i / 2);

      assert_earlier_field_is_first (rig, output);
    }
    assert_no_warning (rig);
  }
}
GST_END_TEST;

GST_START_TEST (other_turns_are_progressive_and_warn_once)
{
  static const gchar *const turns[] = { "degrees=17", "video-direction=90r",
    "scale=2", "output-width=32", NULL };

  FOR_EACH_FILTER (turn, turns) {
    g_autoptr (Rig) rig = rig_new ("clrotate %s", turn);

    for (gint i = 0; i < 2; i++) {
      rig->pooled = i == 1;
      g_autoptr (GstBuffer) output = filter_fields (rig, &markings[__i__], 8);

      assert_progressive (rig, output);
    }
    assert_complaint (rig->bus, GST_MESSAGE_WARNING, "deinterlace", NULL);
  }
}
GST_END_TEST;

GST_START_TEST (the_marks_follow_a_change_while_playing)
{
  static const gchar *const steps[] = { "degrees=0", "degrees=180", "degrees=5",
    "degrees=0", "degrees=5", "degrees=180", "degrees=0", NULL };
  g_autoptr (Rig) rig = rig_new ("clrotate");

  FOR_EACH_FILTER (step, steps) {
    rig_set (rig, step);
    g_autoptr (GstBuffer) output = filter_fields (rig, &markings[__i__], 8);

    if (g_str_equal (step, "degrees=5"))
      assert_progressive (rig, output);
    else
      assert_earlier_field_is_first (rig, output);
  }
}
GST_END_TEST;

/* Decoders call a stream mixed before they know. */
GST_START_TEST (a_progressive_frame_in_mixed_video_gets_no_warning)
{
  g_autoptr (Rig) rig = rig_new ("clrotate degrees=17");

  gst_buffer_unref (filter_fields (rig, &(Marking){ MIXED, UNKNOWN, 0 }, 8));
  assert_no_warning (rig);
}
GST_END_TEST;

static Suite *
rotate_fields_suite (void)
{
  Suite *suite = suite_create ("rotate-fields");
  TCase *tcase = suite_add_case_with_device (suite, "rotate-fields");
  gint count = G_N_ELEMENTS (markings);

  tcase_add_loop_test (tcase, no_turn_is_passthrough, 0, count);
  tcase_add_loop_test (tcase, flips_keep_the_earlier_field_first, 0, count);
  tcase_add_loop_test (
      tcase, other_turns_are_progressive_and_warn_once, 0, count);
  tcase_add_loop_test (
      tcase, the_marks_follow_a_change_while_playing, 0, count);
  tcase_add_test (tcase, a_progressive_frame_in_mixed_video_gets_no_warning);
  return suite;
}

GST_CHECK_MAIN (rotate_fields);
