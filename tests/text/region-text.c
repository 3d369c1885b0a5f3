/* The parsers of "region" and "region-meta".
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/regions/gstclregiontext.h"

#include <gst/check/gstcheck.h>

#define EXAMPLE "10,20,320,240"

GST_START_TEST (pasted_rectangles_read_as_the_clean_text)
{
  static const GstClEdges expected[] = { { -1, 2, 29, 42 }, { 5, 0, 12, 8 } };
  static const gchar *const texts[] = { "-1,2,30,40;5,0,7,8",
    " -1, 2, 30, 40 ; +5, 0, 7, 8; ", "-1,2,30,40\r\n5,0,7,8\r\n\r\n",
    "-1,2,30,40,\r5,0,7,8,", "-1 2  30 40; 5 0 7 8",
    "-1\t2\t30\t40\n5\t0\t7\t8", "[[-1, 2, 30, 40], [5, 0, 7, 8]]",
    "[(-1, 2, 30, 40), (5, 0, 7, 8)]", "[[-1  2 30 40]\n [ 5  0  7  8]]",
    "-1,\u00a02,\u00a030,\u00a040;\u00a05,0,7,8",
    "array([[-1.,  2., 30., 40.],\n [ 5.,  0.,  7.,  8.]], dtype=float32)",
    "[(np.int32(-1), np.int32(2), 30, np.float64(4e+01)), (5, 0, 7, 8)]",
    "-0.5%,2%,15%,40;2.5 % 0 3.5 % 8 %", "-0.7,2.9,29.1,39;5,0,6.001,8" };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++) {
    g_autoptr (GArray) read = gst_cl_rectangles_parse (texts[i], NULL);

    fail_unless (
        read && read->len == G_N_ELEMENTS (expected), "'%s'", texts[i]);
    for (guint j = 0; j < read->len; j++) {
      GstClEdges edges =
          gst_cl_rectangle_to_pixels (&g_array_index (read, GstClRectangle, j),
              (GstClSide){ 200, 200 }, (GstClSide){ 100, 100 });

      fail_if (memcmp (&edges, &expected[j], sizeof edges), "'%s'", texts[i]);
    }
  }
}
GST_END_TEST;

GST_START_TEST (bad_rectangles_get_the_cause_and_an_example)
{
  static const gchar *const faults[][2] = {
    { "1,2,3", "rectangle 1 needs four numbers" },
    { "1,2,3,4;1,2,3,4,5", "rectangle 2 needs four numbers" },
    { "1,2,3,4,5,6,7,8", "not 8" },
    { "1;2;3;4", "not 1" },
    { "320x240+10+20", "not 1" },
    { "1 000,2,3", "not 3" },
    { "(1,2),(3,4)", "not 2" },
    { "1,,3,4", "y of rectangle 1 is not a number" },
    { "0.1,0.2,0.5,0.5", "rectangle 1 looks like shares" },
    { "0.1,0.2,0.5,1.01", "rectangle 1 looks like shares" },
    { "[0. 0. 1. 1.]", "rectangle 1 looks like shares" },
    { "1,2,50%,%s%n", "height of rectangle 1 is not a number" },
    { "1,2,nan,0x10", "width of rectangle 1 is not a number" },
    { "1,2,3,\xff", "height of rectangle 1 is not a number" },
    { "1,2,3,4294967297", "height of rectangle 1 is out of range" },
    { "1,2,0,4", "width of rectangle 1 is not above 0" },
    { "1,2,3,-4", "height of rectangle 1 is not above 0" },
    { " ;[]", "no rectangle" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (faults); i++) {
    g_autoptr (GError) error = NULL;
    g_autoptr (GArray) read = gst_cl_rectangles_parse (faults[i][0], &error);

    fail_if (read, "'%s' is taken", faults[i][0]);
    fail_unless (strstr (error->message, faults[i][1]) &&
            strstr (error->message, EXAMPLE),
        "'%s' gets: %s", faults[i][0], error->message);
  }
}
GST_END_TEST;

GST_START_TEST (up_to_256_rectangles_are_taken)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GError) error = NULL;

  for (gint i = 0; i < 256; i++)
    g_string_append_printf (text, "%d,0,1,1;", i);
  g_autoptr (GArray) read = gst_cl_rectangles_parse (text->str, NULL);
  fail_unless (read && read->len == 256);

  g_string_append (text, "0,0,1,1");
  fail_if (gst_cl_rectangles_parse (text->str, &error));
  fail_unless (strstr (error->message, "more than 256"));
}
GST_END_TEST;

GST_START_TEST (pasted_labels_read_as_the_clean_text)
{
  static const gchar *const expected[] = { "face", "driver's licence", NULL };
  static const gchar *const texts[] = { "face,driver's licence",
    " face ,\u00a0driver's licence, ", "face;driver's licence",
    "face\r\ndriver's licence\r\n", "['face', \"driver's licence\"]",
    "FACE,Driver's Licence", "('face', \"driver's licence\")",
    "['face' \"driver's licence\"]", "{'face', \"driver's licence\"}",
    "array(['face', \"driver's licence\"], dtype='<U16')",
    "\u2018face\u2019 \u201cdriver's licence\u201d" };
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++) {
    g_auto (GStrv) read = gst_cl_labels_parse (texts[i], NULL);

    fail_unless (
        read && g_strv_equal ((gpointer) read, expected), "'%s'", texts[i]);
  }

  fail_if (gst_cl_labels_parse (" , ", &error));
  fail_unless (strstr (error->message, "face,plate"));
}
GST_END_TEST;

static Suite *
region_text_suite (void)
{
  Suite *suite = suite_create ("region-text");
  TCase *tcase = tcase_create ("region-text");

  suite_add_tcase (suite, tcase);
  tcase_add_test (tcase, pasted_rectangles_read_as_the_clean_text);
  tcase_add_test (tcase, bad_rectangles_get_the_cause_and_an_example);
  tcase_add_test (tcase, up_to_256_rectangles_are_taken);
  tcase_add_test (tcase, pasted_labels_read_as_the_clean_text);
  return suite;
}

GST_CHECK_MAIN (region_text);
