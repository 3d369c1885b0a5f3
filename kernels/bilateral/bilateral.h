/* What clbilateral's host code and kernels agree on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Pixels that one work-item makes on a GPU. Not for tuning: it is the length
 * of the vectors in bilateral-gpu.cl. */
#define ITEM_PIXELS 8

/* Columns that a CPU weighs at a time, and their length with margins. */
#define STRIP 256
#define LINE_FLOATS 320
/* Enough for the largest radius, 24, so that an animated sigma allocates
 * nothing: three for each row of half a window, one for each tap of a row. */
#define BAND_LINES 124
