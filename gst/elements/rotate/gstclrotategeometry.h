/* The geometry of clrotate: the output's size, and where its samples come from.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/filter/gstclresizing.h"

typedef enum {
  GST_CL_SIZE_KEEP,
  GST_CL_SIZE_EXPAND,
  GST_CL_SIZE_ZOOM,
} GstClSizeMode;

/* What is asked for; @direction is never "auto". */
typedef struct {
  gdouble angle;
  GstVideoOrientationMethod direction;
  GstClSizeMode size_mode;
  GstClPoint centre;
  gdouble scale;
  /* Of the output; 0 where it is free. */
  gint width, height;
} GstClTurnRequest;

/* A request, worked out for one kind of input. */
typedef struct {
  /* The output. Its size may be past the limits. */
  gint width, height, par_n, par_d;
  /* From the output's luma to the input's. */
  GstClAffine back;
  /* -1 for an axis of the input that the direction reverses, else 1. */
  GstClPoint sense;
  /* The part of the output that is not bars. It can be empty. */
  GstVideoRectangle window;
  /* The length in the output of a length of 1 in the input. */
  gdouble magnification;
  /* Whether luma samples land on luma samples. */
  gboolean lossless;
  /* Whether the input's centre lands on the output's. */
  gboolean centred;
  /* Whether all of the window comes from within the input. */
  gboolean covered;
  /* Whether it is enlarged or shrunk so that no background is meant to show. */
  gboolean fills;
  /* Whether it is no turn, a flip or a half turn of the whole picture. */
  gboolean keeps_rows;
} GstClTurn;

/* The rows that are read and those that are written: each a field's parity, or
 * GST_CL_ALL_ROWS. */
typedef struct {
  gint in, out;
} GstClRows;

void gst_cl_turn_init (
    GstClTurn *turn, const GstClTurnRequest *request, const GstVideoInfo *in);

gboolean gst_cl_turn_is_identity (const GstClTurn *turn);
gboolean gst_cl_turn_has_bars (const GstClTurn *turn);
gboolean gst_cl_turn_is_too_large (const GstClTurn *turn);
gboolean gst_cl_turn_swaps_fields (const GstClTurn *turn);
GstClMapping gst_cl_turn_get_mapping (const GstClTurn *turn);

/* Sets *@back for @rows of one plane, which it counts from 0 on each side.
 * Returns whether samples land on samples. */
gboolean gst_cl_turn_map_plane (const GstClTurn *turn, GstVideoChromaSite site,
    const GstClPlane *in, const GstClPlane *out, GstClRows rows,
    GstClAffine *back);

/* The least @multiple that holds @size, but for errors of rounding. */
gint gst_cl_round_size_up (gdouble size, gint multiple);

/* What holds for @request, whatever the input. */
gboolean gst_cl_request_transposes (const GstClTurnRequest *request);
gboolean gst_cl_request_has_size (const GstClTurnRequest *request);
gboolean gst_cl_request_expands (const GstClTurnRequest *request);
