/* clstabilize on a made-up scene, filmed along a known path.
 *
 * TRIPOD_FRAMES makes the tripod's test a long one.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "shots.h"

#define GRAY8 GST_VIDEO_FORMAT_GRAY8
#define WIDTH 160
#define HEIGHT 112

/* The input's pixel that the last output has at @pixel. */
static Place
find_source (Rig *rig, Place pixel)
{
  Position source = scene_send_pointer (
      rig, (Position){ creal (pixel) + 0.5, cimag (pixel) + 0.5 });

  return PLACE (source.x - 0.5, source.y - 0.5);
}

/* The point of the world in the output's first corner, if it is of @shot. */
static Place
find_view (Rig *rig, const Shot *shot)
{
  return shot->at +
      cexp (I * shot->roll) * from_centre (shot, find_source (rig, 0));
}

static Place
play (Rig *rig, const Shot *shot, GRand *rand)
{
  g_autoptr (Picture) input = film (shot, rand);

  gst_buffer_unref (rig_process (rig, rig_pack (rig, input)));
  return find_view (rig, shot);
}

static void
assert_still (Rig *rig, Place view, Place first, gdouble tolerance)
{
  if (!(cabs (view - first) <= tolerance))
    rig_fail (rig, "the view has moved by %.3f", cabs (view - first));
}

static gdouble
measure_jitter (const Place *path, guint count)
{
  gdouble sum = 0;

  for (guint i = 2; i < count; i++)
    sum += cabs (path[i] - 2 * path[i - 1] + path[i - 2]);
  return sum;
}

/* Here the pixels are the judge, and not what the element says of them. */
static void
check_held_picture (GstVideoFormat format, gint width, gint height)
{
  g_autoptr (Rig) rig = rig_new ("clstabilize mode=tripod lookahead=0");
  Shot shot = { format, width, height, .world = 1 };
  g_autoptr (Picture) first = NULL;

  for (gint i = 0; i < 3; i++) {
    shake (&shot, i, 1.5);
    g_autoptr (Picture) input = film (&shot, NULL);
    g_autoptr (Picture) output = rig_filter (rig, input);

    first = first ? first : picture_ref (output);
    /* A pixel's shift would change some samples by a tenth of their range. */
    g_autofree gchar *change =
        picture_compare (output, first, output->components[0].max / 50);
    if (change)
      rig_fail (rig, "%s", change);
  }
}

GST_START_TEST (a_tripod_holds_the_picture_in_every_format)
{
  for (gint i = 0; i < PICTURE_N_FORMATS; i++) {
    if (picture_format_is_tested (picture_formats[i]))
      check_held_picture (picture_formats[i], 97, 79);
  }
  check_held_picture (GST_VIDEO_FORMAT_NV12, 603, 801);
}
GST_END_TEST;

GST_START_TEST (a_tripod_does_not_drift_under_changing_light_and_passers_by)
{
  const gchar *asked = g_getenv ("TRIPOD_FRAMES");
  gint count = asked ? (gint) g_ascii_strtoll (asked, NULL, 10) : 300;
  g_autoptr (Rig) rig = rig_new ("clstabilize mode=tripod lookahead=0");
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  Shot shot = { GRAY8, WIDTH, HEIGHT, .world = 1, .noise = 2 };
  Place first = play (rig, &shot, rand);

  for (gint i = 1; i < count; i++) {
    shake (&shot, i, 2);
    shot.dimming = 0.3 - 0.3 * cos (i / 37.0) + (i % 131 > 120 ? 0.2 : 0);
    shot.passer_left = fmod (i * 2.3, 2 * WIDTH) - 60;
    shot.passer_right = shot.passer_left + 60;
    assert_still (rig, play (rig, &shot, rand), first, 0.5);
  }
}
GST_END_TEST;

