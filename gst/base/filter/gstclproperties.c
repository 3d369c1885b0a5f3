/* Properties that several filters have.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclproperties.h"

#include "base/regions/gstclregions-private.h"

#define MAX_WINDOW 255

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
