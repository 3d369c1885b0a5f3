/* Affine maps of the plane.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

typedef struct {
  gdouble x, y;
} GstClPoint;

/* Takes (X, Y) to origin + X * across + Y * down. Pixel centres are whole. */
typedef struct {
  GstClPoint origin, across, down;
} GstClAffine;

GstClPoint gst_cl_affine_apply (const GstClAffine *affine, GstClPoint point);
GstClAffine gst_cl_affine_invert (const GstClAffine *affine);
/* Sets the origin so that @from goes to @to. */
void gst_cl_affine_pin (GstClAffine *affine, GstClPoint from, GstClPoint to);
/* Whether it tilts the axes, by other than quarter turns. */
gboolean gst_cl_affine_is_oblique (const GstClAffine *affine);
