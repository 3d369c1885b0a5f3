/* Seeded properties of the parsers of "weights" and "mask".
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

#include "elements/dilate/gstcldilatemask.h"
#include "elements/mean/gstclmeanweights.h"

#include <gst/check/gstcheck.h>
#include <math.h>

#define CASES 2000
#define MAX_TEXT_BYTES 262144

#define PICK(rand, choices) \
  (choices)[g_rand_int_range (rand, 0, G_N_ELEMENTS (choices))]

#define FOR_EACH_SEED(seed) for (guint32 seed = 1; seed <= CASES; seed++)

typedef GBytes *(*Parser) (const gchar *text, GError **error);

static void
expect_refusal (Parser parse, const gchar *text, const gchar *cause)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) parsed = parse (text, &error);

  fail_if (parsed, "'%.200s' is taken", text);
  fail_unless (strstr (error->message, cause), "'%.200s' gets: %s", text,
      error->message);
}

/* Writes random numbers, which go to @numbers too. The word at a random place
 * is @intruder instead, unless that is NULL. */
static gchar *
draw_weights (GRand *rand, GArray *numbers, const gchar *intruder)
{
  static const gchar *const spaces[] = { " ", "  ", "\t", "\n" };
  static const gchar *const commas[] = { ",", ", ", " , " };
  static const gchar *const margins[] = { "", "", " ", "\r\n" };
  static const gchar *const formats[] = { "%.17g", "%.17e", "%.17E" };
  GString *text = g_string_new (PICK (rand, margins));
  gboolean by_commas = g_rand_boolean (rand);
  gint count = g_rand_int_range (rand, 1, 40);
  gint chosen = g_rand_int_range (rand, 0, count);

  for (gint i = 0; i < count; i++) {
    gchar word[G_ASCII_DTOSTR_BUF_SIZE];
    gdouble number = g_rand_boolean (rand)
        ? g_rand_int_range (rand, i == chosen, 4)
        : pow (10, g_rand_double_range (rand, -307, 308));

    if (i > 0)
      g_string_append (
          text, by_commas ? PICK (rand, commas) : PICK (rand, spaces));
    g_ascii_formatd (word, sizeof word, PICK (rand, formats), number);
    g_string_append (text, intruder && i == chosen ? intruder : word);
    g_array_append_val (numbers, number);
  }
  g_string_append (text, PICK (rand, margins));
  return g_string_free (text, FALSE);
}

GST_START_TEST (weights_read_back_in_any_spelling)
{
  FOR_EACH_SEED (seed) {
    g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
    g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (gdouble));
    g_autofree gchar *text = draw_weights (rand, numbers, NULL);
    g_autoptr (GBytes) parsed = gst_cl_weights_parse (text, NULL);
    g_autoptr (GBytes) expected =
        g_bytes_new (numbers->data, numbers->len * sizeof (gdouble));

    fail_unless (parsed && g_bytes_equal (parsed, expected), "'%.200s'", text);
  }
}
GST_END_TEST;

GST_START_TEST (one_bad_word_spoils_the_weights)
{
  static const gchar *const words[][2] = { { "-1", "negative" },
    { "-1e-9", "negative" }, { "nan", "\"nan\"" }, { "inf", "\"inf\"" },
    { "0x10", "\"0x10\"" }, { "1.2.3", "not a number" },
    { "1e", "not a number" }, { ".", "not a number" },
    { "1:2", "not a number" }, { "%s%n", "\"%s%n\"" },
    { "\xff", "not a number" }, { "1e999", "range" }, { "1e-999", "range" },
    { "1,,2", "missing" }, { "0,5 0,25", "decimal comma" },
    { "0,5|0,25", "decimal comma" } };

  FOR_EACH_SEED (seed) {
    g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
    g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (gdouble));
    const gchar *const *word = PICK (rand, words);
    g_autofree gchar *text = draw_weights (rand, numbers, word[0]);

    expect_refusal (gst_cl_weights_parse, text, word[1]);
  }
}
GST_END_TEST;

GST_START_TEST (text_without_weight_or_cells_is_bad)
{
  expect_refusal (gst_cl_weights_parse, "0 0.0 -0 0e5", "zero");
  expect_refusal (gst_cl_weights_parse, " ", "missing");
  expect_refusal (gst_cl_weights_parse, ",1", "missing");
  expect_refusal (gst_cl_weights_parse, "1,,", "missing");
  expect_refusal (gst_cl_weights_parse, "[]", "missing");
  expect_refusal (gst_cl_mask_parse, "00/00", "no cell");
  expect_refusal (gst_cl_mask_parse, " /,;", "no cell");
}
GST_END_TEST;

