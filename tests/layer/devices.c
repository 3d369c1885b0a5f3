/* Shows imitated devices in place of the real ones. The handle of one is the
 * address of its description.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "wrap.h"

#include <string.h>

static cl_icd_dispatch next;

static const LayerDevice *imitations;
static guint n_imitations;
static cl_platform_id real_platform;
static cl_device_id real_device;
/* The device of the latest context. */
static const LayerDevice *limits;
static const gchar *platform_name;
static void (*at_listing) (void);

#define TEXT_ANSWER(key, text) \
  { \
    key, (text) != NULL, text, (text) ? strlen (text) + 1 : 0 \
  }

void
layer_imitate (const LayerDevice *devices, guint count)
{
  imitations = devices;
  n_imitations = count;
}

void
layer_call_at_listing (void (*func) (void))
{
  at_listing = func;
}

void
layer_name_platform (const gchar *name)
{
  platform_name = name;
}

static cl_int
get_platform_info (cl_platform_id id, cl_platform_info key, size_t room,
    void *to, size_t *size_to)
{
  return platform_name && key == CL_PLATFORM_NAME
      ? answer_query (
            platform_name, strlen (platform_name) + 1, room, to, size_to)
      : next.clGetPlatformInfo (id, key, room, to, size_to);
}

static cl_device_id
real (cl_device_id device)
{
  return imitations ? real_device : device;
}

static cl_int
get_device_ids (cl_platform_id platform, cl_device_type type, cl_uint room,
    cl_device_id *devices, cl_uint *count)
{
  if (at_listing)
    at_listing ();
  if (!imitations)
    return next.clGetDeviceIDs (platform, type, room, devices, count);

  if (!real_platform &&
      next.clGetDeviceIDs (platform, type, 1, &real_device, NULL) == CL_SUCCESS)
    real_platform = platform;
  if (platform != real_platform || n_imitations == 0)
    return CL_DEVICE_NOT_FOUND;

  for (guint i = 0; i < MIN (room, n_imitations); i++)
    devices[i] = (cl_device_id) &imitations[i];
  *count = n_imitations;
  return CL_SUCCESS;
}

static cl_int
get_device_info (
    cl_device_id id, cl_device_info key, size_t room, void *to, size_t *size_to)
{
  if (!imitations)
    return next.clGetDeviceInfo (id, key, room, to, size_to);

  const LayerDevice *device = (const LayerDevice *) id;
  const cl_bool unified = !device->discrete;
  const struct {
    cl_device_info key;
    gboolean imitated;
    gconstpointer value;
    gsize size;
  } answers[] = {
    TEXT_ANSWER (CL_DEVICE_NAME, device->name),
    TEXT_ANSWER (CL_DEVICE_PROFILE, device->profile),
    TEXT_ANSWER (CL_DEVICE_EXTENSIONS, device->extensions),
    TEXT_ANSWER (CL_DRIVER_VERSION, device->driver_version),
    { CL_DEVICE_SINGLE_FP_CONFIG, device->floats != 0, &device->floats,
        sizeof device->floats },
    { CL_DEVICE_MAX_COMPUTE_UNITS, device->compute_units != 0,
        &device->compute_units, sizeof (cl_uint) },
    { CL_DEVICE_TYPE, device->type != 0, &device->type, sizeof device->type },
    { CL_DEVICE_MAX_WORK_GROUP_SIZE, device->max_group_size != 0,
        &device->max_group_size, sizeof (size_t) },
    { CL_DEVICE_LOCAL_MEM_SIZE, device->local_memory != 0,
        &device->local_memory, sizeof (cl_ulong) },
    { CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->max_allocation != 0,
        &device->max_allocation, sizeof (cl_ulong) },
    { CL_DEVICE_GLOBAL_MEM_SIZE, device->memory != 0, &device->memory,
        sizeof (cl_ulong) },
    { CL_DEVICE_HOST_UNIFIED_MEMORY, TRUE, &unified, sizeof unified },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (answers); i++) {
    if (answers[i].key == key && answers[i].imitated)
      return answer_query (
          answers[i].value, answers[i].size, room, to, size_to);
  }
  return next.clGetDeviceInfo (real_device, key, room, to, size_to);
}

static cl_context
create_context (const cl_context_properties *properties, cl_uint n_devices,
    const cl_device_id *devices,
    void (*notify) (const char *, const void *, size_t, void *), void *data,
    cl_int *code)
{
  if (imitations) {
    limits = (const LayerDevice *) devices[0];
    devices = &real_device;
  }
  return next.clCreateContext (
      properties, n_devices, devices, notify, data, code);
}

