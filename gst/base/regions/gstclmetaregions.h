/* The regions of "region-meta": a frame's own, and those that are held.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclregion.h"

typedef struct {
  GstClRegion region;
  /* The frames since its meta came. */
  gint age;
} GstClSighting;

/* Starts as all zeros. */
typedef struct {
  /* The settings. With no @labels, no meta is read. */
  GStrv labels;
  gdouble scale;
  gint hold;

  /* The GstClSightings, newest first, or NULL, and their picture's size. */
  GArray *sightings;
  gint width, height;
  /* Whether the frame has detections that this build cannot read. */
  gboolean is_blind;
} GstClMetaRegions;

/* Goes on to the next frame. */
void gst_cl_meta_regions_advance (GstClMetaRegions *self, GstBuffer *buffer,
    gint margin, const GstVideoInfo *info);

/* Ends all holds. */
void gst_cl_meta_regions_forget (GstClMetaRegions *self);
