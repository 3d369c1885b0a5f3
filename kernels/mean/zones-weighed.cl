/* Means along the rows and columns of zones, in which each pixel has a weight
 * of its own: its alpha, or none outside a polygon.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define BY_ALPHA 1

#if CPU_SHAPE
#include "zones-cpu.cl"
#else
#include "zones-gpu.cl"
#endif
