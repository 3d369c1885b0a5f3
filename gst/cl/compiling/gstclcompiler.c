/* The driver's part in making kernels from text.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcompiler.h"

#include <stdlib.h>
#include <string.h>

#define MAX_KERNELS 32

gchar *
gst_cl_recipe_get_key (const GstClRecipe *recipe)
{
  const GstClDeviceInfo *device = recipe->device;
  g_autofree gchar *all =
      g_strjoin ("\n", device->platform_name, device->name, device->version,
          device->driver_version, recipe->options, recipe->text, NULL);

  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, all, -1);
}

static void
kernel_clear (gpointer kernel)
{
  clReleaseKernel (((GstClBuiltKernel *) kernel)->handle);
}

cl_int
gst_cl_kernel_set_value (
    GstClBuiltKernel *kernel, cl_uint index, gsize size, gconstpointer value)
{
  if (index >= GST_CL_KNOWN_ARGS || size > sizeof kernel->known->bytes)
    return clSetKernelArg (kernel->handle, index, size, value);

  GstClKnownArg *known = &kernel->known[index];
  if (known->size == size && memcmp (known->bytes, value, size) == 0)
    return CL_SUCCESS;

  cl_int code = clSetKernelArg (kernel->handle, index, size, value);
  known->size = code == CL_SUCCESS ? size : 0;
  memcpy (known->bytes, value, size);
  return code;
}

static gboolean
describe_kernel (GstClBuiltKernel *kernel, cl_device_id device, GError **error)
{
  return gst_cl_check (clGetKernelInfo (kernel->handle, CL_KERNEL_FUNCTION_NAME,
                           sizeof kernel->name, kernel->name, NULL),
             "clGetKernelInfo", error) &&
      gst_cl_check (clGetKernelWorkGroupInfo (kernel->handle, device,
                        CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof kernel->group,
                        kernel->group, NULL),
          "clGetKernelWorkGroupInfo", error) &&
      gst_cl_check (clGetKernelWorkGroupInfo (kernel->handle, device,
                        CL_KERNEL_WORK_GROUP_SIZE, sizeof kernel->group_limit,
                        &kernel->group_limit, NULL),
          "clGetKernelWorkGroupInfo", error);
}

GArray *
gst_cl_create_kernels (
    const GstClRecipe *recipe, cl_program program, GError **error)
{
  g_autoptr (GArray) kernels =
      g_array_new (FALSE, FALSE, sizeof (GstClBuiltKernel));
  cl_kernel handles[MAX_KERNELS];
  cl_uint count;

  if (!gst_cl_check (
          clCreateKernelsInProgram (program, MAX_KERNELS, handles, &count),
          "clCreateKernelsInProgram", error))
    return NULL;

  g_array_set_clear_func (kernels, kernel_clear);
  for (guint i = 0; i < count; i++)
    g_array_append_vals (kernels, &(GstClBuiltKernel){ handles[i] }, 1);

  for (guint i = 0; i < count; i++) {
    if (!describe_kernel (&g_array_index (kernels, GstClBuiltKernel, i),
            recipe->device->id, error))
      return NULL;
  }
  return g_steal_pointer (&kernels);
}

/* Kernels take pointers, Pictures, Parts, and scalars or vectors of 32 or 64
 * bits, alone or for each plane. */
static gsize
argument_size (const gchar *type)
{
  if (strchr (type, '*'))
    return sizeof (cl_mem);
  if (strstr (type, "Picture"))
    return GST_CL_PICTURE_BYTES;
  if (g_str_equal (type, "Part"))
    return sizeof (cl_int2);

  gsize length = strtoul (type + strcspn (type, "12348"), NULL, 10);
  return (strstr (type, "long") ? 8 : 4) * MAX (length, 1) *
      (strstr (type, "Each_") ? GST_CL_MAX_PLANES : 1);
}

/* With all arguments zero, our kernels do nothing. */
static gboolean
launch_idly (
    cl_command_queue queue, const GstClBuiltKernel *kernel, GError **error)
{
  static const cl_long8 zeros[GST_CL_MAX_PLANES];
  cl_uint count;

  if (!gst_cl_check (clGetKernelInfo (kernel->handle, CL_KERNEL_NUM_ARGS,
                         sizeof count, &count, NULL),
          "clGetKernelInfo", error))
    return FALSE;

  for (cl_uint i = 0; i < count; i++) {
    gchar type[64];

    if (!gst_cl_check (clGetKernelArgInfo (kernel->handle, i,
                           CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL),
            "clGetKernelArgInfo", error) ||
        !gst_cl_check (
            clSetKernelArg (kernel->handle, i, argument_size (type), zeros),
            "clSetKernelArg", error))
      return FALSE;
  }

  return gst_cl_check (clEnqueueNDRangeKernel (queue, kernel->handle, 3, NULL,
                           kernel->group, kernel->group, 0, NULL, NULL),
             "clEnqueueNDRangeKernel", error) &&
      gst_cl_check (clFinish (queue), "clFinish", error);
}

