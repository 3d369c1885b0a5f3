/* Finds the device that a user asks for.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldiscovery.h"

#include <CL/cl_ext.h>
#include <string.h>

#define MAX_PLATFORMS 32
#define MAX_DEVICES 64
#define NVIDIA_VENDOR_ID 0x10de

#define QUERY(device, key, field, error) \
  gst_cl_check (clGetDeviceInfo (device, key, sizeof (field), &(field), NULL), \
      "clGetDeviceInfo", error)

/* The embedded profile need not have all that our kernels count on. */
static gboolean
check_profile (const GstClDeviceInfo *info, GError **error)
{
  gchar profile[64], extensions[16384];
  cl_device_fp_config floats;

  if (!QUERY (info->id, CL_DEVICE_PROFILE, profile, error))
    return FALSE;
  if (!g_str_equal (profile, "EMBEDDED_PROFILE"))
    return TRUE;
  if (!QUERY (info->id, CL_DEVICE_SINGLE_FP_CONFIG, floats, error) ||
      !QUERY (info->id, CL_DEVICE_EXTENSIONS, extensions, error))
    return FALSE;

  gboolean rounds = (floats & CL_FP_ROUND_TO_NEAREST) != 0;
  if (rounds &&
      (strstr (extensions, "cles_khr_int64") ||
          strstr (extensions, "cl_khr_int64")))
    return TRUE;

  g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_NO_DEVICE,
      "%s cannot be used: it has OpenCL's embedded profile, and %s.",
      info->name, rounds ? "no 64-bit integers" : "does not round to nearest");
  return FALSE;
}

/* Returns FALSE for a device that cannot run our kernels. */
static gboolean
describe_device (GstClDeviceInfo *info, GError **error)
{
  cl_device_id id = info->id;
  cl_bool available, has_compiler, little_endian;
  cl_uint vendor;

  if (!QUERY (id, CL_DEVICE_NAME, info->name, error) ||
      !QUERY (id, CL_DEVICE_TYPE, info->type, error) ||
      !QUERY (id, CL_DEVICE_VENDOR_ID, vendor, error) ||
      !QUERY (id, CL_DEVICE_VERSION, info->version, error) ||
      !QUERY (id, CL_DRIVER_VERSION, info->driver_version, error) ||
      !QUERY (id, CL_DEVICE_AVAILABLE, available, error) ||
      !QUERY (id, CL_DEVICE_COMPILER_AVAILABLE, has_compiler, error) ||
      !QUERY (id, CL_DEVICE_ENDIAN_LITTLE, little_endian, error) ||
      !QUERY (id, CL_DEVICE_HOST_UNIFIED_MEMORY, info->unified_memory, error) ||
      !QUERY (id, CL_DEVICE_MAX_COMPUTE_UNITS, info->compute_units, error) ||
      !QUERY (id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, info->native_floats,
          error) ||
      !QUERY (id, CL_DEVICE_MAX_WORK_GROUP_SIZE, info->max_group_size, error) ||
      !QUERY (id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, info->max_allocation, error) ||
      !QUERY (id, CL_DEVICE_GLOBAL_MEM_SIZE, info->memory_size, error))
    return FALSE;

  /* Other drivers for the same cards report the same vendor. */
  if (vendor == NVIDIA_VENDOR_ID &&
      g_str_has_prefix (info->platform_name, "NVIDIA") &&
      !QUERY (id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV,
          info->nvidia_generation, error))
    return FALSE;

  g_strstrip (info->name);
  info->is_simulator =
      (info->type & CL_DEVICE_TYPE_CPU) && (info->type & CL_DEVICE_TYPE_GPU);
  return available && has_compiler && little_endian &&
      strcmp (info->version, "OpenCL 1.2") >= 0 && check_profile (info, error);
}

static void
note_problem (GString *problems, GError **error)
{
  if (*error)
    g_string_append_printf (problems, " %s", (*error)->message);
  g_clear_error (error);
}

/* One broken driver must not hide the others, so failures are only noted. */
static void
list_platform (cl_platform_id platform, GArray *devices, GString *problems)
{
  g_autoptr (GError) error = NULL;
  GstClDeviceInfo common = { .platform = platform };
  cl_device_id ids[MAX_DEVICES];
  cl_uint count = 0;
  cl_int code =
      clGetDeviceIDs (platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count);

  if ((code != CL_DEVICE_NOT_FOUND &&
          !gst_cl_check (code, "clGetDeviceIDs", &error)) ||
      !gst_cl_check (
          clGetPlatformInfo (platform, CL_PLATFORM_NAME,
              sizeof common.platform_name, common.platform_name, NULL),
          "clGetPlatformInfo", &error))
    count = 0;
  note_problem (problems, &error);

  if (count == 0 && g_str_equal (common.platform_name, "rusticl")) {
    g_string_append (problems,
        " Mesa's Rusticl shows a GPU only if RUSTICL_ENABLE names its driver, "
        "as in RUSTICL_ENABLE=radeonsi.");
  }

  for (guint i = 0; i < MIN (count, MAX_DEVICES); i++) {
    GstClDeviceInfo info = common;

    info.id = ids[i];
    info.index = devices->len;
    if (describe_device (&info, &error))
      g_array_append_val (devices, info);
    note_problem (problems, &error);
  }
}

