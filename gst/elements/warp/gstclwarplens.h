/* A lens: where in its picture it sees a ray.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclwarpprojective.h"
#include "gstclwarptext.h"

typedef struct {
  gboolean is_fisheye;
  GstClCameraMatrix matrix;
  gdouble terms[GST_CL_PINHOLE_TERMS];

  /* The squared radius of a pole that is bridged, and how far to each side. */
  gdouble pole, bridge;
  /* Where its sight ends: as a radius before distortion, and as the cosine of
   * the angle from its axis. */
  gdouble last_radius, last_cosine;
} GstClLens;

/* Completes a @lens that has the first three, for a picture of this size. */
void gst_cl_lens_find_limit (GstClLens *lens, gint width, gint height);

/* Returns a margin, as a GstClBend does. */
gdouble gst_cl_lens_project (
    const GstClLens *lens, GstClRay ray, GstClPoint *point);
/* FALSE near the end of its sight and beyond, where *@ray is only a guess. */
gboolean gst_cl_lens_find_ray (
    const GstClLens *lens, GstClPoint point, GstClRay *ray);

/* The angle from its axis at a distorted @radius, or else where its sight ends.
 */
gdouble gst_cl_lens_measure_angle (const GstClLens *lens, gdouble radius);