static void
expect_same (Parser parse, const gchar *clean, const gchar *const *pasted)
{
  g_autoptr (GBytes) expected = parse (clean, NULL);

  for (; *pasted; pasted++) {
    g_autoptr (GBytes) parsed = parse (*pasted, NULL);

    fail_unless (parsed && g_bytes_equal (parsed, expected), "'%s'", *pasted);
  }
}

GST_START_TEST (pasted_text_reads_as_the_clean_text)
{
  static const gchar *const weights[] = { "[1, 2, 5]", "1|2|5", "1, 2, 5,",
    "1\u00a02\u00a05", "1,\u00a02,\u00a05", "(1, 2, 5,)", "{ 1; 2; 5 }",
    "[1. 2. 5.]\n", "\ufeff1\r\n2\r\n5\r\n", NULL };
  static const gchar *const masks[] = { "[[0,1,0],[1,1,1],[0,1,0]]",
    "010\r111\r010", "[[0 1 0]\n [1 1 1]\n [0 1 0]]", "[0 1 0; 1 1 1; 0 1 0]",
    "\ufeff0\u00a01\u00a00/111/010", NULL };

  expect_same (gst_cl_weights_parse, "1 2 5", weights);
  expect_same (gst_cl_mask_parse, "010/111/010", masks);
}
GST_END_TEST;

GST_START_TEST (spacing_alone_can_show_a_masks_rows)
{
  static const gchar *const three_rows[] = { "010,111,010", "010 111 010",
    "[010, 111, 010]\n", "0 1 0, 1 1 1, 0 1 0", "0,1,0 1,1,1 0,1,0",
    "0,1,0, 1,1,1, 0,1,0,", NULL };
  static const gchar *const one_row[] = { "0,1,0", "0 1 0", "[[0, 1, 0]]",
    "0, 1,0", " 010 ", NULL };
  static const gchar *const two_rows[] = { "11 11/11 11", NULL };

  expect_same (gst_cl_mask_parse, "010/111/010", three_rows);
  expect_same (gst_cl_mask_parse, "010", one_row);
  expect_same (gst_cl_mask_parse, "1111/1111", two_rows);
  expect_refusal (gst_cl_mask_parse, "010,111,01", "one length");
}
GST_END_TEST;

/* One more than is allowed. */
#define SIDE (GST_CL_MASK_MAX_SIZE + 1)

typedef struct {
  gint width, height;
  gboolean cells[SIDE][SIDE];
} Grid;

static void
draw_grid (GRand *rand, Grid *grid, gint width, gint height)
{
  gdouble density = g_rand_double (rand);

  *grid = (Grid){ width, height };
  for (gint i = 0; i < width * height; i++)
    grid->cells[i / width][i % width] = g_rand_double (rand) < density;
  grid->cells[g_rand_int_range (rand, 0, height)]
             [g_rand_int_range (rand, 0, width)] = TRUE;
}

/* Appends @extra to one of the rows. */
static gchar *
write_grid (GRand *rand, const Grid *grid, const gchar *extra)
{
  static const gchar *const fillers[] = { "", "", "", " ", ",", ", " };
  static const gchar *const ends[] = { "/", ";", "\n", "\r\n", " / " };
  GString *text = g_string_new (NULL);
  gint chosen = g_rand_int_range (rand, 0, grid->height);
  /* In a lone row, uneven spacing would make rows. */
  const gchar *even = grid->height == 1 ? PICK (rand, fillers) : NULL;

  for (gint y = 0; y < grid->height; y++) {
    g_string_append (text, y > 0 ? PICK (rand, ends) : "");
    for (gint x = 0; x < grid->width; x++)
      g_string_append_printf (
          text, "%d%s", grid->cells[y][x], even ? even : PICK (rand, fillers));
    g_string_append (text, y == chosen ? extra : "");
  }
  return g_string_free (text, FALSE);
}