GST_START_TEST (a_tripod_holds_its_view_in_a_tenth_of_the_light)
{
  g_autoptr (Rig) rig = rig_new ("clstabilize mode=tripod lookahead=0");
  Shot shot = { GST_VIDEO_FORMAT_GRAY16_LE, WIDTH, HEIGHT, .world = 1 };
  Place first = play (rig, &shot, NULL);

  shot.dimming = 0.9;
  for (gint i = 1; i < 20; i++) {
    shake (&shot, i, 2);
    assert_still (rig, play (rig, &shot, NULL), first, 0.3);
  }
}
GST_END_TEST;

GST_START_TEST (a_tripod_takes_a_new_view_when_the_camera_is_moved)
{
  g_autoptr (Rig) rig =
      rig_new ("clstabilize mode=tripod lookahead=0 smoothing=0.2");
  Shot shot = { GRAY8, WIDTH, HEIGHT, .world = 1 };
  Place view = 0, centred = play (rig, &shot, NULL);

  for (gint i = 0; i < 70; i++) {
    shot.at = 6 * MIN (i, 10);
    view = play (rig, &shot, NULL);
  }
  assert_still (rig, view, centred + shot.at, 2);
  for (gint i = 0; i < 5; i++) {
    shake (&shot, i, 1);
    shot.at += 60;
    assert_still (rig, play (rig, &shot, NULL), view, 0.1);
  }
}
GST_END_TEST;

/* At its widest, the passer has most of the picture. */
GST_START_TEST (a_steady_camera_stays_still_while_something_large_crosses)
{
  g_autoptr (Rig) rig = rig_new ("clstabilize lookahead=0");
  Shot shot = { GRAY8, WIDTH, HEIGHT, .world = 1 };
  Place first = play (rig, &shot, NULL);

  for (gint i = 0; i < 64; i++) {
    shot.passer_right = 4 * i;
    shot.passer_left = shot.passer_right - 0.6 * WIDTH;
    assert_still (rig, play (rig, &shot, NULL), first, 0.15);
  }
}
GST_END_TEST;

/* Bricks match as well one brick off, and the edges of bars never move. */
static void
check_held_through (void (*paint) (Picture *picture, const Shot *shot))
{
  g_autoptr (Rig) rig = rig_new ("clstabilize mode=tripod lookahead=0");
  Shot shot = { GRAY8, 2 * WIDTH, 2 * HEIGHT, .world = 1 };
  Place first = 0;

  for (gint i = 0; i < 12; i++) {
    shake (&shot, i, 2);
    g_autoptr (Picture) input = film (&shot, NULL);

    paint (input, &shot);
    gst_buffer_unref (rig_process (rig, rig_pack (rig, input)));
    first = i == 0 ? find_view (rig, &shot) : first;
    assert_still (rig, find_view (rig, &shot), first, 0.3);
  }
}

static void
paint_bricks (Picture *picture, const Shot *shot)
{
  for (gint y = 0; y < shot->height; y++) {
    for (gint x = 0; x < shot->width; x++) {
      Place at = 2 * G_PI / 13 *
          (shot->at + cexp (I * shot->roll) * from_centre (shot, PLACE (x, y)));

      PICTURE_AT (picture, 0, x, y) =
          (guint16) (128 + 50 * sin (creal (at)) + 50 * sin (cimag (at)));
    }
  }
}

/* The captions have more tiles than the picture, most of which is blank. */
static void
paint_bars (Picture *picture, const Shot *shot)
{
  for (gint y = 0; y < shot->height; y++) {
    for (gint x = 0; x < shot->width; x++) {
      gboolean is_bar = x < 88 || x >= shot->width - 88;

      PICTURE_AT (picture, 0, x, y) = is_bar
          ? 16 + (y < 72) * (x * y % 7) * 30
          : (y < 64 ? PICTURE_AT (picture, 0, x, y) : 128);
    }
  }
}

/* Here they fill the bars, but for the gaps between their lines. */
static void
paint_full_bars (Picture *picture, const Shot *shot)
{
  for (gint y = 0; y < shot->height; y++) {
    for (gint x = 0; x < shot->width; x++) {
      if (x < 88 || x >= shot->width - 88)
        PICTURE_AT (picture, 0, x, y) = (y % 16 > 6) * (x * y % 7) * 40;
    }
  }
}

