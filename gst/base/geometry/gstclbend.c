/* Maps of the plane that need not be affine.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclbend.h"

#include <math.h>

/* Round a rectangle. Most strides are the longest, and near a pole shorter. */
#define OUTLINE_STEPS 4096
#define LONGEST_STRIDE 64
/* In pixels of the output. */
#define LEAP 24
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

/* Goes round clockwise, and is back at the start after OUTLINE_STEPS. */
static GstClPoint
point_on_outline (const Bounds *bounds, gint step)
{
  gdouble sides = 4.0 * step / OUTLINE_STEPS;

  return point_in (bounds, CLAMP (1.5 - fabs (sides - 1.5), 0, 1),
      CLAMP (1.5 - fabs (sides - 2.5), 0, 1));
}

static gboolean
shows (const GstClBend *bend, GstClPoint to, const Bounds *source)
{
  GstClPoint from;

  return bend->back (bend, to, &from) > 0 && holds (source, from);
}

/* Far outside the output, only a longer one matters. */
static gboolean
is_leap (const GstClBend *bend, GstClPoint from, GstClPoint to)
{
  gdouble beside = bend->period > 0 ? 0 : MAX (-to.x, to.x - bend->width);
  gdouble outside = MAX (beside, MAX (-to.y, to.y - bend->height));

  return hypot (to.x - from.x, to.y - from.y) > LEAP + MAX (outside, 0) / 2;
}

/* Sets *@image from the outline of @source, and says how all of that lands. It
 * is no guide at the edge of what can be shown, or round a pole. */
static GstClLanding
follow_outline (const GstClBend *bend, const Bounds *source, Bounds *image)
{
  GstClPoint centre, start = { 0 }, point;
  GstClLanding landing =
      bend->forth (bend, point_in (source, 0.5, 0.5), &centre);
  GstClPoint before = centre,
             middle = { bend->width / 2.0, bend->height / 2.0 };

  *image = NO_BOUNDS;
  for (gint step = 0, stride = 0; step + stride <= OUTLINE_STEPS;) {
    if (bend->forth (bend, point_on_outline (source, step + stride), &point) !=
        landing)
      return GST_CL_LANDS_ROUGHLY;
    if (bend->period > 0)
      point.x = before.x + remainder (point.x - before.x, bend->period);
    if (stride > 1 && landing == GST_CL_LANDS_THERE &&
        is_leap (bend, before, point)) {
      stride /= 2;
      continue;
    }

    start = stride == 0 ? point : start;
    before = point;
    include (image, point, (GstClPoint){ 0 });
    step += stride;
    /* The longest that meets each corner. */
    stride = step % LONGEST_STRIDE ? step & -step : LONGEST_STRIDE;
  }

  /* The output may also lie wholly inside that outline. */
  if (landing == GST_CL_LANDS_NOWHERE)
    return shows (bend, middle, source) ? GST_CL_LANDS_ROUGHLY : landing;
  return fabs (before.x - start.x) < 1 && holds (image, centre)
      ? landing
      : GST_CL_LANDS_ROUGHLY;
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
  Bounds around = *source;
  include (&around, source->first, (GstClPoint){ 1, 1 });
  include (&around, source->last, (GstClPoint){ 1, 1 });
  for (gint step = 0; step < OUTLINE_STEPS; step += LONGEST_STRIDE / 4) {
    if (bend->forth (bend, point_on_outline (source, step), &point) !=
            GST_CL_LANDS_NOWHERE &&
        holds (&output, point) && shows (bend, point, &around))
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
  GstClLanding landing = follow_outline (bend, &source, &image);
  gdouble period = landing == GST_CL_LANDS_THERE ? bend->period : 0;
  gint turns = period > 0;
  guint count = 0;

  if (landing == GST_CL_LANDS_ROUGHLY)
    image = search_output (bend, &source);
  if (landing == GST_CL_LANDS_NOWHERE || image.first.x > image.last.x)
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

  for (gint y = 0; y <= COVER_STEPS; y++) {
    for (gint x = 0; x <= COVER_STEPS; x++) {
      GstClPoint pixel = { round ((bend->width - 1.0) * x / COVER_STEPS),
        round ((bend->height - 1.0) * y / COVER_STEPS) };

      if (!shows (bend, pixel, &input))
        return FALSE;
    }
  }
  return TRUE;
}

static gdouble
affine_back (const GstClBend *bend, GstClPoint to, GstClPoint *from)
{
  *from = gst_cl_affine_apply (&((const GstClAffineBend *) bend)->back, to);
  return 1;
}

GstClAffineBend
gst_cl_bend_from_affine (const GstClAffine *back, gint width, gint height)
{
  return (GstClAffineBend){ { affine_back, NULL, width, height }, *back };
}
