/* The properties of clrotate.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/filter/gstclsettings.h"

void gst_cl_rotate_install_properties (GstClFilterClass *filter_class);
