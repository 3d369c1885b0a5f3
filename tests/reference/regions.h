/* Which samples of a frame the region properties select.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#pragma once

#include "reference.h"

/* In pixels. As a meta it can lie anywhere. */
typedef struct {
  gint64 x, y, width, height;
  /* A static text, or NULL. */
  const gchar *label;
  /* The rest is the reference's. Where its cells lie, the longer side of that
   * before it was cut, and the frames for which it has been held. */
  gint64 steady[4], extent, age;
  /* For a polygon, a byte for each pixel of the picture: 1 inside. */
  GBytes *inside;
} Region;

static inline void
region_set_steady (Region *region, Region to)
{
  region->steady[0] = to.x;
  region->steady[1] = to.y;
  region->steady[2] = to.width;
  region->steady[3] = to.height;
}

static inline Region
region_get_steady (const Region *region)
{
  const gint64 *steady = region->steady;

  return (Region){ steady[0], steady[1], steady[2], steady[3],
    .extent = region->extent };
}

/* Gives `picture` a region of interest, which rig_pack() makes a meta. */
void picture_add_region (Picture *picture, Region region);
void picture_attach_regions (const Picture *picture, GstBuffer *buffer);

/* Sets `regions` and `invert` from the settings and the input. */
void reference_find_regions (Reference *reference);

/* The samples of component `c` that one of `regions` covers. */
Region region_in_component (
    const Reference *reference, const Region *region, gint c);

/* Whether a sample within those belongs to it. */
gboolean region_has_sample (
    const Reference *reference, const Region *region, gint c, gint x, gint y);

/* Says for each sample of a row whether it is filtered, and returns whether any
 * is. */
gboolean reference_select_row (
    const Reference *reference, gint c, gint y, gboolean *filtered);
