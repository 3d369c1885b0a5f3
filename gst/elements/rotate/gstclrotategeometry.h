/* The geometry of clrotate: the output's size, and where its samples come from.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/gstclframe.h"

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
} GstClTurnRequest;

typedef struct {
  gdouble x, y;
} GstClPoint;

/* Takes (X, Y) to origin + X * across + Y * down. Pixel centres are whole. */
typedef struct {
  GstClPoint origin, across, down;
} GstClAffine;

/* A request, worked out for one kind of input. */
typedef struct {
  /* The output. Its size may be past the limits. */
  gint width, height, par_n, par_d;
  /* From the output's luma to the input's. */
  GstClAffine back;
  /* -1 for an axis of the input that the direction reverses, else 1. */
  GstClPoint sense;
  /* Whether luma samples land on luma samples. */
  gboolean lossless;
} GstClTurn;

void gst_cl_turn_init (
    GstClTurn *turn, const GstClTurnRequest *request, const GstVideoInfo *in);

gboolean gst_cl_turn_is_identity (const GstClTurn *turn);
gboolean gst_cl_turn_is_too_large (const GstClTurn *turn);

/* Sets *@back for one plane. Returns whether samples land on samples. */
gboolean gst_cl_turn_map_plane (const GstClTurn *turn, GstVideoChromaSite site,
    const GstClPlane *in, const GstClPlane *out, GstClAffine *back);

/* The caps on the other side of a pad of @direction that has @caps. */
GstCaps *gst_cl_turn_transform_caps (
    const GstClTurnRequest *request, GstPadDirection direction, GstCaps *caps);

GstClPoint gst_cl_affine_apply (const GstClAffine *affine, GstClPoint point);
GstClAffine gst_cl_affine_invert (const GstClAffine *affine);
