/* Where clwarp's pixels come from, by the manual's formulas.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "rotate-geometry.h"

typedef struct {
  gboolean is_fisheye, is_panorama;
  gint mount;
  /* In radians. */
  gdouble pan, tilt, roll;
  /* fx, fy, cx, cy and the skew: of the lens, and of the view. */
  gdouble lens[5], view[5];
  gdouble k[14];
  /* The angle from the axis at which the distortion folds back, and that
   * from which a pole may be bridged. */
  gdouble fold, bridge;
  /* A radius in focal lengths that is far off the picture. */
  gdouble far_off;
  gboolean has_corners;
  gdouble homography[8];
  gint width, height;
} WarpGeometry;

typedef struct {
  /* In the input's luma. */
  Point at;
  /* Whether the lens sees it. Far off its picture, and just past a pole, it
   * may or may not. */
  gboolean is_seen, is_open;
  /* The manual gives no formula for a bridge. lenses.py tests one. */
  gboolean is_unknown;
} WarpSource;

/* For the latest input of `reference`. */
void warp_geometry_init (WarpGeometry *self, const Reference *reference);
WarpSource warp_geometry_find_source (const WarpGeometry *self, Point to);
