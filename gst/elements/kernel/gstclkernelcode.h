/* Reads and checks a user's kernel, before any compiler sees it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* These return a GRefString: the code, after a line that gives the compiler its
 * name. An error names the cause and the cure. */
gchar *gst_cl_kernel_code_from_file (const gchar *path, GError **error);
gchar *gst_cl_kernel_code_from_text (const gchar *text, GError **error);
