/* Reads clmean's "weights". Needs only GLib.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeanweights.h"

#include <errno.h>
#include <string.h>

#define SPACES " \t\r\n"
#define MARKS ",|;"
#define MAX_QUOTED 24

static gboolean
refuse (GError **error, const gchar *cause)
{
  g_set_error_literal (
      error, G_NUMBER_PARSER_ERROR, G_NUMBER_PARSER_ERROR_INVALID, cause);
  return FALSE;
}

static gboolean
refuse_word (
    GError **error, const gchar *word, gsize length, const gchar *cause)
{
  g_autofree gchar *start = g_strndup (word, MIN (length, MAX_QUOTED));
  g_autofree gchar *printable = g_strescape (start, NULL);
  g_autofree gchar *message = g_strdup_printf (
      "\"%s%s\" %s", printable, length > MAX_QUOTED ? "..." : "", cause);

  return refuse (error, message);
}

static gboolean
parse_number (const gchar *word, gsize length, gdouble *number, GError **error)
{
  gchar *end;

  if (length == 0)
    return refuse (error, "a number is missing. Write numbers such as 1 2 1.");

  *number = g_ascii_strtod (word, &end);
  gboolean out_of_range = errno == ERANGE;

  /* strtod also takes "inf", "nan" and hexadecimal. */
  if (end != word + length || strspn (word, "0123456789.eE+-") != length) {
    return refuse_word (error, word, length,
        "is not a number. Write numbers such as 1 0.5 2e-3.");
  }
  if (*number < 0)
    return refuse_word (error, word, length, "is negative. Use 0 or more.");
  if (out_of_range) {
    return refuse_word (error, word, length,
        "is out of range. Use 0, or numbers from 1e-307 to 1e308.");
  }
  return TRUE;
}

static const gchar *
name_separator (gchar separator)
{
  static const gchar *const names[] = { "commas", "bars", "semicolons",
    "spaces" };

  return names[strcspn (MARKS, (const gchar[]){ separator, 0 })];
}

static gboolean
parse_list (const gchar *text, GArray *numbers, GError **error)
{
  gboolean any_weight = FALSE;
  gchar separator = 0, other = 0;

  for (;;) {
    gdouble number;

    text += strspn (text, SPACES);
    gsize length = strcspn (text, MARKS SPACES);
    if (!parse_number (text, length, &number, error))
      return FALSE;

    g_array_append_val (numbers, number);
    any_weight |= number > 0;
    text += length;
    text += strspn (text, SPACES);

    gchar next = *text && strchr (MARKS, *text) ? *text++ : ' ';
    if (!text[strspn (text, SPACES)])
      break;

    if (separator && next != separator)
      other = next;
    else
      separator = next;
  }

  if (other) {
    g_autofree gchar *message = g_strdup_printf (
        "both %s and %s split the numbers. Use one of the two, and a point "
        "instead of a decimal comma, as in 0.5 0.25.",
        name_separator (MAX (separator, other)),
        name_separator (MIN (separator, other)));

    return refuse (error, message);
  }
  return any_weight || refuse (error, "all are zero. Make one positive.");
}

/* Lists are pasted from programs in brackets, and from web pages with
 * non-breaking spaces. */
static gchar *
unwrap (const gchar *text)
{
  static const gchar *const pairs[] = { "[]", "()", "{}" };
  GString *plain = g_string_new (text);

  g_string_replace (plain, "\u00a0", " ", 0);
  g_string_replace (plain, "\ufeff", " ", 0);

  gchar *list = g_strstrip (g_string_free (plain, FALSE));
  gchar *end = strchr (list, '\0');
  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++) {
    if (*list == pairs[i][0] && end[-1] == pairs[i][1])
      *list = end[-1] = ' ';
  }
  return list;
}

GBytes *
gst_cl_weights_parse (const gchar *text, GError **error)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (gdouble));
  g_autofree gchar *list = unwrap (text);

  return parse_list (list, numbers, error)
      ? g_bytes_new (numbers->data, numbers->len * sizeof (gdouble))
      : NULL;
}

gint
gst_cl_weights_count (GBytes *weights)
{
  return weights ? (gint) (g_bytes_get_size (weights) / sizeof (gdouble)) : 0;
}

gdouble
gst_cl_weights_at (GBytes *weights, gint position, gint length)
{
  if (!weights)
    return 1;

  const gdouble *values = g_bytes_get_data (weights, NULL);
  return values[(gint64) position * gst_cl_weights_count (weights) / length];
}

gboolean
gst_cl_weights_normalize (gdouble *values, gint count)
{
  gdouble largest = 0, sum = 0;

  for (gint i = 0; i < count; i++)
    largest = MAX (largest, values[i]);
  if (largest == 0)
    return FALSE;

  /* In two steps, because the plain sum could overflow. */
  for (gint i = 0; i < count; i++)
    sum += values[i] / largest;
  for (gint i = 0; i < count; i++)
    values[i] = values[i] / largest / sum;
  return TRUE;
}
