/* cldenoise on every kind of frame and device, and the life of its history.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "footage.h"
#include "reference/regions.h"

GST_START_TEST (every_format_is_denoised_to_its_odd_edges)
{
  for (gsize i = 0; i < PICTURE_N_FORMATS; i++) {
    Footage footage = { picture_formats[i], 75, 53, 1, DRIFTING, 12 };
    g_autoptr (Picture) model = picture_new (footage.format, 1, 1);
    gboolean with_alpha = i % 2;
    g_autoptr (Rig) rig = rig_new (
        "cldenoise components=luma+chroma%s", with_alpha ? "+alpha" : "");
    Gain gain = footage_play (rig, &footage, 0, 3);

    for (gint c = 0; c < model->n_components; c++) {
      ComponentKind kind = model->components[c].kind;
      gboolean passes =
          kind == COMPONENT_PADDING || (kind == COMPONENT_ALPHA && !with_alpha);

      if (passes ? gain.of[c] != 0 : gain.of[c] < 6)
        rig_fail (rig, "component %d gains %.2f dB", c, gain.of[c]);
    }
  }
}
GST_END_TEST;

GST_START_TEST (components_that_are_not_chosen_pass_untouched)
{
  static const GstVideoFormat formats[] = { I420, GST_VIDEO_FORMAT_NV12,
    GST_VIDEO_FORMAT_UYVY, GST_VIDEO_FORMAT_AYUV64, GST_VIDEO_FORMAT_RGBA };
  static const gchar *const names[] = { "luma", "chroma", "alpha" };

  for (gsize i = 0; i < 3 * G_N_ELEMENTS (formats); i++) {
    Footage footage = { formats[i / 3], 75, 53, 1, STILL, 12 };
    g_autoptr (Picture) model = picture_new (footage.format, 1, 1);
    g_autoptr (Rig) rig = rig_new ("cldenoise components=%s", names[i % 3]);
    Gain gain = footage_play (rig, &footage, 0, 2);

    for (gint c = 0; c < model->n_components; c++) {
      if (model->components[c].kind == i % 3 ? gain.of[c] < 5 : gain.of[c] != 0)
        rig_fail (rig, "component %d gains %.2f dB", c, gain.of[c]);
    }
  }
}
GST_END_TEST;

/* A few samples are too few to measure, and too few to judge one frame by. */
GST_START_TEST (tiny_pictures_are_denoised)
{
  static const struct {
    gint width, height;
    gdouble gain;
  } sizes[] = { { 1, 1, 0.5 }, { 2, 2, 1.5 }, { 3, 7, 10 }, { 9, 1, 6 },
    { 1, 35, 10 }, { 17, 15, 20 } };

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
    Footage footage = { I420, sizes[i].width, sizes[i].height, FLAT, STILL,
      10 };
    g_autoptr (Picture) clean = footage_clean (&footage, 0);
    g_autoptr (Rig) rig = rig_new ("cldenoise noise=20");
    gdouble before = 0, after = 0;

    for (gint frame = 0; frame < 40; frame++) {
      g_autoptr (Picture) noisy = footage_add_noise (&footage, clean, frame);
      g_autoptr (Picture) output = rig_filter (rig, noisy);

      for (gint c = 0; c < 3; c++) {
        before += footage_error (noisy, clean, c);
        after += footage_error (output, clean, c);
      }
    }
    assert_above (decibels (before / after), sizes[i].gain);
  }
}
GST_END_TEST;

GST_START_TEST (the_strength_is_the_same_at_every_depth)
{
  static const GstVideoFormat deep[] = { GST_VIDEO_FORMAT_I420_10LE,
    GST_VIDEO_FORMAT_P010_10LE, GST_VIDEO_FORMAT_P016_LE };
  const gchar *settings = __i__ ? "noise=9" : "";
  Footage footage = { I420, SIZE, 1, DRIFTING, 12 };
  Gain narrow = footage_denoise (settings, &footage);

  for (gsize i = 0; i < G_N_ELEMENTS (deep); i++) {
    footage.format = deep[i];

    Gain gain = footage_denoise (settings, &footage);
    for (gint c = 0; c < 3; c++)
      assert_below (fabs (gain.of[c] - narrow.of[c]), 0.25);
  }
}
GST_END_TEST;

static Picture *
weave (Picture *const fields[2])
{
  GstVideoInfo info;

  gst_video_info_set_interlaced_format (&info, fields[0]->info.finfo->format,
      GST_VIDEO_INTERLACE_MODE_INTERLEAVED, fields[0]->info.width,
      2 * fields[0]->info.height);

  Picture *frame = picture_new_for_info (&info);
  for (gint c = 0; c < frame->n_components; c++) {
    for (gint y = 0; y < frame->components[c].height; y++) {
      memcpy (component_row (&frame->components[c], y),
          component_row (&fields[y % 2]->components[c], y / 2),
          frame->components[c].width * sizeof (guint16));
    }
  }
  return frame;
}

