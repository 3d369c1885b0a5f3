/* The base class of the OpenCL video filters.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclframe.h"

#include <gst/video/gstvideofilter.h>

G_BEGIN_DECLS

#define GST_CL_AUTHOR "The gst-opencl maintainers"

#define GST_CL_MAX_SIZE 16384

/* A list of interlace modes would leave unfixed the caps that name none. */
#define GST_CL_VIDEO_CAPS \
  "video/x-raw, format = (string) { I420, YV12, Y42B, Y444, NV12, NV21, " \
  "NV16, YUY2, UYVY, AYUV, RGBA, BGRA, ARGB, ABGR, RGBx, BGRx, xRGB, xBGR, " \
  "RGB, BGR, P010_10LE, I420_10LE, GRAY16_LE, GRAY8 }, " \
  "width = (int) [ 1, 16384 ], height = (int) [ 1, 16384 ], " \
  "framerate = " GST_VIDEO_FPS_RANGE

/* The first member of each filter's structure of settings. */
typedef struct {
  guint components;
  /* What the filter's text property was parsed to; NULL if that is unset. */
  GBytes *parsed_text;
} GstClSettings;

typedef enum {
  /* Passthrough. */
  GST_CL_EFFECT_NONE,
  /* The frame is read, and passes untouched. */
  GST_CL_EFFECT_MEASURE,
  GST_CL_EFFECT_DRAW,
} GstClEffect;

/* Returns NULL, with the cause and the cure in @error, for bad text. */
typedef GBytes *(*GstClParseFunc) (const gchar *text, GError **error);

#define GST_TYPE_CL_FILTER (gst_cl_filter_get_type ())
G_DECLARE_DERIVABLE_TYPE (
    GstClFilter, gst_cl_filter, GST, CL_FILTER, GstVideoFilter)

/* A filter sets @source and @filter_plane; the rest is optional. All but
 * @check_text run in the streaming thread, with one consistent set of settings
 * and with GstVideoFilter's in_info and out_info. */
struct _GstClFilterClass {
  GstVideoFilterClass parent_class;

  const GstClSource *source;

  /* Says what the settings do. Runs at negotiation and before each frame. It
   * may replace *@source, which is built even for passthrough. */
  GstClEffect (*plan) (GstClFilter *filter, const GstClSource **source);

  /* Launches the kernels for one plane, or for one field of it. They write all
   * of @out, taking the lanes that they do not filter from @in. */
  void (*filter_plane) (GstClFilter *filter, GstClJob *job,
      const GstClPlane *in, const GstClPlane *out);

  /* Launches the kernels for a frame, whose @buffer has its times and flags.
   * @out is NULL when measuring. The default calls @filter_plane. */
  void (*process) (GstClFilter *filter, GstClJob *job, GstBuffer *buffer,
      const GstClFrame *in, const GstClFrame *out);

  /* Corrects the metas of a drawn frame, which start as the input's. */
  void (*adjust_metas) (GstClFilter *filter, GstBuffer *buffer);

  /* Forgets earlier frames: at a flush, a new stream, and when stopping. */
  void (*reset) (GstClFilter *filter);

  /* Whether the parsed text suits the other @settings. Has the object lock. */
  gboolean (*check_text) (gconstpointer settings, GError **error);

  /* Set by gst_cl_filter_class_install_text (). */
  const gchar *text_name;
  GstClParseFunc parse_text;
};

/* Adds the two pad templates; NULL @caps allow all that the base can do. */
void gst_cl_filter_class_add_pads (GstClFilterClass *klass, const gchar *caps);

G_END_DECLS
