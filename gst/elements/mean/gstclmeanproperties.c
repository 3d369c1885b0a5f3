/* The properties of clmean.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmeanproperties.h"

#include "base/filter/gstclproperties.h"

#include "gstclmeanpixel.h"
#include "gstclmeantime.h"
#include "gstclmeanweights.h"

#define MAX_SIGMA 64
#define MAX_HALF_LIFE 100000

static const GEnumValue modes[] = {
  { GST_CL_MEAN_MODE_BOX, "The window around each sample", "box" },
  { GST_CL_MEAN_MODE_ROW, "Each row", "row" },
  { GST_CL_MEAN_MODE_COLUMN, "Each column", "column" },
  { GST_CL_MEAN_MODE_FRAME, "The whole picture", "frame" },
  { GST_CL_MEAN_MODE_TIME, "Each sample over the latest frames", "time" },
  { GST_CL_MEAN_MODE_CHANNEL, "Each pixel's R, G and B", "channel" },
  { GST_CL_MEAN_MODE_GAUSSIAN, "A Gaussian around each sample", "gaussian" },
  { 0 },
};

static const GEnumValue outputs[] = {
  { GST_CL_MEAN_OUTPUT_MEAN, "The mean", "mean" },
  { GST_CL_MEAN_OUTPUT_DIFFERENCE, "How far the input is from the mean",
      "difference" },
  { 0 },
};

static gboolean
check_weights (const gchar *text, const GstStructure *settings, GError **error)
{
  g_autoptr (GBytes) weights = gst_cl_weights_parse (text, error);
  const GValue *value =
      settings ? gst_structure_get_value (settings, "mode") : NULL;
  GstClMeanMode mode = value ? g_value_get_enum (value) : GST_CL_MEAN_MODE_BOX;
  gint count = gst_cl_weights_count (weights);
  gdouble half_life = 0;

  if (settings)
    gst_structure_get_double (settings, "half-life", &half_life);

  if (mode == GST_CL_MEAN_MODE_CHANNEL && count != GST_CL_MEAN_N_COLOURS) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_SETTINGS,
        "mode=channel takes three numbers, for R, G and B, not %d.", count);
    return FALSE;
  }
  if (mode == GST_CL_MEAN_MODE_TIME && half_life == 0 &&
      count > GST_CL_MEAN_MAX_FRAMES) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_SETTINGS,
        "mode=time takes at most %d numbers, one for each frame, not %d.",
        GST_CL_MEAN_MAX_FRAMES, count);
    return FALSE;
  }
  return weights != NULL;
}

const gchar *
gst_cl_mean_mode_nick (GstClMeanMode mode)
{
  return modes[mode].value_nick;
}

void
gst_cl_mean_install_properties (GstClFilterClass *filter_class)
{
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_enum ("mode", "Mode", "What to take the mean of",
          gst_cl_register_enum ("GstClMeanMode", modes), GST_CL_MEAN_MODE_BOX,
          GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_window (filter_class);
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_double ("sigma", "Sigma",
          "Standard deviation in gaussian mode, in pixels (0 = passthrough)", 0,
          MAX_SIGMA, 2, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_int ("frames", "Frames",
          "Number of frames to average in time mode (0 = all so far)", 0,
          GST_CL_MEAN_MAX_FRAMES, 4, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_double ("half-life", "Half-life",
          "In time mode, average all frames with weights that halve every so "
          "many frames (0 = off)",
          0, MAX_HALF_LIFE, 0, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_text (filter_class, "weights", "Weights",
      "Numbers such as \"1 2 1\": stretched along the axis, one for each "
      "frame in time mode (oldest first), or for R, G and B in channel mode",
      NULL, check_weights);
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_boolean ("weight-by-alpha", "Weight by alpha",
          "Weigh each pixel by its alpha too, in every mode but channel "
          "(false for premultiplied video)",
          TRUE, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_enum ("output", "Output", "What to draw",
          gst_cl_register_enum ("GstClMeanOutput", outputs),
          GST_CL_MEAN_OUTPUT_MEAN, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_double ("threshold", "Threshold",
          "Draw a difference above this as the largest value and the rest as "
          "0, in 8-bit code values (0 = off)",
          0, 255, 0, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_boolean ("draw", "Draw",
          "Draw the means in row, column and frame mode (false = only measure)",
          TRUE, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_boolean ("message", "Message",
          "Post the means as a \"clmean\" message in row, column and frame "
          "mode",
          FALSE, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_uint64 ("interval", "Interval",
          "Least time between messages, in nanoseconds (0 = every frame)", 0,
          G_MAXUINT64, 0, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_components (
      filter_class, GST_CL_COMPONENTS_LUMA | GST_CL_COMPONENTS_CHROMA);
}
