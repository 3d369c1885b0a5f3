/* Properties that several filters have.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "base/resampling/gstclresampler.h"
#include "gstclsettings.h"

/* "components", and the properties that limit a filter to regions. */
void gst_cl_filter_class_install_components (
    GstClFilterClass *klass, GstClComponents initial);

/* "kernel-width" and "kernel-height". Reading resolves a height of 0. */
void gst_cl_filter_class_install_window (GstClFilterClass *klass);
void gst_cl_filter_get_window (GstClFilter *filter, gint *width, gint *height);

/* "interpolation". */
void gst_cl_filter_class_install_interpolation (
    GstClFilterClass *klass, GstClInterpolation initial);
/* "background-color". */
void gst_cl_filter_class_install_background (GstClFilterClass *klass);

/* The type of an enum property. Call it once, from class_init. */
GType gst_cl_register_enum (const gchar *name, const GEnumValue *values);
