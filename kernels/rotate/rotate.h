/* What clrotate's host code and kernels agree on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* The local memory for a patch; see tile.cl. */
#define GPU_PATCH_BYTES 16384
#define CPU_PATCH_BYTES 30720
/* The widest tile on a CPU. */
#define CPU_TILE_WIDTH 128

typedef enum {
  GST_CL_EDGE_IGNORE,
  GST_CL_EDGE_CLAMP,
  GST_CL_EDGE_WRAP,
} GstClEdge;
