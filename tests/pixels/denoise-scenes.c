/* cldenoise, on scenes that could mislead its measure of the noise.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "footage.h"

#define WIDTH 320
#define HEIGHT 240

static gdouble
psnr (const Picture *picture, const Picture *clean)
{
  return decibels (255 * 255 / MAX (footage_error (picture, clean, 0), 1e-3));
}

/* Draws lines of letters that are made of random strokes, from the page's row
 * @scroll on. */
static void
add_text (Picture *picture, gint top, gint rows, gint scroll)
{
  const gint pitch = 7, leading = 11;

  for (gint y = 0; y < rows; y++) {
    g_autoptr (GRand) rand = g_rand_new_with_seed ((y + scroll) / leading);
    gint row = (y + scroll) % leading;
    guint32 strokes = 0;
    gint level = 235;

    for (gint x = 0; x < picture->components[0].width; x++) {
      gint column = x % pitch;

      if (column == 0)
        strokes = g_rand_int (rand);

      gboolean is_ink = row < 9 && column < 5 &&
          ((row % 4 == 0 && strokes >> row & 1) ||
              (column % 4 == 0 && strokes >> (10 + column + row / 5) & 1));
      /* Edges are smoothed, as a screen draws them. */
      level = (level + 3 * (is_ink ? 20 : 235) + 3) / 4;
      PICTURE_AT (picture, 0, x, top + y) = level;
    }
  }
}

/* Like water or leaves, it has detail of every size, which is rougher in some
 * places than in others. Each @seed gives another picture. */
static Picture *
new_texture (guint seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autofree gdouble *waves = g_new0 (gdouble, (gsize) WIDTH * HEIGHT);
  Picture *picture = picture_new (GRAY8, WIDTH, HEIGHT);

  for (gint side = 1; side <= 8; side *= 2) {
    g_autofree gdouble *octave = footage_draw_noise (rand, WIDTH, HEIGHT, side);

    for (gint i = 0; i < WIDTH * HEIGHT; i++)
      waves[i] += octave[i] * sqrt (side);
  }
  for (gint y = 0; y < HEIGHT; y++) {
    for (gint x = 0; x < WIDTH; x++) {
      gdouble roughness = 4 * exp2 (sin (x / 23.0) * cos (y / 17.0));
      gdouble level = 128 + roughness * waves[y * WIDTH + x];

      PICTURE_AT (picture, 0, x, y) = (guint16) CLAMP (level, 0, 255);
    }
  }
  return picture;
}

GST_START_TEST (text_that_scrolls_too_fast_to_follow_is_kept)
{
  g_autoptr (Rig) rig = rig_new ("cldenoise");

  for (gint frame = 0; frame < FRAMES; frame++) {
    g_autoptr (Picture) page = picture_new (GRAY8, WIDTH, HEIGHT);

    add_text (page, 0, HEIGHT, 40 * frame);

    g_autoptr (Picture) output = rig_filter (rig, page);
    assert_above (psnr (output, page), 45);
  }
}
GST_END_TEST;

GST_START_TEST (texture_that_fills_the_picture_is_kept)
{
  g_autoptr (Rig) rig = rig_new ("cldenoise temporal=%d", __i__);

  for (gint frame = 0; frame < FRAMES; frame++) {
    g_autoptr (Picture) texture = new_texture (frame);
    g_autoptr (Picture) output = rig_filter (rig, texture);

    assert_above (psnr (output, texture), 45);
  }
}
GST_END_TEST;

GST_START_TEST (still_frames_do_not_spoil_the_next_scene)
{
  g_autoptr (Rig) rig = rig_new ("cldenoise");
  g_autoptr (Picture) black = scene_grey (WIDTH, HEIGHT, 0);
  g_autoptr (Picture) clean = new_texture (1);

  for (gint frame = 0; frame < (__i__ ? FRAMES : 1); frame++)
    picture_unref (rig_filter (rig, black));

  for (gint frame = 0; frame < FRAMES; frame++) {
    g_autoptr (Picture) noisy =
        footage_add_noise (&(Footage){ .noise = 3 }, clean, frame);
    g_autoptr (Picture) output = rig_filter (rig, noisy);

    assert_above (
        psnr (output, clean) - psnr (noisy, clean), frame < 4 ? -0.01 : 2);
  }
}
GST_END_TEST;

enum {
  NO_BARS,
  DARK_BARS,
  CAPTIONS
};

