/* Reads the texts of "region", "region-meta" and "crop".
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclregiontext.h"

#include <string.h>

#define EXAMPLE_OF_ONE "Write x,y,width,height in pixels, such as 10,20,320,240"
#define EXAMPLE EXAMPLE_OF_ONE ";0,0,64,64"

#define set_error(error, ...) \
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, __VA_ARGS__)

#define SPACES " \t\r\n"

/* Returns the pieces of @text that hold more than @trim, without that at their
 * ends. Text that is pasted from a web page has non-breaking spaces. */
static GStrv
split_and_trim (const gchar *text, const gchar *separators, const gchar *trim)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (GString) plain = g_string_new (text);

  g_string_replace (plain, "\u00a0", " ", 0);

  g_auto (GStrv) parts = g_strsplit_set (plain->str, separators, -1);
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
  return split_and_trim (text, ";\r\n[]()", "," SPACES);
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
  gint64 values[G_N_ELEMENTS (names)];

  if (count != G_N_ELEMENTS (names)) {
    set_error (error, "%s needs four numbers split by commas, not %u. %s.",
        name, count, example);
    return FALSE;
  }

  for (guint i = 0; i < count; i++) {
    g_autoptr (GError) cause = NULL;

    if (!g_ascii_string_to_signed (g_strstrip (fields[i]), 10, G_MININT,
            G_MAXINT, &values[i], &cause)) {
      set_error (error, "the %s of %s is %s. %s.", names[i], name,
          cause->code == G_NUMBER_PARSER_ERROR_INVALID ? "not a whole number"
                                                       : "out of range",
          example);
      return FALSE;
    }
    if (i >= 2 && values[i] < 1) {
      set_error (
          error, "the %s of %s is less than 1. %s.", names[i], name, example);
      return FALSE;
    }
  }

  *rectangle = (GstClRectangle){ (gint) values[0], (gint) values[1],
    (gint) values[2], (gint) values[3] };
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
      set_error (error,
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
    set_error (error, "there is no rectangle. " EXAMPLE ".");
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
    set_error (error, "it needs one rectangle, not %u. " EXAMPLE_OF_ONE ".",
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
  g_autofree gchar *folded = gst_cl_label_fold (text);
  /* A label that kept a list's punctuation would silently match nothing. */
  g_auto (GStrv) labels = split_and_trim (folded, ",;\r\n", "[]'\"" SPACES);

  if (!labels[0]) {
    set_error (error,
        "there is no label. Write * for all, or labels such as face,plate.");
    return NULL;
  }
  return g_steal_pointer (&labels);
}
