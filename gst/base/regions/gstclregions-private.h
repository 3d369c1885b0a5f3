/* The base class's side of regions.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclfixedregions.h"
#include "gstclmetaregions.h"
#include "gstclregions.h"

/* Says which bytes of a frame are in its regions: kernels/common/restore.cl. */
typedef struct {
  GstVideoFormat format;
  gint width, height;
  GArray *regions;

  GstClBlock *table;
  /* Where each plane starts in it, in words. */
  gint starts[GST_CL_MAX_PLANES];
} GstClRegionMask;

#define GST_CL_MAX_WINDOWS 8

/* All zero when the filter is not limited. */
typedef struct {
  /* From the properties. */
  gboolean limited, invert;
  gint margin;
  GstClFixedRegions rectangles, polygons;
  GstClMetaRegions metas;
  /* For a filter that hides: while it has bad text, and while "*" is ignored.
   */
  gboolean covers_all, shows_only_places;

  /* From the filter. The reach is in luma pixels. */
  gboolean hides, keeps_history, has_reach;
  gint reach_x, reach_y;

  /* The GstClRegions of the frame in hand. */
  GArray *current;

  GstClRegionMask mask;
} GstClRegions;

/* gstclregions.c */
/* Comes before the filter's own configure. */
void gst_cl_regions_configure (GstClRegions *regions, GstClFilter *filter);
void gst_cl_regions_stop (GstClRegions *regions);
void gst_cl_regions_clear (GstClRegions *regions);
/* For each frame that arrives, even one that is then dropped for being late. */
void gst_cl_regions_advance (
    GstClRegions *regions, GstBuffer *buffer, const GstVideoInfo *info);
/* Makes that the frame in hand. Returns whether any of it is to be filtered. */
gboolean gst_cl_regions_collect (
    GstClRegions *regions, GstClLauncher *launcher, gboolean interlaced);

/* gstclregionwindows.c */
/* Finds the parts of the picture to filter, and returns how many there are.
 * None overlaps another. */
guint gst_cl_regions_find_windows (const GstClRegions *regions,
    const GstVideoInfo *info, GstClShape shape,
    GstClRegion windows[GST_CL_MAX_WINDOWS]);
/* Returns the part of @picture that lies in one of those. */
GstClPicture gst_cl_picture_in_window (
    const GstClPicture *picture, const GstClRegion *window);

/* gstclregionmask.c */
/* Copies from @in to @out all that is not to be filtered. */
void gst_cl_regions_restore (GstClRegions *regions, GstClLauncher *launcher,
    const GstVideoInfo *info, const GstClPicture *in, const GstClPicture *out);
void gst_cl_region_mask_clear (GstClRegionMask *mask);
