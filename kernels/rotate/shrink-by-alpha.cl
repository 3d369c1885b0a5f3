/* Shrinking that weighs colour by alpha, for planes of one or four lanes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define BY_ALPHA 1

#if CPU_SHAPE
#include "shrink-cpu.cl"
#else
#include "shrink-gpu.cl"
#endif
