/* Describes a GStreamer frame as a picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclframe.h"

static GstClComponents
kind_of_component (const GstVideoFormatInfo *format, guint component)
{
  if (component == GST_VIDEO_COMP_A)
    return GST_CL_COMPONENTS_ALPHA;
  return GST_VIDEO_FORMAT_INFO_IS_YUV (format) && component != GST_VIDEO_COMP_Y
      ? GST_CL_COMPONENTS_CHROMA
      : GST_CL_COMPONENTS_LUMA;
}

/* GStreamer's table leaves out that Y210 is YUY2 in the high bits of words. */
static gint
shift_of_component (const GstVideoFormatInfo *format, guint component)
{
  return format->format == GST_VIDEO_FORMAT_Y210
      ? 6
      : (gint) format->shift[component];
}

static gint
lane_of_component (const GstVideoFormatInfo *format, guint component)
{
  if (format->format == GST_VIDEO_FORMAT_Y210)
    format = gst_video_format_get_info (GST_VIDEO_FORMAT_YUY2);

  /* Rounds up, because P010 and the like count the offset of V in samples. */
  return gst_cl_div_up ((gint) format->poffset[component],
      gst_cl_div_up ((gint) format->depth[component], 8));
}

static GstClPlane
plane_of_component (const GstVideoInfo *info, guint component)
{
  const GstVideoFormatInfo *format = info->finfo;
  gint depth = (gint) format->depth[component];
  guint index = format->plane[component];

  return (GstClPlane){
    .offset = (gint) info->offset[index],
    .stride = info->stride[index],
    .width = GST_VIDEO_INFO_COMP_WIDTH (info, component),
    .height = GST_VIDEO_INFO_COMP_HEIGHT (info, component),
    .step = format->pixel_stride[component] / gst_cl_div_up (depth, 8),
    .depth = depth,
    .shift = shift_of_component (format, component),
    .sub_x = 1 << format->w_sub[component],
    .sub_y = 1 << format->h_sub[component],
    .video_plane = index,
  };
}

void
gst_cl_picture_init (
    GstClPicture *picture, const GstVideoInfo *info, GstClComponents components)
{
  const GstVideoFormatInfo *format = info->finfo;

  *picture = (GstClPicture){ .n_components = format->n_components,
    .is_rgb = GST_VIDEO_INFO_IS_RGB (info),
    .is_yuv = GST_VIDEO_INFO_IS_YUV (info) };
  for (guint i = 0; i < format->n_components; i++) {
    if (i == 0 || format->plane[i] != format->plane[i - 1] ||
        format->w_sub[i] != format->w_sub[i - 1])
      picture->planes[picture->n_planes++] = plane_of_component (info, i);

    picture->lane_of[i] = lane_of_component (format, i);
    if (components & kind_of_component (format, i))
      picture->planes[picture->n_planes - 1].lanes |= 1 << picture->lane_of[i];
  }
}

GstClPicture
gst_cl_picture_place (
    const GstClPicture *picture, const GstVideoInfo *info, GstClBlock *block)
{
  GstClPicture placed = *picture;

  placed.block = block;
  GST_CL_FOR_EACH_PLANE (plane, &placed) {
    plane->offset = (gint) info->offset[plane->video_plane];
    plane->stride = info->stride[plane->video_plane];
  }
  return placed;
}

void
gst_cl_measure_video_plane (
    const GstVideoInfo *info, guint index, gsize *row_bytes, gint *rows)
{
  *row_bytes = 0;
  *rows = 0;
  for (guint i = 0; i < GST_VIDEO_INFO_N_COMPONENTS (info); i++) {
    gsize width = GST_VIDEO_INFO_COMP_WIDTH (info, i);

    if (GST_VIDEO_INFO_COMP_PLANE (info, i) == index) {
      *row_bytes = MAX (*row_bytes, width * info->finfo->pixel_stride[i]);
      *rows = GST_VIDEO_INFO_COMP_HEIGHT (info, i);
    }
  }
}
