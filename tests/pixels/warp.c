/* clwarp: its positions, its shrinking, its refusals, and what moves with it.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "reference/warp-geometry.h"
#include "scenes.h"

#define FISHEYE "lens=fisheye "
#define CEILING FISHEYE "mount=ceiling "
#define PANORAMA CEILING "view=panorama "
#define CALIBRATED \
  "camera-matrix=536,536,342,236 calibration-width=640 " \
  "distortion=-0.27,-0.04,0.002,0,0.24 "

/* Code values of a ramp for each pixel. */
#define SLOPE 60

static const gchar *const views[] = {
  CALIBRATED,
  CALIBRATED "pan=35 tilt=-10 fov=100",
  /* It folds back in view. */
  "distortion=-0.3,0.02",
  PANORAMA,
  PANORAMA "pan=77 roll=4 distortion=-0.03,0.002",
  /* All that the lens sees, and past both poles. */
  FISHEYE
  "lens-fov=250 view=panorama fov=360 output-width=1000 output-height=600",
  /* Across the rim. */
  CEILING "tilt=50 pan=-20",
  CEILING "fov=150 distortion=0.05,-0.04",
  "corners=300,90,800,60,990,660,40,500 output-width=500",
};

static Picture *
make_ramp (gint width, gint height, gboolean is_down)
{
  Picture *picture = picture_new (GST_VIDEO_FORMAT_GRAY16_LE, width, height);

  for (gint y = 0; y < height; y++) {
    for (gint x = 0; x < width; x++)
      PICTURE_AT (picture, 0, x, y) = SLOPE * (1 + (is_down ? y : x));
  }
  return picture;
}

/* Whether the taps about @to are all in the picture and clear of the rim. */
static gboolean
is_well_inside (const WarpGeometry *geometry, Point to, const GstVideoInfo *in)
{
  for (gint i = 0; i < 4; i++) {
    WarpSource near = warp_geometry_find_source (
        geometry, to + 1.5 * cexp (I * G_PI_2 * (i + 0.5)));

    if (!near.is_seen || near.is_open ||
        MIN (creal (near.at), cimag (near.at)) < 2 ||
        creal (near.at) > in->width - 3 || cimag (near.at) > in->height - 3)
      return FALSE;
  }
  return TRUE;
}

/* A ramp comes out as the positions that it was read at. */
GST_START_TEST (positions_are_within_a_sixteenth_of_a_pixel)
{
  g_autoptr (Rig) rig = rig_new ("clwarp %s", views[__i__]);
  g_autoptr (Picture) across = make_ramp (1024, 720, FALSE);
  g_autoptr (Picture) down = make_ramp (1024, 720, TRUE);
  g_autoptr (Picture) xs = rig_filter (rig, across),
                      ys = rig_filter (rig, down);
  WarpGeometry geometry;
  gint n_checked = 0;

  rig->reference->input = picture_ref (across);
  warp_geometry_init (&geometry, rig->reference);
  assert_equals_int (xs->info.width, geometry.width);
  assert_equals_int (xs->info.height, geometry.height);

  /* Both ends of a row are among these, for a panorama's seam. */
  for (gint y = 0; y < geometry.height; y += 3) {
    for (gint x = y % 11; x < geometry.width; x += 11) {
      Point found =
          (PICTURE_AT (xs, 0, x, y) + I * PICTURE_AT (ys, 0, x, y)) / SLOPE -
          (1 + I);
      Point miss = found - warp_geometry_find_source (&geometry, x + I * y).at;

      if (!is_well_inside (&geometry, x + I * y, &across->info))
        continue;
      if (cabs (miss) > 1 / 16.0)
        rig_fail (rig, "(%d, %d) is off by %.3f", x, y, cabs (miss));
      n_checked++;
    }
  }
  fail_unless (n_checked > 1000);
}
GST_END_TEST;

/* The random suite's pictures are mostly smaller than one facet. */
GST_START_TEST (larger_pictures_match_the_reference)
{
  g_autoptr (Rig) rig =
      rig_new ("clwarp %s background-color=0xff2080c0", views[__i__]);
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_NV12, 640, 360, __i__);
  g_autoptr (Picture) output = rig_filter (rig, input);

  reference_push (rig->reference, input);
  g_autofree gchar *mismatch = reference_compare (rig->reference, output, 13);
  if (mismatch)
    rig_fail (rig, "%s", mismatch);
}
GST_END_TEST;

/* Here the mesh is exact, so no position can excuse a wrong weight. */
GST_START_TEST (a_roll_gives_clrotates_picture)
{
  static const gchar *const interpolations[] = { "bilinear", "cosine",
    "bicubic", "catmull-rom", "lanczos", NULL };
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_NV12,
    GST_VIDEO_FORMAT_RGBA };
  g_autoptr (Picture) input = picture_new_noise (formats[__i__], 70, 50, 1);

  FOR_EACH_FILTER (interpolation, interpolations) {
    g_autoptr (Rig) rig =
        rig_new ("clwarp roll=17 interpolation=%s background-color=0x80c04020",
            interpolation);
    g_autoptr (Picture) output = rig_filter (rig, input);
    g_autoptr (Reference) turn = filter_new_reference (
        "clrotate degrees=17 background-color=0x80c04020");
    g_autofree gchar *setting =
        g_strconcat ("interpolation=", interpolation, NULL);

    reference_set (turn, setting);
    reference_push (turn, input);
    g_autofree gchar *mismatch = reference_compare (turn, output, 1);
    if (mismatch)
      rig_fail (rig, "%s", mismatch);
  }
}
GST_END_TEST;

