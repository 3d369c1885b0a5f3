/* The path of the view: smooth, and within the picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclstabilizemove.h"

#define GST_CL_MAX_LOOKAHEAD 60

typedef struct {
  /* From the picture's centre to its corner. */
  GstClPlace corner;
  gdouble crop;
  /* About the frames in which the view takes up a change. */
  gdouble pace;
  gboolean is_tripod;
} GstClPathSettings;

/* Along x, y or the roll. All places count from the camera's, at the frame that
 * was decided last. */
typedef struct {
  gdouble view, view_speed;
  /* The camera's path without its shake. */
  gdouble trend, trend_speed;
  /* Its last step, and the mean square by which its steps change. */
  gdouble step, shake;
  /* The view that a tripod holds. */
  gdouble anchor;
  /* Whether the camera has become too fast to follow. */
  gboolean is_coasting;
} GstClPathAxis;

/* Starts as all zeros. */
typedef struct {
  GstClPathAxis axes[3];
  /* The frames for which a tripod's camera has pointed elsewhere. */
  guint away;
  /* The frames since the scene began. */
  gdouble age;
} GstClPath;

/* Decides the frame of the first of @count @steps. Returns the move from its
 * output to its input, which takes no corner outside the picture. */
GstClMove gst_cl_path_advance (GstClPath *path,
    const GstClPathSettings *settings, const GstClStep *steps, guint count);
