/* clbilateral: smooths noise and keeps edges.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clbilateral
 * @title: clbilateral
 *
 * Smooths surfaces and keeps their edges.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 videotestsrc ! clbilateral sigma-spatial=3 ! \
 *     clconvert ! queue ! autovideosink
 * ]|
 */

#include "base/filter/gstclproperties.h"
#include "base/regions/gstclregions.h"
#include "kernels/bilateral/bilateral.h"

#include <math.h>

GST_DEBUG_CATEGORY_STATIC (gst_cl_bilateral_debug);
#define GST_CAT_DEFAULT gst_cl_bilateral_debug

G_DECLARE_FINAL_TYPE (
    GstClBilateral, gst_cl_bilateral, GST, CL_BILATERAL, GstClFilter)

struct _GstClBilateral {
  GstClFilter parent;

  /* See kernels/bilateral/bilateral.cl. */
  cl_int2 radii[GST_CL_MAX_PLANES];
  cl_float4 falloffs[GST_CL_MAX_PLANES];
};

G_DEFINE_TYPE (GstClBilateral, gst_cl_bilateral, GST_TYPE_CL_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clbilateral, "clbilateral", GST_RANK_NONE, gst_cl_bilateral_get_type ())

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

static GstClEffect
gst_cl_bilateral_configure (
    GstClFilter *filter, GstClLauncher *launcher, GstClPicture *picture)
{
  GstClBilateral *self = GST_CL_BILATERAL (filter);
  gdouble spatial, range;

  gst_cl_filter_get (
      filter, "sigma-spatial", &spatial, "sigma-range", &range, NULL);
  GST_DEBUG_OBJECT (self, "sigmas %g and %g", spatial, range);
  if (spatial == 0 || range == 0)
    return GST_CL_EFFECT_NONE;

  for (guint i = 0; i < picture->n_planes; i++) {
    const GstClPlane *plane = &picture->planes[i];
    gdouble sigma_x = spatial / plane->sub_x;
    gdouble sigma_y = spatial / plane->sub_y;
    gfloat scale =
        sqrtf (steepness_of (range * gst_cl_plane_max_value (plane) / 255));

    self->radii[i] = (cl_int2){ { radius_of (sigma_x), radius_of (sigma_y) } };
    self->falloffs[i] = (cl_float4){ { -steepness_of (sigma_x),
        -steepness_of (sigma_y), scale, 1 / scale } };
    gst_cl_filter_add_reach (
        filter, plane, radius_of (sigma_x), radius_of (sigma_y));
  }
  return GST_CL_EFFECT_DRAW;
}

static void
gst_cl_bilateral_filter_picture (GstClFilter *filter, GstClLauncher *launcher,
    const GstClPicture *in, const GstClPicture *out)
{
  GstClBilateral *self = GST_CL_BILATERAL (filter);
  GstClSize size = gst_cl_picture_get_size (in);
  GstClBlock *lines = gst_cl_launcher_new_band_scratch (
      launcher, sizeof (cl_float) * LINE_FLOATS * BAND_LINES * in->n_planes);
  guint64 taps = size.samples * (2 * self->radii[0].s[0] + 1) *
      (2 * self->radii[0].s[1] + 1);

  gst_cl_launch_in_parts (launcher, "bilateral",
      gst_cl_div_up (size.width, ITEM_PIXELS), size.height, taps,
      GST_CL_IN (in), GST_CL_OUT (out), GST_CL_EACH (self->radii),
      GST_CL_EACH (self->falloffs), GST_CL_BLOCK_OUT (lines));
}

static void
gst_cl_bilateral_class_init (GstClBilateralClass *klass)
{
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL bilateral filter", "Filter/Effect/Video",
      "Smooths noise and keeps edges", GST_CL_AUTHOR);
  gst_cl_filter_class_add_pads (filter_class, NULL);

  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_double ("sigma-spatial", "Spatial sigma",
          "How far the smoothing reaches, in luma pixels (0 = off)", 0, 16, 2,
          GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_double ("sigma-range", "Range sigma",
          "How large a difference is smoothed, in 8-bit code values (0 = off)",
          0, 255, 25, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_components (
      filter_class, GST_CL_COMPONENTS_LUMA | GST_CL_COMPONENTS_CHROMA);

  filter_class->program = "bilateral/bilateral";
  filter_class->configure = gst_cl_bilateral_configure;
  filter_class->filter_picture = gst_cl_bilateral_filter_picture;

  GST_DEBUG_CATEGORY_INIT (
      gst_cl_bilateral_debug, "clbilateral", 0, "OpenCL bilateral filter");
}

static void
gst_cl_bilateral_init (GstClBilateral *self)
{
}