GST_START_TEST (bricks_and_bars_with_captions_do_not_mislead)
{
  check_held_through (paint_bricks);
  check_held_through (paint_bars);
  check_held_through (paint_full_bars);
}
GST_END_TEST;

/* A step of more than half a brick looks like a smaller one the other way. */
GST_START_TEST (bricks_that_cannot_be_followed_get_no_shakier)
{
  g_autoptr (Rig) rig = rig_new ("clstabilize lookahead=0");
  Shot shot = { GRAY8, WIDTH, HEIGHT, .world = 0 };
  Place cameras[40], views[40];

  for (guint i = 0; i < G_N_ELEMENTS (views); i++) {
    shake (&shot, (gint) i, 5);
    shot.roll = 0;
    g_autoptr (Picture) input = film (&shot, NULL);

    paint_bricks (input, &shot);
    gst_buffer_unref (rig_process (rig, rig_pack (rig, input)));
    cameras[i] = shot.at;
    views[i] = find_view (rig, &shot);
  }
  fail_unless (measure_jitter (views, G_N_ELEMENTS (views)) <
      1.03 * measure_jitter (cameras, G_N_ELEMENTS (views)));

  /* The doubt ends with the bricks. */
  shot.world = 1;
  play (rig, &shot, NULL);
  Place before = play (rig, &shot, NULL);
  shot.at += 2;
  assert_still (rig, play (rig, &shot, NULL), before, 1);
}
GST_END_TEST;

GST_START_TEST (shake_goes_and_a_pan_stays)
{
  enum {
    COUNT = 60,
    AHEAD = 10
  };
  g_autoptr (Rig) rig = rig_new ("clstabilize");
  Shot shots[COUNT];
  Place cameras[COUNT], views[COUNT - AHEAD];

  for (gint i = 0; i < COUNT; i++) {
    shots[i] = (Shot){ GRAY8, WIDTH, HEIGHT, .world = 1 };
    shake (&shots[i], i, 2);
    cameras[i] = shots[i].at += 1.5 * i;

    g_autoptr (Picture) input = film (&shots[i], NULL);
    assert_equals_int (
        gst_harness_push (rig->harness, rig_pack (rig, input)), GST_FLOW_OK);
    if (i >= AHEAD)
      views[i - AHEAD] = find_view (rig, &shots[i - AHEAD]);
  }

  gdouble before = measure_jitter (cameras, COUNT - AHEAD);
  gdouble after = measure_jitter (views, COUNT - AHEAD);
  fail_unless (after < before / 20, "%.2f of %.2f is left", after, before);
  assert_still (rig, views[49] - views[29], 1.5 * 20, 3);
}
GST_END_TEST;

/* Leaves the view well off the centre. */
static void
jolt (Rig *rig, Shot *shot)
{
  for (gint i = 0; i < 30; i++) {
    shake (shot, i, 0.5);
    play (rig, shot, NULL);
  }
  shot->at += 5;
  play (rig, shot, NULL);
}

static gdouble
measure_offset (Rig *rig, const Shot *shot)
{
  return cabs (from_centre (
      shot, find_source (rig, PLACE (shot->width - 1, shot->height - 1) / 2)));
}

GST_START_TEST (a_cut_starts_afresh)
{
  g_autoptr (Rig) rig = rig_new ("clstabilize lookahead=0");
  Shot shot = { GRAY8, WIDTH, HEIGHT, .world = 1 };

  jolt (rig, &shot);
  fail_unless (measure_offset (rig, &shot) > 2);
  shot.world = 2;
  play (rig, &shot, NULL);
  fail_unless (measure_offset (rig, &shot) < 1e-6);
}
GST_END_TEST;

