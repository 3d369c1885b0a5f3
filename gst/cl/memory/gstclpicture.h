/* The geometry of pictures, which kernels/common/picture.h describes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclblock.h"

#define GST_CL_FOR_EACH_PLANE(plane, picture) \
  for (__typeof__ (&(picture)->planes[0]) plane = (picture)->planes; \
       plane < (picture)->planes + (picture)->n_planes; plane++)

static inline gint
gst_cl_div_up (gint value, gint divisor)
{
  return (value + divisor - 1) / divisor;
}

static inline gint
gst_cl_plane_max_value (const GstClPlane *plane)
{
  return (1 << plane->depth) - 1;
}

static inline gint
gst_cl_plane_sample_bytes (const GstClPlane *plane)
{
  return gst_cl_div_up (plane->depth, 8);
}

static inline gint
gst_cl_plane_pixel_bytes (const GstClPlane *plane)
{
  return plane->step * gst_cl_plane_sample_bytes (plane);
}

static inline gint
gst_cl_plane_row_words (const GstClPlane *plane)
{
  return gst_cl_div_up (plane->width * gst_cl_plane_pixel_bytes (plane), 4);
}

/* The index of the plane that holds @component. */
static inline guint
gst_cl_picture_plane_of (const GstClPicture *picture, guint component)
{
  return MIN (component, picture->n_planes - 1);
}

static inline gboolean
gst_cl_picture_has_alpha (const GstClPicture *picture)
{
  return picture->n_components == GST_CL_MAX_PLANES;
}

/* Whether it has two planes in the same bytes, as YUY2 does. */
static inline gboolean
gst_cl_picture_is_woven (const GstClPicture *picture)
{
  return picture->n_planes == 2 && picture->planes[1].video_plane == 0;
}

/* Of the planes that are not skipped. */
typedef struct {
  /* The most that any of them has. */
  gint width, height, row_words;
  /* The sum over those that have lanes to filter. */
  guint64 samples;
} GstClSize;

GstClSize gst_cl_picture_get_size (const GstClPicture *picture);

/* Whether any lane is to be filtered, and whether that of @component is. */
gboolean gst_cl_picture_has_lanes (const GstClPicture *picture);
gboolean gst_cl_picture_filters (const GstClPicture *picture, guint component);

/* Returns @picture with each plane skipped that has no lane to filter. */
GstClPicture gst_cl_picture_skip_unfiltered (const GstClPicture *picture);

/* For a filter that treats all samples alike: returns @picture with woven
 * planes made one. */
GstClPicture gst_cl_picture_merge_planes (const GstClPicture *picture);
/* The same with each plane skipped in which all lanes are filtered. */
GstClPicture gst_cl_picture_get_rest (const GstClPicture *picture);
/* Merges too, and takes every byte of a row's words as a sample. */
GstClPicture gst_cl_picture_as_bytes (const GstClPicture *picture);

/* For a filter that makes whole pixels, plane after plane: sets each plane's
 * lanes to all that do not belong to an earlier one. */
void gst_cl_picture_select_unwritten_lanes (GstClPicture *picture);

#define GST_CL_ALL_ROWS (-1)

/* The rows of @picture that have @parity: 0, 1 or GST_CL_ALL_ROWS. A plane of
 * one row serves both fields, and is skipped in the second. */
GstClPicture gst_cl_picture_get_field (
    const GstClPicture *picture, gint parity);
