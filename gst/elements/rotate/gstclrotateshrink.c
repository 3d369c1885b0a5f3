/* Shrinks the picture with the resampler, before clrotate turns it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclrotateshrink.h"

#include <math.h>

#define DEEP_BITS 16
/* In pixels. */
#define ROUNDING_SLACK 1e-6

/* Describes @info's components with 16 bits, in *@format. As the kernels need
 * it, three lanes become four, and woven luma comes first. */
static GstVideoInfo
deepen (const GstVideoInfo *info, GstVideoFormatInfo *format)
{
  GstVideoInfo deep = *info;
  GstClPicture picture;

  gst_cl_picture_init (&picture, info, GST_CL_COMPONENTS_ALL);
  gint swaps = gst_cl_picture_is_woven (&picture) ? picture.lane_of[0] : 0;

  *format = *info->finfo;
  format->format = GST_VIDEO_FORMAT_UNKNOWN;
  for (guint i = 0; i < format->n_components; i++) {
    gint step = picture.planes[gst_cl_picture_plane_of (&picture, i)].step;

    format->depth[i] = DEEP_BITS;
    format->shift[i] = 0;
    format->pixel_stride[i] = 2 * (step == 3 ? 4 : step);
    format->poffset[i] = 2 * (picture.lane_of[i] ^ swaps);
  }
  deep.finfo = format;
  return deep;
}

static GstVideoInfo
resize (const GstVideoInfo *info, gint width, gint height)
{
  GstVideoInfo resized = *info;

  resized.width = width;
  resized.height = height;
  return resized;
}

void
gst_cl_shrink_offer (GstClLauncher *launcher, const GstVideoFilter *video,
    const GstClSampling *sampling, gboolean needed)
{
  GstVideoFormatInfo format;
  GstVideoInfo deep = deepen (&video->in_info, &format);
  GstClPicture picture;

  gst_cl_picture_init (&picture, &deep, GST_CL_COMPONENTS_ALL);
  gst_cl_resampler_offer (launcher, needed);
  gst_cl_turn_pass_offer (launcher, &picture, sampling, needed);
}

static gboolean
is_near (GstClPoint point, gdouble x, gdouble y)
{
  return fabs (point.x - x) < ROUNDING_SLACK &&
      fabs (point.y - y) < ROUNDING_SLACK;
}

/* Whole samples of chroma keep the planes in step where the picture repeats. */
static GstVideoInfo
choose_size (const GstClTurn *turn, GstClEdge edge, const GstVideoInfo *in)
{
  GstClPoint size = { in->width * turn->magnification,
    in->height * turn->magnification };

  if (edge != GST_CL_EDGE_WRAP && is_near (size, turn->width, turn->height))
    return resize (in, turn->width, turn->height);
  return resize (in,
      gst_cl_round_size_up (size.x, 1 << in->finfo->w_sub[GST_VIDEO_COMP_U]),
      gst_cl_round_size_up (size.y, gst_cl_measure_chroma_rows (in)));
}

/* Two steps with two taps each would blur. The sharper cubic makes up for what
 * two taps lose in a turn. */
static GstClInterpolation
choose_interpolation (GstClInterpolation of_turn, const GstClAffine *back)
{
  if (of_turn >= GST_CL_INTERPOLATION_BICUBIC)
    return of_turn;
  return gst_cl_affine_is_oblique (back) ? GST_CL_INTERPOLATION_BICUBIC
                                         : GST_CL_INTERPOLATION_CATMULL_ROM;
}

/* Makes @turn start from @small in place of @in. Their edges coincide. */
static void
rebase_turn (GstClTurn *turn, const GstVideoInfo *in, const GstVideoInfo *small)
{
  GstClAffine *back = &turn->back;
  gdouble x = (gdouble) small->width / in->width;
  gdouble y = (gdouble) small->height / in->height;

  back->origin = (GstClPoint){ (back->origin.x + 0.5) * x - 0.5,
    (back->origin.y + 0.5) * y - 0.5 };
  back->across = (GstClPoint){ back->across.x * x, back->across.y * y };
  back->down = (GstClPoint){ back->down.x * x, back->down.y * y };
}