/* The squared error that is left between bars of this @kind. */
static gdouble
error_between_bars (gint kind)
{
  const gint bar = 40, tops[] = { 0, HEIGHT - bar };
  Footage footage = { GRAY8, WIDTH, HEIGHT, 1, STILL, 8 };
  g_autoptr (Rig) rig = rig_new ("cldenoise");
  g_autoptr (Picture) clean = footage_clean (&footage, 0);
  g_autoptr (Picture) black = scene_grey (WIDTH, HEIGHT, 16);
  gdouble error = 0;

  for (gint frame = 0; frame < FRAMES; frame++) {
    g_autoptr (Picture) noisy = footage_add_noise (&footage, clean, frame);
    g_autoptr (Picture) dark =
        footage_add_noise (&(Footage){ .noise = 0.7 }, black, frame);

    for (gint i = 0; i < 2; i++) {
      if (kind == CAPTIONS)
        add_text (noisy, tops[i], bar, tops[i]);
      if (kind == DARK_BARS)
        memcpy (&PICTURE_AT (noisy, 0, 0, tops[i]),
            &PICTURE_AT (dark, 0, 0, tops[i]), sizeof (guint16) * bar * WIDTH);
    }

    g_autoptr (Picture) output = rig_filter (rig, noisy);
    for (gint i = bar * WIDTH; i < (HEIGHT - bar) * WIDTH; i++)
      error += pow (
          output->components[0].samples[i] - clean->components[0].samples[i],
          2);
  }
  return error;
}

GST_START_TEST (parts_with_less_noise_do_not_hide_that_of_the_rest)
{
  gdouble usual = error_between_bars (NO_BARS);

  assert_below (decibels (error_between_bars (DARK_BARS) / usual), 1);
  assert_below (decibels (error_between_bars (CAPTIONS) / usual), 1);
}
GST_END_TEST;

GST_START_TEST (data_in_the_low_bits_is_denoised)
{
  const gint bits = __i__ ? 12 : 10;
  Footage footage = { GST_VIDEO_FORMAT_GRAY16_LE, SIZE, 1, { 1, 0 },
    2.0 / 257 };
  g_autoptr (Rig) rig = rig_new ("cldenoise");

  for (gint frame = 0; frame < FRAMES; frame++) {
    g_autoptr (Picture) clean = footage_clean (&footage, frame);

    for (gint i = 0; i < footage.width * footage.height; i++)
      clean->components[0].samples[i] >>= 16 - bits;

    g_autoptr (Picture) noisy = footage_add_noise (&footage, clean, frame);
    g_autoptr (Picture) output = rig_filter (rig, noisy);

    assert_above (decibels (footage_error (noisy, clean, 0) /
                      footage_error (output, clean, 0)),
        frame < 4 ? -0.01 : 2);
  }
}
GST_END_TEST;

GST_START_TEST (points_of_light_keep_their_contrast)
{
  static const struct {
    gint contrast, speed;
    gdouble kept;
  } kinds[] = { { 20, 0, 0.7 }, { 40, 3, 0.5 } };
  const gint frames = 25, pitch = 19, across = 4, down = 5;
  Footage footage = { GRAY8, SIZE, FLAT, STILL, 5 };
  g_autoptr (Rig) rig = rig_new ("cldenoise");
  gint contrast = 0;

  for (gint frame = 0; frame < frames; frame++) {
    g_autoptr (Picture) sky = footage_clean (&footage, 0);
    gint left = 10 + kinds[__i__].speed * frame;

#define POINT(picture, i) \
  PICTURE_AT ( \
      picture, 0, left + (i) % across * pitch, 15 + (i) / across * pitch)
    for (gint i = 0; i < across * down; i++)
      POINT (sky, i) += kinds[__i__].contrast;

    g_autoptr (Picture) noisy = footage_add_noise (&footage, sky, frame);
    g_autoptr (Picture) output = rig_filter (rig, noisy);

    contrast = 0;
    for (gint i = 0; i < across * down; i++)
      contrast += POINT (output, i) - FLAT_LEVEL;
  }
  assert_above ((gdouble) contrast / (across * down * kinds[__i__].contrast),
      kinds[__i__].kept);
}
GST_END_TEST;

