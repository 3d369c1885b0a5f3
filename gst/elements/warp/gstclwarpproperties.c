/* The properties of clwarp.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclwarpproperties.h"

#include "base/filter/gstclproperties.h"
#include "gstclwarptext.h"
#include "gstclwarpview.h"

static const GEnumValue lenses[] = {
  { GST_CL_LENS_PINHOLE, "The model of OpenCV's calibrateCamera", "pinhole" },
  { GST_CL_LENS_FISHEYE, "The model of cv::fisheye", "fisheye" },
  { 0 },
};

static const GEnumValue mounts[] = {
  { GST_CL_MOUNT_WALL, "The lens points ahead", "wall" },
  { GST_CL_MOUNT_CEILING, "The lens points down", "ceiling" },
  { GST_CL_MOUNT_FLOOR, "The lens points up", "floor" },
  { 0 },
};

static const GEnumValue views[] = {
  { GST_CL_VIEW_FLAT, "Straight lines stay straight", "flat" },
  { GST_CL_VIEW_PANORAMA, "Longitude across and latitude down", "panorama" },
  { 0 },
};

static gboolean
check_matrix (const gchar *text, const GstStructure *settings, GError **error)
{
  GstClCameraMatrix matrix;

  /* Once is enough, where a controller sets something for each frame. */
  return settings || gst_cl_camera_matrix_parse (text, &matrix, error);
}

static gboolean
check_distortion (
    const gchar *text, const GstStructure *settings, GError **error)
{
  gdouble terms[GST_CL_PINHOLE_TERMS];

  return settings || gst_cl_distortion_parse (text, FALSE, terms, error);
}

static gboolean
check_corners (const gchar *text, const GstStructure *settings, GError **error)
{
  GstClPoint corners[GST_CL_CORNERS];

  return settings ||
      gst_cl_corners_parse (text, (GstClPoint){ 1, 1 }, corners, error);
}

static void
install_enum (GstClFilterClass *klass, const gchar *name, const gchar *nick,
    const gchar *blurb, const gchar *type, const GEnumValue *values)
{
  gst_cl_filter_class_install_property (klass,
      g_param_spec_enum (name, nick, blurb, gst_cl_register_enum (type, values),
          0, GST_CL_PARAM_FLAGS));
}

static void
install_degrees (GstClFilterClass *klass, const gchar *name, const gchar *nick,
    const gchar *blurb, gdouble least, gdouble most)
{
  gst_cl_filter_class_install_property (klass,
      g_param_spec_double (
          name, nick, blurb, least, most, 0, GST_CL_PARAM_FLAGS));
}

static void
install_pixels (GstClFilterClass *klass, const gchar *name, const gchar *nick,
    const gchar *blurb)
{
  gst_cl_filter_class_install_property (klass,
      g_param_spec_int (
          name, nick, blurb, 0, GST_CL_MAX_SIZE, 0, GST_CL_PARAM_FLAGS));
}

void
gst_cl_warp_install_properties (GstClFilterClass *filter_class)
{
  install_enum (filter_class, "lens", "Lens", "The kind of lens",
      "GstClWarpLens", lenses);
  gst_cl_filter_class_install_text (filter_class, "camera-matrix",
      "Camera matrix",
      "OpenCV's nine numbers, or fx,fy,cx,cy (unset = from lens-fov)", NULL,
      check_matrix);
  install_degrees (filter_class, "lens-fov", "Field of view of the lens",
      "Without a matrix, degrees across a pinhole's width (0 = 90) or a "
      "fisheye's shorter side (0 = 180)",
      0, 360);
  install_pixels (filter_class, "calibration-width", "Calibration width",
      "Width at which the matrix was measured (0 = the stream's)");
  gst_cl_filter_class_install_text (filter_class, "distortion", "Distortion",
      "OpenCV's distortion coefficients, in its order", NULL, check_distortion);
  install_enum (filter_class, "mount", "Mount", "Where the lens points",
      "GstClWarpMount", mounts);

  install_enum (filter_class, "view", "View", "How the output shows the scene",
      "GstClWarpView", views);
  install_degrees (filter_class, "pan", "Pan",
      "Degrees that the view looks to the right", -G_MAXDOUBLE, G_MAXDOUBLE);
  install_degrees (filter_class, "tilt", "Tilt",
      "Degrees that the view looks up", -G_MAXDOUBLE, G_MAXDOUBLE);
  install_degrees (filter_class, "roll", "Roll",
      "Degrees that the picture turns counter-clockwise", -G_MAXDOUBLE,
      G_MAXDOUBLE);
  install_degrees (filter_class, "fov", "Field of view",
      "Degrees across the output (0 = as suits the lens and the view)", 0, 360);
  gst_cl_filter_class_install_text (filter_class, "corners", "Corners",
      "Four points x,y of the view, clockwise from the top left, which become "
      "the output's corners",
      NULL, check_corners);
  install_pixels (filter_class, "output-width", "Output width",
      "Width of the output (0 = follow the picture)");
  install_pixels (filter_class, "output-height", "Output height",
      "Height of the output (0 = follow the picture)");

  gst_cl_filter_class_install_interpolation (
      filter_class, GST_CL_INTERPOLATION_BILINEAR);
  gst_cl_filter_class_install_background (filter_class);
}
