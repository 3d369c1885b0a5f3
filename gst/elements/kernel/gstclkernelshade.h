/* Wraps a user's shade () in a program, and launches that for a frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/memory/gstclframe.h"

#define GST_CL_SHADE_PARAMETERS 8

/* What shade () is told besides the samples. */
typedef struct {
  cl_float p[GST_CL_SHADE_PARAMETERS];
  cl_float time;
  cl_int days;
} GstClShadeArgs;

/* The strings are GRefStrings. All is zero if there is no kernel. */
typedef struct {
  /* From gstclkernelcode.h. */
  gchar *code;
  /* The whole program, and the formats that it serves. */
  gchar *text;
  GstClSampleType type;
  gint luma_step;
  gboolean makes_alpha;
} GstClShade;

void gst_cl_shade_clear (GstClShade *shade);

/* For configuring. Starts the build for the like of @picture, if there is code.
 * The next frame waits for one that is @needed. */
void gst_cl_shade_load (GstClShade *shade, GstClLauncher *launcher,
    const GstClPicture *picture, gboolean needed);

void gst_cl_shade_launch (GstClLauncher *launcher, const GstClShadeArgs *args,
    const GstClPicture *in, const GstClPicture *out);
