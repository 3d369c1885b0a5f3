/* Each pass of a filter is one launch, whatever the number of planes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "app.h"

#define CHAIN "clbilateral ! clrotate degrees=17 ! cldilate ! clmean"

/* Those of a frame after the first. */
static gint
count_launches (const gchar *filter, GstVideoFormat format)
{
  g_autoptr (Picture) input = picture_new_noise (format, 64, 48, 1);
  g_autoptr (Rig) rig = rig_new ("%s", filter);

  picture_unref (rig_filter (rig, input));
  gint before = layer_count_launches ();
  picture_unref (rig_filter (rig, input));
  return layer_count_launches () - before;
}

GST_START_TEST (the_chain_is_four_launches_a_frame)
{
  layer_install ();
  fail_unless_equals_int (count_launches (CHAIN, GST_VIDEO_FORMAT_NV12), 4);
  fail_unless_equals_int (count_launches (CHAIN, GST_VIDEO_FORMAT_I420), 4);
}
GST_END_TEST;

GST_START_TEST (three_planes_take_as_many_launches_as_one)
{
  layer_install ();
  FOR_EACH_FILTER (filter, filters_with (TYPICAL | OWN_KERNEL)) {
    gint grey = count_launches (filter, GST_VIDEO_FORMAT_GRAY8);
    gint colour = count_launches (filter, GST_VIDEO_FORMAT_Y444);

    /* Some settings leave grey as it is. */
    fail_unless (colour <= MAX (grey, 1),
        "%s: %d launches for one plane, %d "
        "for three",
        filter, grey, colour);
  }
}
GST_END_TEST;

static Suite *
launches_suite (void)
{
  Suite *suite = suite_create ("launches");
  TCase *tcase = suite_add_case (suite, "launches");

  tcase_add_test (tcase, the_chain_is_four_launches_a_frame);
  tcase_add_test (tcase, three_planes_take_as_many_launches_as_one);
  return suite;
}

GST_CHECK_MAIN (launches);
