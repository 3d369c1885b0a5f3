/* The OpenCL device that the elements choose.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include <CL/cl.h>
#include <glib.h>

typedef struct {
  gchar *name;
  cl_device_id id;
  gboolean is_gpu;
} Device;

/* The first call opens it. It stays open until the process ends, so that the
 * elements' programs are compiled once. */
const Device *device_get (GError **error);