/* CPU drivers finish compiling a kernel at its first launch. */
static gboolean
warm_up (const GstClRecipe *recipe, cl_program program, GError **error)
{
  g_autoptr (GArray) kernels = gst_cl_create_kernels (recipe, program, error);
  cl_int code;

  if (!kernels)
    return FALSE;

  cl_command_queue queue =
      clCreateCommandQueue (recipe->context, recipe->device->id, 0, &code);
  gboolean warm = gst_cl_check (code, "clCreateCommandQueue", error);
  for (guint i = 0; warm && i < kernels->len; i++) {
    const GstClBuiltKernel *kernel =
        &g_array_index (kernels, GstClBuiltKernel, i);

    warm = !gst_cl_kernel_fits (kernel) || launch_idly (queue, kernel, error);
  }
  g_clear_pointer (&queue, clReleaseCommandQueue);
  return warm;
}

/* Returns the first complaint in @log as one line, or NULL. */
static gchar *
find_complaint (const gchar *log)
{
  g_autoptr (GRegex) line = g_regex_new ("^.*\\b(error|fatal)\\b(.*: *\n)?.*",
      G_REGEX_CASELESS | G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (line, log, 0, &match)
      ? g_strdelimit (g_match_info_fetch (match, 0), "\n", ' ')
      : NULL;
}

/* NVIDIA's compiler ignores #line, and counts the lines of the whole @text. */
static gboolean
name_place (const GMatchInfo *match, GString *log, gpointer text)
{
  g_autofree gchar *digits = g_match_info_fetch (match, 1);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  guint64 before = g_ascii_strtoull (digits, NULL, 10) - 1, line = 1;
  const gchar *file = "<kernel>";

  for (guint i = 0; i < before && lines[i]; i++) {
    gchar *quote = strchr (lines[i], '"');

    line++;
    if (quote && g_str_has_prefix (lines[i], "#line ")) {
      line = g_ascii_strtoull (lines[i] + strlen ("#line "), NULL, 10);
      file = g_strdelimit (quote + 1, "\"", '\0');
    }
  }
  g_string_append_printf (log, "%s:%" G_GUINT64_FORMAT ":", file, line);
  return FALSE;
}

static void
append_build_log (const GstClRecipe *recipe, cl_program program, GError **error)
{
  cl_device_id device = recipe->device->id;
  gsize size = 0;

  clGetProgramBuildInfo (program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  g_autofree gchar *log = g_malloc0 (size + 1);
  clGetProgramBuildInfo (
      program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);

  g_autoptr (GRegex) place =
      g_regex_new ("<kernel>:(\\d+):", G_REGEX_RAW, 0, NULL);
  g_autofree gchar *named = g_regex_replace_eval (
      place, log, -1, 0, 0, name_place, recipe->text, NULL);
  g_autofree gchar *valid = g_utf8_make_valid (named, -1);
  g_autofree gchar *complaint = recipe->by_user ? find_complaint (valid) : NULL;
  if (complaint) {
    g_clear_error (error);
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_SETTINGS,
        "The kernel does not compile: %s", complaint);
  }

  /* Lines after the first become the debug text of the bus message. */
  g_autofree gchar *summary = (*error)->message;
  (*error)->message = g_strconcat (summary, "\n", valid, NULL);
}

cl_program
gst_cl_compile (const GstClRecipe *recipe, GError **error)
{
  const GstClDeviceInfo *device = recipe->device;
  gboolean is_cpu =
      (device->type & CL_DEVICE_TYPE_CPU) && !device->is_simulator;
  const gchar *text = recipe->text;
  cl_int code;
  cl_program program =
      clCreateProgramWithSource (recipe->context, 1, &text, NULL, &code);

  if (!gst_cl_check (code, "clCreateProgramWithSource", error))
    return NULL;

  code = clBuildProgram (program, 1, &device->id, recipe->options, NULL, NULL);
  if (!gst_cl_check (code, "clBuildProgram", error))
    append_build_log (recipe, program, error);
  else if (!is_cpu || warm_up (recipe, program, error))
    return program;

  clReleaseProgram (program);
  return NULL;
}
