/* Compiles programs for a device, each on a thread of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclprogram.h"

#include <stdlib.h>
#include <string.h>

#define MAX_KERNELS 32
/* The device keeps this many, so that an element restarts at once. */
#define MAX_RECENT 64

struct _GstClProgram {
  GstClDevice *device;
  gchar *text, *options;

  /* The builder's until @built, and constant from then on. */
  cl_program handle;
  GError *error;
  gboolean built;
};

/* Guards every program's @built and every device's list of them. */
static GMutex lock;
static GCond build_ended;

static void
program_clear (gpointer data)
{
  GstClProgram *program = data;

  g_clear_pointer (&program->handle, clReleaseProgram);
  g_clear_error (&program->error);
  g_free (program->text);
  g_free (program->options);
}

void
gst_cl_program_unref (GstClProgram *program)
{
  g_atomic_rc_box_release_full (program, program_clear);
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
compile (GstClProgram *program, GError **error)
{
  GstClDevice *device = program->device;
  cl_int code;

  program->handle = clCreateProgramWithSource (
      device->context, 1, (const gchar **) &program->text, NULL, &code);
  if (!gst_cl_check (code, "clCreateProgramWithSource", error))
    return FALSE;

  code = clBuildProgram (
      program->handle, 1, &device->info.id, program->options, NULL, NULL);
  if (gst_cl_check (code, "clBuildProgram", error))
    return TRUE;

  append_build_log (device, program->handle, error);
  return FALSE;
}

static void
kernel_clear (gpointer kernel)
{
  clReleaseKernel (((GstClKernel *) kernel)->handle);
}

static GArray *
create_kernels (GstClProgram *program, GError **error)
{
  g_autoptr (GArray) kernels = g_array_new (FALSE, FALSE, sizeof (GstClKernel));
  cl_kernel handles[MAX_KERNELS];
  cl_uint count;

  if (!gst_cl_check (clCreateKernelsInProgram (
                         program->handle, MAX_KERNELS, handles, &count),
          "clCreateKernelsInProgram", error))
    return NULL;

  g_array_set_clear_func (kernels, kernel_clear);
  for (guint i = 0; i < count; i++)
    g_array_append_vals (kernels, &(GstClKernel){ handles[i] }, 1);

  for (guint i = 0; i < count; i++) {
    GstClKernel *kernel = &g_array_index (kernels, GstClKernel, i);

    if (!gst_cl_check (clGetKernelInfo (kernel->handle, CL_KERNEL_FUNCTION_NAME,
                           sizeof kernel->name, kernel->name, NULL),
            "clGetKernelInfo", error) ||
        !gst_cl_check (
            clGetKernelWorkGroupInfo (kernel->handle, program->device->info.id,
                CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof kernel->group,
                kernel->group, NULL),
            "clGetKernelWorkGroupInfo", error))
      return NULL;
  }
  return g_steal_pointer (&kernels);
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

static gpointer
build (gpointer data)
{
  GstClProgram *program = data;
  GstClDevice *device = program->device;

  if (compile (program, &program->error) &&
      (device->info.type & CL_DEVICE_TYPE_CPU)) {
    g_autoptr (GArray) kernels = create_kernels (program, &program->error);

    for (guint i = 0; !program->error && i < kernels->len; i++)
      warm_up (
          device, &g_array_index (kernels, GstClKernel, i), &program->error);
  }

  /* Whoever waits finds these references gone, and so closes the device. */
  g_mutex_lock (&lock);
  program->built = TRUE;
  gst_cl_program_unref (program);
  g_object_unref (device);
  g_cond_broadcast (&build_ended);
  g_mutex_unlock (&lock);
  return NULL;
}

GstClProgram *
gst_cl_program_get (
    GstClDevice *device, const gchar *text, const GstClSampleType *type)
{
  /* Without -w, some drivers print to the application's stderr. */
  g_autofree gchar *options = g_strdup_printf (
      "-cl-std=CL1.2 -w -cl-kernel-arg-info -cl-denorms-are-zero "
      "-DSTEP=%d -DDEPTH=%d -DSHIFT=%d -DCPU_SHAPE=%d -DGROUP_ROWS=%u "
      "-DNVIDIA_GENERATION=%u",
      type->step, type->depth, type->shift, device->shape == GST_CL_SHAPE_CPU,
      device->group_rows, device->info.nvidia_generation);
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&lock);
  GQueue *recent = &device->recent_programs;

  for (GList *link = recent->head; link; link = link->next) {
    GstClProgram *known = link->data;

    if (g_str_equal (known->options, options) &&
        g_str_equal (known->text, text) && !(known->built && known->error)) {
      g_queue_unlink (recent, link);
      g_queue_push_head_link (recent, link);
      return g_atomic_rc_box_acquire (known);
    }
  }

  GstClProgram *program = g_atomic_rc_box_new (GstClProgram);
  *program = (GstClProgram){ g_object_ref (device), g_strdup (text),
    g_steal_pointer (&options) };
  g_thread_unref (
      g_thread_new ("clbuild", build, g_atomic_rc_box_acquire (program)));

  g_queue_push_head (recent, g_atomic_rc_box_acquire (program));
  if (recent->length > MAX_RECENT)
    gst_cl_program_unref (g_queue_pop_tail (recent));
  return program;
}

GArray *
gst_cl_program_new_kernels (GstClProgram *program, GError **error)
{
  g_mutex_lock (&lock);
  while (!program->built)
    g_cond_wait (&build_ended, &lock);
  g_mutex_unlock (&lock);

  if (!program->error)
    return create_kernels (program, error);
  g_propagate_error (error, g_error_copy (program->error));
  return NULL;
}
