/* NVIDIA's driver and GStreamer's CUDA library, loaded at run time.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcuda.h"

#include <dlfcn.h>
#include <string.h>

#define CUDA_ERROR_OUT_OF_MEMORY 2

typedef struct {
  const gchar *name;
  glong offset;
  gboolean is_optional;
} Symbol;

/* clang-format off */
#define NEED(call) { #call, G_STRUCT_OFFSET (GstClCuda, call) }
#define NEED_V2(call) { #call "_v2", G_STRUCT_OFFSET (GstClCuda, call) }
#define WANT(call) { #call, G_STRUCT_OFFSET (GstClCuda, call), TRUE }
/* clang-format on */

static const Symbol driver_symbols[] = {
  NEED (cuInit),
  NEED (cuGetErrorName),
  NEED (cuDeviceGetCount),
  NEED (cuDeviceGetAttribute),
  NEED_V2 (cuDeviceGetUuid),
  NEED (cuCtxGetDevice),
  NEED_V2 (cuCtxPushCurrent),
  NEED_V2 (cuCtxPopCurrent),
  NEED (cuStreamCreate),
  NEED_V2 (cuStreamDestroy),
  NEED (cuStreamSynchronize),
  NEED (cuMemGetAllocationGranularity),
  NEED (cuMemCreate),
  NEED (cuMemRelease),
  NEED (cuMemExportToShareableHandle),
  NEED (cuMemAddressReserve),
  NEED (cuMemAddressFree),
  NEED (cuMemMap),
  NEED (cuMemUnmap),
  NEED (cuMemSetAccess),
  NEED (cuMemsetD8Async),
  NEED_V2 (cuMemcpy2DAsync),
  { NULL },
};

static const Symbol gstreamer_symbols[] = {
  NEED (gst_cuda_load_library),
  NEED (gst_cuda_memory_init_once),
  NEED (gst_cuda_context_get_handle),
  NEED (gst_cuda_ensure_element_context),
  NEED (gst_cuda_handle_set_context),
  NEED (gst_cuda_buffer_pool_get_type),
  NEED (gst_cuda_buffer_pool_new),
  WANT (gst_cuda_memory_get_stream),
  WANT (gst_cuda_stream_get_handle),
  { NULL },
};

static GstClCuda cuda;

/* The library stays for good: it has threads or types. */
static gboolean
load_symbols (const gchar *file, const Symbol *symbols)
{
  gpointer library = dlopen (file, RTLD_LAZY | RTLD_LOCAL);

  for (const Symbol *symbol = symbols; library && symbol->name; symbol++) {
    gpointer address = dlsym (library, symbol->name);

    if (!address && !symbol->is_optional)
      return FALSE;
    G_STRUCT_MEMBER (gpointer, &cuda, symbol->offset) = address;
  }
  return library != NULL;
}

static const gchar *
name_of (gint code)
{
  const gchar *name = NULL;

  cuda.cuGetErrorName (code, &name);
  return name ? name : "a code of the driver's own";
}

/* Returns why it failed, or NULL. */
static gpointer
load (gpointer unused)
{
  if (!load_symbols ("libcuda.so.1", driver_symbols))
    return g_strdup_printf ("%s. Install NVIDIA's driver", dlerror ());
  if (!load_symbols ("libgstcuda-1.0.so.0", gstreamer_symbols))
    return g_strdup_printf ("%s. Install gst-plugins-bad", dlerror ());

  gint code = cuda.cuInit (0);
  if (code != 0 || !cuda.gst_cuda_load_library ()) {
    return g_strdup_printf ("%s. Check the card with nvidia-smi",
        code != 0 ? name_of (code) : "GStreamer refuses the driver");
  }
  cuda.gst_cuda_memory_init_once ();
  return NULL;
}

const GstClCuda *
gst_cl_cuda_load (GError **error)
{
  static GOnce once = G_ONCE_INIT;
  const gchar *problem = g_once (&once, load, NULL);

  if (!problem)
    return &cuda;

  g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_NO_DEVICE,
      "CUDA cannot start: %s, or let downstream take plain video/x-raw.",
      problem);
  return NULL;
}

gboolean
gst_cl_cuda_check (GstClLauncher *launcher, gint code, const gchar *call)
{
  gboolean no_memory = code == CUDA_ERROR_OUT_OF_MEMORY;

  if (G_LIKELY (code == 0))
    return TRUE;

  gst_cl_launcher_fail (launcher,
      no_memory ? GST_CL_ERROR_NO_MEMORY : GST_CL_ERROR_DRIVER,
      "CUDA failed in %s with %s (%d). %s", call, name_of (code), code,
      no_memory ? "Free some memory, or use smaller frames or fewer streams."
                : "Restart the pipeline; if it fails again, update the driver "
                  "or leave out clupload and cldownload.");
  return FALSE;
}

gint
gst_cl_cuda_find_card (GstClLauncher *launcher)
{
  guint8 wanted[GST_CL_UUID_SIZE], uuid[GST_CL_UUID_SIZE];
  gint count;

  if (!gst_cl_external_get_card (launcher, wanted) ||
      !GST_CL_CUDA_CALL (launcher, cuDeviceGetCount, &count))
    return -1;

  for (gint card = 0; card < count; card++) {
    if (!GST_CL_CUDA_CALL (launcher, cuDeviceGetUuid, uuid, card))
      break;
    if (memcmp (uuid, wanted, sizeof uuid) == 0)
      return card;
  }
  return -1;
}

static gboolean
has_attribute (GstClLauncher *launcher, gint card, gint attribute)
{
  gint value = 0;

  return GST_CL_CUDA_CALL (
             launcher, cuDeviceGetAttribute, &value, attribute, card) &&
      value;
}

gboolean
gst_cl_cuda_exports_memory (GstClLauncher *launcher, gint card)
{
  return has_attribute (launcher, card,
             CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) &&
      has_attribute (launcher, card,
          CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED);
}
