/* The launches that measure the camera's steps, and the sheets that they keep.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/resampling/gstclresampler.h"
#include "gstclstabilizewatch.h"

/* A frame whose step is still to be read. A first one has no @tracks. */
typedef struct {
  GstClBlock *tracks;
  gboolean has_key_tracks;
} GstClMeasurement;

/* Starts as all zeros. */
typedef struct {
  /* A pixel's width and height, in the units of the steps. */
  gdouble across, down;

  GstClResampler *shrinker;
  /* A small copy of the luma, in no block. */
  GstClPicture sheet;
  guint64 sheet_bytes;
  GstClBlock *last, *key;
  GstClWatch watch;

  /* Oldest first. */
  GstClMeasurement pending[2];
  guint n_pending;
} GstClTracker;

/* For configuring. It starts afresh if @info has another size. */
void gst_cl_tracker_configure (
    GstClTracker *self, GstClLauncher *launcher, const GstVideoInfo *info);
/* The next frame is a first one. */
void gst_cl_tracker_reset (GstClTracker *self);
void gst_cl_tracker_clear (GstClTracker *self);

/* One step may still be pending, unless it @is_tripod. */
void gst_cl_tracker_launch (GstClTracker *self, GstClLauncher *launcher,
    const GstClPicture *in, gboolean is_tripod);
/* Waits for the oldest pending step, whose frame must be submitted. See
 * gst_cl_watch_anchor () for @patience. */
GstClStep gst_cl_tracker_read (
    GstClTracker *self, GstClLauncher *launcher, guint patience);
