/* Finds the device that a user asks for.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclerror.h"

/* What a driver says of a device. */
typedef struct {
  cl_platform_id platform;
  cl_device_id id;
  /* Its number for the "device" property. */
  guint index;
  gchar platform_name[256];
  gchar name[256];
  gchar version[256], driver_version[256];
  cl_device_type type;
  /* Oclgrind, which claims every type and is not thread-safe. */
  gboolean is_simulator;
  cl_bool unified_memory;
  cl_uint compute_units;
  cl_uint native_floats;
  gsize max_group_size;
  cl_ulong max_allocation;
  cl_ulong memory_size;
  /* NVIDIA's major compute capability; 0 on other devices. */
  cl_uint nvidia_generation;
} GstClDeviceInfo;

/* @wanted is a value of the "device" property. Not thread-safe, because PoCL's
 * first enumeration is not. */
gboolean gst_cl_find_device (
    const gchar *wanted, GstClDeviceInfo *info, GError **error);

/* The bytes that one element may keep. The frames in flight need memory too,
 * and so does a host that shares it. */
static inline guint64
gst_cl_device_info_get_room (const GstClDeviceInfo *info)
{
  return info->memory_size / 4 * (info->unified_memory ? 2 : 3);
}
