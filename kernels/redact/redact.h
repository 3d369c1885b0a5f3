/* What clredact's host code and kernels agree on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

typedef enum {
  GST_CL_REDACT_BLUR,
  GST_CL_REDACT_PIXELATE,
  GST_CL_REDACT_FILL,
} GstClRedactMethod;

/* Only the tiles that a box touches are painted. */
#define TILE_WIDTH 128
#define TILE_HEIGHT 16

/* All below count in the pixels of one plane. */

/* Rows of a cell, few enough that their sum fits in 32 bits. */
typedef struct {
  int x, y, width, height;
} GstClRedactSlice;

/* It shows the mean of these slices, which may be another cell's. */
typedef struct {
  int first_slice, n_slices, pixels;
} GstClRedactCell;

/* A region's rectangle. Its cells are stored row by row. */
typedef struct {
  int x, y, width, height;
  int columns, rows, first_cell;
} GstClRedactBox;

/* One of the boxes of a tile. The others have finer or coarser cells, and -1
 * ends them. */
typedef struct {
  int box, finer, coarser;
} GstClRedactLink;

/* With the links at the two ends of its boxes. */
typedef struct {
  int x, y, finest, coarsest;
} GstClRedactTile;

/* Each array is so many words from the start of this. */
typedef struct {
  int n_slices, n_cells, n_tiles;
  int slices, cells, boxes, links, tiles;
} GstClRedactLayout;
