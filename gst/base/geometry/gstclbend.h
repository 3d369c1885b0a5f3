/* Maps of the plane that need not be affine.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclaffine.h"

#include <gst/video/video.h>

typedef enum {
  /* There, and nowhere else. That can be outside the output. */
  GST_CL_LANDS_THERE,
  /* Perhaps there, and perhaps elsewhere too. */
  GST_CL_LANDS_ROUGHLY,
  /* Not even in a larger output. */
  GST_CL_LANDS_NOWHERE,
} GstClLanding;

/* A filter makes this the first member of a struct with its own numbers. Pixel
 * centres are whole. */
typedef struct _GstClBend GstClBend;
struct _GstClBend {
  /* Finds the point of the input that the output shows at @to. Returns its
   * margin, which is above 0 unless the output has background there. Both must
   * be smooth to a little past that rim. */
  gdouble (*back) (const GstClBend *bend, GstClPoint to, GstClPoint *from);
  /* The reverse. */
  GstClLanding (*forth) (
      const GstClBend *bend, GstClPoint from, GstClPoint *to);
  /* Of the output. */
  gint width, height;
  /* Unless 0, the columns after which the output would repeat. */
  gdouble period;
};

/* A rectangle across the seam of a panorama shows at both ends. */
#define GST_CL_MAX_BOXES 2

/* Finds the bounding @boxes of what the output shows of the input between the
 * corners @first and @last. Returns how many there are. */
guint gst_cl_bend_find_boxes (const GstClBend *bend, GstClPoint first,
    GstClPoint last, GstVideoRectangle *boxes);

/* Whether all of the output comes from within a picture of this size. */
gboolean gst_cl_bend_is_covered (
    const GstClBend *bend, gint width, gint height);

/* An affine map as a bend, for a mesh. It has no @forth. */
typedef struct {
  GstClBend parent;
  GstClAffine back;
} GstClAffineBend;

GstClAffineBend gst_cl_bend_from_affine (
    const GstClAffine *back, gint width, gint height);
