/* Describes a video frame in a block as planes.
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
    .layout = { (cl_int) info->offset[index], info->stride[index],
        GST_VIDEO_INFO_COMP_WIDTH (info, component),
        GST_VIDEO_INFO_COMP_HEIGHT (info, component) },
    .type = { format->pixel_stride[component] / gst_cl_div_up (depth, 8), depth,
        shift_of_component (format, component) },
    .sub_x = 1 << format->w_sub[component],
    .sub_y = 1 << format->h_sub[component],
    .components = { -1, -1, -1, -1 },
    .video_plane = index,
  };
}

void
gst_cl_frame_init (
    GstClFrame *frame, const GstVideoInfo *info, GstClComponents components)
{
  const GstVideoFormatInfo *format = info->finfo;
  GstClPlane *plane = NULL;

  frame->n_planes = 0;
  for (guint i = 0; i < format->n_components; i++) {
    if (!plane || format->plane[i] != format->plane[i - 1] ||
        format->w_sub[i] != format->w_sub[i - 1]) {
      plane = &frame->planes[frame->n_planes];
      *plane = plane_of_component (info, i);
      plane->index = frame->n_planes++;
    }

    gint lane = lane_of_component (format, i);
    plane->components[lane] = (gint) i;
    if (components & kind_of_component (format, i))
      plane->layout.lanes |= 1 << lane;
  }
}

GstClFrame
gst_cl_frame_place (
    const GstClFrame *frame, const GstVideoInfo *info, GstClBlock *block)
{
  GstClFrame placed = *frame;

  for (guint i = 0; i < placed.n_planes; i++) {
    GstClPlane *plane = &placed.planes[i];

    plane->block = block;
    plane->layout.offset = (gint) info->offset[plane->video_plane];
    plane->layout.stride = info->stride[plane->video_plane];
  }
  return placed;
}

void
gst_cl_frame_load (
    const GstClFrame *frame, GstClLauncher *launcher, const gchar *program)
{
  for (guint i = 0; i < frame->n_planes; i++)
    gst_cl_launcher_load (launcher, program, &frame->planes[i].type);
}

void
gst_cl_frame_preload (
    const GstClFrame *frame, GstClLauncher *launcher, const gchar *program)
{
  for (guint i = 0; i < frame->n_planes; i++)
    gst_cl_launcher_preload (launcher, program, &frame->planes[i].type);
}

gboolean
gst_cl_frame_has_lanes (const GstClFrame *frame)
{
  for (guint i = 0; i < frame->n_planes; i++) {
    if (frame->planes[i].layout.lanes)
      return TRUE;
  }
  return FALSE;
}

/* Whether it has two planes in the same bytes, as YUY2 does. */
static gboolean
planes_overlap (const GstClFrame *frame)
{
  return frame->n_planes == 2 && frame->planes[1].video_plane == 0;
}

GstClFrame
gst_cl_frame_merge_planes (const GstClFrame *frame)
{
  if (!planes_overlap (frame))
    return *frame;

  const GstClPlane *luma = &frame->planes[0];
  GstClFrame merged = { 1, { frame->planes[1] } };

  merged.planes[0].index = 0;
  merged.planes[0].layout.lanes |=
      luma->layout.lanes | luma->layout.lanes << luma->type.step;
  return merged;
}

void
gst_cl_frame_select_unwritten_lanes (GstClFrame *frame)
{
  for (guint i = 0; i < (planes_overlap (frame) ? 1 : frame->n_planes); i++)
    frame->planes[i].layout.lanes = (1 << frame->planes[i].type.step) - 1;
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

GstClPlane
gst_cl_plane_field (const GstClPlane *plane, gint parity)
{
  GstClPlane field = *plane;

  field.layout.offset += parity * plane->layout.stride;
  field.layout.stride *= 2;
  field.layout.height = (plane->layout.height + 1 - parity) / 2;
  return field;
}

void
gst_cl_frame_copy_the_rest (
    GstClLauncher *launcher, const GstClFrame *in, const GstClFrame *out)
{
  GstClFrame from = gst_cl_frame_merge_planes (in);
  GstClFrame to = gst_cl_frame_merge_planes (out);
  /* YUY2 at an odd width has room for one more luma sample. */
  gboolean has_gap =
      from.n_planes < in->n_planes && in->planes[0].layout.width % 2;

  for (guint i = 0; i < from.n_planes; i++) {
    const GstClPlane *plane = &from.planes[i];

    if (has_gap || plane->layout.lanes != (1 << plane->type.step) - 1 ||
        plane->layout.width * gst_cl_plane_pixel_bytes (plane) % 4 != 0)
      gst_cl_launcher_copy_plane (launcher, plane, &to.planes[i]);
  }
}

/* At an odd width, Y210's last V lies in a word beyond the luma's rows. */
static void
copy_beyond_luma (GstClLauncher *launcher, GstClPlane from, GstClPlane to,
    const GstClPlane *chroma)
{
  gint words = gst_cl_plane_row_words (&from);

  if (words == gst_cl_plane_row_words (chroma))
    return;

  from.layout.offset += 4 * words;
  to.layout.offset += 4 * words;
  from.layout.width = to.layout.width = 1;
  gst_cl_launcher_copy_plane (launcher, &from, &to);
}

void
gst_cl_frame_filter (GstClLauncher *launcher, const GstClFrame *in,
    const GstClFrame *out, gboolean by_field, GstClPlaneFunc func,
    gpointer user_data)
{
  /* In YUY2, luma and chroma each write the other's bytes too. So only one of
   * them needs to run, or else the second must start from the first's work. */
  gboolean overlap = planes_overlap (in);
  gboolean chained =
      overlap && in->planes[0].layout.lanes && in->planes[1].layout.lanes;
  GstClPlane between = { 0 };

  if (chained)
    between = gst_cl_launcher_new_plane (launcher, &in->planes[1]);

  for (guint i = 0; i < in->n_planes; i++) {
    GstClPlane from = in->planes[i], to = out->planes[i];

    if (chained) {
      GstClPlane *side = i == 0 ? &to : &from;

      side->block = between.block;
      side->layout.offset = between.layout.offset;
      side->layout.stride = between.layout.stride;
    }

    if (overlap && i == 0 && (from.layout.lanes || !in->planes[1].layout.lanes))
      copy_beyond_luma (launcher, from, to, &in->planes[1]);

    if (!from.layout.lanes) {
      if (!overlap || (i == 0 && !in->planes[1].layout.lanes))
        gst_cl_launcher_copy_plane (launcher, &from, &to);
    } else if (by_field && from.layout.height > 1) {
      for (gint parity = 0; parity < 2; parity++) {
        GstClPlane from_field = gst_cl_plane_field (&from, parity);
        GstClPlane to_field = gst_cl_plane_field (&to, parity);

        func (launcher, &from_field, &to_field, user_data);
      }
    } else {
      func (launcher, &from, &to, user_data);
    }
  }
}
