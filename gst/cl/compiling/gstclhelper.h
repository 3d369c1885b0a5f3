/* Runs gst-cl-compile, which builds programs into a cache in its own process.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclcompiler.h"

/* Says where the plugin is, beside which the helper lies. */
void gst_cl_helper_set_plugin_path (const gchar *path);

/* Gives the helper's verdict on @recipe. After a failure, do not build it here:
 * what ended the helper would end the application. Where there is no helper,
 * it returns TRUE. @device is a value of the "device" property. The build ends
 * early once another thread sets *@is_unwanted. */
gboolean gst_cl_helper_build (const GstClRecipe *recipe, const gchar *device,
    const gint *is_unwanted, GError **error);
