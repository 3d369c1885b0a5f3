/* Fails a chosen call or event, and counts objects. It wraps every call that
 * the plugin makes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "wrap.h"

#define FAULT CL_OUT_OF_RESOURCES

static cl_icd_dispatch next;

/* Atomic. */
static gint n_objects, n_builds;

static GMutex lock;
static FaultKind armed_kind;
static guint countdown;
static const gchar *failed_call;
static gboolean context_is_lost;
static GHashTable *queried_events, *failed_events;
static gboolean allocation_has_failed;

/* From the making of a buffer until the first call that has another purpose. */
static _Thread_local gboolean allocating;

void
layer_arm_fault (FaultKind kind, guint nth)
{
  g_mutex_lock (&lock);
  armed_kind = kind;
  countdown = nth;
  failed_call = NULL;
  context_is_lost = allocation_has_failed = FALSE;
  if (!queried_events) {
    queried_events = g_hash_table_new (NULL, NULL);
    failed_events = g_hash_table_new (NULL, NULL);
  }
  g_mutex_unlock (&lock);
}

const gchar *
layer_get_failed_call (void)
{
  return g_atomic_pointer_get (&failed_call);
}

gboolean
layer_context_is_lost (void)
{
  return g_atomic_int_get (&context_is_lost);
}

gint
layer_count_objects (void)
{
  return g_atomic_int_get (&n_objects);
}

gint
layer_count_builds (void)
{
  return g_atomic_int_get (&n_builds);
}

/* The plugin tries a failed allocation once more, and that fails too. */
static gboolean
strikes (FaultKind kind, const gchar *call)
{
  static const gchar *const steps[] = { "clSetMemObjectDestructorCallback",
    "clEnqueueFillBuffer", "clFlush", "clGetEventInfo", "clWaitForEvents",
    "clReleaseEvent", "clEnqueueMapBuffer", NULL };
  gboolean creates = g_str_equal (call, "clCreateBuffer");

  allocating = creates || (allocating && g_strv_contains (steps, call));

  g_mutex_lock (&lock);
  gboolean again = creates && allocation_has_failed;
  gboolean now = kind == armed_kind && countdown > 0 && --countdown == 0;
  if (again)
    allocation_has_failed = FALSE;
  if (now) {
    g_atomic_pointer_set (&failed_call, call);
    allocation_has_failed = allocating && !g_str_has_prefix (call, "clRelease");
  }
  g_mutex_unlock (&lock);

  return now || again;
}

static cl_int
count_new (cl_int code, guint count)
{
  if (code == CL_SUCCESS)
    g_atomic_int_add (&n_objects, count);
  return code;
}

static cl_int
note_event (cl_int code, cl_event *event, gboolean failed)
{
  if (code != CL_SUCCESS || !event)
    return code;

  g_mutex_lock (&lock);
  if (failed || context_is_lost)
    g_hash_table_add (failed_events, *event);
  g_mutex_unlock (&lock);
  return count_new (code, 1);
}

static gboolean
has_failed (cl_event event)
{
  g_mutex_lock (&lock);
  gboolean failed =
      failed_events && g_hash_table_contains (failed_events, event);
  g_mutex_unlock (&lock);

  return failed;
}

/* Enqueues a marker in place of a command that is to fail. */
static cl_int
enqueue_dud (cl_command_queue queue, cl_uint n_waits, const cl_event *waits,
    cl_event *event)
{
  if (!event)
    g_atomic_int_set (&context_is_lost, TRUE);
  return note_event (
      next.clEnqueueMarkerWithWaitList (queue, n_waits, waits, event), event,
      TRUE);
}

