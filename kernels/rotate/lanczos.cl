/* Rotation with Lanczos, apart from the others so that they compile sooner.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define MAX_TAPS 6

#if CPU_SHAPE
#include "rotate-cpu.cl"
#else
#include "rotate-gpu.cl"
#endif
