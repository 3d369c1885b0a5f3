/* Makes the camera's steps of the tiles' tracks.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclstabilizemove.h"
#include "kernels/motion/motion.h"

/* How a frame compares with an earlier one. */
typedef struct {
  GstClMove move;
  /* For each tile, from 0 to 1: whether it has moved with the background. */
  gfloat *trust;
} GstClComparison;

typedef struct {
  /* Of the tiles, and the width and height of a sheet's pixel in units. */
  gint columns, rows;
  gdouble across, down;

  /* With the frame before, and with the key frame that a tripod keeps. */
  GstClComparison with_last, with_key;
  /* The latest steps without their shake. */
  GstClMove drift;
  gdouble last_support;
  /* Of each tile in the frame before, as a root. */
  gfloat *contrasts;
  /* For each tile, the frames for which its matches are still in doubt. */
  guint8 *doubts;
  /* The tiles that had any match in the frame before. */
  guint last_matches;
  /* The frames for which the key has been of little use. */
  guint stale;
} GstClWatch;

/* @watch has the first four. */
void gst_cl_watch_start (GstClWatch *watch);
void gst_cl_watch_clear (GstClWatch *watch);

/* Takes a frame's @tracks against the frame before. */
GstClStep gst_cl_watch_follow (GstClWatch *watch, const GstClTrack *tracks);
/* Corrects that *@step by the @tracks against the key, so that no error adds
 * up. Returns whether this frame is to be the key from now on, as it is after
 * @patience frames in which the old one has hardly matched. */
gboolean gst_cl_watch_anchor (GstClWatch *watch, const GstClTrack *tracks,
    guint patience, GstClStep *step);
void gst_cl_watch_take_key (GstClWatch *watch);