/* Whether @turn only copies all of @small to *@place, amid the background. */
static gboolean
only_places (const GstClTurn *turn, GstClEdge edge, const GstVideoInfo *small,
    GstVideoRectangle *place)
{
  const GstVideoRectangle *window = &turn->window;
  GstClPoint corner = { -turn->back.origin.x, -turn->back.origin.y };

  *place = (GstVideoRectangle){ (gint) round (corner.x),
    (gint) round (corner.y), small->width, small->height };
  if (!is_near (corner, place->x, place->y) ||
      !is_near (turn->back.across, 1, 0) || !is_near (turn->back.down, 0, 1) ||
      place->x % (1 << small->finfo->w_sub[GST_VIDEO_COMP_U]) != 0 ||
      place->y % gst_cl_measure_chroma_rows (small) != 0)
    return FALSE;

  return place->x >= window->x && place->y >= window->y &&
      place->x + place->w <= window->x + window->w &&
      place->y + place->h <= window->y + window->h &&
      ((place->w == window->w && place->h == window->h) ||
          (edge == GST_CL_EDGE_IGNORE && !turn->covered));
}

void
gst_cl_shrink_init (GstClShrink *self, GstClLauncher *launcher,
    const GstClTurn *turn, const GstClSampling *sampling,
    const GstVideoFilter *video, const GstClPicture *picture)
{
  const GstVideoInfo *in = &video->in_info;

  *self = (GstClShrink){ .turn = *turn, .source = *picture };
  if (turn->magnification >= 1 ||
      sampling->interpolation <= GST_CL_INTERPOLATION_LOWER)
    return;

  GstVideoInfo small = choose_size (turn, sampling->edge, in);
  GstVideoInfo out = resize (in, turn->width, turn->height);
  GstClResampling job = { in, &out, { 0, 0, in->width, in->height },
    .interpolation =
        choose_interpolation (sampling->interpolation, &turn->back),
    .background = sampling->background, .ignores_alpha = !sampling->by_alpha };

  if (small.width == in->width && small.height == in->height)
    return;

  rebase_turn (&self->turn, in, &small);
  self->is_final = in->interlace_mode == video->out_info.interlace_mode &&
      only_places (&self->turn, sampling->edge, &small, &job.window);
  if (self->is_final) {
    self->resampler = gst_cl_resampler_new (launcher, &job);
    return;
  }

  GstVideoFormatInfo format;

  small = deepen (&small, &format);
  out.finfo = &format;
  gst_cl_picture_init (&self->source, &small, GST_CL_COMPONENTS_ALL);
  gst_cl_picture_init (&self->turned, &out, GST_CL_COMPONENTS_ALL);
  job.out = &small;
  job.window = (GstVideoRectangle){ 0, 0, small.width, small.height };
  job.stretches_values = TRUE;
  self->resampler = gst_cl_resampler_new (launcher, &job);
}

void
gst_cl_shrink_begin (const GstClShrink *self, GstClLauncher *launcher,
    const GstClPicture *in, const GstClPicture *out, GstClPicture *from,
    GstClPicture *to)
{
  *from = *in;
  *to = *out;
  if (!self->resampler)
    return;

  *from = gst_cl_launcher_new_picture (launcher, &self->source);
  from->is_interlaced = in->is_interlaced;
  gst_cl_resampler_launch (self->resampler, launcher, in, from);
  if (out->planes[0].depth < DEEP_BITS)
    *to = gst_cl_launcher_new_picture (launcher, &self->turned);
}

void
gst_cl_shrink_end (
    GstClLauncher *launcher, const GstClPicture *to, const GstClPicture *out)
{
  if (to->planes[0].depth == out->planes[0].depth)
    return;

  GstClPicture deep = gst_cl_picture_merge_planes (to);
  GstClPicture narrow = gst_cl_picture_merge_planes (out);
  GstClSize size = gst_cl_picture_get_size (&narrow);

  gst_cl_launch (launcher, "rotate_narrow", size.row_words, size.height,
      GST_CL_OUT (&narrow), GST_CL_IN (&deep),
      GST_CL_INT (to->lane_of[0] != out->lane_of[0]));
}
