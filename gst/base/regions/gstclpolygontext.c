/* Reads the text of "region-polygon".
 *
 * A polygon ends at a semicolon or an empty line. It also ends with a bracket
 * that holds more than one point, which covers the ways in which programs print
 * one polygon or several.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclpolygontext.h"

#include <math.h>
#include <string.h>

#define EXAMPLE "Write x,y,x,y,... such as 10,20,300,20,150,240"
#define SPACES " \t\r"
#define MARKS SPACES "\n,;[]()"
#define MAX_DEPTH 16

typedef struct {
  GPtrArray *polygons;
  /* Those of no polygon yet, and how many the text has had in all. */
  GArray *numbers;
  guint total;
  /* Where the line and each open bracket start in @numbers. */
  guint starts[MAX_DEPTH + 1], depth;
  /* The last character that was no space. */
  gchar last;
  /* Whether the last line had several points, and no comma at its end. */
  gboolean may_have_ended;
  GError **error;
} Reader;

static gboolean
refuse (const Reader *self, const gchar *fault)
{
  gst_cl_set_text_error (self->error, "polygon %u %s. %s.",
      self->polygons->len + 1, fault, EXAMPLE);
  return FALSE;
}

static gboolean
has_area (const GstClMeasure *numbers, guint count)
{
  gboolean varies[2] = { FALSE, FALSE };

  for (guint i = 2; i < count; i++) {
    varies[i % 2] |= numbers[i].value != numbers[i % 2].value ||
        (numbers[i].per != numbers[i % 2].per && numbers[i].value != 0);
  }
  return varies[0] && varies[1];
}

/* Numbers that all lie in 0 to 1 are shares. Returns FALSE if they nearly do,
 * since as pixels they would then cover next to nothing. */
static gboolean
find_shares (GstClMeasure *numbers, guint count)
{
  gboolean has_fractions = FALSE;
  gdouble furthest = 0;

  for (guint i = 0; i < count; i++) {
    if (numbers[i].per)
      return TRUE;
    furthest = MAX (furthest, fabs (numbers[i].value - 0.5));
    has_fractions |= numbers[i].value != floor (numbers[i].value);
  }
  for (guint i = 0; furthest <= 0.5 && i < count; i++)
    numbers[i].per = 1;
  return furthest <= 0.5 || furthest >= 1.5 || !has_fractions;
}

static gboolean
end_polygon (Reader *self)
{
  GstClMeasure *numbers = (GstClMeasure *) self->numbers->data;
  guint count = self->numbers->len;

  if (count == 0)
    return TRUE;
  if (self->polygons->len == GST_CL_MAX_POLYGONS) {
    gst_cl_set_text_error (self->error,
        "there are more than %d polygons. Join some.", GST_CL_MAX_POLYGONS);
    return FALSE;
  }
  if (count % 2)
    return refuse (self, "has an x without its y");
  if (count < 6)
    return refuse (self, "needs three points or more");
  if (!has_area (numbers, count))
    return refuse (self, "is only a line, or has decimal commas");
  if (!find_shares (numbers, count))
    return refuse (self, "looks like shares beyond 0 to 1, which need a %");

  g_ptr_array_add (self->polygons, g_array_copy (self->numbers));
  g_array_set_size (self->numbers, 0);
  memset (self->starts, 0, sizeof self->starts);
  return TRUE;
}

static gboolean
close_bracket (Reader *self)
{
  guint count = self->numbers->len - self->starts[self->depth--];

  return count <= 2 || end_polygon (self);
}

static gboolean
read_mark (Reader *self, gchar mark)
{
  switch (mark) {
    case '[':
    case '(':
      if (self->depth == MAX_DEPTH)
        return refuse (self, "has too many brackets");
      self->starts[++self->depth] = self->numbers->len;
      return TRUE;
    case ']':
    case ')':
      if (self->depth == 0)
        return refuse (self, "closes a bracket that is not open");
      return close_bracket (self);
    case ',':
      return self->last != ',' || refuse (self, "lacks a number");
    case ';':
      return end_polygon (self);
    default:
      if (self->depth > 0)
        return TRUE;
      self->may_have_ended =
          self->last != ',' && self->numbers->len - self->starts[0] > 2;
      self->starts[0] = self->numbers->len;
      return self->last != '\n' || end_polygon (self);
  }
}

static gboolean
read_number (Reader *self, const gchar *text, gsize length)
{
  g_autofree gchar *word = g_strndup (text, length);
  GstClMeasure number;
  const gchar *fault = gst_cl_measure_parse (word, &number);

  if (self->last == '\n' && self->may_have_ended)
    return refuse (
        self, "may go on in the next line; end the line with , or ;");
  if (fault) {
    g_autofree gchar *place = g_strdup_printf ("has a point %u whose %s is %s",
        self->numbers->len / 2 + 1, self->numbers->len % 2 ? "y" : "x", fault);

    return refuse (self, place);
  }
  if (++self->total > 2 * GST_CL_MAX_POLYGON_POINTS) {
    gst_cl_set_text_error (self->error,
        "there are more than %d points. Simplify the polygons.",
        GST_CL_MAX_POLYGON_POINTS);
    return FALSE;
  }
  g_array_append_val (self->numbers, number);
  return TRUE;
}

GPtrArray *
gst_cl_polygons_parse (const gchar *text, GError **error)
{
  g_autoptr (GPtrArray) polygons =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autoptr (GArray) numbers =
      g_array_new (FALSE, FALSE, sizeof (GstClMeasure));
  g_autofree gchar *tidy = gst_cl_tidy_numbers (text);
  Reader reader = { polygons, numbers, .error = error };

  for (const gchar *at = tidy; *(at += strspn (at, SPACES));) {
    gsize length = strcspn (at, MARKS);

    if (length ? !read_number (&reader, at, length) : !read_mark (&reader, *at))
      return NULL;
    reader.last = *at;
    at += MAX (length, 1);
  }

  /* The rest of the text may have been cut off. */
  if (reader.depth > 0) {
    gst_cl_set_text_error (error, "a bracket is not closed. %s.", EXAMPLE);
    return NULL;
  }
  if (!end_polygon (&reader))
    return NULL;
  if (polygons->len == 0) {
    gst_cl_set_text_error (error, "there is no polygon. %s.", EXAMPLE);
    return NULL;
  }
  return g_steal_pointer (&polygons);
}