static gboolean
contains_any_case (const gchar *text, const gchar *part)
{
  g_autofree gchar *lower_text = g_ascii_strdown (text, -1);
  g_autofree gchar *lower_part = g_ascii_strdown (part, -1);

  return strstr (lower_text, lower_part) != NULL;
}

static gboolean
is_auto (const gchar *wanted)
{
  return !wanted || !*wanted || g_ascii_strcasecmp (wanted, "auto") == 0;
}

static gboolean
matches (const GstClDeviceInfo *info, const gchar *wanted)
{
  if (is_auto (wanted))
    return TRUE;
  if (g_ascii_strcasecmp (wanted, "gpu") == 0)
    return (info->type & CL_DEVICE_TYPE_GPU) != 0;
  if (g_ascii_strcasecmp (wanted, "cpu") == 0)
    return (info->type & CL_DEVICE_TYPE_CPU) != 0;
  return contains_any_case (info->name, wanted) ||
      contains_any_case (info->platform_name, wanted);
}

static gint
rank (const GstClDeviceInfo *info)
{
  /* Mesa's software rasteriser calls itself a GPU. */
  if (g_str_has_prefix (info->name, "llvmpipe"))
    return 0;
  if (info->type & CL_DEVICE_TYPE_GPU)
    return info->unified_memory ? 2 : 3;
  return (info->type & CL_DEVICE_TYPE_CPU) ? 1 : 0;
}

static const GstClDeviceInfo *
choose (GArray *devices, const gchar *wanted)
{
  const GstClDeviceInfo *best = NULL;
  guint64 index;

  /* A longer number, such as 4090, is part of a name. */
  if (wanted && g_ascii_string_to_unsigned (wanted, 10, 0, 99, &index, NULL)) {
    return index < devices->len
        ? &g_array_index (devices, GstClDeviceInfo, index)
        : NULL;
  }

  for (guint i = 0; i < devices->len; i++) {
    const GstClDeviceInfo *info = &g_array_index (devices, GstClDeviceInfo, i);

    if (matches (info, wanted) && (!best || rank (info) > rank (best)))
      best = info;
  }
  return best;
}

static gchar *
describe_choices (GArray *devices)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < devices->len; i++) {
    const GstClDeviceInfo *info = &g_array_index (devices, GstClDeviceInfo, i);

    g_string_append_printf (text, "%s%u: %s (%s)", i ? "; " : "", i, info->name,
        info->platform_name);
  }
  return g_string_free (text, FALSE);
}

gboolean
gst_cl_find_device (const gchar *wanted, GstClDeviceInfo *info, GError **error)
{
  g_autoptr (GArray) devices = g_array_new (FALSE, FALSE, sizeof *info);
  g_autoptr (GString) problems = g_string_new (NULL);
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count = 0;
  cl_int code = clGetPlatformIDs (MAX_PLATFORMS, platforms, &count);

  if (code == CL_PLATFORM_NOT_FOUND_KHR)
    count = 0;
  else if (!gst_cl_check (code, "clGetPlatformIDs", error))
    return FALSE;

  for (guint i = 0; i < MIN (count, MAX_PLATFORMS); i++)
    list_platform (platforms[i], devices, problems);

  if (devices->len == 0) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_NO_DEVICE,
        "No OpenCL 1.2 device was found. Please install your GPU's OpenCL "
        "driver, or PoCL (pocl-opencl-icd) to run on the CPU.%s%s",
        count ? " If PoCL is installed, set POCL_CACHE_DIR to a writable "
                "folder."
              : "",
        problems->str);
    return FALSE;
  }

  const gchar *setting = "the \"device\" property";
  if (is_auto (wanted)) {
    setting = "GST_CL_DEVICE";
    wanted = g_getenv (setting);
  }

  const GstClDeviceInfo *chosen = choose (devices, wanted);
  if (!chosen) {
    g_autofree gchar *choices = describe_choices (devices);
    g_autofree gchar *printable = g_utf8_make_valid (wanted, -1);

    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_NO_DEVICE,
        "No OpenCL device matches \"%s\". Set %s to an index or part of a "
        "name among: %s.%s",
        printable, setting, choices, problems->str);
    return FALSE;
  }

  *info = *chosen;
  return TRUE;
}
