/* Fits a mesh to a bend.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclbend.h"
#include "kernels/mesh/mesh.h"

/* Returns the facets that follow @bend within 1/16 of a pixel, wherever taps
 * can reach an input of this size. NULL if that would take too many. */
GArray *gst_cl_mesh_fit (const GstClBend *bend, gint width, gint height);
