/* Polygons have the reference's pixels, and clmean measures only those.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "message.h"
#include "scenes.h"

#define BLACK_OUT \
  "cldilate operation=gradient kernel-width=1 components=luma+chroma+alpha"

#define CONCAVE "3,2,140,5,70.5,20,139,51,9,44,40,21.25"
#define CROSSING "10,3,130,50,130,3,10,50"
#define PARTLY_OUTSIDE "-30,20,80,-17,170,33,60,70"
#define SLIVER "0,0,149,52,149,53"

static const gchar *const polygons[] = { CONCAVE, CROSSING, PARTLY_OUTSIDE,
  SLIVER, (CROSSING ";" SLIVER), NULL };

/* One of each kind of chroma, and of one to four samples a pixel. */
static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_A420,
  GST_VIDEO_FORMAT_NV12, GST_VIDEO_FORMAT_YUY2, GST_VIDEO_FORMAT_RGB,
  GST_VIDEO_FORMAT_RGBA };

static Picture *
new_input (GstVideoFormat format, gboolean interlaced)
{
  GstVideoInfo info;

  gst_video_info_set_interlaced_format (&info, format,
      interlaced ? GST_VIDEO_INTERLACE_MODE_INTERLEAVED
                 : GST_VIDEO_INTERLACE_MODE_PROGRESSIVE,
      149, 53);
  Picture *input = picture_new_for_info (&info);
  picture_fill (input, CONTENT_NOISE, 1);
  return input;
}

GST_START_TEST (polygons_have_the_references_pixels)
{
  static const gchar *const steps[] = { "region-margin=0", "region-margin=3",
    "region-invert=true", NULL };
  g_autoptr (Picture) input = new_input (formats[__i__ / 2], __i__ % 2);

  FOR_EACH_FILTER (polygon, polygons) {
    g_autoptr (Rig) rig = rig_new (BLACK_OUT " region-polygon=%s", polygon);

    for (const gchar *const *step = steps; *step; step++) {
      rig_set (rig, *step);
      rig_check (rig, input);
    }
  }
}
GST_END_TEST;

GST_START_TEST (the_most_points_have_the_references_pixels)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Picture) input = new_input (GST_VIDEO_FORMAT_NV12, FALSE);

  for (gint i = 0; i < 4096; i++) {
    g_string_append_printf (
        text, ",%d,%d", draw_int (rand, -5, 155), draw_int (rand, -5, 60));
  }

  g_autoptr (Rig) rig = rig_new (BLACK_OUT " region-polygon=%s", text->str + 1);
  rig_check (rig, input);
}
GST_END_TEST;

GST_START_TEST (clmean_measures_and_paints_only_within_a_polygon)
{
  static const gchar *const modes[] = { "mode=row", "mode=column", "mode=frame",
    "mode=column weights=0,1,3", "mode=frame weight-by-alpha=false", NULL };
  g_autoptr (Picture) input = new_input (formats[__i__ / 2], __i__ % 2);

  FOR_EACH_FILTER (polygon, polygons) {
    for (const gchar *const *mode = modes; *mode; mode++) {
      g_autoptr (Rig) rig =
          rig_new ("clmean %s message=true region=60,9,50,30 region-polygon=%s",
              *mode, polygon);

      rig_check (rig, input);
      rig_end_stream (rig);
      rig_verify_messages (rig);
    }
  }
}
GST_END_TEST;

GST_START_TEST (an_alarm_does_not_see_what_moves_beside_its_polygon)
{
  g_autoptr (Rig) rig = rig_new (
      "clmean mode=frame draw=false message=true region-polygon=0,1,1,1,1,0");
  g_autoptr (Picture) mask = scene_grey (64, 64, 0);
  gdouble brightness;

  scene_add_block (mask, 0, (GstVideoRectangle){ 0, 0, 30, 30 }, 255);
  picture_unref (rig_filter (rig, mask));
  rig_end_stream (rig);

  g_autoptr (GstStructure) message = rig_pop_message (rig);
  fail_unless (gst_structure_get_double (message, "brightness", &brightness));
  fail_unless (brightness < 1e-5, "it sees %g", brightness);
}
GST_END_TEST;

static Suite *
polygons_suite (void)
{
  Suite *suite = suite_create ("polygons");
  TCase *tcase = suite_add_case_with_device (suite, "polygons");
  gint n_inputs = 2 * G_N_ELEMENTS (formats);

  tcase_add_loop_test (tcase, polygons_have_the_references_pixels, 0, n_inputs);
  tcase_add_test (tcase, the_most_points_have_the_references_pixels);
  tcase_add_loop_test (
      tcase, clmean_measures_and_paints_only_within_a_polygon, 0, n_inputs);
  tcase_add_test (tcase, an_alarm_does_not_see_what_moves_beside_its_polygon);
  return suite;
}

GST_CHECK_MAIN (polygons);
