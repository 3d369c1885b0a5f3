/* clbilateral: smooths noise and keeps edges.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "base/gstclsettings.h"

#include <math.h>

/* Pixels that one work-item makes on a GPU. */
#define ITEM_PIXELS 8
/* Columns that a CPU weighs at a time, and their length with margins. */
#define STRIP 256
#define LINE_FLOATS 320
/* Enough for the largest radius, 24, so that an animated sigma allocates
 * nothing: three for each row of half a window, one for each tap of a row. */
#define BAND_LINES 124

typedef struct {
  GstClSettings common;
  gdouble sigma_spatial;
  gdouble sigma_range;
} Settings;

G_DECLARE_FINAL_TYPE (
    GstClBilateral, gst_cl_bilateral, GST, CL_BILATERAL, GstClFilter)

struct _GstClBilateral {
  GstClFilter parent;
};

G_DEFINE_TYPE (GstClBilateral, gst_cl_bilateral, GST_TYPE_CL_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clbilateral, "clbilateral", GST_RANK_NONE, gst_cl_bilateral_get_type ())

static const GstClSource source = { { "bilateral" },
  GST_CL_DEFINE (ITEM_PIXELS) GST_CL_DEFINE (STRIP) GST_CL_DEFINE (LINE_FLOATS)
      GST_CL_DEFINE (BAND_LINES) };

static GstClEffect
gst_cl_bilateral_plan (GstClFilter *filter, const GstClSource **unused)
{
  const Settings *settings = gst_cl_filter_get_settings (filter);

  return settings->sigma_spatial > 0 && settings->sigma_range > 0
      ? GST_CL_EFFECT_DRAW
      : GST_CL_EFFECT_NONE;
}

static gint
radius_of (gdouble sigma)
{
  return MAX (1, (gint) (1.5 * sigma));
}

/* The k for which a Gaussian is 2 ^ (-k d^2). At the limit, a distance of 1
 * already weighs nothing, and the kernels' floats stay finite. */
static gfloat
steepness_of (gdouble sigma)
{
  return (gfloat) MIN (1 / (2 * G_LN2 * sigma * sigma), 64);
}

static void
gst_cl_bilateral_filter_plane (GstClFilter *filter, GstClJob *job,
    const GstClPlane *in, const GstClPlane *out)
{
  const Settings *settings = gst_cl_filter_get_settings (filter);
  const GstClDevice *device = gst_cl_job_get_device (job);
  gdouble sigma_x = settings->sigma_spatial / in->sub_x;
  gdouble sigma_y = settings->sigma_spatial / in->sub_y;
  gfloat scale = sqrtf (
      steepness_of (settings->sigma_range * gst_cl_plane_max_value (in) / 255));
  GstClBlock *lines = NULL;

  if (device->cpu_kernels) {
    lines = gst_cl_job_new_block (job, GST_CL_BLOCK_SCRATCH,
        sizeof (cl_float) * LINE_FLOATS * BAND_LINES * device->bands);
  }

  gst_cl_job_run (job, "bilateral",
      gst_cl_div_up (in->layout.width, ITEM_PIXELS), in->layout.height,
      GST_CL_IN (in), GST_CL_OUT (out),
      GST_CL_INT (radius_of (sigma_x), radius_of (sigma_y)),
      GST_CL_FLOAT (
          -steepness_of (sigma_x), -steepness_of (sigma_y), scale, 1 / scale),
      GST_CL_BLOCK_OUT (lines));
}

static void
gst_cl_bilateral_class_init (GstClBilateralClass *klass)
{
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL bilateral filter", "Filter/Effect/Video",
      "Smooths noise and keeps edges", GST_CL_AUTHOR);
  gst_cl_filter_class_add_pads (filter_class, NULL);

  gst_cl_filter_class_install_setting (filter_class,
      G_STRUCT_OFFSET (Settings, sigma_spatial),
      g_param_spec_double ("sigma-spatial", "Spatial sigma",
          "How far the smoothing reaches, in luma pixels (0 = off)", 0, 16, 2,
          GST_CL_SETTING_FLAGS));
  gst_cl_filter_class_install_setting (filter_class,
      G_STRUCT_OFFSET (Settings, sigma_range),
      g_param_spec_double ("sigma-range", "Range sigma",
          "How large a difference is smoothed, in 8-bit code values (0 = off)",
          0, 255, 25, GST_CL_SETTING_FLAGS));
  gst_cl_filter_class_install_components (
      filter_class, GST_CL_COMPONENTS_LUMA | GST_CL_COMPONENTS_CHROMA);

  filter_class->source = &source;
  filter_class->plan = gst_cl_bilateral_plan;
  filter_class->filter_plane = gst_cl_bilateral_filter_plane;
}

static void
gst_cl_bilateral_init (GstClBilateral *self)
{
}