GST_START_TEST (each_field_is_a_video_of_its_own)
{
  const Footage footage[] = { { I420, 75, 52, 1, DRIFTING, 12 },
    { I420, 75, 52, 2, STILL, 5 } };
  g_autoptr (Rig) rig = rig_new ("cldenoise");
  g_autoptr (Rig) top = rig_new ("cldenoise");
  g_autoptr (Rig) bottom = rig_new ("cldenoise");

  for (gint frame = 0; frame < 4; frame++) {
    Picture *inputs[2], *outputs[2];

    for (gint i = 0; i < 2; i++) {
      g_autoptr (Picture) clean = footage_clean (&footage[i], frame);

      inputs[i] = footage_add_noise (&footage[i], clean, frame);
      outputs[i] = rig_filter (i ? bottom : top, inputs[i]);
    }

    g_autoptr (Picture) input = weave (inputs);
    g_autoptr (Picture) expected = weave (outputs);
    rig_expect (rig, input, expected, 0);
    for (gint i = 0; i < 2; i++) {
      picture_unref (inputs[i]);
      picture_unref (outputs[i]);
    }
  }
}
GST_END_TEST;

GST_START_TEST (a_region_has_the_history_of_frames_that_had_none)
{
  const Region face = { 21, 9, 30, 33, "face" };
  Footage footage = { GRAY8, 75, 53, 1, DRIFTING, 12 };
  g_autoptr (Rig) rig = rig_new ("cldenoise region-meta=face");
  g_autoptr (Rig) whole = rig_new ("cldenoise");

  for (gint frame = 0; frame < 6; frame++) {
    g_autoptr (Picture) clean = footage_clean (&footage, frame);
    g_autoptr (Picture) input = footage_add_noise (&footage, clean, frame);
    g_autoptr (Picture) expected = footage_add_noise (&footage, clean, frame);
    g_autoptr (Picture) filtered = rig_filter (whole, input);

    if (frame % 3 == 2) {
      picture_add_region (input, face);
      for (gint64 y = face.y; y < face.y + face.height; y++)
        for (gint64 x = face.x; x < face.x + face.width; x++)
          PICTURE_AT (expected, 0, x, y) = PICTURE_AT (filtered, 0, x, y);
    }
    rig_expect (rig, input, expected, 0);
  }
}
GST_END_TEST;

GST_START_TEST (the_history_ends_when_it_should)
{
  enum {
    FLUSH,
    NEW_STREAM,
    NEW_SIZE,
    PASSTHROUGH,
    ALONE
  };
  Footage footage = { I420, 75, 53, 1, STILL, 12 }, wider = footage;
  g_autoptr (Rig) fresh = rig_new ("cldenoise");
  gdouble first = footage_play (fresh, &footage, 9, 1).of[0];

  wider.width++;
  for (gint end = FLUSH; end <= ALONE; end++) {
    g_autoptr (Rig) rig = rig_new ("cldenoise");

    footage_play (rig, &footage, 0, 3);
    if (end == FLUSH) {
      rig_flush (rig);
    } else if (end == NEW_STREAM) {
      gst_harness_push_event (rig->harness, gst_event_new_stream_start ("new"));
    } else if (end == NEW_SIZE) {
      footage_play (rig, &wider, 3, 1);
    } else if (end == PASSTHROUGH) {
      rig_set (rig, "strength=0");
      footage_play (rig, &footage, 3, 1);
      rig_set (rig, "strength=1");
    } else {
      rig_set (rig, "temporal=false");
    }
    fail_unless (
        footage_play (rig, &footage, 9, 1).of[0] == first, "case %d", end);
  }
}
GST_END_TEST;

GST_START_TEST (a_new_strength_keeps_the_history)
{
  Footage footage = { GRAY8, SIZE, 1, STILL, 12 };
  g_autoptr (Rig) rig = rig_new ("cldenoise");
  gdouble before = footage_play (rig, &footage, 0, FRAMES).of[0];

  rig_set (rig, "strength=1.05");
  assert_above (footage_play (rig, &footage, FRAMES, 1).of[0], before);
}
GST_END_TEST;

GST_START_TEST (both_shapes_of_kernels_agree)
{
  Footage footage = { I420, 203, 141, 1, DRIFTING, 10, TRUE, TRUE };

  g_setenv ("GST_CL_FORCE", "cpu-kernels", TRUE);
  Gain on_cpu = footage_denoise ("", &footage);
  g_setenv ("GST_CL_FORCE", "gpu-kernels", TRUE);
  Gain on_gpu = footage_denoise ("", &footage);

  for (gint c = 0; c < 3; c++)
    assert_below (fabs (on_cpu.of[c] - on_gpu.of[c]), 0.1);
}
GST_END_TEST;

static Suite *
denoise_frames_suite (void)
{
  Suite *suite = suite_create ("denoise-frames");
  TCase *tcase = suite_add_case_with_device (suite, "all");

  tcase_add_test (tcase, every_format_is_denoised_to_its_odd_edges);
  tcase_add_test (tcase, components_that_are_not_chosen_pass_untouched);
  tcase_add_test (tcase, tiny_pictures_are_denoised);
  tcase_add_loop_test (tcase, the_strength_is_the_same_at_every_depth, 0, 2);
  tcase_add_test (tcase, each_field_is_a_video_of_its_own);
  tcase_add_test (tcase, a_region_has_the_history_of_frames_that_had_none);
  tcase_add_test (tcase, the_history_ends_when_it_should);
  tcase_add_test (tcase, a_new_strength_keeps_the_history);
  /* A device that is held open would keep its shape. */
  tcase_add_test (
      suite_add_case (suite, "shapes"), both_shapes_of_kernels_agree);
  return suite;
}

GST_CHECK_MAIN (denoise_frames);
