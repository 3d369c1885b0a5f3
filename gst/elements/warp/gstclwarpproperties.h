/* The properties of clwarp.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/filter/gstclfilter.h"

void gst_cl_warp_install_properties (GstClFilterClass *filter_class);
