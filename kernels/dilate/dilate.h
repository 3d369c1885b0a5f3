/* What cldilate's host code and kernels agree on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Rows that a GPU's work-item makes, each one word wide. */
#define ITEM_ROWS 8
