/* What the host and the kernels that interpolate agree on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* The most pixels whose taps a CPU gathers at a time. */
#define CPU_GATHERED_PIXELS 128

typedef enum {
  GST_CL_EDGE_IGNORE,
  GST_CL_EDGE_CLAMP,
  GST_CL_EDGE_WRAP,
} GstClEdge;
