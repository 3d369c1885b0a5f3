/* The properties of clrotate.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclrotateproperties.h"

#include "base/filter/gstclproperties.h"

#include "gstclrotatepass.h"

static const GEnumValue size_modes[] = {
  { GST_CL_SIZE_KEEP, "Keep the size and cut the corners", "keep" },
  { GST_CL_SIZE_EXPAND, "Grow to hold the whole picture", "expand" },
  { GST_CL_SIZE_ZOOM, "Keep the size and enlarge until no background shows",
      "zoom" },
  { 0 },
};

static const GEnumValue edges[] = {
  { GST_CL_EDGE_IGNORE, "The background colour", "ignore" },
  { GST_CL_EDGE_CLAMP, "The nearest sample on the edge", "clamp" },
  { GST_CL_EDGE_WRAP, "The picture, repeated", "wrap" },
  { 0 },
};

void
gst_cl_rotate_install_properties (GstClFilterClass *filter_class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (filter_class);

  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_double ("angle", "Angle",
          "Counter-clockwise turn, in radians", -G_MAXDOUBLE, G_MAXDOUBLE, 0,
          GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_double ("degrees", "Degrees",
          "The same turn as angle, in degrees", -G_MAXDOUBLE, G_MAXDOUBLE, 0,
          GST_CL_PARAM_FLAGS));
  g_object_class_override_property (object_class, 1, "video-direction");
  /* An override cannot have flags of its own; videoflip does the same. */
  g_object_class_find_property (object_class, "video-direction")->flags |=
      GST_PARAM_MUTABLE_PLAYING;

  gst_cl_filter_class_install_interpolation (
      filter_class, GST_CL_INTERPOLATION_BILINEAR);
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_enum ("size-mode", "Size mode",
          "How the turned picture is fitted into the output",
          gst_cl_register_enum ("GstClRotateSizeMode", size_modes),
          GST_CL_SIZE_KEEP, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_enum ("off-edge-pixels", "Off-edge pixels",
          "What lies outside the picture",
          gst_cl_register_enum ("GstClRotateOffEdgePixels", edges),
          GST_CL_EDGE_IGNORE, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_background (filter_class);
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_boolean ("weight-by-alpha", "Weight by alpha",
          "Keep what is transparent from tinting its neighbours; turn it off "
          "for premultiplied video",
          TRUE, GST_CL_PARAM_FLAGS));

  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_double ("center-x", "Center x",
          "With size-mode keep, the point that stays put, as a share of the "
          "width",
          0, 1, 0.5, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_double ("center-y", "Center y",
          "With size-mode keep, the point that stays put, as a share of the "
          "height",
          0, 1, 0.5, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_double ("scale", "Scale",
          "Magnification, which leaves the output's size as it is", 1.0 / 16,
          16, 1, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_int ("output-width", "Output width",
          "Width that the picture is scaled to fit (0 = follow the picture)", 0,
          GST_CL_MAX_SIZE, 0, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_int ("output-height", "Output height",
          "Height that the picture is scaled to fit (0 = follow the picture)",
          0, GST_CL_MAX_SIZE, 0, GST_CL_PARAM_FLAGS));
}
