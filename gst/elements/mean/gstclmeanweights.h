/* Reads clmean's "weights". Needs only GLib.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* Returns finite, non-negative doubles, not all 0; or NULL for bad text. */
GBytes *gst_cl_weights_parse (const gchar *text, GError **error);

/* @weights may be NULL, for none. */
gint gst_cl_weights_count (GBytes *weights);

/* The weight of @position among @length, which is 1 without @weights. */
gdouble gst_cl_weights_at (GBytes *weights, gint position, gint length);

/* Scales @values to add up to 1. Returns FALSE if they are all 0. */
gboolean gst_cl_weights_normalize (gdouble *values, gint count);
