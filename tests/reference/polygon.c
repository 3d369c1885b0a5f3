/* The pixels of a polygon, each tested on its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "polygon.h"

#include <math.h>
#include <string.h>

/* Counts the edges to the left of a point. One through the point counts too. */
static gboolean
is_inside (const GArray *corners, gdouble x, gdouble y)
{
  const gdouble *all = (const gdouble *) corners->data;
  gint count = 0;

  for (guint i = 0; i < corners->len; i += 2) {
    const gdouble *a = all + i, *b = all + (i + 2) % corners->len;
    const gdouble *upper = a[1] < b[1] ? a : b, *lower = a[1] < b[1] ? b : a;

    count += upper[1] <= y && y < lower[1] &&
        (x - upper[0]) * (lower[1] - upper[1]) >=
            (y - upper[1]) * (lower[0] - upper[0]);
  }
  return count % 2;
}

/* Returns the length of the polygon along that axis. */
static gdouble
find_range (const GArray *corners, guint axis, gint margin, gint size,
    gint *first, gint *last)
{
  gdouble least = G_MAXINT, most = G_MININT;

  for (guint i = axis; i < corners->len; i += 2) {
    least = fmin (least, g_array_index (corners, gdouble, i));
    most = fmax (most, g_array_index (corners, gdouble, i));
  }
  *first = (gint) fmax (floor (least), -margin);
  *last = (gint) fmin (ceil (most), size - 1 + margin);
  return most - least;
}

Region
polygon_find_pixels (
    const GArray *corners, gint margin, const GstVideoInfo *info)
{
  gsize width = info->width, size = width * info->height;
  g_autofree guint8 *inside = g_malloc0 (size);
  g_autofree guint8 *row = g_malloc (width);
  gint left = G_MAXINT, top = G_MAXINT, right = -1, bottom = -1;
  gint first_x, last_x, first_y, last_y;

  gdouble length =
      fmax (find_range (corners, 0, margin, info->width, &first_x, &last_x),
          find_range (corners, 1, margin, info->height, &first_y, &last_y));
  for (gint y = first_y; y <= last_y; y++) {
    memset (row, 0, width);
    for (gint x = first_x; x <= last_x; x++) {
      gint from = MAX (x - margin, 0), to = MIN (x + margin, info->width - 1);

      if (is_inside (corners, x + 0.5, y + 0.5)) {
        memset (row + from, 1, to - from + 1);
        left = MIN (left, from);
        right = MAX (right, to);
        top = MIN (top, MAX (y - margin, 0));
        bottom = MIN (y + margin, info->height - 1);
      }
    }
    for (gint j = MAX (y - margin, 0); j <= MIN (y + margin, bottom); j++) {
      for (gsize x = 0; x < width; x++)
        inside[j * width + x] |= row[x];
    }
  }
  if (right < 0)
    return (Region){ 0 };

  return (Region){ left, top, right - left + 1, bottom - top + 1,
    .extent = MAX (MAX (right - left, bottom - top) + 1,
        (gint64) length + 2 * (gint64) margin),
    .inside = g_bytes_new_take (g_steal_pointer (&inside), size) };
}
