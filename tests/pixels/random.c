/* Compares each element with the reference on seeded random cases.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
/* RANDOM_SEED is the first case, RANDOM_CASES the number of cases for each
 * element, and RANDOM_ELEMENT picks one element. */
#include "message.h"
#include "support/suite.h"

static guint32
number_from_environment (const gchar *name, guint32 unset)
{
  const gchar *text = g_getenv (name);
  guint64 number = unset;

  if (text &&
      !g_ascii_string_to_unsigned (text, 10, 1, G_MAXUINT32, &number, NULL))
    g_error ("%s must be a positive number", name);
  return number;
}

/* A forced kind of memory adds no kernels, so fewer cases cover it. */
static guint32
count_cases (void)
{
  const gchar *force = g_getenv ("GST_CL_FORCE");

  return number_from_environment (
      "RANDOM_CASES", force && strstr (force, "discrete-memory") ? 50 : 150);
}

static void
draw_layout (GRand *rand, const GstVideoInfo *info, Layout *layout)
{
  gboolean whole_samples =
      GST_VIDEO_INFO_COMP_DEPTH (info, 0) > 8 && !draw_one_in (rand, 4);
  gint unit = whole_samples ? 2 : 1;

  for (gint plane = 0; plane < GST_VIDEO_MAX_PLANES; plane++) {
    layout->row_padding[plane] = unit * draw_skewed (rand, 0, 3, 70);
    layout->gap[plane] = unit * draw_skewed (rand, 0, 3, 300);
  }
}

static void
check_frame (Rig *rig, GRand *rand, Picture *input)
{
  Layout layout;

  draw_layout (rand, &input->info, &layout);
  rig->pooled = draw_one_in (rand, 3);
  rig->layout = draw_one_in (rand, 4) ? NULL : &layout;

  GstBuffer *buffer = rig_pack (rig, input);
  g_autoptr (GstBuffer) shared =
      draw_one_in (rand, 3) ? gst_buffer_ref (buffer) : NULL;
  g_autoptr (GstBuffer) output = rig_process (rig, buffer);

  rig->layout = NULL;
  rig_verify (rig, input, output);
  if (shared) {
    g_autoptr (Picture) kept = picture_new_from_buffer (&input->info, shared);
    g_autofree gchar *change = picture_compare (kept, input, 0);

    if (change)
      rig_fail (rig, "a shared input was changed: %s", change);
  }
}

static Picture *
draw_picture (GRand *rand, const GstVideoInfo *info)
{
  Picture *picture = picture_new_for_info (info);
  Content content = draw_int (rand, 0, N_CONTENTS - 1);

  picture_fill (picture, content, g_rand_int (rand));
  if (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED)
    picture->interlaced = draw_one_in (rand, 2);
  draw_region_metas (rand, picture);
  return picture;
}

static void
check_frames (Rig *rig, GRand *rand, const GstVideoInfo *info,
    const Filter *filter, const gchar *settings)
{
  gboolean has_history =
      filter->keeps_history && filter->keeps_history (settings);
  gint count = draw_int (rand, 1, has_history ? 10 : 2);

  for (gint i = 0; i < count; i++) {
    g_autoptr (Picture) input = draw_picture (rand, info);

    check_frame (rig, rand, input);
  }
}

static void
check_last_messages (Rig *rig)
{
  rig_end_stream (rig);
  rig_verify_messages (rig);
}

static void
run_case (const Filter *filter, guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  const gchar *force = g_getenv ("GST_CL_FORCE");
  const gchar *formats = g_getenv ("TEST_FORMATS");
  g_autofree gchar *command = g_strdup_printf (
      "GST_CL_FORCE=%s TEST_FORMATS=%s RANDOM_ELEMENT=%s RANDOM_SEED=%u "
      "RANDOM_CASES=1 %s",
      force ? force : "", formats ? formats : "", filter->name, seed,
      "tests/pixels/random");
  GstVideoInfo info;

  /* check reports the latest mark after a crash or a timeout. */
  _mark_point (command, 0);
  draw_info (rand, filter->progressive_only, &info);

  g_autofree gchar *settings = filter_draw_settings (filter, rand, &info);
  g_autoptr (GString) output = g_string_new (NULL);

  if (filter->draw_output)
    filter->draw_output (g_string_append (output, " ! video/x-raw"), rand);

  g_autoptr (Rig) rig =
      rig_new ("%s %s%s", filter->name, settings, output->str);

  g_free (rig->label);
  rig->label = g_strdup_printf ("%s # %s%s", command, settings, output->str);
  if (draw_one_in (rand, 2))
    gst_harness_add_propose_allocation_meta (
        rig->harness, GST_VIDEO_META_API_TYPE, NULL);
  check_frames (rig, rand, &info, filter, settings);

  if (draw_one_in (rand, 4)) {
    if (draw_one_in (rand, 2))
      draw_info (rand, filter->progressive_only, &info);
    g_free (settings);
    settings = filter_draw_settings (filter, rand, &info);
    if (filter->before_redrawing)
      rig_set (rig, filter->before_redrawing);
    /* The manual leaves open which changes end a history. */
    if (filter->keeps_history)
      rig_flush (rig);
    rig_set (rig, settings);
    check_frames (rig, rand, &info, filter, settings);
  }
  check_last_messages (rig);
}

GST_START_TEST (random_cases_match_the_reference)
{
  guint32 first = number_from_environment ("RANDOM_SEED", 1);
  guint32 count = count_cases ();

  for (guint32 i = 0; i < count; i++)
    run_case (all_filters[__i__], first + i);
}
GST_END_TEST;

static Suite *
random_suite (void)
{
  Suite *suite = suite_create ("random");
  const gchar *only = g_getenv ("RANDOM_ELEMENT");
  guint32 count = count_cases ();
  gboolean matched = FALSE;

  for (gint i = 0; all_filters[i]; i++) {
    if (only && !g_str_equal (only, all_filters[i]->name))
      continue;
    TCase *tcase = suite_add_case_with_device (suite, all_filters[i]->name);

    tcase_set_timeout (tcase, 600.0 + count);
    tcase_add_loop_test (tcase, random_cases_match_the_reference, i, i + 1);
    matched = TRUE;
  }
  if (!matched)
    g_error ("RANDOM_ELEMENT names none of the elements");
  return suite;
}

GST_CHECK_MAIN (random);
