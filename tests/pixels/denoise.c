/* cldenoise, judged by how close it brings noisy footage to the clean.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "footage.h"
#include "message.h"

GST_START_TEST (noise_of_any_level_is_removed)
{
  static const struct {
    gdouble noise, luma, chroma;
  } levels[] = { { 2, 8, 5 }, { 5, 11, 9 }, { 12, 13, 11.5 },
    { 25, 14.5, 13.5 } };

  for (gsize i = 0; i < G_N_ELEMENTS (levels); i++) {
    Gain gain = footage_denoise (
        "", &(Footage){ I420, SIZE, 1, DRIFTING, levels[i].noise });

    assert_above (gain.of[0], levels[i].luma);
    assert_above (MIN (gain.of[1], gain.of[2]), levels[i].chroma);
  }
}
GST_END_TEST;

GST_START_TEST (a_sensors_noise_is_removed)
{
  Gain gain = footage_denoise ("",
      &(Footage){
          I420, SIZE, 1, DRIFTING, 8, .follows_light = TRUE, .blotchy = TRUE });

  assert_above (gain.of[0], 12);
  assert_above (MIN (gain.of[1], gain.of[2]), 6.5);
}
GST_END_TEST;

GST_START_TEST (earlier_frames_help_however_the_camera_moves)
{
  static const Position pans[] = { STILL, DRIFTING, SWEEPING };
  Footage footage = { I420, SIZE, 2, pans[__i__], 10 };
  Gain alone = footage_denoise ("temporal=false", &footage);
  Gain helped = footage_denoise ("", &footage);

  assert_above (alone.of[0], 8);
  assert_above (helped.of[0], 12.5);
  assert_above (helped.of[1], 10.5);
}
GST_END_TEST;

GST_START_TEST (a_flat_banner_does_not_hide_the_noise)
{
  Footage footage = { I420, SIZE, 1, STILL, 10 };
  g_autoptr (Rig) rig = rig_new ("cldenoise");
  gdouble gains[2] = { 0 };

  for (gint frame = 0; frame < FRAMES; frame++) {
    g_autoptr (Picture) clean = footage_clean (&footage, frame);
    g_autoptr (Picture) noisy = footage_add_noise (&footage, clean, frame);

    for (gint c = 0; c < 3; c++) {
      const Component *component = &clean->components[c];

      for (gint i = 0; i < component->width * 32 / component->sub_y; i++)
        component->samples[i] = noisy->components[c].samples[i] = 60;
    }

    g_autoptr (Picture) output = rig_filter (rig, noisy);
    for (gint c = 0; c < 2; c++)
      gains[c] = decibels (
          footage_error (noisy, clean, c) / footage_error (output, clean, c));
  }
  assert_above (MIN (gains[0], gains[1]), 9);
}
GST_END_TEST;

GST_START_TEST (repeated_frames_do_not_hide_the_noise)
{
  Footage footage = { GRAY8, SIZE, 1, DRIFTING, 10 };
  g_autoptr (Rig) rig = rig_new ("cldenoise");

  for (gint i = 0; i < 2 * FRAMES; i++) {
    Gain gain = footage_play (rig, &footage, i / 2, 1);

    if (i > 1)
      assert_above (gain.of[0], 7.5);
  }
}
GST_END_TEST;

/* An encoder sends a block again only now and then. */
GST_START_TEST (noise_that_an_encoder_has_frozen_is_removed)
{
  const gint side = 16;
  Footage footage = { GRAY8, SIZE, 1, STILL, 8 };
  g_autoptr (Rig) rig = rig_new ("cldenoise");
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Picture) clean = footage_clean (&footage, 0);
  g_autoptr (Picture) decoded = footage_add_noise (&footage, clean, 0);
  gdouble gain = 0;

  for (gint frame = 1; frame <= 2 * FRAMES; frame++) {
    g_autoptr (Picture) noisy = footage_add_noise (&footage, clean, frame);

    for (gint y = 0; y < footage.height; y += side) {
      for (gint x = 0; x < footage.width; x += side) {
        gboolean is_sent = draw_one_in (rand, 2);

        for (gint row = y; is_sent && row < y + side; row++)
          memcpy (&PICTURE_AT (decoded, 0, x, row),
              &PICTURE_AT (noisy, 0, x, row), side * sizeof (guint16));
      }
    }

    g_autoptr (Picture) output = rig_filter (rig, decoded);
    gain = decibels (
        footage_error (decoded, clean, 0) / footage_error (output, clean, 0));
  }
  assert_above (gain, 9.5);
}
GST_END_TEST;

