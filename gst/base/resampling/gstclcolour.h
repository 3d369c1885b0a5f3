/* How code values stand for colours, and the way from one kind to another.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclresampler.h"
#include "kernels/resample/resample.h"

/* Converts @argb to the code values of @info's components. A fourth that it
 * lacks is opaque. */
void gst_cl_colour_from_argb (
    guint argb, const GstVideoInfo *info, gint values[4]);
/* Those as one pixel of plane @index, as it lies in memory. Padding is opaque.
 */
guint64 gst_cl_colour_pack (
    const GstClPicture *picture, guint index, const gint values[4]);

GstClColourPlan gst_cl_colour_plan (const GstClResampling *resampling);

/* A bit for each of the input's colours that the output's @component needs. */
gint gst_cl_colour_plan_get_sources (
    const GstClColourPlan *plan, gint component);
