/* The geometry of pictures, which kernels/common/picture.h describes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclpicture.h"

G_STATIC_ASSERT (offsetof (GstClPicture, block) == GST_CL_PICTURE_BYTES);

GstClSize
gst_cl_picture_get_size (const GstClPicture *picture)
{
  GstClSize size = { 0 };

  GST_CL_FOR_EACH_PLANE (plane, picture) {
    if (plane->is_skipped)
      continue;
    size.width = MAX (size.width, plane->width);
    size.height = MAX (size.height, plane->height);
    size.row_words = MAX (size.row_words, gst_cl_plane_row_words (plane));
    if (plane->lanes)
      size.samples += (guint64) plane->width * plane->height * plane->step;
  }
  return size;
}

gboolean
gst_cl_picture_has_lanes (const GstClPicture *picture)
{
  return gst_cl_picture_get_size (picture).samples > 0;
}

gboolean
gst_cl_picture_filters (const GstClPicture *picture, guint component)
{
  guint index = gst_cl_picture_plane_of (picture, component);

  return component < picture->n_components &&
      (picture->planes[index].lanes >> picture->lane_of[component] & 1);
}

GstClPicture
gst_cl_picture_skip_unfiltered (const GstClPicture *picture)
{
  GstClPicture filtered = *picture;

  GST_CL_FOR_EACH_PLANE (plane, &filtered)
    plane->is_skipped |= !plane->lanes;
  return filtered;
}

GstClPicture
gst_cl_picture_merge_planes (const GstClPicture *picture)
{
  const GstClPlane *luma = &picture->planes[0];
  GstClPicture merged = *picture;

  if (gst_cl_picture_is_woven (picture)) {
    merged.n_planes = 1;
    merged.planes[0] = picture->planes[1];
    merged.planes[0].is_skipped &= luma->is_skipped;
    merged.planes[0].lanes |= luma->lanes | luma->lanes << luma->step;
  }
  return merged;
}

GstClPicture
gst_cl_picture_get_rest (const GstClPicture *picture)
{
  GstClPicture rest = gst_cl_picture_merge_planes (picture);

  GST_CL_FOR_EACH_PLANE (plane, &rest)
    plane->is_skipped = plane->lanes == (1 << plane->step) - 1;
  return rest;
}

GstClPicture
gst_cl_picture_as_bytes (const GstClPicture *picture)
{
  GstClPicture bytes = gst_cl_picture_merge_planes (picture);

  GST_CL_FOR_EACH_PLANE (plane, &bytes) {
    plane->width = 4 * gst_cl_plane_row_words (plane);
    plane->step = 1;
    plane->depth = 8;
  }
  return bytes;
}

void
gst_cl_picture_select_unwritten_lanes (GstClPicture *picture)
{
  GST_CL_FOR_EACH_PLANE (plane, picture)
    plane->lanes = (1 << plane->step) - 1;
  if (gst_cl_picture_is_woven (picture))
    picture->planes[1].lanes =
        1 << picture->lane_of[1] | 1 << picture->lane_of[2];
}

GstClPicture
gst_cl_picture_get_field (const GstClPicture *picture, gint parity)
{
  GstClPicture field = *picture;

  if (parity == GST_CL_ALL_ROWS)
    return field;

  field.is_interlaced = FALSE;
  GST_CL_FOR_EACH_PLANE (plane, &field) {
    if (plane->height == 1) {
      plane->is_skipped |= parity;
    } else {
      plane->offset += parity * plane->stride;
      plane->stride *= 2;
      plane->height = (plane->height + 1 - parity) / 2;
    }
  }
  return field;
}
