/* The geometry of clwarp: the output's size, and where its pixels come from.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/filter/gstclresizing.h"

typedef enum {
  GST_CL_LENS_PINHOLE,
  GST_CL_LENS_FISHEYE,
} GstClLensKind;

typedef enum {
  GST_CL_MOUNT_WALL,
  GST_CL_MOUNT_CEILING,
  GST_CL_MOUNT_FLOOR,
} GstClMount;

typedef enum {
  GST_CL_VIEW_FLAT,
  GST_CL_VIEW_PANORAMA,
} GstClViewKind;

/* The properties. Angles are in degrees. */
typedef struct {
  GstClLensKind lens;
  GstClMount mount;
  GstClViewKind view;
  gdouble lens_fov, pan, tilt, roll, fov;
  gint calibration_width, width, height;
  gchar *matrix, *distortion, *corners;
} GstClViewRequest;

/* Whether the output can have another size than the input. */
gboolean gst_cl_view_resizes (const GstClViewRequest *request);

/* Whether the settings can make a view of some input. */
gboolean gst_cl_view_check (const GstClViewRequest *request, GError **error);

/* Returns NULL if the settings make no view of @in, with the cause and the cure
 * in @error. g_free () it. *@is_identity says whether it changes nothing. */
GstClBend *gst_cl_view_new (const GstClViewRequest *request,
    const GstVideoInfo *in, gboolean *is_identity, GError **error);
