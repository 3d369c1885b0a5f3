/* Whatever a decoder or videoconvert delivers reaches the filters whole. FFmpeg
 * writes the files, and one whose codec is not installed is left out.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"

#include <glib/gstdio.h>

#define FILE_FRAMES 3

static const struct {
  const gchar *encoder, *pixels, *container, *decoder;
  /* A format that holds all that the file does. */
  GstVideoFormat contents;
} files[] = {
  { "prores_ks", "yuv422p10le", "mov", "avdec_prores",
      GST_VIDEO_FORMAT_I422_10LE },
  { "libx265", "yuv444p10le", "mp4", "avdec_h265", GST_VIDEO_FORMAT_Y444_10LE },
  { "libvpx-vp9", "yuva420p", "webm", "vp9alphadecodebin",
      GST_VIDEO_FORMAT_A420 },
  { "libvpx-vp9", "yuv444p12le", "webm", "vp9dec", GST_VIDEO_FORMAT_Y444_12LE },
  { "png", "gray16be", "image2pipe", "pngdec", GST_VIDEO_FORMAT_GRAY16_BE },
};

/* Returns what @to cannot hold of @from, or NULL. */
static const gchar *
find_loss (const GstVideoFormatInfo *from, const GstVideoFormatInfo *to)
{
  if (GST_VIDEO_FORMAT_INFO_HAS_ALPHA (from) &&
      !GST_VIDEO_FORMAT_INFO_HAS_ALPHA (to))
    return "alpha";
  if (!GST_VIDEO_FORMAT_INFO_IS_GRAY (from) &&
      GST_VIDEO_FORMAT_INFO_IS_GRAY (to))
    return "colour";

  for (guint c = 0; c < MIN (from->n_components, to->n_components); c++) {
    /* A palette's depth is given as that of a whole entry. */
    guint depth = GST_VIDEO_FORMAT_INFO_HAS_PALETTE (from) ? 8 : from->depth[c];

    if (to->depth[c] < depth)
      return "depth";
    if (to->w_sub[c] > from->w_sub[c] || to->h_sub[c] > from->h_sub[c])
      return "chroma";
  }
  return NULL;
}

/* The format in which @filter gets frames that start as @format. */
static const GstVideoFormatInfo *
negotiate (const gchar *format, const gchar *filter)
{
  g_autoptr (App) app =
      app_new ("videotestsrc num-buffers=1 ! video/x-raw, format=%s, "
               "width=128, height=64 ! videoconvert ! %s ! " SINK,
          format, filter);
  g_autoptr (GPtrArray) pictures = app_collect (app, "sink");

  assert_equals_int (pictures->len, 1);
  return ((Picture *) pictures->pdata[0])->info.finfo;
}

static const GValue *
get_sink_formats (const gchar *name, GstCaps **caps)
{
  g_autoptr (GstElement) element =
      gst_object_ref_sink (gst_element_factory_make (name, NULL));

  *caps = gst_pad_get_pad_template_caps (element->sinkpads->data);
  return gst_structure_get_value (gst_caps_get_structure (*caps, 0), "format");
}

GST_START_TEST (every_filter_takes_every_format)
{
  FOR_EACH_DESCRIPTOR (filter) {
    g_autoptr (GstCaps) caps = NULL;
    const GValue *formats = get_sink_formats (filter->name, &caps);

    assert_equals_int (gst_value_list_get_size (formats), PICTURE_N_FORMATS);
    for (gint i = 0; i < PICTURE_N_FORMATS; i++) {
      g_autoptr (GstCaps) one = gst_caps_new_simple ("video/x-raw", "format",
          G_TYPE_STRING, gst_video_format_to_string (picture_formats[i]), NULL);

      fail_unless (gst_caps_can_intersect (caps, one), "%s lacks %s",
          filter->name, gst_video_format_to_string (picture_formats[i]));
    }
  }
}
GST_END_TEST;

