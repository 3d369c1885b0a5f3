/* Runs gst-cl-compile, which builds programs into a cache in its own process.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclcompiler.h"

/* The helper ended in mid-build, in an application that reaps all children. */
#define GST_CL_HELPER_UNKNOWN_END (-1)

/* Says where the plugin is, beside which the helper lies. */
void gst_cl_helper_set_plugin_path (const gchar *path);

/* @device is a value of the "device" property. Returns the signal that ended
 * the helper, GST_CL_HELPER_UNKNOWN_END, or 0. After any other failure, a build
 * here gives the reason, or works. */
gint gst_cl_helper_run (const GstClRecipe *recipe, const gchar *device);
