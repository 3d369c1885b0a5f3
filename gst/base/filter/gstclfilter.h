/* The base class of the OpenCL video filters.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/geometry/gstclmapping.h"
#include "base/memory/gstclframe.h"
#include "cl/queueing/gstclpasses.h"

#include <gst/video/gstvideofilter.h>

#define GST_CL_AUTHOR "The gst-opencl maintainers"

#define GST_CL_MAX_SIZE 16384

/* What a source gets that can deliver these as well as others. */
#define GST_CL_PREFERRED_FORMATS \
  "I420, YV12, Y42B, Y444, NV12, NV21, NV16, YUY2, UYVY, AYUV, RGBA, BGRA, " \
  "ARGB, ABGR, RGBx, BGRx, xRGB, xBGR, RGB, BGR, P010_10LE, I420_10LE, " \
  "GRAY16_LE, GRAY8"

/* A list of interlace modes would leave unfixed the caps that name none. */
#define GST_CL_VIDEO_CAPS \
  "video/x-raw, format = (string) { " GST_CL_PREFERRED_FORMATS ", " \
  "YVYU, VUYA, NV24, NV61, A420, GBR, GBRA, I422_10LE, Y444_10LE, " \
  "A444_10LE, GBR_10LE, Y210, I420_12LE, I422_12LE, Y444_12LE, GBR_12LE, " \
  "P012_LE, Y444_16LE, P016_LE, AYUV64, ARGB64, RGBA64_LE, GRAY16_BE }, " \
  "width = (int) [ 1, 16384 ], height = (int) [ 1, 16384 ], " \
  "framerate = " GST_VIDEO_FPS_RANGE

typedef enum {
  /* Passthrough. */
  GST_CL_EFFECT_NONE,
  /* The frame is read, and passes untouched. */
  GST_CL_EFFECT_MEASURE,
  GST_CL_EFFECT_DRAW,
} GstClEffect;

#define GST_TYPE_CL_FILTER (gst_cl_filter_get_type ())
G_DECLARE_DERIVABLE_TYPE (
    GstClFilter, gst_cl_filter, GST, CL_FILTER, GstVideoFilter)

/* A filter sets @program and @filter_picture; the rest is optional. The methods
 * run in the streaming thread, with one consistent set of properties and with
 * GstVideoFilter's in_info and out_info. They may post messages, which leave
 * once the base is done with the frame. */
struct _GstClFilterClass {
  GstVideoFilterClass parent_class;

  /* Its kernels, as a path in kernels/ with no ending. NULL if @configure
   * chooses them. */
  const gchar *program;
  /* Its programs are a user's, so a wait for them gives way to new settings. */
  gboolean builds_may_not_end;
  /* It takes any format, so the order of its caps says which need no work. */
  gboolean converts;
  /* With nothing to draw, it still negotiates memory: no passthrough. */
  gboolean keeps_pools;
  /* It hides things, so its regions err towards filtering: docs/clredact.md.
   * Set this before installing them. */
  gboolean hides;

  /* Says whether the settings go together, or else gives the cause and the
   * cure. If not, a start fails, and a playing filter warns and keeps its last
   * ones. */
  gboolean (*check) (GstClFilter *filter, GError **error);

  /* Runs when the settings or the caps have changed, and does all that need not
   * be done for each frame: tables, geometry, and loading programs. @picture is
   * the input, in no block; it may take lanes out of those to filter. */
  GstClEffect (*configure) (
      GstClFilter *filter, GstClLauncher *launcher, GstClPicture *picture);

  /* Launches the kernels for a picture, as a GstClPassFunc does. Interlaced
   * video comes field by field. */
  void (*filter_picture) (GstClFilter *filter, GstClLauncher *launcher,
      const GstClPicture *in, const GstClPicture *out);

  /* Launches the kernels for a frame, whose @buffer has its times and flags.
   * @out is NULL when measuring. The default calls @filter_picture. */
  void (*process) (GstClFilter *filter, GstClLauncher *launcher,
      GstBuffer *buffer, const GstClPicture *in, const GstClPicture *out);

  /* Corrects the flags and metas of a drawn frame, after the base has. */
  void (*adjust_metas) (GstClFilter *filter, GstBuffer *buffer);

  /* Forgets earlier frames: at a flush, a new stream, and when stopping. */
  void (*reset) (GstClFilter *filter);
};

/* Adds the two pad templates; NULL @caps allow all that the base can do. */
void gst_cl_filter_class_add_pads (GstClFilterClass *klass, const gchar *caps);

/* For configuring a filter that moves pixels: metas and pointer events then
 * follow them. Takes any bend of @mapping, for g_free (). */
void gst_cl_filter_set_mapping (GstClFilter *filter, GstClMapping mapping);
