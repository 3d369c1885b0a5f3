/* An open OpenCL device, shared by all elements of a process that use it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldevice.h"

#include "cl/compiling/gstclprogram.h"
#include "cl/memory/gstclidle.h"
#include "gstclexit.h"
#include "gstclhoststate.h"

/* 128 work-items a group suit every GPU we know of. */
#define MAX_GROUP_ROWS 4

/* Spare bands let the other cores make up for one that is busy elsewhere. */
#define BANDS_PER_CORE 2

enum {
  FORCE_DISCRETE_MEMORY = 1 << 0,
  FORCE_GPU_KERNELS = 1 << 1,
  FORCE_CPU_KERNELS = 1 << 2,
  FORCE_FENCES = 1 << 3,
  FORCE_COMPILE_HERE = 1 << 4,
};

static const GDebugKey force_keys[] = {
  { "discrete-memory", FORCE_DISCRETE_MEMORY },
  { "gpu-kernels", FORCE_GPU_KERNELS },
  { "cpu-kernels", FORCE_CPU_KERNELS },
  { "fences", FORCE_FENCES },
  { "compile-here", FORCE_COMPILE_HERE },
};

/* Also serialises the starting and stopping of drivers. */
static GRecMutex open_devices_lock;
/* cl_device_id to GWeakRef */
static GHashTable *open_devices;

G_DEFINE_TYPE (GstClDevice, gst_cl_device, G_TYPE_OBJECT)

static void
gst_cl_device_finalize (GObject *object)
{
  GstClDevice *self = GST_CL_DEVICE (object);

  g_clear_pointer (&self->idle, gst_cl_idle_free);
  g_slist_free_full (self->streams, (GDestroyNotify) gst_cl_stream_free);
  g_clear_pointer (&self->service, gst_cl_stream_free);

  g_rec_mutex_lock (&open_devices_lock);
  g_queue_clear_full (
      &self->recent_programs, (GDestroyNotify) gst_cl_program_unref);
  g_clear_pointer (&self->context, clReleaseContext);
  g_rec_mutex_unlock (&open_devices_lock);

  g_mutex_clear (&self->lock);
  gst_cl_driver_lock_clear (&self->driver_lock);
  G_OBJECT_CLASS (gst_cl_device_parent_class)->finalize (object);
}

static void
gst_cl_device_class_init (GstClDeviceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_cl_device_finalize;
}

static void
gst_cl_device_init (GstClDevice *self)
{
  g_mutex_init (&self->lock);
  gst_cl_driver_lock_init (&self->driver_lock);
}

static GstClDevice *
device_new (const GstClDeviceInfo *info, GError **error)
{
  g_autoptr (GstClDevice) self = g_object_new (GST_TYPE_CL_DEVICE, NULL);
  guint force = g_parse_debug_string (
      g_getenv ("GST_CL_FORCE"), force_keys, G_N_ELEMENTS (force_keys));
  /* Mesa's llvmpipe is a CPU that imitates a GPU: it has no vectors, and gives
   * wrong pixels when one work-item loops over many rows. */
  gboolean is_cpu =
      (info->type & CL_DEVICE_TYPE_CPU) && info->native_floats > 1;
  const cl_context_properties properties[] = { CL_CONTEXT_PLATFORM,
    (cl_context_properties) info->platform, 0 };
  cl_int code;

  self->info = *info;
  self->shares_memory =
      info->unified_memory && !(force & FORCE_DISCRETE_MEMORY);
  self->shape =
      (force & FORCE_CPU_KERNELS) || (is_cpu && !(force & FORCE_GPU_KERNELS))
      ? GST_CL_SHAPE_CPU
      : GST_CL_SHAPE_GPU;
  self->uses_fences = info->nvidia_generation != 0 || (force & FORCE_FENCES);
  self->compiles_here = (force & FORCE_COMPILE_HERE) != 0;
  self->group_rows =
      CLAMP (info->max_group_size / GST_CL_GROUP_COLUMNS, 1, MAX_GROUP_ROWS);
  self->bands = CLAMP (info->compute_units * BANDS_PER_CORE, 1, 128);

  self->context = clCreateContext (properties, 1, &info->id, NULL, NULL, &code);
  if (!gst_cl_check (code, "clCreateContext", error))
    return NULL;

  self->service = gst_cl_stream_new (self, 1, error);
  if (!self->service)
    return NULL;

  self->idle = gst_cl_idle_new (self);
  return g_steal_pointer (&self);
}

/* Drivers load when they are first listed, and a platform finishes that with
 * its first context. NULL stands for the listing. */
static GstClHostState *
guard_first_use (cl_platform_id platform)
{
  static GSList *used;

  if (g_slist_find (used, platform))
    return NULL;

  used = g_slist_prepend (used, platform);
  return gst_cl_host_state_save ();
}

static GWeakRef *
find_opened (cl_device_id id)
{
  if (!open_devices)
    open_devices = g_hash_table_new (NULL, NULL);
  if (!g_hash_table_contains (open_devices, id))
    g_hash_table_insert (open_devices, id, g_new0 (GWeakRef, 1));
  return g_hash_table_lookup (open_devices, id);
}

GstClDevice *
gst_cl_device_open (const gchar *wanted, GError **error)
{
  g_autoptr (GRecMutexLocker) locker G_GNUC_UNUSED =
      g_rec_mutex_locker_new (&open_devices_lock);
  g_autoptr (GstClHostState) listing G_GNUC_UNUSED = guard_first_use (NULL);
  GstClDeviceInfo info;

  gst_cl_watch_for_exit ();
  if (!gst_cl_find_device (wanted, &info, error))
    return NULL;

  GWeakRef *opened = find_opened (info.id);
  g_autoptr (GstClDevice) current = g_weak_ref_get (opened);
  if (current && !g_atomic_int_get (&current->faulty))
    return g_steal_pointer (&current);

  g_autoptr (GstClHostState) opening G_GNUC_UNUSED =
      guard_first_use (info.platform);
  GstClDevice *device = device_new (&info, error);
  g_weak_ref_set (opened, device);
  return device;
}
