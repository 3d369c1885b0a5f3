/* Kernels, and how one launch serves all planes of a picture.
 *
 * A kernel takes pictures, and calls a function that is written for one plane.
 * Every kernel must do nothing when all its arguments are zero, because that is
 * how it is warmed up. The two macros at the end see to that.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "plane.cl"

#include "pick.cl"

/* Only tests run a GPU's shape on PoCL, which optimises three copies of each
 * kernel. Without that, it builds in a third of the time. A file whose kernels
 * would then run for longer than that saves empties this. */
#if HAS_WIDE_VECTORS && !CPU_SHAPE
#define QUICK_TO_BUILD __attribute__ ((optnone))
#else
#define QUICK_TO_BUILD
#endif

/* One work-item for each cell of the grid that the host asks for, and more. */
#define GRID_KERNEL \
  kernel QUICK_TO_BUILD __attribute__ (( \
      reqd_work_group_size (GROUP_COLUMNS, GROUP_ROWS, 1))) void

/* A few work-items, each alone in its group, that share out the rows. */
#define BAND_KERNEL kernel __attribute__ ((reqd_work_group_size (1, 1, 1))) void

/* The one that suits the device. */
#if CPU_SHAPE
#define SHAPED_KERNEL BAND_KERNEL
#else
#define SHAPED_KERNEL GRID_KERNEL
#endif

typedef GstClPicture Picture;

/* The parameters for GST_CL_IN () and GST_CL_OUT (). */
#define PICTURE_IN(name) global const uchar *restrict name##_bytes, Picture name
#define PICTURE_OUT(name) global uchar *restrict name##_bytes, Picture name

/* The types of the parameters for GST_CL_EACH (). */
#define EACH(type) Each_##type
typedef struct { int planes[GST_CL_MAX_PLANES]; } Each_int;
typedef struct { float planes[GST_CL_MAX_PLANES]; } Each_float;
typedef struct { ulong planes[GST_CL_MAX_PLANES]; } Each_ulong;
typedef struct { int2 planes[GST_CL_MAX_PLANES]; } Each_int2;
typedef struct { int4 planes[GST_CL_MAX_PLANES]; } Each_int4;
typedef struct { float4 planes[GST_CL_MAX_PLANES]; } Each_float4;
typedef struct { long8 planes[GST_CL_MAX_PLANES]; } Each_long8;

/* The most that a picture of this program has. */
#define STEP_PLANES (STEP == 1 ? 4u : STEP == 2 ? 2u : 1u)

/* Among the arguments of a plane's function: its own of such values, and its
 * plane of a picture, for an INPUT () or an OUTPUT (). */
#define OF_PLANE(values) PICK ((values).planes, plane_index % STEP_PLANES)
#define PLANE(picture) picture##_bytes, OF_PLANE (picture)

/* A grid is as deep as there are planes, and bands take one after another. */
#if CPU_SHAPE
#define FOR_MY_PLANES(picture) \
  for (int plane_index = get_group_id (2); plane_index < (picture).n_planes; \
       plane_index += get_num_groups (2))
#else
#define FOR_MY_PLANES(picture) \
  for (int plane_index = get_group_id (2) % STEP_PLANES, \
           once_ = (picture).n_planes > 0; \
       once_; once_ = 0)
#endif

/* In NV12 and its kin, planes of step 1 and 2 meet. Their program has each
 * function twice, and gstclsource.c ends the first one's name with _1. */
#if PAIRED
#define CALL_BY_STEP(plane, function, arguments) \
  if ((plane).step == 1) { \
    const int plane_index = 0; \
    function##_1 arguments; \
  } else \
    function arguments
#else
#define CALL_BY_STEP(plane, function, arguments) function arguments
#endif

/* Calls @function for each plane of @picture that is not skipped. */
#define FOR_EACH_PLANE(picture, function, arguments) \
  FOR_MY_PLANES (picture) { \
    if (!OF_PLANE (picture).is_skipped) { \
      CALL_BY_STEP (OF_PLANE (picture), function, arguments); \
    } \
  }

/* The same for a pass from @in to @out, either of which can skip a plane. One
 * in which @in has no lane to filter is copied. */
#define FILTER_PLANES(in, out, function, arguments) \
  FOR_MY_PLANES (out) { \
    if (OF_PLANE (in).is_skipped || OF_PLANE (out).is_skipped) \
      continue; \
    if (OF_PLANE (in).lanes == 0) \
      copy_plane (PLANE (in), PLANE (out)); \
    else \
      CALL_BY_STEP (OF_PLANE (out), function, arguments); \
  }

/* Serves planes of any step, in a grid of any size. */
INLINE void
copy_plane (INPUT (in), OUTPUT (out))
{
  int words = div_up (in.width * in.step * SAMPLE_BYTES, 4);

#if CPU_SHAPE
  int item = get_global_id (1) * get_global_size (0) + get_global_id (0);
  long items = get_global_size (1) * get_global_size (0);

  for (int y = item * (long) in.height / items;
       y < (item + 1) * (long) in.height / items; y++) {
    global const uint *from = ROW_AS_WORDS (in, y);
    global uint *to = ROW_AS_WORDS (out, y);
    int x = 0;

    for (; x + 8 <= words; x += 8)
      STORE_VECTOR (uint, 8, LOAD_VECTOR (uint, 8, from + x), to + x);
    SCALAR_LOOP
    for (; x < words; x++)
      to[x] = from[x];
  }
#else
  int spacing = get_global_size (1);

#pragma unroll 1
  for (int y = get_global_id (1); y < in.height;
       y += GST_CL_COPIED_ROWS * spacing) {
#pragma unroll 1
    for (int x = get_global_id (0); x < words; x += get_global_size (0)) {
      uint column[GST_CL_COPIED_ROWS];

#pragma unroll
      for (int i = 0; i < GST_CL_COPIED_ROWS; i++)
        column[i] = ROW_AS_WORDS (in, min (y + i * spacing, in.height - 1))[x];
#pragma unroll
      for (int i = 0; i < GST_CL_COPIED_ROWS; i++) {
        if (y + i * spacing < in.height)
          ROW_AS_WORDS (out, y + i * spacing)[x] = column[i];
      }
    }
  }
#endif
}
