/* OpenCL failures in words.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclerror.h"

G_DEFINE_QUARK (gst_cl_error, gst_cl_error)

/* clang-format off */
#define CODE(name) { name, #name }
/* clang-format on */

static const struct {
  cl_int code;
  const gchar *name;
} code_names[] = {
  CODE (CL_DEVICE_NOT_FOUND),
  CODE (CL_DEVICE_NOT_AVAILABLE),
  CODE (CL_COMPILER_NOT_AVAILABLE),
  CODE (CL_MEM_OBJECT_ALLOCATION_FAILURE),
  CODE (CL_OUT_OF_RESOURCES),
  CODE (CL_OUT_OF_HOST_MEMORY),
  CODE (CL_MEM_COPY_OVERLAP),
  CODE (CL_BUILD_PROGRAM_FAILURE),
  CODE (CL_MAP_FAILURE),
  CODE (CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
  CODE (CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
  CODE (CL_INVALID_VALUE),
  CODE (CL_INVALID_DEVICE_TYPE),
  CODE (CL_INVALID_PLATFORM),
  CODE (CL_INVALID_DEVICE),
  CODE (CL_INVALID_CONTEXT),
  CODE (CL_INVALID_QUEUE_PROPERTIES),
  CODE (CL_INVALID_COMMAND_QUEUE),
  CODE (CL_INVALID_HOST_PTR),
  CODE (CL_INVALID_MEM_OBJECT),
  CODE (CL_INVALID_BINARY),
  CODE (CL_INVALID_BUILD_OPTIONS),
  CODE (CL_INVALID_PROGRAM),
  CODE (CL_INVALID_PROGRAM_EXECUTABLE),
  CODE (CL_INVALID_KERNEL_NAME),
  CODE (CL_INVALID_KERNEL_DEFINITION),
  CODE (CL_INVALID_KERNEL),
  CODE (CL_INVALID_ARG_INDEX),
  CODE (CL_INVALID_ARG_VALUE),
  CODE (CL_INVALID_ARG_SIZE),
  CODE (CL_INVALID_KERNEL_ARGS),
  CODE (CL_INVALID_WORK_DIMENSION),
  CODE (CL_INVALID_WORK_GROUP_SIZE),
  CODE (CL_INVALID_WORK_ITEM_SIZE),
  CODE (CL_INVALID_GLOBAL_OFFSET),
  CODE (CL_INVALID_EVENT_WAIT_LIST),
  CODE (CL_INVALID_EVENT),
  CODE (CL_INVALID_OPERATION),
  CODE (CL_INVALID_BUFFER_SIZE),
  CODE (CL_INVALID_GLOBAL_WORK_SIZE),
  CODE (CL_INVALID_PROPERTY),
};

gboolean
gst_cl_check (cl_int code, const gchar *call, GError **error)
{
  if (G_LIKELY (code == CL_SUCCESS))
    return TRUE;

  const gchar *name = "a code of the driver's own";
  for (gsize i = 0; i < G_N_ELEMENTS (code_names); i++) {
    if (code_names[i].code == code)
      name = code_names[i].name;
  }

  gboolean no_memory = code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
      code == CL_OUT_OF_HOST_MEMORY || code == CL_INVALID_BUFFER_SIZE;
  GstClError kind = code == CL_BUILD_PROGRAM_FAILURE ? GST_CL_ERROR_BUILD
                                                     : GST_CL_ERROR_DRIVER;
  g_set_error (error, GST_CL_ERROR,
      (gint) (no_memory ? GST_CL_ERROR_NO_MEMORY : kind),
      "OpenCL failed in %s with %s (%d). %s", call, name, code,
      no_memory ? "Free some memory, or use smaller frames or fewer streams."
                : "Restart the pipeline; if it fails again, update the driver "
                  "or choose another device with the \"device\" property.");
  return FALSE;
}
