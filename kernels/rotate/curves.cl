/* Rotation with the cosine and the cubics, which compiles beside the others.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define CURVES 1

#if CPU_SHAPE
#include "rotate-cpu.cl"
#else
#include "rotate-gpu.cl"
#endif
