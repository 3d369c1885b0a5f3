/* The picture: how the host and every kernel describe a frame's samples.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Bytes before and after a block's contents that kernels may read and ignore,
 * so that a wide load at the end of a row needs no check. */
#define GST_CL_GUARD 256

/* Width of the work-groups of every GRID_KERNEL. */
#define GST_CL_GROUP_COLUMNS 32

#define GST_CL_MAX_PLANES 4

/* Rows that a GPU's work-item loads, in a copy, before it stores the first. */
#define GST_CL_COPIED_ROWS 4

/* The components that share a grid: NV12 has two planes, and so has YUY2, whose
 * luma (step 2) and chroma (step 4) lie in the same bytes. */
typedef struct {
  /* In bytes, and multiples of 4. A row owns all of its last 4-byte word. */
  int offset, stride;
  /* In pixels. */
  int width, height;
  /* Samples from one pixel to the next, 1 to 4. Their positions within a pixel
   * are its lanes. */
  unsigned char step;
  /* A sample has @depth bits, @shift bits up in one byte or two. */
  unsigned char depth, shift;
  /* A bit for each lane to filter; the others pass unchanged. */
  unsigned char lanes;
  /* Luma pixels to each of this plane's. */
  unsigned char sub_x, sub_y;
  /* The GStreamer plane in whose bytes it lies. */
  unsigned char video_plane;
  /* A launch leaves it out. */
  unsigned char is_skipped;
} GstClPlane;

/* Components are numbered as in GStreamer. Each of the first has a plane of its
 * own, and the last plane holds the rest. For a kernel that plane is repeated,
 * so that component c always lies in planes[c]. */
typedef struct {
  GstClPlane planes[GST_CL_MAX_PLANES];
  unsigned int n_planes, n_components;
  /* Each component's lane in its plane. */
  unsigned char lane_of[GST_CL_MAX_PLANES];
  unsigned char is_rgb, is_yuv;
  /* Whether it holds two fields. */
  unsigned short is_interlaced;
#if !defined(__OPENCL_VERSION__) && !defined(__OPENCL_C_VERSION__)
  /* Kernels get it as a pointer of its own. */
  struct _GstClBlock *block;
#endif
} GstClPicture;

/* What a kernel gets of it. */
#define GST_CL_PICTURE_BYTES 112
