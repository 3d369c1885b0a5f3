/* Maps of the plane that need not be affine.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclbend.h"

#include <math.h>

/* Points on each side of a rectangle whose outline is followed. */
#define OUTLINE_STEPS 16
/* Along each axis of the output, where it is searched. */
#define SEARCH_STEPS 64
#define COVER_STEPS 8
/* In pixels. */
#define SLACK 1e-3

typedef struct {
  GstClPoint first, last;
} Bounds;

#define NO_BOUNDS ((Bounds){ { INFINITY, INFINITY }, { -INFINITY, -INFINITY } })

static void
include (Bounds *bounds, GstClPoint point, GstClPoint margin)
{
  bounds->first.x = MIN (bounds->first.x, point.x - margin.x);
  bounds->first.y = MIN (bounds->first.y, point.y - margin.y);
  bounds->last.x = MAX (bounds->last.x, point.x + margin.x);
  bounds->last.y = MAX (bounds->last.y, point.y + margin.y);
}

static gboolean
holds (const Bounds *bounds, GstClPoint point)
{
  return point.x >= bounds->first.x - SLACK &&
      point.x <= bounds->last.x + SLACK && point.y >= bounds->first.y - SLACK &&
      point.y <= bounds->last.y + SLACK;
}

static Bounds
bounds_of_picture (gint width, gint height)
{
  return (Bounds){ { -0.5, -0.5 }, { width - 0.5, height - 0.5 } };
}

static GstClPoint
point_in (const Bounds *bounds, gdouble across, gdouble down)
{
  return (GstClPoint){ bounds->first.x +
        across * (bounds->last.x - bounds->first.x),
    bounds->first.y + down * (bounds->last.y - bounds->first.y) };
}

/* Goes round clockwise, and is back at the start after 4 * OUTLINE_STEPS. */
static GstClPoint
point_on_outline (const Bounds *bounds, gint step)
{
  gdouble sides = (gdouble) step / OUTLINE_STEPS;

  return point_in (bounds, CLAMP (1.5 - fabs (sides - 1.5), 0, 1),
      CLAMP (1.5 - fabs (sides - 2.5), 0, 1));
}

static gboolean
shows (const GstClBend *bend, GstClPoint to, const Bounds *source)
{
  GstClPoint from;

  return bend->back (bend, to, &from) > 0 && holds (source, from);
}

/* Sets *@image from the outline of @source. FALSE if that does not enclose it,
 * as at the edge of what can be shown, or round a pole. */
static gboolean
follow_outline (const GstClBend *bend, const Bounds *source, Bounds *image)
{
  GstClPoint centre, start = { 0 }, before = { 0 }, point;
  gint n_lost = 0;

  *image = NO_BOUNDS;
  gboolean has_centre =
      bend->forth (bend, point_in (source, 0.5, 0.5), &centre);

  for (gint step = 0; step <= 4 * OUTLINE_STEPS; step++) {
    if (!bend->forth (bend, point_on_outline (source, step), &point)) {
      n_lost++;
      continue;
    }
    if (bend->period > 0 && (step > 0 || has_centre)) {
      point.x -= bend->period *
          round ((point.x - (step > 0 ? before : centre).x) / bend->period);
    }
    start = step == 0 ? point : start;
    before = point;
    include (image, point, (GstClPoint){ 0 });
  }

  /* With all of it lost, either none of @source shows or nothing else does. */
  if (n_lost > 4 * OUTLINE_STEPS && !has_centre) {
    return !shows (
        bend, (GstClPoint){ bend->width / 2.0, bend->height / 2.0 }, source);
  }
  return n_lost == 0 && fabs (before.x - start.x) < 1 && has_centre &&
      holds (image, centre);
}

static Bounds
search_output (const GstClBend *bend, const Bounds *source)
{
  Bounds output = bounds_of_picture (bend->width, bend->height),
         image = NO_BOUNDS;
  GstClPoint spacing = { (gdouble) bend->width / SEARCH_STEPS,
    (gdouble) bend->height / SEARCH_STEPS };
  GstClPoint point;

  for (gint y = 0; y <= SEARCH_STEPS; y++) {
    for (gint x = 0; x <= SEARCH_STEPS; x++) {
      point = point_in (
          &output, (gdouble) x / SEARCH_STEPS, (gdouble) y / SEARCH_STEPS);
      if (shows (bend, point, source))
        include (&image, point, spacing);
    }
  }
  /* What is small can lie between those points. */
  for (gint step = 0; step < 4 * OUTLINE_STEPS; step++) {
    if (bend->forth (bend, point_on_outline (source, step), &point) &&
        holds (&output, point))
      include (&image, point, spacing);
  }
  return image;
}

/* What shrinks to less than a pixel still marks one. */
static gint
cut_to_output (gdouble first, gdouble last, gint size, gint *start)
{
  gdouble from = round (MIN (first, (first + last - 1) / 2) + 0.5);
  gdouble to = MAX (round (last + 0.5), from + 1);

  *start = (gint) CLAMP (from, 0, size);
  return (gint) CLAMP (to, 0, size) - *start;
}

guint
gst_cl_bend_find_boxes (const GstClBend *bend, GstClPoint first,
    GstClPoint last, GstVideoRectangle *boxes)
{
  Bounds source = { first, last }, image;
  gboolean is_enclosed = follow_outline (bend, &source, &image);
  gdouble period = is_enclosed ? bend->period : 0;
  gint turns = period > 0;
  guint count = 0;

  if (!is_enclosed)
    image = search_output (bend, &source);
  if (image.first.x > image.last.x)
    return 0;

  for (gint turn = -turns; turn <= turns && count < GST_CL_MAX_BOXES; turn++) {
    GstVideoRectangle *box = &boxes[count];

    box->w = cut_to_output (image.first.x + turn * period,
        image.last.x + turn * period, bend->width, &box->x);
    box->h = cut_to_output (image.first.y, image.last.y, bend->height, &box->y);
    count += box->w > 0 && box->h > 0;
  }
  return count;
}

gboolean
gst_cl_bend_is_covered (const GstClBend *bend, gint width, gint height)
{
  Bounds input = bounds_of_picture (width, height);
  Bounds centres = { { 0, 0 }, { bend->width - 1, bend->height - 1 } };

  for (gint y = 0; y <= COVER_STEPS; y++) {
    for (gint x = 0; x <= COVER_STEPS; x++) {
      if (!shows (bend,
              point_in (&centres, (gdouble) x / COVER_STEPS,
                  (gdouble) y / COVER_STEPS),
              &input))
        return FALSE;
    }
  }
  return TRUE;
}