GST_START_TEST (flickering_light_is_followed_and_costs_little)
{
  Footage footage = { GRAY8, SIZE, 1, STILL, 8 };
  g_autoptr (Rig) rig = rig_new ("cldenoise");
  gdouble gain = 0;

  for (gint frame = 0; frame < FRAMES; frame++) {
    g_autoptr (Picture) clean = footage_clean (&footage, frame);

    for (gint i = 0; i < footage.width * footage.height; i++)
      clean->components[0].samples[i] += frame % 2 * 12;

    g_autoptr (Picture) noisy = footage_add_noise (&footage, clean, frame);
    g_autoptr (Picture) output = rig_filter (rig, noisy);
    gain = decibels (
        footage_error (noisy, clean, 0) / footage_error (output, clean, 0));
  }
  assert_above (gain, 10.5);
}
GST_END_TEST;

GST_START_TEST (clean_video_is_left_alone)
{
  g_autoptr (Rig) rig = rig_new ("cldenoise");
  gdouble errors[3] = { 0 };

  for (gint frame = 0; frame < FRAMES; frame++) {
    g_autoptr (Picture) clean =
        footage_clean (&(Footage){ I420, SIZE, 3, DRIFTING }, frame);
    g_autoptr (Picture) output = rig_filter (rig, clean);

    for (gint c = 0; c < 3; c++)
      errors[c] += footage_error (output, clean, c) / FRAMES;
  }
  for (gint c = 0; c < 3; c++)
    assert_above (decibels (255 * 255 / errors[c]), 48);
}
GST_END_TEST;

GST_START_TEST (strength_multiplies_the_noise_that_is_given_or_measured)
{
  Footage footage = { GRAY8, SIZE, 1, STILL, 10 };
  gdouble measured = footage_denoise ("", &footage).of[0];
  gdouble given = footage_denoise ("noise=10", &footage).of[0];

  assert_below (fabs (measured - given), 0.75);
  assert_below (
      fabs (footage_denoise ("noise=5 strength=2", &footage).of[0] - given),
      0.01);
  assert_above (measured - footage_denoise ("strength=0.5", &footage).of[0], 3);
  assert_above (given - footage_denoise ("noise=40", &footage).of[0], 3);
}
GST_END_TEST;

/* How far `measured-noise` is off, as a share, once these frames have ended. */
static gdouble
misjudge (Rig *rig, const Footage *footage, gint first, gint count)
{
  gdouble measured;

  footage_play (rig, footage, first, count);
  rig_end_stream (rig);
  g_object_get (rig->element, "measured-noise", &measured, NULL);
  return fabs (measured / footage->noise - 1);
}

GST_START_TEST (the_noise_is_measured)
{
  static const struct {
    const gchar *settings;
    Footage footage;
  } cases[] = {
    { "", { I420, SIZE, 1, STILL, 1.5 } },
    { "", { I420, SIZE, 2, SWEEPING, 6 } },
    { "", { GST_VIDEO_FORMAT_P010_10LE, SIZE, 3, DRIFTING, 20 } },
    { "", { GST_VIDEO_FORMAT_BGRx, SIZE, 1, DRIFTING, 8 } },
    { "temporal=false", { I420, SIZE, 2, STILL, 8 } },
    { "noise=3 strength=2", { I420, SIZE, 3, STILL, 8 } },
  };
  g_autoptr (Rig) rig = rig_new ("cldenoise %s", cases[__i__].settings);

  assert_below (misjudge (rig, &cases[__i__].footage, 0, FRAMES), 0.15);
}
GST_END_TEST;

GST_START_TEST (the_measure_follows_a_change_in_12_frames)
{
  static const gdouble changes[][2] = { { 3, 15 }, { 15, 3 } };
  g_autoptr (Rig) rig = rig_new ("cldenoise");
  Footage footage = { GRAY8, SIZE, 1, DRIFTING, changes[__i__][0] };

  footage_play (rig, &footage, 0, FRAMES);
  footage.noise = changes[__i__][1];
  assert_below (misjudge (rig, &footage, FRAMES, 12), 0.15);
}
GST_END_TEST;

/* How much of @ghost is in @output, as a share of how it differs from @clean.
 */
static gdouble
share_of (
    const Picture *ghost, const Picture *output, const Picture *clean, gint c)
{
  gdouble apart = footage_error (ghost, clean, c);

  return (apart + footage_error (output, clean, c) -
             footage_error (output, ghost, c)) /
      (2 * apart);
}

