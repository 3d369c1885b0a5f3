/* What clrotate's host code and kernels agree on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../interpolation/interpolation.h"

/* The local memory for a tile's patches; see tile.cl. On a GPU, what a driver
 * adds must still fit in 16 KiB. */
#define GPU_PATCH_BYTES (16384 - 64)
#define CPU_PATCH_BYTES 30720
#define CPU_TILE_WIDTH CPU_GATHERED_PIXELS
