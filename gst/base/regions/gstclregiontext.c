/* Reads the texts of "region", "region-meta" and "crop".
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclregiontext.h"

#include <math.h>
#include <string.h>

#define EXAMPLE_OF_ONE "Write x,y,width,height in pixels, such as 10,20,320,240"
#define EXAMPLE EXAMPLE_OF_ONE ";0,0,50%,25%"

#define SPACES " \t\r\n"
#define PER_CENT 100
/* In pixels. Arithmetic takes a whole number no further from itself. */
#define SLACK 1e-6

gdouble
gst_cl_measure_to_pixels (GstClMeasure measure, GstClSide side)
{
  if (!measure.per && side.now == side.meant)
    return measure.value;
  return measure.value * side.now / (measure.per ? measure.per : side.meant);
}

static void
find_edges (GstClMeasure start, GstClMeasure length, GstClSide side,
    gint64 *first, gint64 *end)
{
  gdouble from = gst_cl_measure_to_pixels (start, side);
  gdouble to = from + gst_cl_measure_to_pixels (length, side);

  *first = (gint64) floor (from + SLACK);
  *end = MAX ((gint64) ceil (to - SLACK), *first + 1);
}

GstClEdges
gst_cl_rectangle_to_pixels (
    const GstClRectangle *rectangle, GstClSide width, GstClSide height)
{
  GstClEdges edges;

  find_edges (rectangle->x, rectangle->width, width, &edges.left, &edges.right);
  find_edges (
      rectangle->y, rectangle->height, height, &edges.top, &edges.bottom);
  return edges;
}

gchar *
gst_cl_tidy_numbers (const gchar *text)
{
  g_autoptr (GRegex) wrapping = g_regex_new (
      "\\b(?:np\\.|numpy\\.)?array\\b|\\b(?:np|numpy)\\.float\\d++(?=\\(\\[)|"
      "\\bdtype=[\\w.]+|"
      "\\bnp\\.\\w+\\(([^][()]*)\\)|(?<=[\\d.]) +(?=%)",
      G_REGEX_RAW, 0, NULL);
  g_autoptr (GString) plain = g_string_new (text);

  g_string_replace (plain, "\u00a0", " ", 0);
  return g_regex_replace (wrapping, plain->str, -1, 0, "\\1", 0, NULL);
}

const gchar *
gst_cl_measure_parse (const gchar *word, GstClMeasure *measure)
{
  gchar *end;

  measure->value = g_ascii_strtod (word, &end);
  measure->per = *end == '%' ? PER_CENT : 0;
  if (end == word || end != word + strspn (word, "0123456789+-.eE") ||
      end[measure->per != 0] != '\0')
    return "not a number";
  return measure->value < G_MININT || measure->value > G_MAXINT ? "out of range"
                                                                : NULL;
}

/* Returns the pieces of @text that hold more than @trim, without that at their
 * ends. */
static GStrv
split_and_trim (const gchar *text, const gchar *separators, const gchar *trim)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) parts = g_strsplit_set (text, separators, -1);

  for (gchar **part = parts; *part; part++) {
    gchar *start = *part + strspn (*part, trim), *end = strchr (start, '\0');

    while (end > start && strchr (trim, end[-1]))
      *--end = '\0';
    if (*start)
      g_strv_builder_add (builder, start);
  }
  return g_strv_builder_end (builder);
}

static GStrv
split_rectangles (const gchar *text)
{
  g_autofree gchar *tidy = gst_cl_tidy_numbers (text);

  return split_and_trim (tidy, ";\r\n[]()", "," SPACES);
}

