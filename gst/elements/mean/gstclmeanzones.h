/* clmean's means along the axes of zones: rectangles that are each a picture of
 * their own. A whole picture whose alpha has its own plane is one too.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclmeanlines.h"

/* Belongs to the streaming thread. */
typedef struct _GstClMeanZones GstClMeanZones;

/* It lays out @results, which must last as long as it does. */
GstClMeanZones *gst_cl_mean_zones_new (GstClMeanResults *results);
void gst_cl_mean_zones_free (GstClMeanZones *zones);

/* Lets go of the device's memory. */
void gst_cl_mean_zones_forget (GstClMeanZones *zones);

/* @weights may be NULL. */
void gst_cl_mean_zones_configure (GstClMeanZones *zones,
    GstClLauncher *launcher, const GstVideoInfo *info, GBytes *weights,
    gboolean by_alpha);

/* Lays out the results for a frame's @regions, or for the whole picture if that
 * is NULL, with no block yet. Returns FALSE on failure. */
gboolean gst_cl_mean_zones_lay_out (
    GstClMeanZones *zones, GstClLauncher *launcher, const GArray *regions);

/* Measures the planes that have lanes to filter, or @all of them. */
void gst_cl_mean_zones_measure (GstClMeanZones *zones, GstClLauncher *launcher,
    const GstClFrame *in, gboolean has_fields, gboolean all);

/* Writes @out only within the zones. */
void gst_cl_mean_zones_draw (GstClMeanZones *zones, GstClLauncher *launcher,
    const GstClFrame *in, const GstClFrame *out);
