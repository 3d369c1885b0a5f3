/* clmean's mean over a window.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/filter/gstclfilter.h"
#include "gstclmeanalpha.h"

typedef struct {
  /* In each plane's own pixels. A window starts half of its size, rounded down,
   * before the pixel that it makes. */
  struct {
    gint width, height;
  } windows[GST_VIDEO_MAX_COMPONENTS];
  gboolean by_alpha;

  /* The frame in hand, if @by_alpha. */
  GstClFrame frame;
} GstClMeanBox;

/* @width and @height are in luma pixels, 1 to 255. */
void gst_cl_mean_box_configure (GstClMeanBox *box, GstClFilter *filter,
    GstClLauncher *launcher, const GstClFrame *frame, gint width, gint height,
    gboolean by_alpha);

void gst_cl_mean_box_begin_frame (GstClMeanBox *box, const GstClFrame *in);

/* @in is a plane of the frame that was begun, or a field of one. */
void gst_cl_mean_box_draw (const GstClMeanBox *box, GstClLauncher *launcher,
    const GstClPlane *in, const GstClPlane *out);
