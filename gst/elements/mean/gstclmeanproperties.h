/* The properties of clmean.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/filter/gstclsettings.h"

typedef enum {
  GST_CL_MEAN_MODE_BOX,
  GST_CL_MEAN_MODE_ROW,
  GST_CL_MEAN_MODE_COLUMN,
  GST_CL_MEAN_MODE_FRAME,
  GST_CL_MEAN_MODE_TIME,
  GST_CL_MEAN_MODE_CHANNEL,
  GST_CL_MEAN_MODE_GAUSSIAN,
} GstClMeanMode;

typedef enum {
  GST_CL_MEAN_OUTPUT_MEAN,
  GST_CL_MEAN_OUTPUT_DIFFERENCE,
} GstClMeanOutput;

const gchar *gst_cl_mean_mode_nick (GstClMeanMode mode);

void gst_cl_mean_install_properties (GstClFilterClass *filter_class);
