/* Draws streams and settings at random.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "reference/picture.h"

/* From `low` to `high`, both included. */
gint draw_int (GRand *rand, gint low, gint high);
gboolean draw_one_in (GRand *rand, gint n);
/* Mostly up to `usual`, sometimes up to `high`, and that limit itself. */
gint draw_skewed (GRand *rand, gint low, gint usual, gint high);

GstVideoFormat draw_tested_format (GRand *rand);
void draw_info (GRand *rand, gboolean progressive, GstVideoInfo *info);
/* Gives `picture` a few regions of interest, or none. */
void draw_region_metas (GRand *rand, Picture *picture);

/* These append settings to `text`. */

/* One word of `list`. A word that is listed twice is twice as likely. */
void draw_choice (
    GString *text, GRand *rand, const gchar *name, const gchar *list);
void draw_components (GString *text, GRand *rand);
/* With `for_hiding` there are always some, and each fixed one has a pixel. */
void draw_regions (
    GString *text, GRand *rand, const GstVideoInfo *info, gboolean for_hiding);
/* `kernel-width` and `kernel-height`. Gives the window's area. */
gint draw_window (GString *text, GRand *rand, gint max_area);
