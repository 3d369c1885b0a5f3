/* Small pictures and assertions that several suites use.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "support/suite.h"

/* Components take `values` in order; the last ones may be left out. */
Picture *scene_flat (
    GstVideoFormat format, gint width, gint height, const gint values[4]);
Picture *scene_grey (gint width, gint height, gint value);
/* GRAY8, row by row. */
Picture *scene_from_bytes (gint width, gint height, const guint8 *bytes);

/* Sets a component to `value` in a rectangle, clipped to the picture. */
void scene_add_block (
    Picture *picture, gint c, GstVideoRectangle block, gint value);

typedef struct {
  gdouble x, y;
} Position;

/* The centre of mass of what a component has above `base`, in its samples. */
Position scene_find_centre (const Picture *picture, gint c, gint base);

/* Moves the mouse to `at` on the output, and gives what comes upstream. */
Position scene_send_pointer (Rig *rig, Position at);

void assert_near (Position actual, Position expected, gdouble tolerance);

/* Exactly one error or warning is on the bus, and its text contains each of
 * the words, which end with NULL. */
void assert_complaint (
    GstBus *bus, GstMessageType type, ...) G_GNUC_NULL_TERMINATED;

/* Has the name of the analytics library's meta, for a build without it. */
const GstMetaInfo *scene_detections_stand_in (void);