GST_START_TEST (a_cut_leaves_no_trace)
{
  Footage before = { I420, SIZE, 1, STILL, 10 }, after = before;
  g_autoptr (Rig) rig = rig_new ("cldenoise");
  g_autoptr (Rig) fresh = rig_new ("cldenoise");

  after.scene = 2;
  footage_play (rig, &before, 0, 2 * FRAMES);

  g_autoptr (Picture) old = footage_clean (&before, 0);
  g_autoptr (Picture) clean = footage_clean (&after, 0);
  g_autoptr (Picture) noisy = footage_add_noise (&after, clean, 2 * FRAMES);
  g_autoptr (Picture) output = rig_filter (rig, noisy);
  g_autoptr (Picture) alone = rig_filter (fresh, noisy);

  for (gint c = 0; c < 3; c++) {
    assert_below (
        share_of (old, output, clean, c) - share_of (old, alone, clean, c),
        0.02);
    assert_below (decibels (footage_error (output, clean, c) /
                      footage_error (alone, clean, c)),
        0.5);
  }
}
GST_END_TEST;

static gdouble
mean_in (const Picture *picture, GstVideoRectangle area)
{
  gdouble sum = 0;

  for (gint y = area.y; y < area.y + area.h; y++)
    for (gint x = area.x; x < area.x + area.w; x++)
      sum += PICTURE_AT (picture, 0, x, y);
  return sum / (area.w * area.h);
}

/* It enters a picture whose history is long, and is no brighter than the
 * noise's own peaks. */
GST_START_TEST (a_small_faint_object_survives_and_leaves_no_trail)
{
  const gint side = 5, contrast = 12, steps = 16;
  const gint speed = __i__ ? 7 : 2;
  Footage footage = { GRAY8, SIZE, FLAT, STILL, 6 };
  g_autoptr (Rig) rig = rig_new ("cldenoise");
  gdouble object = 0, trail = 0;

  footage_play (rig, &footage, 0, 2 * FRAMES);
  for (gint step = 0; step < steps; step++) {
    GstVideoRectangle place = { 20 + speed * step, 50, side, side };
    g_autoptr (Picture) clean = footage_clean (&footage, 0);

    scene_add_block (clean, 0, place, FLAT_LEVEL + contrast);

    g_autoptr (Picture) noisy =
        footage_add_noise (&footage, clean, 2 * FRAMES + step);
    g_autoptr (Picture) output = rig_filter (rig, noisy);

    object += (mean_in (output, place) - FLAT_LEVEL) / (steps * contrast);
    place.x -= 7;
    trail += (mean_in (output, place) - FLAT_LEVEL) / (steps * contrast);
  }
  assert_above (object, 0.6);
  assert_below (trail, 0.1);
}
GST_END_TEST;

GST_START_TEST (a_noisy_flat_picture_becomes_flat)
{
  Gain gain = footage_denoise ("", &(Footage){ I420, SIZE, FLAT, STILL, 10 });

  for (gint c = 0; c < 3; c++)
    assert_above (gain.of[c], 22);
}
GST_END_TEST;

static Suite *
denoise_suite (void)
{
  Suite *suite = suite_create ("denoise");
  TCase *tcase = suite_add_case_with_device (suite, "all");

  tcase_add_test (tcase, noise_of_any_level_is_removed);
  tcase_add_test (tcase, a_sensors_noise_is_removed);
  tcase_add_loop_test (
      tcase, earlier_frames_help_however_the_camera_moves, 0, 3);
  tcase_add_test (tcase, clean_video_is_left_alone);
  tcase_add_test (
      tcase, strength_multiplies_the_noise_that_is_given_or_measured);
  tcase_add_loop_test (tcase, the_noise_is_measured, 0, 6);
  tcase_add_loop_test (tcase, the_measure_follows_a_change_in_12_frames, 0, 2);
  tcase_add_test (tcase, a_cut_leaves_no_trace);
  tcase_add_loop_test (
      tcase, a_small_faint_object_survives_and_leaves_no_trail, 0, 2);
  tcase_add_test (tcase, a_noisy_flat_picture_becomes_flat);
  tcase_add_test (tcase, a_flat_banner_does_not_hide_the_noise);
  tcase_add_test (tcase, repeated_frames_do_not_hide_the_noise);
  tcase_add_test (tcase, noise_that_an_encoder_has_frozen_is_removed);
  tcase_add_test (tcase, flickering_light_is_followed_and_costs_little);
  return suite;
}

GST_CHECK_MAIN (denoise);
