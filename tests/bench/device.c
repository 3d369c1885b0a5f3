/* The OpenCL device that the elements choose.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "device.h"

#include "stream.h"

#include <string.h>

#define MOST_LISTED 32

static cl_device_id
find_device (const gchar *name)
{
  cl_platform_id platforms[MOST_LISTED];
  cl_uint platform_count = 0;

  clGetPlatformIDs (MOST_LISTED, platforms, &platform_count);
  for (cl_uint p = 0; p < MIN (platform_count, MOST_LISTED); p++) {
    cl_device_id devices[MOST_LISTED];
    cl_uint count = 0;

    clGetDeviceIDs (
        platforms[p], CL_DEVICE_TYPE_ALL, MOST_LISTED, devices, &count);
    for (cl_uint d = 0; d < MIN (count, MOST_LISTED); d++) {
      gchar own[256] = "";

      clGetDeviceInfo (devices[d], CL_DEVICE_NAME, sizeof own, own, NULL);
      if (own[0] && strstr (name, g_strstrip (own)))
        return devices[d];
    }
  }
  return NULL;
}

const Device *
device_get (GError **error)
{
  static const Setup setup = { NULL, "clbilateral", GST_VIDEO_FORMAT_GRAY8, 64,
    64 };
  static Stream *holder;
  static Device device;
  cl_device_type type = 0;

  if (device.id)
    return &device;
  if (!holder)
    holder = stream_new (&setup, error);
  if (!holder)
    return NULL;

  g_object_get (stream_get_first (holder), "device-name", &device.name, NULL);
  device.id = find_device (device.name);
  if (!device.id) {
    bench_fail (error, FAILED, "OpenCL lists no device \"%s\"", device.name);
    return NULL;
  }
  clGetDeviceInfo (device.id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
  device.is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
  return &device;
}
