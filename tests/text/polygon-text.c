/* Seeded properties of the parser of "region-polygon".
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

#include "base/regions/gstclpolygontext.h"

#include <gst/check/gstcheck.h>

#define CASES 2000

#define PICK(rand, choices) \
  (choices)[g_rand_int_range (rand, 0, G_N_ELEMENTS (choices))]

/* What stands first, between x and y, between points, between polygons, and
 * last. */
static const gchar *const spellings[][5] = {
  { "", ",", ",", ";", "" },
  { " ", " , ", ",\u00a0", " ; ", ";\r\n" },
  { "", ",", " ", ";\r\n", "\r\n" },
  { "", "\t", "\n", "\n\n", "\n" },
  { "", ", ", ",\n", "\n\n", "" },
  { "[[", ", ", "], [", "]]; [[", "]]" },
  { "[[[", " ", "]\n  [", "]]\n\n [[", "]]]" },
  { "[[(", ", ", "), (", ")], [(", ")]]" },
  { "[[", ", ", ", ", "], [", "]]" },
  { "[np.array([[", ", ", "],\n [", "]]), np.array([[", "]])]" },
  { "(array([[[", ", ", "]],\n\n [[", "]]], dtype=int32), array([[[",
      "]]], dtype=int32))" },
  { "[(np.int64(", "), np.int64(", ")), (np.int64(", "))];[(np.int64(", "))]" },
};

/* Writes random polygons, whose numbers go to @numbers too, with a 0 after each
 * polygon. One word is @intruder instead, unless that is NULL. */
static gchar *
draw_polygons (GRand *rand, GArray *numbers, const gchar *intruder)
{
  static const gchar *const formats[] = { "%.17g", "%.17e", "%#.0f" };
  const gchar *const *spelling = PICK (rand, spellings);
  GString *text = g_string_new (spelling[0]);

  for (gint left = g_rand_int_range (rand, 1, 5); left > 0; left--) {
    gint count = 2 * g_rand_int_range (rand, 3, 9);
    gint chosen = left == 1 ? g_rand_int_range (rand, 0, count) : -1;

    for (gint i = 0; i < count; i++) {
      gchar word[G_ASCII_DTOSTR_BUF_SIZE];
      gdouble number = 100 * i - g_rand_int_range (rand, 1, 100);

      g_ascii_formatd (word, sizeof word, PICK (rand, formats), number);
      g_string_append (text, intruder && i == chosen ? intruder : word);
      g_string_append (text,
          spelling[i + 1 < count ? 1 + i % 2
                  : left > 1     ? 3
                                 : 4]);
      g_array_append_val (numbers, number);
    }
    g_array_set_size (numbers, numbers->len + 1);
  }
  return g_string_free (text, FALSE);
}

static void
expect_refusal (const gchar *text, const gchar *cause)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) polygons = gst_cl_polygons_parse (text, &error);

  fail_if (polygons, "'%.200s' is taken", text);
  fail_unless (strstr (error->message, cause), "'%.200s' gets: %s", text,
      error->message);
}

GST_START_TEST (polygons_read_back_in_any_spelling)
{
  for (guint32 seed = 1; seed <= CASES; seed++) {
    g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
    g_autoptr (GArray) numbers = g_array_new (FALSE, TRUE, sizeof (gdouble));
    g_autofree gchar *text = draw_polygons (rand, numbers, NULL);
    g_autoptr (GPtrArray) polygons = gst_cl_polygons_parse (text, NULL);
    g_autoptr (GArray) read = g_array_new (FALSE, TRUE, sizeof (gdouble));

    for (guint i = 0; polygons && i < polygons->len; i++) {
      const GArray *polygon = polygons->pdata[i];

      for (guint j = 0; j < polygon->len; j++)
        g_array_append_val (
            read, g_array_index (polygon, GstClMeasure, j).value);
      g_array_set_size (read, read->len + 1);
    }
    fail_unless (read->len == numbers->len &&
            !memcmp (read->data, numbers->data, read->len * sizeof (gdouble)),
        "'%.300s'", text);
  }
}
GST_END_TEST;