GST_START_TEST (a_checkerboard_comes_out_flat_where_the_view_shrinks)
{
  static const gchar *const shrinking[] = { "output-width=400",
    "output-width=120 roll=30 fov=50", "output-width=12",
    "output-width=300 interpolation=catmull-rom",
    "output-width=170 interpolation=lanczos", CEILING "output-width=100",
    PANORAMA "output-width=200 output-height=20 tilt=15",
    "corners=200,9,400,9,590,590,9,590 output-width=100 output-height=100",
    NULL };
  g_autoptr (Picture) input = scene_grey (600, 600, 0);

  for (gint i = 0; i < 600 * 600; i++)
    input->components[0].samples[i] = (i + i / 600) % 2 * 255;
  FOR_EACH_FILTER (view, shrinking) {
    g_autoptr (Rig) rig = rig_new ("clwarp %s", view);
    g_autoptr (Picture) output = rig_filter (rig, input);

    for (gint y = 2; y < output->info.height - 2; y++) {
      for (gint x = 2; x < output->info.width - 2; x++) {
        if (ABS (PICTURE_AT (output, 0, x, y) - 127.5) > 8)
          rig_fail (rig, "(%d, %d) is %d", x, y, PICTURE_AT (output, 0, x, y));
      }
    }
  }
}
GST_END_TEST;

static const struct {
  const gchar *settings, *cause, *mend;
} misfits[] = {
  { "fov=180", "180 degrees", "view=panorama" },
  { "lens-fov=200", "pinhole cannot", "lens=fisheye" },
  { "fov=1e-300", "hundredth", "fov=9" },
  { FISHEYE "lens-fov=1e-9", "hundredth", "lens-fov=0" },
  { FISHEYE "distortion=0,0,0,0,0.1", "only four", "lens=pinhole" },
  { PANORAMA "fov=0.1", "limit is 16384", "output-height=9 output-width=9" },
};

GST_START_TEST (misfitting_settings_wait_for_the_rest_while_playing)
{
  g_autoptr (Rig) rig = rig_new ("clwarp pan=5");
  g_autoptr (Picture) input =
      picture_new_noise (GST_VIDEO_FORMAT_GRAY8, 64, 48, 1);

  rig_check (rig, input);
  element_set (rig->element, misfits[__i__].settings);
  rig_check (rig, input);
  assert_complaint (rig->bus, GST_MESSAGE_WARNING, misfits[__i__].cause, NULL);

  rig_assume (rig, misfits[__i__].settings);
  rig_set (rig, misfits[__i__].mend);
  rig_check (rig, input);
}
GST_END_TEST;

GST_START_TEST (views_behind_a_tee_share_one_upload)
{
  g_autoptr (Rig) rig = rig_new (
      "clupload ! tee name=t ! clwarp pan=9 ! fakesink async=false t. ! clwarp "
      "tilt=9 ! fakesink async=false t. ! clwarp name=last roll=9");
  g_autoptr (GstElement) last =
      gst_bin_get_by_name (GST_BIN (rig->element), "last");
  g_autoptr (Picture) input = scene_grey (64, 48, 9);
  Rig counter = { .element = last };

  picture_unref (rig_filter (rig, input));
  guint64 before = rig_stat (&counter, "uploads");
  for (gint i = 0; i < 5; i++)
    picture_unref (rig_filter (rig, input));
  fail_unless (rig_stat (&counter, "uploads") - before <= 5);
}
GST_END_TEST;

/* The background has the picture's grey, so any other value was read outside.
 */
GST_START_TEST (wild_numbers_give_a_frame)
{
  static const gchar *const wild[] = {
    "distortion=1e9,-1e9,1e9,-1e9,1e9,-1e9,1e9,-1e9", "distortion=0,0,0,0,0,-4",
    "camera-matrix=2e9,2,-2e9,2e9 pan=1", "pan=1e300 tilt=-1e300 roll=1e300",
    "lens-fov=179.999 fov=179.999 pan=90", "lens-fov=0.01 fov=179",
    "lens=fisheye lens-fov=360 pan=180",
    "corners=-2e9,-2e9,2e9,-2e9,2e9,2e9,-2e9,2e9",
    "corners=5,5,5.001,5,5.001,5.001,5,5.001",
    "view=panorama corners=0,0,1e6,0,9,9,0,9 output-width=1 output-height=1",
    NULL
  };
  g_autoptr (Picture) input = scene_grey (64, 48, 200);

  FOR_EACH_FILTER (settings, wild) {
    g_autoptr (Rig) rig =
        rig_new ("clwarp %s background-color=0xffc8c8c8", settings);
    g_autoptr (Picture) output = rig_filter (rig, input);
    g_autoptr (Picture) flat =
        scene_grey (output->info.width, output->info.height, 200);
    g_autofree gchar *mismatch = picture_compare (output, flat, 0);

    if (mismatch)
      rig_fail (rig, "%s", mismatch);
  }
}
GST_END_TEST;

