/* Shrinks the picture with the resampler, before clrotate turns it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclrotatepass.h"

#include <gst/video/gstvideofilter.h>

typedef struct {
  /* NULL if the input is turned as it is. Else free it with g_free (). */
  GstClResampler *resampler;
  /* Whether that makes the output, and nothing is left to do. */
  gboolean is_final;
  /* What is left: @turn, from a picture like @source. A shrunk one has 16 bits,
   * so that only the last rounding counts. */
  GstClTurn turn;
  GstClPicture source;
  /* What the turn of a shrunk picture draws. */
  GstClPicture turned;
} GstClShrink;

/* Offers the programs for any scale and size of @video's input. */
void gst_cl_shrink_offer (GstClLauncher *launcher, const GstVideoFilter *video,
    const GstClSampling *sampling, gboolean needed);

/* For configuring. @picture is @video's input. */
void gst_cl_shrink_init (GstClShrink *self, GstClLauncher *launcher,
    const GstClTurn *turn, const GstClSampling *sampling,
    const GstVideoFilter *video, const GstClPicture *picture);

/* Unless it is final. Gives the pictures that the turn is to go @from and @to,
 * which may be @in and @out. */
void gst_cl_shrink_begin (const GstClShrink *self, GstClLauncher *launcher,
    const GstClPicture *in, const GstClPicture *out, GstClPicture *from,
    GstClPicture *to);
/* Brings what the turn drew into @to to @out. */
void gst_cl_shrink_end (
    GstClLauncher *launcher, const GstClPicture *to, const GstClPicture *out);
