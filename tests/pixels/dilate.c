/* cldilate's large windows, on pictures that several work-groups share.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "support/suite.h"

/* To both sides of each length at which a GPU takes another way. */
static const gint lengths[] = { 2, 8, 9, 32, 64, 65, 66, 85, 86, 143, 255 };

static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_GRAY8,
  GST_VIDEO_FORMAT_RGB, GST_VIDEO_FORMAT_RGBA };

static void
check_window (Picture *input, gint width, gint height)
{
  g_autoptr (Rig) rectangle =
      rig_new ("cldilate kernel-width=%d kernel-height=%d", width, height);
  g_autoptr (Rig) cross =
      rig_new ("cldilate kernel-width=%d kernel-height=%d shape=cross "
               "operation=erode border-value=9",
          width, height);

  rig_check (rectangle, input);
  rig_check (cross, input);
}

GST_START_TEST (wide_and_high_windows_match_the_reference)
{
  g_autoptr (Picture) wide = picture_new (formats[__i__], 1101, 9);
  g_autoptr (Picture) high = picture_new (formats[__i__], 9, 601);

  picture_fill (wide, CONTENT_DOTS, 1);
  picture_fill (high, CONTENT_DOTS, 2);
  for (gsize i = 0; i < G_N_ELEMENTS (lengths); i++) {
    check_window (wide, lengths[i], 1 + (gint) i % 2);
    check_window (high, 1 + (gint) i % 2, lengths[i]);
  }
}
GST_END_TEST;

static Suite *
dilate_suite (void)
{
  Suite *suite = suite_create ("dilate");
  TCase *tcase = suite_add_case_with_device (suite, "dilate");

  tcase_add_loop_test (tcase, wide_and_high_windows_match_the_reference, 0,
      G_N_ELEMENTS (formats));
  return suite;
}

GST_CHECK_MAIN (dilate);
