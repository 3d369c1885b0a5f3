/* What clmean's host code and kernels agree on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* The elements of a pack; see packs.cl. */
#define CPU_PACK_WIDTH 16
#define GPU_PACK_WIDTH 4

/* Bytes at either end of a CPU's line of sums: half of the widest window, and
 * what vectors reach beyond that. */
#define LINE_MARGIN 4096

/* A GPU adds every tap up to this size, for TILE_ROWS rows a work-item. */
#define SMALL_SIZE 5
#define TILE_ROWS 8

/* Pixels of a row that a work-group sums. Each work-item keeps a slot of them,
 * which is shortest in the largest group. */
#define SPAN 1024
