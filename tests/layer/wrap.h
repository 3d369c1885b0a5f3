/* The layer's parts. Each keeps a copy of the table, to call on to, and puts
 * its own functions in.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "layer.h"

#include <CL/cl_icd.h>

void wrap_binaries (cl_icd_dispatch *table);
void wrap_builds (cl_icd_dispatch *table);
void wrap_devices (cl_icd_dispatch *table);
void wrap_external (cl_icd_dispatch *table);
void wrap_faults (cl_icd_dispatch *table);
void wrap_pace (cl_icd_dispatch *table);
void wrap_transfers (cl_icd_dispatch *table);

/* clCreateBufferWithProperties, which OpenCL 1.2's headers lack. */
typedef cl_mem (*ImportFunc) (cl_context context, const cl_ulong *properties,
    cl_mem_flags flags, size_t size, void *host, cl_int *code);

/* Answers a clGet...Info call with @size bytes at @value. */
cl_int answer_query (
    gconstpointer value, gsize size, gsize room, gpointer to, gsize *size_to);
