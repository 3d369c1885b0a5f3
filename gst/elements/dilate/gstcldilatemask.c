/* The cells of a morphological mask, as strokes along its rows.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldilatemask.h"

#include <string.h>

#define EXAMPLE "Write rows of 0 and 1, such as 010/111/010."

#define ROW_ENDS "/;]\r\n"
#define FILLERS ",[ \t\v\f"

#define set_error(error, ...) \
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, __VA_ARGS__)

typedef struct {
  gint width, height;
  gboolean cells[GST_CL_MASK_MAX_SIZE][GST_CL_MASK_MAX_SIZE];
} Grid;

/* Adds the row in the @length bytes at @text, unless it is blank. */
static gboolean
read_row (Grid *grid, const gchar *text, gsize length, GError **error)
{
  gint width = 0;

  for (const gchar *c = text; c < text + length; c++) {
    if (strchr (FILLERS, *c))
      continue;
    if (*c != '0' && *c != '1') {
      set_error (error, "row %d has a character other than 0 and 1. " EXAMPLE,
          grid->height + 1);
      return FALSE;
    }
    if (MAX (width, grid->height) == GST_CL_MASK_MAX_SIZE) {
      set_error (error,
          "it is larger than %dx%d. Use \"shape\" or \"iterations\" to reach "
          "further.",
          GST_CL_MASK_MAX_SIZE, GST_CL_MASK_MAX_SIZE);
      return FALSE;
    }
    grid->cells[grid->height][width++] = *c == '1';
  }

  if (width == 0)
    return TRUE;
  if (grid->height > 0 && width != grid->width) {
    set_error (error,
        "row %d has %d cells, but the first has %d. Give all rows one length.",
        grid->height + 1, width, grid->width);
    return FALSE;
  }
  grid->width = width;
  grid->height++;
  return TRUE;
}

static void
add_cell (GByteArray *strokes, gint x, gint y)
{
  GstClStroke *last = strokes->len > 0
      ? (GstClStroke *) (strokes->data + strokes->len) - 1
      : NULL;
  GstClStroke stroke = { y, x, x };

  if (last && last->y == y && last->right == x - 1)
    last->right = x;
  else
    g_byte_array_append (strokes, (const guint8 *) &stroke, sizeof stroke);
}

static gboolean
all_have_one_length (GStrv rows)
{
  for (GStrv row = rows; *row; row++) {
    if (strlen (*row) != strlen (*rows))
      return FALSE;
  }
  return TRUE;
}

/* A mask on one line can show its rows by spacing alone: 010,111,010 or
 * 0 1 0, 1 1 1, 0 1 0. Returns it with their ends marked, or else NULL. */
static gchar *
mark_rows (const gchar *text)
{
  const gchar *first = text + strspn (text, FILLERS ROW_ENDS);
  const gchar *end = first + strspn (first, FILLERS "01");
  g_autoptr (GString) marked = g_string_new (NULL);

  if (end[strspn (end, FILLERS ROW_ENDS)] != '\0')
    return NULL;

  /* The spacing within a row is none if any cells adjoin, and else the first.
   */
  gboolean cells_adjoin =
      g_regex_match_simple ("[01]{2}", text, G_REGEX_RAW, 0);
  gsize usual = cells_adjoin || first == end ? 0 : strspn (first + 1, FILLERS);

  for (const gchar *cell = first; cell < end;) {
    gsize gap = strspn (cell + 1, FILLERS);

    g_string_append_c (marked, *cell);
    if (cell + 1 + gap < end &&
        (gap != usual || memcmp (cell + 1, first + 1, gap) != 0))
      g_string_append_c (marked, '/');
    cell += 1 + gap;
  }

  g_auto (GStrv) rows = g_strsplit (marked->str, "/", -1);
  return cells_adjoin || all_have_one_length (rows) ? g_strdup (marked->str)
                                                    : NULL;
}

GBytes *
gst_cl_mask_parse (const gchar *text, GError **error)
{
  g_autoptr (GByteArray) strokes = g_byte_array_new ();
  g_autoptr (GString) plain = g_string_new (text);
  Grid grid = { 0 };

  /* Text that is pasted from a web page or a file can have these. */
  g_string_replace (plain, "\u00a0", " ", 0);
  g_string_replace (plain, "\ufeff", " ", 0);

  g_autofree gchar *marked = mark_rows (plain->str);
  for (text = marked ? marked : plain->str; *text;) {
    gsize length = strcspn (text, ROW_ENDS);

    if (!read_row (&grid, text, length, error))
      return NULL;
    text += length + (text[length] != '\0');
  }

  for (gint j = 0; j < grid.height; j++) {
    for (gint i = 0; i < grid.width; i++) {
      if (grid.cells[j][i])
        add_cell (strokes, i - grid.width / 2, j - grid.height / 2);
    }
  }
  if (strokes->len == 0) {
    set_error (error, "no cell is 1. " EXAMPLE);
    return NULL;
  }
  return g_byte_array_free_to_bytes (g_steal_pointer (&strokes));
}

GBytes *
gst_cl_mask_new_ellipse (gint width, gint height)
{
  GByteArray *strokes = g_byte_array_new ();
  gint64 area = (gint64) width * height;

  for (gint j = 0; j < height; j++) {
    gint64 down = (gint64) (2 * j + 1 - height) * width;

    /* The first cell inside gives the last one too, by symmetry. */
    for (gint i = 0; 2 * i < width; i++) {
      gint64 across = (gint64) (2 * i + 1 - width) * height;
      GstClStroke stroke = { j - height / 2, i - width / 2,
        width - 1 - i - width / 2 };

      if (across * across + down * down <= area * area) {
        g_byte_array_append (strokes, (const guint8 *) &stroke, sizeof stroke);
        break;
      }
    }
  }
  return g_byte_array_free_to_bytes (strokes);
}

gboolean
gst_cl_mask_is_rectangle (GBytes *mask, GstClExtent *extent)
{
  const GstClStroke *strokes = g_bytes_get_data (mask, NULL);
  gint count = (gint) (g_bytes_get_size (mask) / sizeof *strokes);

  for (gint i = 1; i < count; i++) {
    if (strokes[i].y != strokes->y + i || strokes[i].left != strokes->left ||
        strokes[i].right != strokes->right)
      return FALSE;
  }

  *extent = (GstClExtent){ strokes->left, strokes->right, strokes->y,
    strokes[count - 1].y };
  return MAX (extent->left, extent->top) <= 0 &&
      MIN (extent->right, extent->bottom) >= 0;
}