GST_START_TEST (a_mask_reads_back_in_any_spelling)
{
  FOR_EACH_SEED (seed) {
    g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
    gint width = g_rand_int_range (rand, 1, SIDE);
    gint height = g_rand_int_range (rand, 1, SIDE);
    Grid grid, read = { width, height };

    draw_grid (rand, &grid, width, height);
    g_autofree gchar *text = write_grid (rand, &grid, "");
    g_autoptr (GBytes) mask = gst_cl_mask_parse (text, NULL);
    fail_unless (mask, "seed %u", seed);

    const GstClStroke *runs = g_bytes_get_data (mask, NULL);
    for (gsize i = 0; i < g_bytes_get_size (mask) / sizeof *runs; i++) {
      for (gint x = runs[i].left; x <= runs[i].right; x++)
        read.cells[runs[i].y + height / 2][x + width / 2] = TRUE;
    }
    fail_unless (memcmp (&read, &grid, sizeof grid) == 0, "seed %u", seed);
  }
}
GST_END_TEST;

GST_START_TEST (a_ragged_large_or_strange_mask_is_bad)
{
  FOR_EACH_SEED (seed) {
    g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
    gint some = g_rand_int_range (rand, 2, SIDE - 1);
    const struct {
      gint width, height;
      const gchar *extra, *cause;
    } faults[] = {
      { some, some, "1", "one length" },
      { some, some, "2", "character" },
      { some, some, "\xc3\xa9", "character" },
      { SIDE, some, "", "31x31" },
      { some, SIDE, "", "31x31" },
    }, *fault = &PICK (rand, faults);
    Grid grid;

    draw_grid (rand, &grid, fault->width, fault->height);
    g_autofree gchar *text = write_grid (rand, &grid, fault->extra);
    expect_refusal (gst_cl_mask_parse, text, fault->cause);
  }
}
GST_END_TEST;

GST_START_TEST (damaged_text_keeps_the_parsers_promises)
{
  static const gchar likely[] = "0011  ,,.e-+/;\n%\xff";

  FOR_EACH_SEED (seed) {
    g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
    g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (gdouble));
    Grid grid;

    draw_grid (rand, &grid, g_rand_int_range (rand, 1, SIDE + 1), 3);
    g_autofree gchar *text = seed % 2 ? draw_weights (rand, numbers, NULL)
                                      : write_grid (rand, &grid, "");
    gint length = (gint) strlen (text);

    for (gint i = 0; i < 4; i++) {
      text[g_rand_int_range (rand, 0, length)] = PICK (rand, likely);
      LLVMFuzzerTestOneInput ((const guint8 *) text, length);
    }
  }
}
GST_END_TEST;

/* Whether @element keeps "1" followed by @filler, @length bytes in all. */
static gboolean
takes_text (const gchar *factory, const gchar *property, const gchar *filler,
    gsize length)
{
  g_autoptr (GstElement) element =
      gst_object_ref_sink (gst_element_factory_make (factory, NULL));
  g_autoptr (GString) text = g_string_new ("1");
  g_autofree gchar *kept = NULL;

  while (text->len < length)
    g_string_append (text, filler);
  g_string_truncate (text, length);
  g_object_set (element, property, text->str, NULL);
  g_object_get (element, property, &kept, NULL);
  return g_strcmp0 (kept, text->str) == 0;
}

GST_START_TEST (text_is_taken_up_to_the_length_limit)
{
  fail_unless (takes_text ("clmean", "weights", " 2", MAX_TEXT_BYTES));
  fail_if (takes_text ("clmean", "weights", " 2", MAX_TEXT_BYTES + 1));
  fail_unless (takes_text ("cldilate", "mask", " ", MAX_TEXT_BYTES));
  fail_if (takes_text ("cldilate", "mask", " ", MAX_TEXT_BYTES + 1));
}
GST_END_TEST;

static Suite *
parsers_suite (void)
{
  Suite *suite = suite_create ("parsers");
  TCase *tcase = tcase_create ("parsers");

  suite_add_tcase (suite, tcase);
  tcase_set_timeout (tcase, 120);
  tcase_add_test (tcase, weights_read_back_in_any_spelling);
  tcase_add_test (tcase, one_bad_word_spoils_the_weights);
  tcase_add_test (tcase, text_without_weight_or_cells_is_bad);
  tcase_add_test (tcase, pasted_text_reads_as_the_clean_text);
  tcase_add_test (tcase, spacing_alone_can_show_a_masks_rows);
  tcase_add_test (tcase, a_mask_reads_back_in_any_spelling);
  tcase_add_test (tcase, a_ragged_large_or_strange_mask_is_bad);
  tcase_add_test (tcase, damaged_text_keeps_the_parsers_promises);
  tcase_add_test (tcase, text_is_taken_up_to_the_length_limit);
  return suite;
}

GST_CHECK_MAIN (parsers);
