/* How the reference for clrotate sees its input: by component or by field, and
 * after video-direction.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "model.h"

/* The samples of a component along x or y. */
typedef struct {
  gint count;
  /* From one to the next, in the component's array. */
  gssize step;
  /* Among the luma: how many those are, where the first sample lies, and how
   * far apart the samples are. */
  gint luma_count;
  gdouble first;
  gint spacing;
} Axis;

/* A component, or one of its fields, as it looks after video-direction. */
typedef struct {
  const guint16 *corner;
  Axis x, y;
} View;

View view_component (const Picture *picture, gint c);
/* A component with one row has no other for the second field. */
View view_field (const Picture *picture, gint c, gint parity);

/* Each value of video-direction as moves: t transposes, h mirrors left and
 * right, and v top and bottom. */
const gchar *read_moves (const Reference *reference);
View rearrange (View view, const gchar *moves);

/* The same place on an axis of another size, whose ends coincide. */
gdouble axis_rescale (gdouble at, const Axis *from, const Axis *to);
gdouble *copy_as_doubles (const Component *component);

/* The @nth row of luma that row @y of a component stands for. */
gint find_luma_row (gint y, gint sub_y, gboolean has_fields, gint nth);
/* The mean alpha of each sample's pixels, in an array like the component's. */
gdouble *find_mean_alphas (const Picture *picture, const Component *colour);
/* The same of @alphas, in place of the picture's own. */
gdouble *average_alphas (
    const Picture *picture, const Component *colour, const gdouble *alphas);