static cl_command_queue
create_queue (cl_context context, cl_device_id device,
    cl_command_queue_properties properties, cl_int *code)
{
  return next.clCreateCommandQueue (context, real (device), properties, code);
}

static cl_program
create_with_source (cl_context context, cl_uint count, const char **texts,
    const size_t *lengths, cl_int *code)
{
  if (limits && limits->ignores_lines) {
    g_autoptr (GString) text = g_string_new (texts[0]);

    g_string_replace (text, "#line ", "// ", 0);
    /* The first line is now a comment. */
    g_string_prepend (text, "#line 2 \"<kernel>\" ");
    return next.clCreateProgramWithSource (
        context, 1, (const char **) &text->str, NULL, code);
  }
  if (!limits || !limits->prelude)
    return next.clCreateProgramWithSource (
        context, count, texts, lengths, code);

  return next.clCreateProgramWithSource (
      context, 2, (const char *[]){ limits->prelude, texts[0] }, NULL, code);
}

static cl_program
create_with_binary (cl_context context, cl_uint n_devices,
    const cl_device_id *devices, const size_t *sizes,
    const unsigned char **binaries, cl_int *status, cl_int *code)
{
  return next.clCreateProgramWithBinary (context, n_devices,
      imitations ? &real_device : devices, sizes, binaries, status, code);
}

static cl_int
build_program (cl_program program, cl_uint n_devices,
    const cl_device_id *devices, const char *options,
    void (*notify) (cl_program, void *), void *data)
{
  return next.clBuildProgram (program, n_devices,
      imitations ? &real_device : devices, options, notify, data);
}

static cl_int
get_build_info (cl_program program, cl_device_id device,
    cl_program_build_info key, size_t room, void *to, size_t *size_to)
{
  return next.clGetProgramBuildInfo (
      program, real (device), key, room, to, size_to);
}

static cl_int
get_group_info (cl_kernel kernel, cl_device_id device,
    cl_kernel_work_group_info key, size_t room, void *to, size_t *size_to)
{
  if (key == CL_KERNEL_WORK_GROUP_SIZE && limits && limits->kernel_group_size)
    return answer_query (
        &limits->kernel_group_size, sizeof (size_t), room, to, size_to);
  return next.clGetKernelWorkGroupInfo (
      kernel, real (device), key, room, to, size_to);
}

static cl_mem
create_buffer (cl_context context, cl_mem_flags flags, size_t size, void *host,
    cl_int *code)
{
  if (limits && limits->max_allocation && size > limits->max_allocation) {
    *code = CL_INVALID_BUFFER_SIZE;
    return NULL;
  }
  return next.clCreateBuffer (context, flags, size, host, code);
}

static cl_int
enqueue_kernel (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
    const size_t *offset, const size_t *size, const size_t *group,
    cl_uint n_waits, const cl_event *waits, cl_event *event)
{
  cl_ulong local_memory = 0;
  gsize items = 1;

  for (cl_uint i = 0; group && i < dimensions; i++)
    items *= group[i];
  if (limits &&
      ((limits->max_group_size && items > limits->max_group_size) ||
          (limits->kernel_group_size && items > limits->kernel_group_size)))
    return CL_INVALID_WORK_GROUP_SIZE;

  if (limits && limits->local_memory) {
    next.clGetKernelWorkGroupInfo (kernel, real_device,
        CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_memory, &local_memory, NULL);
    if (local_memory > limits->local_memory)
      return CL_OUT_OF_RESOURCES;
  }
  return next.clEnqueueNDRangeKernel (
      queue, kernel, dimensions, offset, size, group, n_waits, waits, event);
}

void
wrap_devices (cl_icd_dispatch *table)
{
  next = *table;
  table->clGetPlatformInfo = get_platform_info;
  table->clCreateProgramWithSource = create_with_source;
  table->clCreateProgramWithBinary = create_with_binary;
  table->clGetDeviceIDs = get_device_ids;
  table->clGetDeviceInfo = get_device_info;
  table->clCreateContext = create_context;
  table->clCreateCommandQueue = create_queue;
  table->clBuildProgram = build_program;
  table->clGetProgramBuildInfo = get_build_info;
  table->clGetKernelWorkGroupInfo = get_group_info;
  table->clCreateBuffer = create_buffer;
  table->clEnqueueNDRangeKernel = enqueue_kernel;
}