GST_START_TEST (one_bad_word_spoils_the_polygons)
{
  static const gchar *const words[][2] = { { "nan", "not a number" },
    { "inf", "not a number" }, { "0x10", "not a number" },
    { "...", "not a number" }, { "5px", "not a number" },
    { "%s%n", "not a number" }, { "5%%", "not a number" },
    { "\xff", "not a number" }, { "1e99", "out of range" },
    { "1,,2", "lacks a number" } };

  for (guint32 seed = 1; seed <= CASES; seed++) {
    g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
    g_autoptr (GArray) numbers = g_array_new (FALSE, TRUE, sizeof (gdouble));
    const gchar *const *word = PICK (rand, words);
    g_autofree gchar *text = draw_polygons (rand, numbers, word[0]);

    expect_refusal (text, word[1]);
  }
}
GST_END_TEST;

GST_START_TEST (what_is_no_polygon_or_is_ambiguous_names_its_cause)
{
  expect_refusal (" ;[]", "no polygon");
  expect_refusal ("0,0,9,0,9,9;1,2,3,4", "polygon 2 needs three points");
  expect_refusal ("0,0,9,0,9,9,7", "without its y");
  expect_refusal ("[[0,0,1], [9,0,1], [9,9,1]]", "without its y");
  expect_refusal ("0,5 0,25 0,75 0,25 0,5 0,9", "decimal commas");
  expect_refusal ("0,0,1.002,0,0.5,1", "looks like shares");
  expect_refusal ("0,0,5,0,9,0\n9,9,5,9,0,9", "may go on");
  expect_refusal ("[[0,0],[9,0],[9,9]", "not closed");
  expect_refusal ("0,0,9,0,9,9]", "not open");
  expect_refusal ("[[[[[[[[[[[[[[[[[[[[", "too many brackets");
}
GST_END_TEST;

GST_START_TEST (only_a_polygon_within_0_and_1_is_in_shares)
{
  static const gint wholes[][2] = { { 1, 1 }, { 0, 0 }, { 0, 100 } };
  g_autoptr (GPtrArray) polygons =
      gst_cl_polygons_parse ("0,0,1,0,.5,1;0,0,2,0,1,1;0,0%,1,0,1,1", NULL);

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (wholes); i++) {
    const GArray *polygon = polygons->pdata[i / 2];

    assert_equals_int (
        g_array_index (polygon, GstClMeasure, i % 2).per, wholes[i / 2][i % 2]);
  }
}
GST_END_TEST;

GST_START_TEST (up_to_256_polygons_with_4096_points_are_taken)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (gint i = 0; i < 4096; i++)
    g_string_append_printf (text, "%c%d,%d", i % 16 ? ',' : ';', i, i % 3);
  g_autoptr (GPtrArray) polygons = gst_cl_polygons_parse (text->str, NULL);
  fail_unless (polygons && polygons->len == 256);

  expect_refusal (g_string_append (text, ",1,1")->str, "more than 4096 points");
  g_string_truncate (text, 0);
  for (gint i = 0; i < 257; i++)
    g_string_append (text, "0,0,9,0,9,9;");
  expect_refusal (text->str, "more than 256 polygons");
}
GST_END_TEST;

GST_START_TEST (damaged_text_keeps_the_parsers_promises)
{
  static const gchar likely[] = "0019  ,,.e-;[]()\n%\xff";

  for (guint32 seed = 1; seed <= CASES; seed++) {
    g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
    g_autoptr (GArray) numbers = g_array_new (FALSE, TRUE, sizeof (gdouble));
    g_autofree gchar *text = draw_polygons (rand, numbers, NULL);
    gint length = (gint) strlen (text);

    for (gint i = 0; i < 3; i++) {
      text[g_rand_int_range (rand, 0, length)] = PICK (rand, likely);
      LLVMFuzzerTestOneInput ((const guint8 *) text, length);
    }
  }
}
GST_END_TEST;

static Suite *
polygon_text_suite (void)
{
  Suite *suite = suite_create ("polygon-text");
  TCase *tcase = tcase_create ("polygon-text");

  suite_add_tcase (suite, tcase);
  tcase_set_timeout (tcase, 120);
  tcase_add_test (tcase, polygons_read_back_in_any_spelling);
  tcase_add_test (tcase, one_bad_word_spoils_the_polygons);
  tcase_add_test (tcase, what_is_no_polygon_or_is_ambiguous_names_its_cause);
  tcase_add_test (tcase, only_a_polygon_within_0_and_1_is_in_shares);
  tcase_add_test (tcase, up_to_256_polygons_with_4096_points_are_taken);
  tcase_add_test (tcase, damaged_text_keeps_the_parsers_promises);
  return suite;
}

GST_CHECK_MAIN (polygon_text);
