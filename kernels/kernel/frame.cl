/* What a user's shade () sees of a frame. clkernel puts the user's text last.
 *
 * Frame, at, width and height are a promise. Every other name starts with
 * gst_cl or is undefined again, which is why common/plane.cl is not used.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Some drivers print warnings to the application's stderr. user.cl makes errors
 * of those that matter. */
#pragma clang diagnostic ignored "-Weverything"

#include "../common/picture.h"

/* The host defines these; the defaults let a tool open any file alone. */
#ifndef STEP
#define STEP 1
#define SAMPLE_BYTES 1
#define CPU_SHAPE 1
#define GROUP_ROWS 4
#endif
#ifndef GST_CL_LUMA_STEP
#define GST_CL_LUMA_STEP GST_CL_CHROMA_STEP
#endif

#ifdef __clang__
#define GST_CL_INLINE static inline __attribute__ ((always_inline))
#else
#define GST_CL_INLINE static inline
#endif

/* One program serves all formats whose samples are as far apart and as large.
 * STEP is that of components 1 and 2. */
enum {
  GST_CL_CHROMA_STEP = STEP,
  GST_CL_IS_DEEP = SAMPLE_BYTES > 1,
  GST_CL_IS_CPU = CPU_SHAPE,
  GST_CL_GROUP_ROWS = GROUP_ROWS,
};

#if SAMPLE_BYTES > 1
typedef ushort GstClSample;
#else
typedef uchar GstClSample;
#endif

#undef STEP
#undef SAMPLE_BYTES
#undef CPU_SHAPE
#undef GROUP_ROWS
#undef NVIDIA_GENERATION

/* The interior is this far from the left and right edges. */
#define GST_CL_REACH 4

typedef struct {
  float p[8];
  float time;
  int days;
  int is_yuv;
  float neutral;

  global const uchar *gst_cl_bytes;
  /* Of each component. One that the format lacks has those of the first. */
  int4 gst_cl_offsets, gst_cl_strides, gst_cl_widths, gst_cl_heights;
  int gst_cl_count, gst_cl_shift;
  float gst_cl_max, gst_cl_unit;
  /* The sample that is being made, and whether it is in the interior. */
  int gst_cl_c, gst_cl_x, gst_cl_inside;
} Frame;

/* A text that lacks it is told so here. */
#pragma clang diagnostic error "-Wundefined-internal"
GST_CL_INLINE float shade (Frame in, int c, int x, int y);

/* Conditions would become a switch, which no vectorised loop can have. */
GST_CL_INLINE int
gst_cl_pick (int4 values, int i)
{
  return values.x + (i == 1) * (values.y - values.x) +
      (i == 2) * (values.z - values.x) + (i == 3) * (values.w - values.x);
}

GST_CL_INLINE int
gst_cl_step (int c)
{
  return (uint) c - 1 < 2 ? GST_CL_CHROMA_STEP : GST_CL_LUMA_STEP;
}

GST_CL_INLINE int
gst_cl_clamp (int index, int length)
{
  return index < 0 ? 0 : index < length ? index : length - 1;
}

/* A CPU reads whole pixels, because loads with gaps make poor vectors. */
GST_CL_INLINE GstClSample
gst_cl_load (global const uchar *bytes, int start, int column, int step)
{
  int size = step * sizeof (GstClSample);
  int skip = start & (size - 1);

  if (GST_CL_IS_CPU && step > 1 && size == 4)
    return ((global const uint *) (bytes + start - skip))[column] >> 8 * skip;
  if (GST_CL_IS_CPU && step > 1 && size == 2)
    return ((global const ushort *) (bytes + start - skip))[column] >> 8 * skip;
  return ((global const GstClSample *) (bytes + start))[column * step];
}

/* Macros, so that a variable can have the same name. */
#define width(in, c) gst_cl_pick ((in).gst_cl_widths, c)
#define height(in, c) gst_cl_pick ((in).gst_cl_heights, c)

/* Where shade () asks for x plus a small constant, the compiler knows that the
 * interior needs no clamp. Neighbouring samples then make one vector. */
GST_CL_INLINE float
at (Frame in, int c, int x, int y)
{
  bool is_own = c == in.gst_cl_c;
  bool is_as_wide = is_own | (c == 0) | (GST_CL_LUMA_STEP > 2);
  bool is_near =
      (uint) x - (uint) in.gst_cl_x + GST_CL_REACH <= 2 * GST_CL_REACH;
  int column = in.gst_cl_inside & is_as_wide & is_near
      ? x
      : gst_cl_clamp (x, width (in, c));
  int start = gst_cl_pick (in.gst_cl_offsets, c) +
      gst_cl_clamp (y, height (in, c)) * gst_cl_pick (in.gst_cl_strides, c);
  int sample = gst_cl_load (in.gst_cl_bytes, start, column, gst_cl_step (c));

  return is_own | (c == 0) | ((uint) c < (uint) in.gst_cl_count)
      ? (sample >> GST_CL_IS_DEEP * in.gst_cl_shift) * in.gst_cl_unit
      : c == 3;
}

/* The parameters of both shapes' kernels. @made has a bit for each component to
 * make. @part is a Part of common/part.cl. */
#define GST_CL_PARAMETERS \
  global const uchar *restrict in_bytes, GstClPicture from, \
      global uchar *restrict out_bytes, GstClPicture to, int made, float8 p, \
      float time, int days, int2 part

/* A value of each component's plane, and where the components start. */
#define GST_CL_FOUR(picture, field) \
  (int4) (picture.planes[0].field, picture.planes[1].field, \
      picture.planes[2].field, \
      picture.n_components > 3 ? picture.planes[3].field \
                               : picture.planes[0].field)
#define GST_CL_OFFSETS(picture) \
  (GST_CL_FOUR (picture, offset) + \
      (int) sizeof (GstClSample) * \
          (int4) (picture.lane_of[0], picture.lane_of[1], picture.lane_of[2], \
              picture.lane_of[3]))

#define GST_CL_FRAME_FROM_PARAMETERS \
  { { p.s0, p.s1, p.s2, p.s3, p.s4, p.s5, p.s6, p.s7 }, time, days, \
    from.is_yuv, (GST_CL_MAX + 1) / 2 * (1.0f / GST_CL_MAX), \
    in_bytes + GST_CL_GUARD, GST_CL_OFFSETS (from), \
    GST_CL_FOUR (from, stride), GST_CL_FOUR (from, width), \
    GST_CL_FOUR (from, height), from.n_components, from.planes[0].shift, \
    GST_CL_MAX, 1.0f / GST_CL_MAX }
#define GST_CL_MAX ((1 << (GST_CL_IS_DEEP ? from.planes[0].depth : 8)) - 1)

/* Row @y of the output's component @c. */
#define GST_CL_ROW(c, y) \
  ((global GstClSample *) (out_bytes + GST_CL_GUARD + \
      (gst_cl_pick (GST_CL_OFFSETS (to), c) + \
          (y) * gst_cl_pick (GST_CL_FOUR (to, stride), c))))

GST_CL_INLINE GstClSample
gst_cl_make (Frame in, int c, int x, int y, bool inside)
{
  in.gst_cl_c = c;
  in.gst_cl_x = x;
  in.gst_cl_inside = inside;

  float value = shade (in, c, x, y);

  /* NaN fails the first comparison. */
  value = value > 0 ? value : 0;
  value = value < 1 ? value : 1;
  return (int) (value * in.gst_cl_max + 0.5f)
      << GST_CL_IS_DEEP * in.gst_cl_shift;
}
