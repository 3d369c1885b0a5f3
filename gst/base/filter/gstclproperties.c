/* Properties that several filters have.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclproperties.h"

#include "base/regions/gstclregions.h"

#define MAX_WINDOW 255

static const GEnumValue interpolations[] = {
  { GST_CL_INTERPOLATION_NEAREST, "The nearest sample", "nearest" },
  { GST_CL_INTERPOLATION_LOWER, "The sample at the position rounded down",
      "lower" },
  { GST_CL_INTERPOLATION_BILINEAR, "Linear between 2x2 samples", "bilinear" },
  { GST_CL_INTERPOLATION_COSINE, "Bilinear, eased by a cosine", "cosine" },
  { GST_CL_INTERPOLATION_BICUBIC, "Sharp cubic on 4x4 samples (a = -1)",
      "bicubic" },
  { GST_CL_INTERPOLATION_CATMULL_ROM, "Cubic on 4x4 samples (a = -0.5)",
      "catmull-rom" },
  { GST_CL_INTERPOLATION_LANCZOS, "Lanczos, with three lobes", "lanczos" },
  { 0 },
};

static GType
gst_cl_components_get_type (void)
{
  static const GFlagsValue values[] = {
    { GST_CL_COMPONENTS_LUMA, "Y, grey, or all of R, G and B", "luma" },
    { GST_CL_COMPONENTS_CHROMA, "U and V", "chroma" },
    { GST_CL_COMPONENTS_ALPHA, "Alpha", "alpha" },
    { 0 },
  };
  static gsize type;

  if (g_once_init_enter (&type)) {
    g_once_init_leave (
        &type, g_flags_register_static ("GstClComponents", values));
    gst_type_mark_as_plugin_api (type, 0);
  }
  return type;
}

GType
gst_cl_register_enum (const gchar *name, const GEnumValue *values)
{
  GType type = g_enum_register_static (name, values);

  gst_type_mark_as_plugin_api (type, 0);
  return type;
}

void
gst_cl_filter_class_install_components (
    GstClFilterClass *klass, GstClComponents initial)
{
  gst_cl_filter_class_install_property (klass,
      g_param_spec_flags ("components", "Components",
          "Components to filter; the others pass unchanged",
          gst_cl_components_get_type (), initial, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_regions (klass);
}

void
gst_cl_filter_class_install_window (GstClFilterClass *klass)
{
  gst_cl_filter_class_install_property (klass,
      g_param_spec_int ("kernel-width", "Kernel width",
          "Width of the window, in pixels", 1, MAX_WINDOW, 3,
          GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (klass,
      g_param_spec_int ("kernel-height", "Kernel height",
          "Height of the window, in pixels (0 = the same as the width)", 0,
          MAX_WINDOW, 0, GST_CL_PARAM_FLAGS));
}

void
gst_cl_filter_get_window (GstClFilter *filter, gint *width, gint *height)
{
  gst_cl_filter_get (
      filter, "kernel-width", width, "kernel-height", height, NULL);
  *height = *height ? *height : *width;
}

void
gst_cl_filter_class_install_interpolation (
    GstClFilterClass *klass, GstClInterpolation initial)
{
  g_autofree gchar *name =
      g_strconcat (G_OBJECT_CLASS_NAME (klass), "Interpolation", NULL);

  gst_cl_filter_class_install_property (klass,
      g_param_spec_enum ("interpolation", "Interpolation",
          "How values between samples are found",
          gst_cl_register_enum (name, interpolations), initial,
          GST_CL_PARAM_FLAGS));
}

void
gst_cl_filter_class_install_background (GstClFilterClass *klass)
{
  gst_cl_filter_class_install_property (klass,
      g_param_spec_uint ("background-color", "Background color",
          "Colour outside the picture, as 0xAARRGGBB", 0, G_MAXUINT32, 0,
          GST_CL_PARAM_FLAGS));
}