GST_START_TEST (a_cut_to_a_flat_frame_is_flat)
{
  Footage footage = { GRAY8, WIDTH, __i__ / 2 ? 2 : 112, 1, STILL, 10 };
  g_autoptr (Rig) rig = rig_new ("cldenoise");
  g_autoptr (Picture) clean = footage_clean (&footage, 0);
  g_autoptr (Picture) flat = scene_grey (WIDTH, footage.height, FLAT_LEVEL);

  if (__i__ % 2) {
    clean->info.interlace_mode = flat->info.interlace_mode =
        GST_VIDEO_INTERLACE_MODE_INTERLEAVED;
  }
  for (gint frame = 0; frame < FRAMES; frame++) {
    g_autoptr (Picture) noisy = footage_add_noise (&footage, clean, frame);

    picture_unref (rig_filter (rig, noisy));
  }

  g_autoptr (Picture) output = rig_filter (rig, flat);
  fail_unless_equals_float (footage_error (output, flat, 0), 0);
}
GST_END_TEST;

/* Turns the 8 values that are @step apart into their DCT, or back. */
static void
transform (gdouble *values, gsize step, gboolean is_inverse)
{
  gdouble sums[8] = { 0 };

  for (gint place = 0; place < 8; place++) {
    for (gint wave = 0; wave < 8; wave++) {
      gdouble weight =
          cos (G_PI * wave * (place + 0.5) / 8) * (wave ? 0.5 : sqrt (0.125));

      sums[is_inverse ? place : wave] +=
          weight * values[step * (is_inverse ? wave : place)];
    }
  }
  for (gsize i = 0; i < 8; i++)
    values[step * i] = sums[i];
}

/* Does to the block at (@x, @y) what a JPEG encoder and decoder would. */
static void
compress_block (Picture *picture, gint x, gint y)
{
  gdouble block[64];

  for (gint row = 0; row < 8; row++)
    for (gint column = 0; column < 8; column++)
      block[8 * row + column] = PICTURE_AT (picture, 0, x + column, y + row);
  for (gint is_inverse = 0; is_inverse < 2; is_inverse++) {
    for (gsize i = 0; i < 8; i++)
      transform (block + 8 * i, 1, is_inverse);
    for (gsize i = 0; i < 8; i++)
      transform (block + i, 8, is_inverse);
    for (gint i = 0; i < 64 && !is_inverse; i++) {
      gint quantiser = 10 + 4 * (i % 8 + i / 8);

      block[i] = quantiser * round (block[i] / quantiser);
    }
  }
  for (gint i = 0; i < 64; i++)
    PICTURE_AT (picture, 0, x + i % 8, y + i / 8) =
        (guint16) CLAMP (block[i] + 0.5, 0, 255);
}

GST_START_TEST (noise_that_went_through_a_codec_is_removed)
{
  static const Position pans[] = { STILL, DRIFTING };
  Footage footage = { GRAY8, SIZE, 1, pans[__i__], 6 };
  g_autoptr (Rig) rig = rig_new ("cldenoise");
  gdouble gain = 0;

  for (gint frame = 0; frame < FRAMES; frame++) {
    g_autoptr (Picture) clean = footage_clean (&footage, frame);
    g_autoptr (Picture) decoded = footage_add_noise (&footage, clean, frame);

    for (gint y = 0; y < footage.height; y += 8)
      for (gint x = 0; x < footage.width; x += 8)
        compress_block (decoded, x, y);

    g_autoptr (Picture) output = rig_filter (rig, decoded);
    gain = psnr (output, clean) - psnr (decoded, clean);
  }
  assert_above (gain, 6);
}
GST_END_TEST;

static Suite *
denoise_scenes_suite (void)
{
  Suite *suite = suite_create ("denoise-scenes");
  TCase *tcase = suite_add_case_with_device (suite, "all");

  tcase_add_test (tcase, text_that_scrolls_too_fast_to_follow_is_kept);
  tcase_add_loop_test (tcase, texture_that_fills_the_picture_is_kept, 0, 2);
  tcase_add_loop_test (tcase, still_frames_do_not_spoil_the_next_scene, 0, 2);
  tcase_add_test (tcase, parts_with_less_noise_do_not_hide_that_of_the_rest);
  tcase_add_loop_test (tcase, data_in_the_low_bits_is_denoised, 0, 2);
  tcase_add_loop_test (tcase, points_of_light_keep_their_contrast, 0, 2);
  tcase_add_loop_test (tcase, a_cut_to_a_flat_frame_is_flat, 0, 4);
  tcase_add_loop_test (tcase, noise_that_went_through_a_codec_is_removed, 0, 2);
  return suite;
}

GST_CHECK_MAIN (denoise_scenes);
