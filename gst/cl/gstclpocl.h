/* Has PoCL compile in another process.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclcompiler.h"

#define GST_CL_POCL_PLATFORM "Portable Computing Language"

/* The variables that bring gst-cl-compile its text, counted from 0. */
#define GST_CL_POCL_PIECE "GST_CL_TEXT_%u"

/* Says where the plugin is, beside which the program gst-cl-compile lies. */
void gst_cl_pocl_set_plugin_path (const gchar *path);

gboolean gst_cl_is_pocl (const GstClDeviceInfo *device);

/* Call it first. It does not enter the driver, and so need not hold off an
 * exit. */
gboolean gst_cl_pocl_fill_cache (const GstClRecipe *recipe, GError **error);
/* As gst_cl_compile (). */
cl_program gst_cl_compile_on_pocl (const GstClRecipe *recipe, GError **error);
