/* Has PoCL compile in another process.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclcompiler.h"

gboolean gst_cl_is_pocl (const GstClDeviceInfo *device);

/* Call it first. As gst_cl_helper_build (), unless PoCL's cache has the whole
 * program. It does not enter the driver, and so need not hold off an exit. */
gboolean gst_cl_pocl_fill_cache (
    const GstClRecipe *recipe, const gint *is_unwanted, GError **error);
/* As gst_cl_compile (). */
cl_program gst_cl_compile_on_pocl (const GstClRecipe *recipe, GError **error);

/* The helper's side of gst_cl_pocl_fill_cache (). */
cl_program gst_cl_pocl_compile_and_list (
    const GstClRecipe *recipe, GError **error);
