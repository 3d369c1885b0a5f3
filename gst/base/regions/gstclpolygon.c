/* Finds the pixels of a polygon.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclpolygon.h"

#include <math.h>
#include <string.h>

typedef struct {
  const GstClPoint *points;
  guint n_points;
  gint margin;
  /* Of the pixels that may be inside, as far as they can reach the picture. */
  gint left, top, right, bottom;
  /* The picture's columns that they do reach. */
  gint first, end;
  /* From @left on: whether a row goes in or out there. */
  guint8 *flips;
  /* From @first on: the row before which each column is covered. */
  gint *ends;
} Scan;

/* The first pixel whose centre is not before @position. */
static gint
pixel_from (gdouble position, gint least, gint most)
{
  return (gint) CLAMP (ceil (position - 0.5), least, most);
}

void
gst_cl_polygon_get_bounds (
    const GstClPoint *points, guint n_points, GstClPoint *low, GstClPoint *high)
{
  *low = *high = points[0];
  for (const GstClPoint *point = points; point < points + n_points; point++) {
    *low = (GstClPoint){ MIN (low->x, point->x), MIN (low->y, point->y) };
    *high = (GstClPoint){ MAX (high->x, point->x), MAX (high->y, point->y) };
  }
}

static void
find_bounds (Scan *self, const GstVideoInfo *info)
{
  gint margin = self->margin;
  GstClPoint low, high;

  gst_cl_polygon_get_bounds (self->points, self->n_points, &low, &high);
  self->left = pixel_from (low.x, -margin, info->width + margin);
  self->right = pixel_from (high.x, -margin, info->width + margin);
  self->top = pixel_from (low.y, -margin, info->height + margin);
  self->bottom = pixel_from (high.y, -margin, info->height + margin);
  self->first = CLAMP (self->left - margin, 0, info->width);
  self->end = CLAMP (self->right + margin, 0, info->width);
}

/* Returns the next column from @x on where the row flips, and clears that. */
static gint
take_flip (const Scan *self, gint x)
{
  guint8 *flip = memchr (self->flips + (x - self->left), 1, self->right - x);

  if (!flip)
    return self->right;
  *flip = 0;
  return self->left + (gint) (flip - self->flips);
}

static void
cover_row (const Scan *self, gint y)
{
  GstClPoint from = self->points[self->n_points - 1];
  gdouble centre = y + 0.5;

  for (guint i = 0; i < self->n_points; from = self->points[i++]) {
    GstClPoint to = self->points[i];

    if ((from.y <= centre) != (to.y <= centre)) {
      gdouble x =
          from.x + (centre - from.y) * (to.x - from.x) / (to.y - from.y);

      self->flips[pixel_from (x, self->left, self->right) - self->left] ^= 1;
    }
  }

  for (gint x = self->first, out = self->left, in;
       (in = take_flip (self, out)) < self->right;) {
    out = take_flip (self, in);
    for (x = MAX (x, in - self->margin);
         x < MIN (out + self->margin, self->end); x++)
      self->ends[x - self->first] = y + self->margin + 1;
  }
}

static void
append_row (GArray *pieces, const Scan *self, gint y)
{
  for (gint x = self->first; x < self->end; x++) {
    GstVideoRectangle piece = { x, y, 0, 1 };

    while (x < self->end && self->ends[x - self->first] > y)
      x++;
    piece.w = x - piece.x;
    if (piece.w > 0)
      g_array_append_val (pieces, piece);
  }
}

/* If the pieces from @row on repeat those from @above, it makes those taller.
 */
static gboolean
join_rows (GArray *pieces, guint above, guint row)
{
  GstVideoRectangle *all = (GstVideoRectangle *) pieces->data;

  if (pieces->len - row != row - above)
    return FALSE;
  for (guint i = 0; i < row - above; i++) {
    if (all[above + i].x != all[row + i].x ||
        all[above + i].w != all[row + i].w)
      return FALSE;
  }
  for (guint i = above; i < row; i++)
    all[i].h++;
  g_array_set_size (pieces, row);
  return TRUE;
}

GArray *
gst_cl_polygon_fill (const GstClPoint *points, guint n_points, gint margin,
    const GstVideoInfo *info)
{
  GArray *pieces = g_array_new (FALSE, FALSE, sizeof (GstVideoRectangle));
  Scan scan = { points, n_points, margin };
  guint above = 0;

  find_bounds (&scan, info);
  g_autofree guint8 *flips = g_malloc0 (scan.right - scan.left + 1);
  g_autofree gint *ends = g_new0 (gint, scan.end - scan.first);
  scan.flips = flips;
  scan.ends = ends;

  for (gint y = MAX (scan.top - margin, 0), next = scan.top;
       y < MIN (scan.bottom + margin, info->height); y++) {
    guint row = pieces->len;

    for (; next <= y + margin && next < scan.bottom; next++)
      cover_row (&scan, next);
    append_row (pieces, &scan, y);
    if (!join_rows (pieces, above, row))
      above = row;
  }
  return pieces;
}
