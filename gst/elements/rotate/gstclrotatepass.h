/* Resamples a frame along an affine map: the launches of clrotate.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/resampling/gstclresampler.h"
#include "gstclrotategeometry.h"
#include "kernels/rotate/rotate.h"

typedef struct {
  GstClInterpolation interpolation;
  GstClEdge edge;
  /* ARGB. */
  guint background;
  gboolean by_alpha;
} GstClSampling;

/* Where the alpha is that weighs a plane's colour. */
typedef enum {
  GST_CL_ALPHA_NONE,
  GST_CL_ALPHA_PACKED,
  GST_CL_ALPHA_PLANAR,
  GST_CL_ALPHA_SUBSAMPLED,
} GstClAlphaPlace;

/* How one plane is drawn. */
typedef struct {
  /* NULL if the plane is all bars. */
  const gchar *kernel;
  gint columns, rows;
  /* What is not bars, and that from a whole word on, in the rows written. */
  GstVideoRectangle window, drawn;
  GstClAlphaPlace alpha;
} GstClPlanePass;

typedef struct {
  GstClRows rows;
  GstClPlanePass planes[GST_CL_MAX_PLANES];

  /* See Turn in kernels/rotate/tile.cl. GObject does not align an instance for
   * wide vectors. */
  cl_long maps[GST_CL_MAX_PLANES][8];
  cl_int sizes[GST_CL_MAX_PLANES][4];
  cl_ulong backgrounds[GST_CL_MAX_PLANES], bars[GST_CL_MAX_PLANES];
  cl_float curves[GST_CL_MAX_PLANES];
  cl_int edge;
  cl_uint background_alpha;
} GstClTurnPass;

/* Offers the programs that turn @picture. If they are @needed, that is for any
 * interpolation, but for lanczos only where @sampling has it. */
void gst_cl_turn_pass_offer (GstClLauncher *launcher,
    const GstClPicture *picture, const GstClSampling *sampling,
    gboolean needed);

/* Whether positions fit the kernels' numbers, as the next two need. */
gboolean gst_cl_turn_pass_is_possible (const GstClTurn *turn);

/* @info describes the stream, and @in the input or a shrunk picture of it. */
void gst_cl_turn_pass_init (GstClTurnPass *pass, GstClLauncher *launcher,
    const GstClTurn *turn, const GstClSampling *sampling,
    const GstVideoInfo *info, const GstClPicture *in, GstClRows rows);

/* Draws all but the bars. @in and @out are whole frames of one format. */
void gst_cl_turn_pass_launch (const GstClTurnPass *pass,
    GstClLauncher *launcher, const GstClPicture *in, const GstClPicture *out);
/* Comes after it. @out has the stream's format. */
void gst_cl_turn_pass_launch_bars (const GstClTurnPass *pass,
    GstClLauncher *launcher, const GstClPicture *out);
