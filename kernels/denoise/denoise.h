/* What cldenoise's host code and kernels agree on.
 *
 * The kernels work on sheets: pictures of 16-bit samples in which each channel
 * (luma, two of chroma, alpha) is a plane, whatever the format.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* An 8-bit code value, in a sheet's samples. */
#define CODE_VALUE 257.0f
#define MAX_CHANNELS GST_CL_MAX_PLANES

/* Columns that a CPU takes at once, and that a team shares on a GPU. */
#define RUN_LENGTH 16
/* Rows of a cell, in the kernels that only pass over a sheet. */
#define CELL_ROWS 4

/* Each channel has a mirrored margin, so that loads need no checks. Runs that
 * are stored at the end of a row spill into it. */
#define LEFT_MARGIN 32
#define RIGHT_MARGIN 80
#define MARGIN_ROWS 24
#define MARGIN_RUNS ((LEFT_MARGIN + RIGHT_MARGIN) / RUN_LENGTH)
/* The rows above and below, in batches of MARGIN_RUNS. */
#define MARGIN_BATCHES ((2 * MARGIN_ROWS + MARGIN_RUNS - 1) / MARGIN_RUNS)

/* Motion is searched for each area, in thumbnails, and refined for each tile.
 */
#define AREA 48
#define TILE 16
#define THUMBNAIL_SCALE 4
#define THUMBNAIL_MARGIN (LEFT_MARGIN / THUMBNAIL_SCALE)

/* The history is moved by a filter of TAPS taps, in PHASES steps to a pixel. */
#define TAPS 6
#define PHASES 32
/* Rows that are predicted together. */
#define PREDICTED_ROWS 8

/* Noise is read from at most so many patches of a channel, and estimated for
 * each step of brightness. A channel's record lasts from frame to frame. */
#define PATCH 16
#define MAX_PATCHES 256
#define READ_FRAMES 6
#define READING_BYTES 8
#define RECORD_BYTES (READ_FRAMES * MAX_PATCHES * READING_BYTES + 80)
#define BRIGHTNESS_STEPS 32

/* The filter's blocks are 8 samples square, and one starts every BLOCK_STEP.
 * The first lies half outside the picture. */
#define BLOCK_STEP 4
/* Rows that a GPU's work-group filters. */
#define SEGMENT_ROWS 32
