/* Sheets, and the search for motion between two of them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cl/queueing/gstcllauncher.h"
#include "kernels/motion/motion.h"

/* Load it for gst_cl_any_sheet. */
#define GST_CL_MOTION_PROGRAM "motion/motion"
extern const GstClPicture gst_cl_any_sheet;

/* The grid's columns for a team in each cell of @side pixels. */
static inline gint
gst_cl_team_columns (gint width, gint side)
{
  return gst_cl_div_up (width, side) * RUN_LENGTH;
}

/* Returns a channel as large as @model, after the *@bytes that a sheet has so
 * far, and adds its own to those. */
GstClPlane gst_cl_sheet_add_channel (const GstClPlane *model, guint64 *bytes);
/* Fills the margins. */
void gst_cl_sheet_mirror (GstClLauncher *launcher, const GstClPicture *sheet);

/* Returns a rough vector for each area of @current. @previous is a sheet like
 * it. */
GstClBlock *gst_cl_motion_search (
    GstClLauncher *launcher, const GstClPicture *current, GstClBlock *previous);
