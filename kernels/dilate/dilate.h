/* What cldilate's host code and kernels agree on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Rows that a GPU's work-item makes, each one word wide. */
#define ITEM_ROWS 8

/* For a CPU: a stroke of a mask's cells along a row, from the offset (x, y). */
typedef struct {
  int x, y, cells;
} GstClStrokeTap;
