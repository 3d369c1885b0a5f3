/* The mean over a window on a GPU: one method for large windows, and one for
 * small ones.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "box-large-gpu.cl"
#include "box-small-gpu.cl"
