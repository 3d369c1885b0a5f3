/* The driver's part in making kernels from text.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/device/gstcldiscovery.h"
#include "kernels/common/picture.h"

/* All that decides what a build gives. */
typedef struct {
  const GstClDeviceInfo *device;
  cl_context context;
  gchar *text, *options;
  /* A user wrote part of the text, so the compiler may well refuse it. */
  gboolean by_user;
} GstClRecipe;

/* A kernel keeps its arguments, and setting one is a call into the driver. So
 * the values that are small enough are remembered. */
#define GST_CL_KNOWN_ARGS 16
#define GST_CL_MAX_VALUE_BYTES (GST_CL_MAX_PLANES * sizeof (cl_long8))
typedef struct {
  gsize size;
  guint8 bytes[GST_CL_MAX_VALUE_BYTES];
} GstClKnownArg;

typedef struct {
  cl_kernel handle;
  gchar name[64];
  gsize group[3];
  /* The most work-items that the device allows this kernel in a group. */
  gsize group_limit;
  GstClKnownArg known[GST_CL_KNOWN_ARGS];
} GstClBuiltKernel;

static inline gboolean
gst_cl_kernel_fits (const GstClBuiltKernel *kernel)
{
  return kernel->group[0] * kernel->group[1] <= kernel->group_limit;
}

/* As clSetKernelArg (), for anything but a buffer, whose handle can be reused.
 */
cl_int gst_cl_kernel_set_value (
    GstClBuiltKernel *kernel, cl_uint index, gsize size, gconstpointer value);

/* Returns a checksum of @recipe, fit to be a file's name. */
gchar *gst_cl_recipe_get_key (const GstClRecipe *recipe);

/* Builds the text, so that no launch is left with any compiling to do. A
 * user's mistake is a GST_CL_ERROR_SETTINGS, in the compiler's words. */
cl_program gst_cl_compile (const GstClRecipe *recipe, GError **error);

/* Returns GstClBuiltKernels. */
GArray *gst_cl_create_kernels (
    const GstClRecipe *recipe, cl_program program, GError **error);
