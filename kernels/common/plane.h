/* What the host and every kernel agree on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Bytes before and after a block's contents that kernels may read and ignore,
 * so that a wide load at the end of a row needs no check. */
#define GST_CL_GUARD 256

/* Width of the work-groups of every GRID_KERNEL. */
#define GST_CL_GROUP_COLUMNS 32

typedef struct {
  /* In bytes, and multiples of 4. A row owns all of its last 4-byte word. */
  int offset, stride;
  /* In pixels. */
  int width, height;
  /* A bit for each lane to filter; the others pass unchanged. */
  int lanes;
} GstClPlaneLayout;
