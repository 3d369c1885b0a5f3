/* The scratch planes that the launches of one step share.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldilatesteps-private.h"

GstClPlane
gst_cl_morphology_get_scratch (
    Step *self, Scratch which, gint width, gint height)
{
  GstClPlane *room = &self->scratch[which];

  if (width > room->layout.width || height > room->layout.height) {
    *room = *self->original;
    room->layout.width +=
        SIZE_GRAIN * gst_cl_div_up (width - room->layout.width, SIZE_GRAIN);
    room->layout.height +=
        SIZE_GRAIN * gst_cl_div_up (height - room->layout.height, SIZE_GRAIN);
    *room = gst_cl_launcher_new_plane (self->launcher, room);
    room->layout.lanes = (1 << room->type.step) - 1;
  }

  GstClPlane plane = *room;
  plane.layout.width = width;
  plane.layout.height = height;
  return plane;
}
