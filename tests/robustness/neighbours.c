/* The elements beside tees, codecs and OpenGL. A test whose elements are not
 * installed is left out, and so is OpenGL unless GST_GL_WINDOW is set.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"

#include <gst/base/gstbasetransform.h>

#define FRAMES(format) SOURCE " num-buffers=16 ! " SMALL (format)

/* @head must make the same frames each time, and @tail must not change them. */
static const struct {
  const gchar *head, *tail;
} surroundings[] = {
  { FRAMES ("I420") " ! queue", "queue" },
  { SOURCE " num-buffers=1 ! " SMALL ("I420") " ! imagefreeze num-buffers=9",
      "queue" },
  { FRAMES ("I420") " ! videorate ! video/x-raw, framerate=50/1", "identity" },
  { FRAMES ("NV12") " ! videoconvert ! " SMALL ("I420"),
      "videoflip video-direction=horiz ! videoflip video-direction=horiz" },
  { FRAMES ("I420") " ! videocrop left=4 top=2 right=6", "identity" },
  /* Decoders that keep reference frames, and pad them. */
  { FRAMES ("I420") " ! x264enc bframes=2 threads=1 ! avdec_h264", "queue" },
  { FRAMES ("I420") " ! avenc_mpeg4 ! avdec_mpeg4", "identity" },
  { FRAMES ("I420") " ! vp8enc ! vp8dec", "queue" },
  { FRAMES ("I420") " ! theoraenc ! theoradec", "identity" },
  /* In partial blocks this encoder would read the rows' padding. */
  { SOURCE " num-buffers=16 ! video/x-raw, format=I420, width=64, height=48"
           ", colorimetry=bt601 ! jpegenc ! jpegdec",
      "identity" },
  /* Lossless encoders; the first keeps its input mapped for many frames. */
  { FRAMES ("I420"), "x264enc pass=quant quantizer=0 ! avdec_h264" },
  { FRAMES ("I420"), "avenc_ffvhuff ! avdec_ffvhuff" },
};

static const gchar gl_round_trip[] =
    "glupload ! glcolorconvert ! glshader ! gldownload ! video/x-raw";

static void
check_between (const gchar *head, const gchar *tail)
{
  g_autoptr (GPtrArray) inputs = pictures_from (head);

  FOR_EACH_FILTER (filter, app_filters ()) {
    g_autoptr (GPtrArray) expected = pictures_filter (inputs, filter);
    g_autoptr (App) app = app_new ("%s ! %s ! %s ! " SINK, head, filter, tail);
    g_autoptr (GPtrArray) actual = app_collect (app, "sink");

    assert_same_pictures (app->label, actual, expected);
  }
}

GST_START_TEST (neighbours_do_not_change_the_result)
{
  check_between (surroundings[__i__].head, surroundings[__i__].tail);
}
GST_END_TEST;

GST_START_TEST (opengl_may_come_before_and_after)
{
  g_autofree gchar *head =
      g_strconcat (FRAMES ("RGBA") " ! ", gl_round_trip, NULL);

  check_between (head, gl_round_trip);
}
GST_END_TEST;

/* Both in the source's memory and in that of a filter before the tee. */
GST_START_TEST (a_tee_branch_stays_untouched)
{
  static const gchar *const heads[] = { FRAMES ("NV12"),
    FRAMES ("NV12") " ! clbilateral", NULL };

  FOR_EACH_FILTER (head, heads) {
    g_autoptr (GPtrArray) inputs = pictures_from (head);

    FOR_EACH_FILTER (filter, app_filters ()) {
      g_autoptr (GPtrArray) expected = pictures_filter (inputs, filter);
      g_autoptr (App) app =
          app_new ("%s ! tee name=t "
                   "t. ! queue ! %s ! appsink name=left sync=false "
                   "t. ! queue ! appsink name=plain sync=false "
                   "t. ! queue ! %s ! appsink name=right sync=false",
              head, filter, filter);
      g_autoptr (GPtrArray) plain = app_collect (app, "plain");
      g_autoptr (GPtrArray) left = app_collect (app, "left");
      g_autoptr (GPtrArray) right = app_collect (app, "right");

      assert_same_pictures (app->label, plain, inputs);
      assert_same_pictures (app->label, left, expected);
      assert_same_pictures (app->label, right, expected);
    }
  }
}
GST_END_TEST;

static GstPadProbeReturn
switch_every_third_frame (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  g_object_set (GST_PAD_PARENT (pad), "kernel-width",
      (*(guint *) count)++ / 3 % 2 ? 1 : 3, NULL);
  return GST_PAD_PROBE_OK;
}

/* Upstream's buffers in flight were laid out for the other state. */
GST_START_TEST (passthrough_comes_and_goes_behind_any_neighbour)
{
  g_autoptr (GPtrArray) inputs = pictures_from (surroundings[__i__].head);
  g_autoptr (GPtrArray) filtered = pictures_filter (inputs, "cldilate");
  g_autoptr (App) app =
      app_new ("%s ! queue max-size-buffers=2 ! cldilate name=filter ! " SINK,
          surroundings[__i__].head);
  guint count = 0;

  gst_pad_add_probe (GST_BASE_TRANSFORM_SINK_PAD (app_get (app, "filter")),
      GST_PAD_PROBE_TYPE_BUFFER, switch_every_third_frame, &count, NULL);
  app_set_state (app, GST_STATE_PLAYING);

  for (guint i = 0; i < inputs->len; i++) {
    g_autoptr (GstSample) sample = app_pull (app, "sink");
    g_autoptr (Picture) actual = picture_from_sample (sample);

    assert_same_picture (
        app->label, actual, (i / 3 % 2 ? inputs : filtered)->pdata[i]);
  }
}
GST_END_TEST;

