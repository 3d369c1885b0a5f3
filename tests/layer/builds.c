/* Lets the driver make a context and build a program only once.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "wrap.h"

static cl_icd_dispatch next;

static GMutex lock;
static cl_context kept_context;
/* From options and source, and from a caller's program, to the built one. */
static GHashTable *built_by_text, *built_by_program;

void
layer_reuse_builds (void)
{
  if (!built_by_text) {
    /* The programs that it gives out are never built, and so have no binary. */
    g_setenv ("GST_CL_CACHE", "0", TRUE);
    built_by_text = g_hash_table_new (g_str_hash, g_str_equal);
    built_by_program = g_hash_table_new (NULL, NULL);
  }
}

static cl_context
create_context (const cl_context_properties *properties, cl_uint n_devices,
    const cl_device_id *devices,
    void (*notify) (const char *, const void *, size_t, void *), void *data,
    cl_int *code)
{
  if (!built_by_text)
    return next.clCreateContext (
        properties, n_devices, devices, notify, data, code);

  g_mutex_lock (&lock);
  if (!kept_context) {
    kept_context = next.clCreateContext (
        properties, n_devices, devices, notify, data, code);
  }
  if (kept_context)
    *code = next.clRetainContext (kept_context);
  g_mutex_unlock (&lock);
  return kept_context;
}

static gchar *
describe_build (cl_program program, const gchar *options)
{
  gsize size = 0;

  next.clGetProgramInfo (program, CL_PROGRAM_SOURCE, 0, NULL, &size);
  g_autofree gchar *source = g_malloc0 (size + 1);
  next.clGetProgramInfo (program, CL_PROGRAM_SOURCE, size, source, NULL);
  return g_strconcat (options, source, NULL);
}

static cl_int
build_program (cl_program program, cl_uint n_devices,
    const cl_device_id *devices, const char *options,
    void (*notify) (cl_program, void *), void *data)
{
  if (!built_by_text)
    return next.clBuildProgram (
        program, n_devices, devices, options, notify, data);

  g_autofree gchar *text = describe_build (program, options);
  cl_int code = CL_SUCCESS;

  g_mutex_lock (&lock);
  cl_program built = g_hash_table_lookup (built_by_text, text);
  if (!built) {
    built = program;
    code =
        next.clBuildProgram (built, n_devices, devices, options, notify, data);
    if (code == CL_SUCCESS) {
      next.clRetainProgram (built);
      g_hash_table_insert (built_by_text, g_steal_pointer (&text), built);
    }
  }
  g_hash_table_insert (built_by_program, program, built);
  g_mutex_unlock (&lock);
  return code;
}

static cl_int
create_kernels (
    cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count)
{
  g_mutex_lock (&lock);
  if (built_by_program)
    program = g_hash_table_lookup (built_by_program, program);
  g_mutex_unlock (&lock);

  return next.clCreateKernelsInProgram (program, room, kernels, count);
}

static cl_int
release_program (cl_program program)
{
  g_mutex_lock (&lock);
  if (built_by_program)
    g_hash_table_remove (built_by_program, program);
  g_mutex_unlock (&lock);

  return next.clReleaseProgram (program);
}

void
wrap_builds (cl_icd_dispatch *table)
{
  next = *table;
  table->clCreateContext = create_context;
  table->clBuildProgram = build_program;
  table->clReleaseProgram = release_program;
  table->clCreateKernelsInProgram = create_kernels;
}
