/* How much of the input the tiles of a resampling take.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstcltaps.h"

/* In all three, @table has the taps of @plan. */

/* For a CPU: the most samples that a tile takes from a row of one plane. */
gint gst_cl_tiles_measure (
    const GstClPlan *plan, const GArray *table, const GstClPicture *in);

/* For a GPU: returns the width of tiles that fit in local memory, and readies
 * @plan and @table for them. Returns 0 if it needs two passes. */
gint gst_cl_tiles_fit (GstClPlan *plan, GArray *table, const GstClPicture *in);

/* Sets the phases of @plan from its taps, for patches. */
void gst_cl_tiles_find_phases (
    GstClPlan *plan, const GArray *table, const GstClPicture *in);
