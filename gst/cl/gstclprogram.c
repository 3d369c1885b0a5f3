/* Compiles the embedded kernels for a device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclprogram.h"

#include <stdlib.h>
#include <string.h>

#define MAX_KERNELS 16

struct _GstClProgram {
  cl_program handle;
  guint n_kernels;
  GstClKernel kernels[MAX_KERNELS];
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClProgram, gst_cl_program_free)

void
gst_cl_program_free (GstClProgram *program)
{
  for (guint i = 0; i < program->n_kernels; i++)
    clReleaseKernel (program->kernels[i].handle);
  g_clear_pointer (&program->handle, clReleaseProgram);
  g_free (program);
}

const GstClKernel *
gst_cl_program_find (const GstClProgram *program, const gchar *name)
{
  for (guint i = 0; i < program->n_kernels; i++) {
    if (strcmp (program->kernels[i].name, name) == 0)
      return &program->kernels[i];
  }
  return NULL;
}

static void
append_files (GString *text, GstClDevice *device, const gchar *name)
{
  const gchar *endings[] = { ".cl",
    device->cpu_kernels ? "-cpu.cl" : "-gpu.cl" };

  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++) {
    g_autofree gchar *wanted = g_strconcat (name, endings[i], NULL);

    for (const GstClKernelFile *file = gst_cl_kernel_files; file->name;
         file++) {
      if (strcmp (file->name, wanted) == 0)
        g_string_append_printf (text, "#line 1 \"%s\"\n%s", wanted, file->text);
    }
  }
}

static void
append_build_log (GstClDevice *device, cl_program program, GError **error)
{
  gsize size = 0;

  clGetProgramBuildInfo (
      program, device->info.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  g_autofree gchar *log = g_malloc0 (size + 1);
  clGetProgramBuildInfo (
      program, device->info.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);

  /* Lines after the first become the debug text of the bus message. */
  g_autofree gchar *summary = (*error)->message;
  (*error)->message = g_strconcat (summary, "\n", log, NULL);
}

static gboolean
compile (GstClProgram *program, GstClDevice *device, const GstClSource *source,
    const gchar *options, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  cl_int code;

  append_files (text, device, "features");
  append_files (text, device, "plane");
  for (gsize i = 0; i < G_N_ELEMENTS (source->names) && source->names[i]; i++)
    append_files (text, device, source->names[i]);

  program->handle = clCreateProgramWithSource (
      device->context, 1, (const gchar **) &text->str, NULL, &code);
  if (!gst_cl_check (code, "clCreateProgramWithSource", error))
    return FALSE;

  code = clBuildProgram (
      program->handle, 1, &device->info.id, options, NULL, NULL);
  if (gst_cl_check (code, "clBuildProgram", error))
    return TRUE;

  append_build_log (device, program->handle, error);
  return FALSE;
}

static gboolean
create_kernels (GstClProgram *program, GstClDevice *device, GError **error)
{
  cl_kernel handles[MAX_KERNELS];
  cl_uint count;

  if (!gst_cl_check (clCreateKernelsInProgram (
                         program->handle, MAX_KERNELS, handles, &count),
          "clCreateKernelsInProgram", error))
    return FALSE;

  for (; program->n_kernels < count; program->n_kernels++)
    program->kernels[program->n_kernels].handle = handles[program->n_kernels];

  for (guint i = 0; i < count; i++) {
    GstClKernel *kernel = &program->kernels[i];

    if (!gst_cl_check (clGetKernelInfo (kernel->handle, CL_KERNEL_FUNCTION_NAME,
                           sizeof kernel->name, kernel->name, NULL),
            "clGetKernelInfo", error) ||
        !gst_cl_check (clGetKernelWorkGroupInfo (kernel->handle,
                           device->info.id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                           sizeof kernel->group, kernel->group, NULL),
            "clGetKernelWorkGroupInfo", error))
      return FALSE;
  }
  return TRUE;
}

/* Kernels take pointers, Planes, and scalars or vectors of 32 or 64 bits. */
static gsize
argument_size (const gchar *type)
{
  if (strchr (type, '*'))
    return sizeof (cl_mem);
  if (strstr (type, "Plane"))
    return sizeof (GstClPlaneLayout);

  gsize length = strtoul (type + strcspn (type, "12348"), NULL, 10);
  return (strstr (type, "long") ? 8 : 4) * MAX (length, 1);
}

/* CPU drivers finish compiling a kernel at its first launch, which must not be
 * in mid-stream. With all arguments zero, our kernels do nothing. */
static gboolean
warm_up (GstClDevice *device, const GstClKernel *kernel, GError **error)
{
  static const cl_long16 zeros;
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
            clSetKernelArg (kernel->handle, i, argument_size (type), &zeros),
            "clSetKernelArg", error))
      return FALSE;
  }

  /* The download queue does not hold up other streams' kernels. */
  cl_command_queue queue = device->queues[GST_CL_DOWNLOAD];
  return gst_cl_check (clEnqueueNDRangeKernel (queue, kernel->handle, 2, NULL,
                           kernel->group, kernel->group, 0, NULL, NULL),
             "clEnqueueNDRangeKernel", error) &&
      gst_cl_check (clFinish (queue), "clFinish", error);
}

static GstClProgram *
program_new (GstClDevice *device, const GstClSource *source,
    const gchar *options, GError **error)
{
  g_autoptr (GstClProgram) program = g_new0 (GstClProgram, 1);

  if (!compile (program, device, source, options, error) ||
      !create_kernels (program, device, error))
    return NULL;

  for (guint i = 0; i < program->n_kernels; i++) {
    if ((device->info.type & CL_DEVICE_TYPE_CPU) &&
        !warm_up (device, &program->kernels[i], error))
      return NULL;
  }
  return g_steal_pointer (&program);
}

GstClProgram *
gst_cl_program_get (GstClDevice *device, const GstClSource *source,
    const GstClSampleType *type, GError **error)
{
  /* Without -w, some drivers print to the application's stderr. */
  g_autofree gchar *options = g_strdup_printf (
      "-cl-std=CL1.2 -w -cl-kernel-arg-info -cl-denorms-are-zero "
      "-DSTEP=%d -DDEPTH=%d -DSHIFT=%d -DGUARD=%d -DGROUP_COLUMNS=%d "
      "-DGROUP_ROWS=%u -DNVIDIA_GENERATION=%u%s",
      type->step, type->depth, type->shift, GST_CL_GUARD, GST_CL_GROUP_COLUMNS,
      device->group_rows, device->info.nvidia_generation,
      source->defines ? source->defines : "");
  g_autofree gchar *key = g_strdup_printf ("%p %s", source, options);
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&device->programs_lock);
  GstClProgram *program = g_hash_table_lookup (device->programs, key);

  if (!program) {
    program = program_new (device, source, options, error);
    if (program)
      g_hash_table_insert (device->programs, g_steal_pointer (&key), program);
  }
  return program;
}