/* On a bright scene it clips, and so hardly raises the mean. */
GST_START_TEST (a_flash_is_no_cut)
{
  static const Shot scenes[] = { { .glare = 0 },
    { .dimming = 0.8, .glare = 0.8 } };

  for (guint i = 0; i < G_N_ELEMENTS (scenes); i++) {
    g_autoptr (Rig) rig = rig_new ("clstabilize lookahead=0");
    Shot shot = { GRAY8, WIDTH, HEIGHT, .world = 1,
      .dimming = scenes[i].dimming, .glare = scenes[i].glare };

    jolt (rig, &shot);
    shot.at += 8 * I;
    shot.glare += 0.65 * (1 - shot.dimming);
    play (rig, &shot, NULL);
    fail_unless (measure_offset (rig, &shot) > 2, "scene %u", i);
  }
}
GST_END_TEST;

GST_START_TEST (a_blank_wall_eases_the_view_to_the_centre)
{
  g_autoptr (Rig) rig = rig_new ("clstabilize lookahead=0");
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  Shot shot = { GRAY8, WIDTH, HEIGHT, .world = 1 };

  jolt (rig, &shot);
  shot.world = 0;
  shot.noise = 3;
  for (gint i = 0; i < 70; i++) {
    gdouble before = measure_offset (rig, &shot);

    play (rig, &shot, rand);
    fail_unless (fabs (measure_offset (rig, &shot) - before) < 1);
  }
  fail_unless (measure_offset (rig, &shot) < 0.3);
}
GST_END_TEST;

GST_START_TEST (a_region_stays_on_its_object)
{
  g_autoptr (Rig) rig = rig_new ("clstabilize mode=tripod lookahead=2");
  Shot shot = { GRAY8, WIDTH, HEIGHT, .world = 1 };

  for (gint i = 0; i < 6; i++) {
    shot.at = i % 3 * 2 + i % 2 * 3 * I;
    g_autoptr (Picture) input = film (&shot, NULL);
    GstBuffer *buffer = rig_pack (rig, input);

    gst_buffer_add_video_region_of_interest_meta (
        buffer, "face", 63 - i % 3 * 2, 39 - i % 2 * 3, 34, 34);
    gst_harness_push (rig->harness, buffer);
  }
  gst_harness_push_event (rig->harness, gst_event_new_eos ());

  for (gint i = 0; i < 6; i++) {
    g_autoptr (GstBuffer) output = gst_harness_try_pull (rig->harness);
    const GstVideoRegionOfInterestMeta *box =
        gst_buffer_get_video_region_of_interest_meta (output);

    fail_unless (
        box && box->x == 60 && box->y == 36 && box->w == 40 && box->h == 40);
  }
}
GST_END_TEST;

static Suite *
stabilize_suite (void)
{
  Suite *suite = suite_create ("stabilize");
  TCase *tcase = suite_add_case_with_device (suite, "stabilize");

  tcase_add_test (tcase, a_tripod_holds_the_picture_in_every_format);
  tcase_add_test (
      tcase, a_tripod_does_not_drift_under_changing_light_and_passers_by);
  tcase_add_test (tcase, a_tripod_holds_its_view_in_a_tenth_of_the_light);
  tcase_add_test (tcase, a_tripod_takes_a_new_view_when_the_camera_is_moved);
  tcase_add_test (
      tcase, a_steady_camera_stays_still_while_something_large_crosses);
  tcase_add_test (tcase, bricks_and_bars_with_captions_do_not_mislead);
  tcase_add_test (tcase, bricks_that_cannot_be_followed_get_no_shakier);
  tcase_add_test (tcase, shake_goes_and_a_pan_stays);
  tcase_add_test (tcase, a_cut_starts_afresh);
  tcase_add_test (tcase, a_flash_is_no_cut);
  tcase_add_test (tcase, a_blank_wall_eases_the_view_to_the_centre);
  tcase_add_test (tcase, a_region_stays_on_its_object);
  return suite;
}

GST_CHECK_MAIN (stabilize);