GST_START_TEST (a_turned_picture_has_no_outline_in_a_compositor)
{
  static const gint white[] = { 255, 255, 255, 255 };
  g_autoptr (Picture) expected =
      scene_flat (GST_VIDEO_FORMAT_RGBA, 32, 32, white);
  g_autoptr (GPtrArray) actual =
      pictures_from ("videotestsrc pattern=white num-buffers=1 ! video/x-raw, "
                     "format=RGBA, width=32, height=32 ! clrotate degrees=17 ! "
                     "compositor background=white ! video/x-raw, format=RGBA");

  assert_equals_int (actual->len, 1);
  assert_same_picture ("over white", actual->pdata[0], expected);
}
GST_END_TEST;

#define INTERLACED_CLIP \
  SOURCE " num-buffers=4 ! video/x-raw, format=I420, width=64, height=64, " \
         "interlace-mode=interleaved ! x264enc interlaced=true ! decodebin"

GST_START_TEST (an_interlaced_clip_passes_auto_untouched)
{
  g_autoptr (GPtrArray) expected = pictures_from (INTERLACED_CLIP);
  g_autoptr (GPtrArray) actual =
      pictures_from (INTERLACED_CLIP " ! clrotate video-direction=auto");

  assert_same_pictures ("through auto", actual, expected);
  fail_unless (
      GST_VIDEO_INFO_IS_INTERLACED (&((Picture *) actual->pdata[0])->info));
}
GST_END_TEST;

/* It would step aside if it saw that clrotate prefers fields. */
GST_START_TEST (deinterlace_works_in_front_of_clrotate)
{
  g_autoptr (GPtrArray) whole = pictures_from (INTERLACED_CLIP
      " ! deinterlace ! video/x-raw, interlace-mode=progressive");
  g_autoptr (GPtrArray) expected =
      pictures_filter (whole, "clrotate degrees=17");
  g_autoptr (GPtrArray) actual =
      pictures_from (INTERLACED_CLIP " ! deinterlace ! clrotate degrees=17");

  assert_same_pictures ("behind deinterlace", actual, expected);
}
GST_END_TEST;

static GstPadProbeReturn
turn_further (GstPad *pad, GstPadProbeInfo *info, gpointer element)
{
  g_object_set (element, "degrees",
      17.0 * (gdouble) (GST_BUFFER_OFFSET (info->data) + 1), NULL);
  return GST_PAD_PROBE_OK;
}

/* Left to itself, expand would start at a width of 377, which x264 refuses. */
GST_START_TEST (an_encoder_gets_one_size_from_a_moving_angle)
{
  g_autoptr (App) app = app_new (SOURCE
      " num-buffers=6 ! video/x-raw, format=BGRx, width=320, height=240 "
      "! clrotate name=turn degrees=17 size-mode=expand output-width=384 "
      "output-height=320 ! videoconvert ! video/x-raw, format=I420 ! "
      "x264enc ! avdec_h264 ! " SINK);
  GstElement *turn = app_get (app, "turn");

  gst_pad_add_probe (GST_BASE_TRANSFORM_SINK_PAD (turn),
      GST_PAD_PROBE_TYPE_BUFFER, turn_further, turn, NULL);
  g_autoptr (GPtrArray) pictures = app_collect (app, "sink");

  assert_equals_int (pictures->len, 6);
  for (guint i = 0; i < pictures->len; i++) {
    const GstVideoInfo *info = &((Picture *) pictures->pdata[i])->info;

    fail_unless (info->width == 384 && info->height == 320);
  }
}
GST_END_TEST;

static gboolean
is_installed (const gchar *description)
{
  g_auto (GStrv) links = g_strsplit (description, "! ", -1);

  for (GStrv link = links; *link; link++) {
    g_autofree gchar *name = g_strndup (*link, strcspn (*link, " "));

    if (!strchr (name, '/') &&
        !gst_registry_check_feature_version (
            gst_registry_get (), name, 1, 0, 0)) {
      g_print ("Leaving out a test that needs %s\n", name);
      return FALSE;
    }
  }
  return TRUE;
}

static Suite *
neighbours_suite (void)
{
  Suite *suite = suite_create ("neighbours");
  TCase *tcase = suite_add_case_with_device (suite, "neighbours");

  for (gint i = 0; i < (gint) G_N_ELEMENTS (surroundings); i++) {
    if (!is_installed (surroundings[i].head) ||
        !is_installed (surroundings[i].tail))
      continue;
    tcase_add_loop_test (tcase, neighbours_do_not_change_the_result, i, i + 1);
    tcase_add_loop_test (
        tcase, passthrough_comes_and_goes_behind_any_neighbour, i, i + 1);
  }
  if (g_getenv ("GST_GL_WINDOW")) {
    if (!is_installed (gl_round_trip))
      exit (EXIT_SKIP);
    tcase_add_test (tcase, opengl_may_come_before_and_after);
  }
  tcase_add_test (tcase, a_tee_branch_stays_untouched);
  tcase_add_test (tcase, a_turned_picture_has_no_outline_in_a_compositor);
  if (is_installed ("x264enc ! avdec_h264 ! deinterlace")) {
    tcase_add_test (tcase, an_interlaced_clip_passes_auto_untouched);
    tcase_add_test (tcase, deinterlace_works_in_front_of_clrotate);
    tcase_add_test (tcase, an_encoder_gets_one_size_from_a_moving_angle);
  }
  return suite;
}

GST_CHECK_MAIN (neighbours);