/* One filter stands for all, in passthrough so that it compiles nothing. */
GST_START_TEST (no_format_loses_anything_on_its_way_in)
{
  g_autoptr (GstCaps) caps = NULL;
  const GValue *formats = get_sink_formats ("videoconvert", &caps);
  g_autoptr (GString) losses = g_string_new (NULL);

  fail_unless (gst_value_list_get_size (formats) > PICTURE_N_FORMATS);
  for (guint i = 0; i < gst_value_list_get_size (formats); i++) {
    const gchar *name =
        g_value_get_string (gst_value_list_get_value (formats, i));
    const GstVideoFormatInfo *to = negotiate (name, "cldilate kernel-width=1");
    const gchar *loss = find_loss (
        gst_video_format_get_info (gst_video_format_from_string (name)), to);

    if (loss)
      g_string_append_printf (losses, "%s in %s: %s; ", name, to->name, loss);
  }
  fail_if (losses->len > 0, "%.1500s", losses->str);
}
GST_END_TEST;

/* Both videotestsrc and videoconvert list their deepest formats first. */
GST_START_TEST (a_source_that_is_free_to_choose_makes_eight_bits)
{
  static const gchar *const heads[] = { "", "videoconvert !",
    "video/x-raw, format=RGB16 ! videoconvert !", NULL };

  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    FOR_EACH_FILTER (head, heads) {
      g_autoptr (App) app =
          app_new ("videotestsrc num-buffers=1 ! %s %s ! videoconvert ! " SINK,
              head, filter);
      g_autoptr (GPtrArray) pictures = app_collect (app, "sink");
      const GstVideoFormatInfo *format =
          ((Picture *) pictures->pdata[0])->info.finfo;

      fail_unless (format->bits == 8, "%s: %s", app->label, format->name);
    }
  }
}
GST_END_TEST;

static gboolean
accepts (Rig *rig, const gchar *features, const gchar *fields)
{
  g_autofree gchar *text = g_strdup_printf (
      "video/x-raw%s, format=I420, width=16, height=16, framerate=25/1, %s",
      features, fields);
  g_autoptr (GstCaps) caps = gst_caps_from_string (text);

  return gst_pad_peer_query_accept_caps (rig->harness->srcpad, caps);
}

GST_START_TEST (views_and_fields_that_are_stored_apart_are_refused)
{
  FOR_EACH_FILTER (filter, filters_with (TYPICAL)) {
    g_autoptr (Rig) rig = rig_new ("%s", filter);

    if (accepts (rig, "", "multiview-mode=separated, views=2") ||
        accepts (rig, "(format:Interlaced)", "interlace-mode=alternate"))
      rig_fail (rig, "it takes a part for the whole");
    if (!accepts (rig, "", "multiview-mode=separated, views=1") ||
        !accepts (rig, "", "multiview-mode=side-by-side, views=2"))
      rig_fail (rig, "it refuses a frame that is one picture");
  }
}
GST_END_TEST;

GST_START_TEST (v210_is_filtered_at_ten_bits)
{
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_I422_10LE, 48, 20, 1);
  g_autoptr (Rig) direct = rig_new ("clmean");
  g_autoptr (Rig) converted =
      rig_new ("videoconvert dither=none ! video/x-raw, format=v210 ! "
               "videoconvert dither=none ! clmean");
  g_autoptr (Picture) expected = rig_filter (direct, input);

  rig_expect (converted, input, expected, 0);
}
GST_END_TEST;

/* Returns FFmpeg's output, or NULL if it fails. */
static gchar *
run_ffmpeg (const gchar *arguments)
{
  g_autofree gchar *line = g_strconcat ("ffmpeg -nostdin ", arguments, NULL);
  g_autofree gchar *output = NULL;
  g_autofree gchar *chatter = NULL;
  gint status;

  return g_spawn_command_line_sync (line, &output, &chatter, &status, NULL) &&
          status == 0
      ? g_steal_pointer (&output)
      : NULL;
}

