/* What clmean's host code and kernels agree on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* The elements of a pack; see packs.cl. */
#define CPU_PACK_WIDTH 16
#define GPU_PACK_WIDTH 4

/* Bytes at either end of a CPU's line of sums: half of the widest window, and
 * what vectors reach beyond that. */
#define LINE_MARGIN 8192

/* A GPU adds every tap up to this size, for TILE_ROWS rows a work-item. */
#define SMALL_SIZE 5
#define TILE_ROWS 8

/* Pixels of a row that a work-group sums. Each work-item keeps a slot of them,
 * which is shortest in the largest group. */
#define SPAN 1024
/* The same for sums that are weighted by alpha, which are wider. */
#define ALPHA_SPAN 512

typedef enum {
  /* The mean of each row. */
  GST_CL_MEAN_ACROSS = 1 << 0,
  /* The mean of each column. */
  GST_CL_MEAN_DOWN = 1 << 1,
  GST_CL_MEAN_BOTH = GST_CL_MEAN_ACROSS | GST_CL_MEAN_DOWN,
} GstClMeanAxes;

/* A rectangle of a plane that has means of its own; see zones.cl. */
typedef struct {
  int x, y, width, height;
  /* Rows to each line of its results, or to each slice of its columns. */
  int line_rows;
  /* Where its results start, in floats. */
  int means, weights;
  /* Where its weights start in the table, in floats: a pack of them for each
   * pack that it touches, with zeros outside, and one for each of its rows. */
  int across, down;
  /* Where the totals of its slices start, in bytes. */
  int partials;
  /* That of the weights along a line. */
  float weight_sum;
  /* For a polygon, where its mask starts in the table, in words. Else 0. */
  int mask;
} GstClMeanZone;

/* A row of a mask has a bit for each pixel, and zeros as far as packs reach. */
#define MASK_LEAD 32
#define MASK_WORDS(width) ((width) / 32 + 3)

/* The kinds of mean over time. */
typedef enum {
  GST_CL_MEAN_OF_LATEST,
  GST_CL_MEAN_WEIGHTED,
  GST_CL_MEAN_OF_ALL,
  GST_CL_MEAN_FADING,
} GstClMeanMethod;
