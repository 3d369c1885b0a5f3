/* The launches that measure the camera's steps, and the sheets that they keep.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/resampling/gstclresampler.h"
#include "gstclstabilizewatch.h"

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

  /* Whether the latest frame's step is still to be read, and from what. */
  gboolean is_pending, has_key_tracks;
  GstClBlock *tracks;
} GstClTracker;

/* For configuring. It starts afresh if @info has another size. */
void gst_cl_tracker_configure (
    GstClTracker *self, GstClLauncher *launcher, const GstVideoInfo *info);
/* The next frame is a first one. */
void gst_cl_tracker_reset (GstClTracker *self);
void gst_cl_tracker_clear (GstClTracker *self);

/* The step of the frame before must have been read. */
void gst_cl_tracker_launch (GstClTracker *self, GstClLauncher *launcher,
    const GstClPicture *in, gboolean is_tripod);
/* Once that frame is submitted, waits for its *@step. FALSE if that is read
 * already. See gst_cl_watch_anchor () for @patience. */
gboolean gst_cl_tracker_read (GstClTracker *self, GstClLauncher *launcher,
    guint patience, GstClStep *step);