static gboolean
is_in_box (const GstVideoRegionOfInterestMeta *box, gint x, gint y, gint margin)
{
  return x >= (gint) box->x - margin && x < (gint) (box->x + box->w) + margin &&
      y >= (gint) box->y - margin && y < (gint) (box->y + box->h) + margin;
}

/* Gives the area of the boxes, which must hold all that is bright. */
static guint
check_boxes (Rig *rig, GstBuffer *buffer, guint *n_bright)
{
  g_autoptr (Picture) output = rig_unpack (rig, buffer);
  g_autoptr (GPtrArray) boxes = g_ptr_array_new ();
  GstVideoRegionOfInterestMeta *box;
  gpointer state = NULL;
  guint area = 0;

  while ((box = (gpointer) gst_buffer_iterate_meta_filtered (
              buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))) {
    g_ptr_array_add (boxes, box);
    area += box->w * box->h;
  }
  for (gint y = 0; y < output->info.height; y++) {
    for (gint x = 0; x < output->info.width; x++) {
      gboolean is_held = PICTURE_AT (output, 0, x, y) < 160;

      *n_bright += !is_held;
      for (guint i = 0; i < boxes->len; i++)
        is_held |= is_in_box (boxes->pdata[i], x, y, 1);
      if (!is_held)
        rig_fail (rig, "no box holds (%d, %d)", x, y);
    }
  }
  return area;
}

/* Among the boxes are those on a seam, round a pole and behind the view. */
GST_START_TEST (a_box_holds_its_object_and_little_else)
{
  static const gchar *const small_views[] = { CALIBRATED, "distortion=-0.3",
    PANORAMA, PANORAMA "pan=40 fov=200", FISHEYE "view=panorama",
    CEILING "fov=140 tilt=20", CEILING "fov=20",
    "distortion=0.1,-0.2,0.01,0.01 lens-fov=100",
    PANORAMA "corners=160,5,240,5,240,45,160,45",
    "corners=60,20,150,9,190,150,9,120", NULL };

  FOR_EACH_FILTER (view, small_views) {
    g_autoptr (Rig) rig = rig_new ("clwarp %s", view);
    guint area = 0, n_bright = 0;

    for (gint i = 0; i < 35; i++) {
      GstVideoRectangle object = { i % 7 * 30 - 5, i / 7 * 30 + 5, 30, 30 };
      g_autoptr (Picture) input = scene_grey (200, 160, 0);
      GstBuffer *buffer;

      scene_add_block (input, 0, object, 255);
      buffer = rig_pack (rig, input);
      gst_buffer_add_video_region_of_interest_meta (
          buffer, "face", object.x, object.y, object.w, object.h);

      g_autoptr (GstBuffer) output = rig_process (rig, buffer);
      area += check_boxes (rig, output, &n_bright);
    }
    if (n_bright == 0 || area > 2.5 * n_bright)
      rig_fail (rig, "boxes of %u pixels hold %u", area, n_bright);
  }
}
GST_END_TEST;

GST_START_TEST (a_box_on_the_seam_becomes_two)
{
  g_autoptr (Rig) rig = rig_new ("clwarp " PANORAMA);
  g_autoptr (Picture) input = scene_grey (200, 160, 0);
  GstBuffer *buffer = rig_pack (rig, input);

  /* Behind a ceiling camera is at the bottom of its picture. */
  gst_buffer_add_video_region_of_interest_meta (
      buffer, "face", 90, 120, 20, 20);
  g_autoptr (GstBuffer) output = rig_process (rig, buffer);
  assert_equals_int (gst_buffer_get_n_meta (
                         output, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE),
      2);
}
GST_END_TEST;

static Suite *
warp_suite (void)
{
  Suite *suite = suite_create ("warp");
  TCase *tcase = suite_add_case_with_device (suite, "warp");

  tcase_add_loop_test (tcase, positions_are_within_a_sixteenth_of_a_pixel, 0,
      G_N_ELEMENTS (views));
  tcase_add_loop_test (
      tcase, larger_pictures_match_the_reference, 0, G_N_ELEMENTS (views));
  tcase_add_loop_test (tcase, a_roll_gives_clrotates_picture, 0, 2);
  tcase_add_test (tcase, a_checkerboard_comes_out_flat_where_the_view_shrinks);
  tcase_add_loop_test (tcase,
      misfitting_settings_wait_for_the_rest_while_playing, 0,
      G_N_ELEMENTS (misfits));
  tcase_add_test (tcase, views_behind_a_tee_share_one_upload);
  tcase_add_test (tcase, wild_numbers_give_a_frame);
  tcase_add_test (tcase, a_box_holds_its_object_and_little_else);
  tcase_add_test (tcase, a_box_on_the_seam_becomes_two);
  return suite;
}

GST_CHECK_MAIN (warp);
