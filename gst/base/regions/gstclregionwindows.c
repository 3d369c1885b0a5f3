/* Finds the windows around a frame's regions that a filter has to see.
 *
 * A window is filtered as if it were the picture, so its rim comes out wrong.
 * It is therefore larger than its regions by the filter's reach, and overlaps
 * no other window.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclregions-private.h"

/* In pixels, so that in every plane a window's rows are whole words, and its
 * first row belongs to the picture's first field. */
#define ALIGN_X 16
#define ALIGN_Y 4

/* The launches for one more window cost about this part of a frame. */
#define LAUNCH_COST_DIVISOR 32

static GstClRegion
from_edges (gint left, gint top, gint right, gint bottom)
{
  return (GstClRegion){ left, top, right - left, bottom - top };
}

static GstClRegion
window_around (const GstClRegion *region, const GstClRegions *regions,
    const GstVideoInfo *info)
{
  gint x = regions->reach_x;
  gint y = regions->reach_y * (region->interlaced ? 2 : 1);

  /* Aligned before it grows too, for chroma that was rounded outward. */
  gint left = GST_ROUND_DOWN_2 (region->x) - x;
  gint top = GST_ROUND_DOWN_N (region->y, ALIGN_Y) - y;
  gint right = GST_ROUND_UP_2 (region->x + region->width) + x;
  gint bottom = GST_ROUND_UP_N (region->y + region->height, ALIGN_Y) + y;

  return from_edges (GST_ROUND_DOWN_N (MAX (left, 0), ALIGN_X),
      GST_ROUND_DOWN_N (MAX (top, 0), ALIGN_Y),
      MIN (GST_ROUND_UP_N (right, ALIGN_X), info->width),
      MIN (GST_ROUND_UP_N (bottom, ALIGN_Y), info->height));
}

static GstClRegion
join (GstClRegion a, GstClRegion b)
{
  return from_edges (MIN (a.x, b.x), MIN (a.y, b.y),
      MAX (a.x + a.width, b.x + b.width), MAX (a.y + a.height, b.y + b.height));
}

static gboolean
overlap (GstClRegion a, GstClRegion b)
{
  GstClRegion both = join (a, b);

  return both.width < a.width + b.width && both.height < a.height + b.height;
}

static gint
area_of (GstClRegion window)
{
  return window.width * window.height;
}

/* Adds @next to @count @windows, and returns their new count. It swallows those
 * that it overlaps, that are cheaper to filter with it, or that leave no room.
 */
static guint
add_window (GstClRegion *windows, guint count, guint limit, GstClRegion next,
    gint launch_cost)
{
  while (count > 0) {
    gint least_waste = G_MAXINT;
    guint nearest = 0;

    for (guint i = 0; i < count; i++) {
      gint waste = overlap (windows[i], next)
          ? -1
          : area_of (join (windows[i], next)) - area_of (windows[i]) -
              area_of (next);

      if (waste < least_waste) {
        least_waste = waste;
        nearest = i;
      }
    }
    if (least_waste > launch_cost && count < limit)
      break;

    next = join (next, windows[nearest]);
    windows[nearest] = windows[--count];
  }
  windows[count] = next;
  return count + 1;
}

guint
gst_cl_regions_find_windows (const GstClRegions *regions,
    const GstVideoInfo *info, GstClShape shape,
    GstClRegion windows[GST_CL_MAX_WINDOWS])
{
  /* A GPU filters a whole frame in the time of a few launches. */
  guint limit = shape == GST_CL_SHAPE_CPU ? GST_CL_MAX_WINDOWS : 1;
  gint launch_cost = info->width * info->height / LAUNCH_COST_DIVISOR;
  guint count = 0;

  for (guint i = 0; i < regions->current->len; i++) {
    GstClRegion next = window_around (
        &g_array_index (regions->current, GstClRegion, i), regions, info);

    count = add_window (windows, count, limit, next, launch_cost);
  }

  GstClRegion all = windows[0];
  gint cost = area_of (windows[0]);
  for (guint i = 1; i < count; i++) {
    all = join (all, windows[i]);
    cost += area_of (windows[i]) + launch_cost;
  }
  if (cost < area_of (all))
    return count;

  windows[0] = all;
  return 1;
}

GstClPicture
gst_cl_picture_in_window (
    const GstClPicture *picture, const GstClRegion *window)
{
  GstClPicture part = *picture;

  GST_CL_FOR_EACH_PLANE (plane, &part) {
    GstVideoRectangle area = gst_cl_region_in_plane (window, plane);

    plane->offset +=
        area.y * plane->stride + area.x * gst_cl_plane_pixel_bytes (plane);
    plane->width = area.w;
    plane->height = area.h;
  }
  return part;
}
