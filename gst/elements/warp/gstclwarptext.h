/* Reads the texts of "camera-matrix", "distortion" and "corners".
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/geometry/gstclaffine.h"
#include "base/regions/gstclregiontext.h"

/* In pixels. */
typedef struct {
  GstClPoint focal, centre;
  gdouble skew;
} GstClCameraMatrix;

/* In OpenCV's order. A fisheye has k1 to k4 alone. */
#define GST_CL_PINHOLE_TERMS 12
#define GST_CL_FISHEYE_TERMS 4

#define GST_CL_CORNERS 4

/* These return FALSE for bad text, and @error then has the cause and the cure.
 */
gboolean gst_cl_camera_matrix_parse (
    const gchar *text, GstClCameraMatrix *matrix, GError **error);
gboolean gst_cl_distortion_parse (const gchar *text, gboolean is_fisheye,
    gdouble terms[GST_CL_PINHOLE_TERMS], GError **error);
/* Shares are those of a view of @size. */
gboolean gst_cl_corners_parse (const gchar *text, GstClPoint size,
    GstClPoint corners[GST_CL_CORNERS], GError **error);
