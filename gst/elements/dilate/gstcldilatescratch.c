/* The scratch pictures that the launches of one step share.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldilatesteps-private.h"

static GstClPicture
enlarge (const Step *self, GstClPicture picture, gint columns, gint rows)
{
  for (guint i = 0; i < picture.n_planes; i++) {
    picture.planes[i].width = self->original->planes[i].width + columns;
    picture.planes[i].height = self->original->planes[i].height + rows;
    picture.planes[i].lanes = (1 << picture.planes[i].step) - 1;
  }
  return picture;
}

GstClPicture
gst_cl_morphology_get_scratch (
    Step *self, Scratch which, gint more_columns, gint more_rows)
{
  const GstClPlane *first = self->original->planes;
  GstClPicture *room = &self->scratch[which];

  if (first->width + more_columns > room->planes[0].width ||
      first->height + more_rows > room->planes[0].height) {
    *room = enlarge (self, gst_cl_picture_skip_unfiltered (self->original),
        SIZE_GRAIN * gst_cl_div_up (more_columns, SIZE_GRAIN),
        SIZE_GRAIN * gst_cl_div_up (more_rows, SIZE_GRAIN));
    *room = gst_cl_launcher_new_picture (self->launcher, room);
  }
  return enlarge (self, *room, more_columns, more_rows);
}
