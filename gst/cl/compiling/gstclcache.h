/* Keeps built programs in the user's cache folder, since some drivers do not.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclcompiler.h"

/* As gst_cl_compile (). No fault of the cache is an error. */
cl_program gst_cl_compile_with_cache (
    const GstClRecipe *recipe, GError **error);

/* As gst_cl_helper_build (), unless the program is in the cache. It does not
 * enter the driver. Where our cache is read-only, such a build can still fill
 * the driver's. A user's program is tried even with no cache at all. */
gboolean gst_cl_cache_fill (const GstClRecipe *recipe,
    gboolean even_if_read_only, const gint *is_unwanted, GError **error);
