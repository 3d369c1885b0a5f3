/* Gives any driver small binaries that it really needs to be whole. One is the
 * number of a text that has been built.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "wrap.h"

#include <string.h>

#define BINARY_BYTES 256

static cl_icd_dispatch next;

static GMutex lock;
static GPtrArray *texts;
static gint n_loaded;

void
layer_imitate_binaries (void)
{
  texts = g_ptr_array_new ();
}

gint
layer_count_loaded_binaries (void)
{
  return g_atomic_int_get (&n_loaded);
}

static cl_int
get_program_info (cl_program program, cl_program_info key, size_t room,
    void *to, size_t *size_to)
{
  gsize size = BINARY_BYTES;

  if (texts && key == CL_PROGRAM_BINARY_SIZES)
    return answer_query (&size, sizeof size, room, to, size_to);
  if (!texts || key != CL_PROGRAM_BINARIES)
    return next.clGetProgramInfo (program, key, room, to, size_to);

  next.clGetProgramInfo (program, CL_PROGRAM_SOURCE, 0, NULL, &size);
  gchar *text = g_malloc0 (size + 1);
  next.clGetProgramInfo (program, CL_PROGRAM_SOURCE, size, text, NULL);

  g_mutex_lock (&lock);
  memset (*(guchar **) to, (gint) texts->len, BINARY_BYTES);
  g_ptr_array_add (texts, text);
  g_mutex_unlock (&lock);
  return CL_SUCCESS;
}

static cl_program
create_with_binary (cl_context context, cl_uint n_devices,
    const cl_device_id *devices, const size_t *sizes,
    const unsigned char **binaries, cl_int *status, cl_int *code)
{
  if (!texts)
    return next.clCreateProgramWithBinary (
        context, n_devices, devices, sizes, binaries, status, code);

  const guchar *binary = binaries[0];
  g_mutex_lock (&lock);
  if (sizes[0] != BINARY_BYTES || binary[0] >= texts->len ||
      memcmp (binary, binary + 1, BINARY_BYTES - 1) != 0)
    g_error ("A damaged binary has reached the driver");
  const gchar *text = texts->pdata[binary[0]];
  g_mutex_unlock (&lock);

  g_atomic_int_inc (&n_loaded);
  return next.clCreateProgramWithSource (context, 1, &text, NULL, code);
}

void
wrap_binaries (cl_icd_dispatch *table)
{
  next = *table;
  table->clGetProgramInfo = get_program_info;
  table->clCreateProgramWithBinary = create_with_binary;
}