/* clang-format off */
#define PLAIN(call, parameters, ...) \
  static cl_int wrap_##call parameters \
  { \
    return strikes (FAULT_IN_CALL, #call) ? FAULT : next.call (__VA_ARGS__); \
  }

#define CREATE(type, call, parameters, ...) \
  static type wrap_##call parameters \
  { \
    *code = FAULT; \
    type object = \
        strikes (FAULT_IN_CALL, #call) ? NULL : next.call (__VA_ARGS__, code); \
    count_new (*code, 1); \
    return object; \
  }

#define RELEASE(call, type) \
  static cl_int wrap_##call (type object) \
  { \
    g_atomic_int_add (&n_objects, -1); \
    forget (object); \
    cl_int code = next.call (object); \
    return strikes (FAULT_IN_CALL, #call) ? FAULT : code; \
  }

#define ANSWER size_t room, void *to, size_t *size_to
#define EVENTS cl_uint n_waits, const cl_event *waits, cl_event *event

#define ENQUEUE(call, may_be_dud, parameters, ...) \
  static cl_int wrap_##call parameters \
  { \
    if (strikes (FAULT_IN_CALL, #call)) \
      return FAULT; \
    if ((may_be_dud) && strikes (FAULT_IN_EVENT, #call)) \
      return enqueue_dud (queue, n_waits, waits, event); \
    return note_event (next.call (__VA_ARGS__, n_waits, waits, event), event, \
        FALSE); \
  }

/* The driver may give the next event the same address. */
static void
forget (gpointer object)
{
  g_mutex_lock (&lock);
  if (queried_events) {
    g_hash_table_remove (queried_events, object);
    g_hash_table_remove (failed_events, object);
  }
  g_mutex_unlock (&lock);
}

PLAIN (clGetPlatformIDs, (cl_uint room, cl_platform_id *to, cl_uint *count),
    room, to, count)
PLAIN (clGetPlatformInfo, (cl_platform_id id, cl_platform_info key, ANSWER),
    id, key, room, to, size_to)
PLAIN (clGetDeviceIDs, (cl_platform_id id, cl_device_type type, cl_uint room,
    cl_device_id *to, cl_uint *count), id, type, room, to, count)
PLAIN (clGetDeviceInfo, (cl_device_id id, cl_device_info key, ANSWER),
    id, key, room, to, size_to)
PLAIN (clGetKernelInfo, (cl_kernel kernel, cl_kernel_info key, ANSWER),
    kernel, key, room, to, size_to)
PLAIN (clGetKernelArgInfo, (cl_kernel kernel, cl_uint index,
    cl_kernel_arg_info key, ANSWER), kernel, index, key, room, to, size_to)
PLAIN (clGetKernelWorkGroupInfo, (cl_kernel kernel, cl_device_id id,
    cl_kernel_work_group_info key, ANSWER), kernel, id, key, room, to, size_to)
PLAIN (clSetKernelArg, (cl_kernel kernel, cl_uint index, size_t size,
    const void *value), kernel, index, size, value)
PLAIN (clGetProgramInfo, (cl_program program, cl_program_info key, ANSWER),
    program, key, room, to, size_to)
PLAIN (clSetMemObjectDestructorCallback, (cl_mem buffer,
    void (*notify) (cl_mem, void *), void *data), buffer, notify, data)
PLAIN (clFlush, (cl_command_queue queue), queue)
PLAIN (clFinish, (cl_command_queue queue), queue)

CREATE (cl_context, clCreateContext, (const cl_context_properties *properties,
    cl_uint count, const cl_device_id *ids,
    void (*notify) (const char *, const void *, size_t, void *), void *data,
    cl_int *code), properties, count, ids, notify, data)
CREATE (cl_command_queue, clCreateCommandQueue, (cl_context context,
    cl_device_id id, cl_command_queue_properties properties, cl_int *code),
    context, id, properties)
CREATE (cl_mem, clCreateBuffer, (cl_context context, cl_mem_flags flags,
    size_t size, void *host, cl_int *code), context, flags, size, host)
CREATE (cl_program, clCreateProgramWithSource, (cl_context context,
    cl_uint count, const char **texts, const size_t *lengths, cl_int *code),
    context, count, texts, lengths)
CREATE (cl_program, clCreateProgramWithBinary, (cl_context context,
    cl_uint count, const cl_device_id *ids, const size_t *sizes,
    const unsigned char **binaries, cl_int *status, cl_int *code),
    context, count, ids, sizes, binaries, status)

RELEASE (clReleaseContext, cl_context)
RELEASE (clReleaseCommandQueue, cl_command_queue)
RELEASE (clReleaseMemObject, cl_mem)
RELEASE (clReleaseProgram, cl_program)
RELEASE (clReleaseKernel, cl_kernel)
RELEASE (clReleaseEvent, cl_event)

ENQUEUE (clEnqueueNDRangeKernel, TRUE, (cl_command_queue queue,
    cl_kernel kernel, cl_uint dimensions, const size_t *offset,
    const size_t *size, const size_t *group, EVENTS),
    queue, kernel, dimensions, offset, size, group)
ENQUEUE (clEnqueueReadBuffer, TRUE, (cl_command_queue queue, cl_mem buffer,
    cl_bool block, size_t offset, size_t size, void *to, EVENTS),
    queue, buffer, block, offset, size, to)
ENQUEUE (clEnqueueWriteBuffer, TRUE, (cl_command_queue queue, cl_mem buffer,
    cl_bool block, size_t offset, size_t size, const void *from, EVENTS),
    queue, buffer, block, offset, size, from)
ENQUEUE (clEnqueueCopyBuffer, TRUE, (cl_command_queue queue, cl_mem from,
    cl_mem to, size_t from_offset, size_t to_offset, size_t size, EVENTS),
    queue, from, to, from_offset, to_offset, size)
ENQUEUE (clEnqueueFillBuffer, FALSE, (cl_command_queue queue, cl_mem buffer,
    const void *pattern, size_t length, size_t offset, size_t size, EVENTS),
    queue, buffer, pattern, length, offset, size)
ENQUEUE (clEnqueueUnmapMemObject, FALSE, (cl_command_queue queue,
    cl_mem buffer, void *mapping, EVENTS), queue, buffer, mapping)
ENQUEUE (clEnqueueMarkerWithWaitList, FALSE, (cl_command_queue queue, EVENTS),
    queue)
/* clang-format on */

static cl_mem
wrap_clCreateBufferWithProperties (cl_context context,
    const cl_ulong *properties, cl_mem_flags flags, size_t size, void *host,
    cl_int *code)
{
  ImportFunc import = next.clCreateBufferWithProperties;

  *code = FAULT;
  cl_mem buffer = strikes (FAULT_IN_CALL, "clCreateBufferWithProperties")
      ? NULL
      : import (context, properties, flags, size, host, code);
  count_new (*code, 1);
  return buffer;
}

#define ACQUIRE "clEnqueueAcquireExternalMemObjectsKHR"
#define RELEASE_EXTERNAL "clEnqueueReleaseExternalMemObjectsKHR"
#define HAND_OVER cl_command_queue queue, cl_uint count, const cl_mem *buffers

/* An extension's calls are in no table. Atomic. */
static cl_platform_id extended_platform;

static cl_int
hand_over (const gchar *call, HAND_OVER, EVENTS)
{
  cl_int (*func) (HAND_OVER, EVENTS) =
      next.clGetExtensionFunctionAddressForPlatform (
          g_atomic_pointer_get (&extended_platform), call);

  return strikes (FAULT_IN_CALL, call)
      ? FAULT
      : note_event (
            func (queue, count, buffers, n_waits, waits, event), event, FALSE);
}

static cl_int
wrap_acquire (HAND_OVER, EVENTS)
{
  return hand_over (ACQUIRE, queue, count, buffers, n_waits, waits, event);
}

static cl_int
wrap_release (HAND_OVER, EVENTS)
{
  return hand_over (
      RELEASE_EXTERNAL, queue, count, buffers, n_waits, waits, event);
}

static void *
wrap_clGetExtensionFunctionAddressForPlatform (
    cl_platform_id platform, const char *name)
{
  void *func = next.clGetExtensionFunctionAddressForPlatform (platform, name);

  g_atomic_pointer_set (&extended_platform, platform);
  if (func && g_str_equal (name, ACQUIRE))
    return wrap_acquire;
  return func && g_str_equal (name, RELEASE_EXTERNAL) ? wrap_release : func;
}

static void *
wrap_clEnqueueMapBuffer (cl_command_queue queue, cl_mem buffer, cl_bool block,
    cl_map_flags flags, size_t offset, size_t size, EVENTS, cl_int *code)
{
  void *mapping = NULL;

  allocating &= block;
  *code = FAULT;
  if (!strikes (FAULT_IN_CALL, "clEnqueueMapBuffer")) {
    mapping = next.clEnqueueMapBuffer (
        queue, buffer, block, flags, offset, size, n_waits, waits, event, code);
  }
  note_event (*code, event, FALSE);
  return mapping;
}

static cl_int
wrap_clBuildProgram (cl_program program, cl_uint count, const cl_device_id *ids,
    const char *options, void (*notify) (cl_program, void *), void *data)
{
  g_atomic_int_inc (&n_builds);
  return strikes (FAULT_IN_CALL, "clBuildProgram")
      ? FAULT
      : next.clBuildProgram (program, count, ids, options, notify, data);
}

static cl_int
wrap_clCreateKernelsInProgram (
    cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count)
{
  if (strikes (FAULT_IN_CALL, "clCreateKernelsInProgram"))
    return FAULT;

  cl_int code = next.clCreateKernelsInProgram (program, room, kernels, count);
  return count_new (code, code == CL_SUCCESS ? *count : 0);
}

static cl_int
wrap_clWaitForEvents (cl_uint count, const cl_event *events)
{
  if (strikes (FAULT_IN_CALL, "clWaitForEvents"))
    return FAULT;

  cl_int code = next.clWaitForEvents (count, events);
  for (cl_uint i = 0; i < count; i++) {
    if (has_failed (events[i]))
      code = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  }
  return code;
}

static cl_int
wrap_clGetEventInfo (cl_event event, cl_event_info key, ANSWER)
{
  if (strikes (FAULT_IN_CALL, "clGetEventInfo"))
    return FAULT;
  if (key != CL_EVENT_COMMAND_EXECUTION_STATUS || !queried_events)
    return next.clGetEventInfo (event, key, room, to, size_to);

  g_mutex_lock (&lock);
  gboolean first = g_hash_table_add (queried_events, event);
  g_mutex_unlock (&lock);

  if (!first)
    next.clWaitForEvents (1, &event);
  if (!first && !has_failed (event))
    return next.clGetEventInfo (event, key, room, to, size_to);

  cl_int status = first ? CL_RUNNING : FAULT;
  return answer_query (&status, sizeof status, room, to, size_to);
}

#define WRAP(call) table->call = wrap_##call

void
wrap_faults (cl_icd_dispatch *table)
{
  next = *table;
  WRAP (clGetPlatformIDs);
  WRAP (clGetPlatformInfo);
  WRAP (clGetDeviceIDs);
  WRAP (clGetDeviceInfo);
  WRAP (clGetKernelInfo);
  WRAP (clGetKernelArgInfo);
  WRAP (clGetKernelWorkGroupInfo);
  WRAP (clGetEventInfo);
  WRAP (clSetKernelArg);
  WRAP (clFlush);
  WRAP (clFinish);
  WRAP (clWaitForEvents);
  WRAP (clBuildProgram);
  WRAP (clCreateContext);
  WRAP (clCreateCommandQueue);
  WRAP (clCreateBuffer);
  WRAP (clCreateProgramWithSource);
  WRAP (clCreateProgramWithBinary);
  WRAP (clGetProgramInfo);
  WRAP (clSetMemObjectDestructorCallback);
  WRAP (clCreateKernelsInProgram);
  WRAP (clReleaseContext);
  WRAP (clReleaseCommandQueue);
  WRAP (clReleaseMemObject);
  WRAP (clReleaseProgram);
  WRAP (clReleaseKernel);
  WRAP (clReleaseEvent);
  WRAP (clEnqueueReadBuffer);
  WRAP (clEnqueueWriteBuffer);
  WRAP (clCreateBufferWithProperties);
  WRAP (clGetExtensionFunctionAddressForPlatform);
  WRAP (clEnqueueCopyBuffer);
  WRAP (clEnqueueFillBuffer);
  WRAP (clEnqueueMapBuffer);
  WRAP (clEnqueueUnmapMemObject);
  WRAP (clEnqueueMarkerWithWaitList);
  WRAP (clEnqueueNDRangeKernel);
}
