/* The plan of a resampling, which the host makes and the kernels follow.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* The input is resampled as channels: its four components, and for subsampled
 * chroma the mean alpha of its pixels. */
#define ALPHA_CHANNEL 3
#define CHROMA_ALPHA_CHANNEL 4
#define N_CHANNELS 5

/* A CPU makes tiles of so many rows and columns. */
#define TILE_ROWS 16
#define TILE_COLUMNS 128
/* Where it does not scale, it makes rows in so many lines. A line has room for
 * vectors that overshoot, and its middle is far from both ends. */
#define ROW_LINES 5
#define LINE_SPARE_FLOATS 176
#define LEAST_ROW_WIDTH 24

/* A GPU's tiles have so many rows, and take at most so many samples from a row
 * of all planes together. */
#define GPU_TILE_ROWS 4
#define GPU_TILE_SAMPLES 896

/* Where a GPU only doubles chroma, it makes square patches of this side. Their
 * taps lie within so many samples about a pixel's own. */
#define PATCH_SIDE 4
#define PHASE_TAPS 5

/* So many taps are added up apart, which keeps long sums precise. */
#define CHUNK_TAPS 128

/* How each output sample along an axis is made from @count input samples that
 * lie @spacing apart. The table has the first one's index from its word @firsts
 * on, and their weights from @weights on. */
typedef struct {
  int count, spacing, firsts, weights;
} GstClTaps;

/* The sites of the output's samples: of luma, or of subsampled chroma. */
typedef struct {
  int width, height;
  /* What is not bars. */
  int left, top, right, bottom;
  /* A bit for each output component that lies here, and for each channel that
   * those need. */
  int components, channels;
  /* Across and down, from the input's luma and from its chroma. */
  GstClTaps taps[2][2];
  /* Where each channel is between the two axes: in floats of the scratch of two
   * passes, or in columns of a GPU's tile. */
  int starts[N_CHANNELS];
} GstClLattice;

typedef enum {
  GST_CL_TRANSFER_SDR,
  GST_CL_TRANSFER_PQ,
  GST_CL_TRANSFER_HLG,
} GstClTransfer;

/* In nits. */
#define SDR_WHITE 203.0f
#define HLG_PEAK 1000.0f
#define PQ_NITS 10000.0f

#define PQ_M1 0.1593017578125f
#define PQ_M2 78.84375f
#define PQ_C1 0.8359375f
#define PQ_C2 18.8515625f
#define PQ_C3 18.6875f

#define CURVE_TERMS 10

typedef struct {
  /* Whether colours go through linear light. Else only @encode counts. */
  int through_light;
  /* A row gives a component: a factor for each of three colours, and a
   * constant.
   * @decode leads from code values to R'G'B', and @encode to code values. */
  float decode[3][4], primaries[3][4], encode[4][4];
  int from, to;
  /* Light above @knee nits rolls off, unless that is 0. Its log2 times @slope
   * plus @offset runs from -1 there to 1 at the peak. @curve is the polynomial
   * of that which gives the nits, with its highest term first. */
  float knee, slope, offset, curve[CURVE_TERMS];
  /* From the input's alpha to the output's. Without it, the fourth component is
   * the constant of @encode's last row. */
  float alpha_factor;
  int weighs_by_alpha;
  /* In code values. */
  int background[4];
  int dithers;
} GstClColourPlan;

/* It starts the table. */
typedef struct {
  GstClLattice lattices[2];
  int n_lattices;
  GstClColourPlan colour;
  /* For patches, chroma's weights: across and down, for even pixels and odd. */
  float phases[2][2][PHASE_TAPS];
} GstClPlan;
