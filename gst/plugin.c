/* Registers the elements; opens no device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cl/compiling/gstclhelper.h"
#include "package.h"

#include <gst/gst.h>

/* Each element's file has the matching GST_ELEMENT_REGISTER_DEFINE. */
#define REGISTER(name) \
  G_STMT_START \
  { \
    GST_ELEMENT_REGISTER_DECLARE (name) \
    registered &= GST_ELEMENT_REGISTER (name, plugin); \
  } \
  G_STMT_END

static gboolean
plugin_init (GstPlugin *plugin)
{
  gboolean registered = TRUE;

  gst_cl_helper_set_plugin_path (gst_plugin_get_filename (plugin));
  REGISTER (clbilateral);
  REGISTER (clconvert);
  REGISTER (cldenoise);
  REGISTER (cldilate);
  REGISTER (cldownload);
  REGISTER (clkernel);
  REGISTER (clmean);
  REGISTER (clredact);
  REGISTER (clrotate);
  REGISTER (clstabilize);
  REGISTER (clupload);
  REGISTER (clwarp);
  return registered;
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, opencl,
    "Video filters that run on OpenCL devices", plugin_init, VERSION, "LGPL",
    GST_PACKAGE_NAME, GST_PACKAGE_ORIGIN)