/* @name and @example are for the error. */
static gboolean
read_rectangle (const gchar *text, const gchar *name, const gchar *example,
    GstClRectangle *rectangle, GError **error)
{
  static const gchar *const names[] = { "x", "y", "width", "height" };
  /* Never both, or 1 000 could pass for two numbers. */
  g_auto (GStrv) fields = strchr (text, ',')
      ? g_strsplit (text, ",", -1)
      : split_and_trim (text, SPACES, "");
  guint count = g_strv_length (fields);
  GstClMeasure values[G_N_ELEMENTS (names)];
  gboolean may_be_shares = strchr (text, '.') != NULL;

  if (count != G_N_ELEMENTS (names)) {
    gst_cl_set_text_error (error,
        "%s needs four numbers split by commas, not %u. %s.", name, count,
        example);
    return FALSE;
  }

  for (guint i = 0; i < count; i++) {
    const gchar *fault =
        gst_cl_measure_parse (g_strstrip (fields[i]), &values[i]);

    if (!fault && i >= 2 && values[i].value <= 0)
      fault = "not above 0";
    if (fault) {
      gst_cl_set_text_error (
          error, "the %s of %s is %s. %s.", names[i], name, fault, example);
      return FALSE;
    }
    may_be_shares &= !values[i].per && fabs (values[i].value) < 2;
  }
  if (may_be_shares) {
    gst_cl_set_text_error (error,
        "%s looks like shares of the picture, which need a %%. %s.", name,
        example);
    return FALSE;
  }

  *rectangle = (GstClRectangle){ values[0], values[1], values[2], values[3] };
  return TRUE;
}

GArray *
gst_cl_rectangles_parse (const gchar *text, GError **error)
{
  g_autoptr (GArray) rectangles =
      g_array_new (FALSE, FALSE, sizeof (GstClRectangle));
  g_auto (GStrv) parts = split_rectangles (text);

  for (gchar **part = parts; *part; part++) {
    g_autofree gchar *name =
        g_strdup_printf ("rectangle %u", rectangles->len + 1);
    GstClRectangle rectangle;

    if (rectangles->len == GST_CL_MAX_RECTANGLES) {
      gst_cl_set_text_error (error,
          "there are more than %d rectangles. Attach them to the frames as "
          "metas, and set \"region-meta\".",
          GST_CL_MAX_RECTANGLES);
      return NULL;
    }
    if (!read_rectangle (*part, name, EXAMPLE, &rectangle, error))
      return NULL;
    g_array_append_val (rectangles, rectangle);
  }
  if (rectangles->len == 0) {
    gst_cl_set_text_error (error, "there is no rectangle. %s.", EXAMPLE);
    return NULL;
  }
  return g_steal_pointer (&rectangles);
}

gboolean
gst_cl_rectangle_parse (
    const gchar *text, GstClRectangle *rectangle, GError **error)
{
  g_auto (GStrv) parts = split_rectangles (text);

  if (g_strv_length (parts) != 1) {
    gst_cl_set_text_error (error,
        "it needs one rectangle, not %u. " EXAMPLE_OF_ONE ".",
        g_strv_length (parts));
    return FALSE;
  }
  return read_rectangle (
      parts[0], "the rectangle", EXAMPLE_OF_ONE, rectangle, error);
}

gchar *
gst_cl_label_fold (const gchar *label)
{
  g_autofree gchar *valid = g_utf8_make_valid (label, -1);
  g_autofree gchar *folded = g_utf8_casefold (valid, -1);

  return g_utf8_normalize (folded, -1, G_NORMALIZE_DEFAULT);
}

GStrv
gst_cl_labels_parse (const gchar *text, GError **error)
{
  g_autoptr (GRegex) tuple =
      g_regex_new ("^\\s*+(?:array)?[({](.*?)(?:, dtype=[^,]*)?[)}]\\s*+$",
          G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GRegex) gap = g_regex_new (
      "['\"] ++['\"]|[\u201c\u201d\u2018]|\u2019(?!\\w)", 0, 0, NULL);
  g_autofree gchar *folded = gst_cl_label_fold (text);
  g_autoptr (GString) plain = g_string_new (folded);

  /* A label that kept a list's punctuation would silently match nothing. */
  g_string_replace (plain, "\u00a0", " ", 0);
  g_autofree gchar *bare =
      g_regex_replace (tuple, plain->str, -1, 0, "\\1", 0, NULL);
  g_autofree gchar *listed =
      g_regex_replace_literal (gap, bare ? bare : "", -1, 0, ",", 0, NULL);
  g_auto (GStrv) labels = split_and_trim (listed, ",;\r\n", "[]'\"" SPACES);

  if (!labels[0]) {
    gst_cl_set_text_error (error,
        "there is no label. Write * for all, or labels such as face,plate.");
    return NULL;
  }
  return g_steal_pointer (&labels);
}