static gchar *
write_file (gint index)
{
  gchar *path = NULL;

  fail_unless (g_close (g_file_open_tmp (NULL, &path, NULL), NULL));

  g_autofree gchar *quoted = g_shell_quote (path);
  g_autofree gchar *arguments = g_strdup_printf (
      "-f lavfi -i testsrc2=size=96x64,noise=alls=20 -frames:v %d -c:v %s "
      "-pix_fmt %s -f %s -y %s",
      FILE_FRAMES, files[index].encoder, files[index].pixels,
      files[index].container, quoted);
  g_autofree gchar *output = run_ffmpeg (arguments);

  fail_unless (output, "ffmpeg %s failed", arguments);
  return path;
}

GST_START_TEST (ordinary_files_are_filtered_as_they_are_decoded)
{
  g_autofree gchar *path = write_file (__i__);
  g_autofree gchar *head =
      g_strdup_printf ("filesrc location=\"%s\" ! decodebin", path);
  g_autoptr (GPtrArray) inputs = pictures_from (head);
  g_autoptr (App) app = app_new ("%s ! clbilateral ! " SINK, head);
  g_autoptr (GPtrArray) actual = app_collect (app, "sink");
  g_autoptr (Reference) reference = filter_new_reference ("clbilateral");

  g_unlink (path);
  /* GStreamer 1.28's decoder for VP9 with alpha can lose the last frame. */
  guint least =
      FILE_FRAMES - g_str_equal (files[__i__].decoder, "vp9alphadecodebin");
  fail_if (inputs->len < least || actual->len < least);
  for (guint i = 0; i < MIN (inputs->len, actual->len); i++) {
    const Picture *picture = actual->pdata[i];
    const gchar *loss = find_loss (
        gst_video_format_get_info (files[__i__].contents), picture->info.finfo);

    fail_if (loss, "%s loses its %s", files[__i__].pixels, loss);
    reference_push (reference, inputs->pdata[i]);

    g_autofree gchar *mismatch = reference_compare (reference, picture, 1);
    fail_if (mismatch, "%s: %s", files[__i__].pixels, mismatch);
  }
}
GST_END_TEST;

/* A bin can be installed without the decoder that it needs. */
static gboolean
can_start (const gchar *name)
{
  g_autoptr (GstElement) element = gst_element_factory_make (name, NULL);

  if (!element)
    return FALSE;

  GstStateChangeReturn result =
      gst_element_set_state (element, GST_STATE_READY);
  gst_element_set_state (element, GST_STATE_NULL);
  return result != GST_STATE_CHANGE_FAILURE;
}

static gboolean
can_play (gint index, const gchar *encoders)
{
  g_autofree gchar *word = g_strdup_printf (" %s ", files[index].encoder);

  if (encoders && strstr (encoders, word) && can_start (files[index].decoder))
    return TRUE;

  g_print ("Leaving out a test that needs %s and FFmpeg's %s\n",
      files[index].decoder, files[index].encoder);
  return FALSE;
}

static Suite *
formats_suite (void)
{
  Suite *suite = suite_create ("formats");
  TCase *tcase = suite_add_case_with_device (suite, "formats");
  g_autofree gchar *encoders = run_ffmpeg ("-encoders");

  tcase_add_test (tcase, every_filter_takes_every_format);
  tcase_add_test (tcase, no_format_loses_anything_on_its_way_in);
  tcase_add_test (tcase, a_source_that_is_free_to_choose_makes_eight_bits);
  tcase_add_test (tcase, views_and_fields_that_are_stored_apart_are_refused);
  tcase_add_test (tcase, v210_is_filtered_at_ten_bits);
  for (gint i = 0; i < (gint) G_N_ELEMENTS (files); i++) {
    if (picture_format_is_tested (files[i].contents) && can_play (i, encoders))
      tcase_add_loop_test (
          tcase, ordinary_files_are_filtered_as_they_are_decoded, i, i + 1);
  }
  return suite;
}

GST_CHECK_MAIN (formats);
