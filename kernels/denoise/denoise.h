/* What cldenoise's host code and kernels agree on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "../motion/motion.h"

#define MAX_CHANNELS GST_CL_MAX_PLANES

/* Rows of a cell, in the kernels that only pass over a sheet. */
#define CELL_ROWS 4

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
