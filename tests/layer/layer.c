/* The layer's side of the contract with the ICD loader.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define _GNU_SOURCE

#include "wrap.h"

#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <string.h>

static cl_icd_dispatch table;

void
layer_install (void)
{
  Dl_info library;

  if (!dladdr (&table, &library))
    g_error ("The layer cannot find its own file");
  g_setenv ("OPENCL_LAYERS", library.dli_fname, TRUE);
}

gboolean
layer_is_loaded (void)
{
  return table.clGetPlatformIDs != NULL;
}

cl_int
answer_query (
    gconstpointer value, gsize size, gsize room, gpointer to, gsize *size_to)
{
  if (to && room < size)
    return CL_INVALID_VALUE;
  if (to)
    memcpy (to, value, size);
  if (size_to)
    *size_to = size;
  return CL_SUCCESS;
}

cl_int
clGetLayerInfo (cl_layer_info param_name, size_t param_value_size,
    void *param_value, size_t *param_value_size_ret)
{
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;

  return param_name == CL_LAYER_API_VERSION
      ? answer_query (&version, sizeof version, param_value_size, param_value,
            param_value_size_ret)
      : CL_INVALID_VALUE;
}

cl_int
clInitLayer (cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
    cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
  *num_entries_ret = MIN (num_entries, sizeof table / sizeof (gpointer));
  memcpy (&table, target_dispatch, *num_entries_ret * sizeof (gpointer));
  wrap_external (&table);
  wrap_builds (&table);
  wrap_binaries (&table);
  wrap_devices (&table);
  wrap_faults (&table);
  wrap_pace (&table);
  wrap_transfers (&table);
  *layer_dispatch_ret = &table;
  return CL_SUCCESS;
}
