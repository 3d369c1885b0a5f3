/* Resamples a frame along an affine map: the launches of clrotate.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclrotatewarp.h"

#include "gstclrotatetiles.h"

#include <math.h>

/* Positions in a plane have 31 whole bits. */
#define MAX_POSITION 0x1p30
/* Shrunk further, a patch has so many samples that picks are better without. */
#define LEAST_PATCH_MAGNIFICATION 0.25
/* So many pixels of any size are whole words. */
#define WORD_ALIGNED_PIXELS 4

static const struct {
  const gchar *kernel, *by_alpha;
  gint taps;
  /* Keys' a for four taps; for two, whether to ease by a cosine. */
  gfloat curve;
} interpolations[] = {
  [GST_CL_INTERPOLATION_NEAREST] = { "rotate_pick", NULL, 1 },
  [GST_CL_INTERPOLATION_LOWER] = { "rotate_pick", NULL, 1 },
  [GST_CL_INTERPOLATION_BILINEAR] = { "rotate_linear", "rotate_linear_by_alpha",
      2, 0 },
  [GST_CL_INTERPOLATION_COSINE] = { "rotate_cosine", "rotate_linear_by_alpha",
      2, 1 },
  [GST_CL_INTERPOLATION_BICUBIC] = { "rotate_cubic", "rotate_cubic_by_alpha", 4,
      -1 },
  [GST_CL_INTERPOLATION_CATMULL_ROM] = { "rotate_cubic",
      "rotate_cubic_by_alpha", 4, -0.5f },
};

static const gint patch_layers[] = {
  [GST_CL_WEIGHTS_NONE] = 1,
  [GST_CL_WEIGHTS_PACKED] = 1,
  [GST_CL_WEIGHTS_PLANAR] = 2,
  [GST_CL_WEIGHTS_SUBSAMPLED] = 3,
};

/* It is the last, whether alpha has it alone or not. NULL without alpha. */
static const GstClPlane *
find_alpha_plane (const GstClFrame *frame)
{
  const GstClPlane *plane = &frame->planes[frame->n_planes - 1];

  for (gint lane = 0; lane < plane->type.step; lane++) {
    if (plane->components[lane] == GST_VIDEO_COMP_A)
      return plane;
  }
  return NULL;
}

static GstClWeights
find_weights (const GstClFrame *frame, const GstClPlane *plane,
    const GstClSampling *sampling)
{
  const GstClPlane *alpha = find_alpha_plane (frame);

  if (!alpha || !sampling->by_alpha)
    return GST_CL_WEIGHTS_NONE;
  if (plane == alpha)
    return plane->type.step > 1 ? GST_CL_WEIGHTS_PACKED : GST_CL_WEIGHTS_NONE;
  return plane->sub_x > 1 ? GST_CL_WEIGHTS_SUBSAMPLED : GST_CL_WEIGHTS_PLANAR;
}

void
gst_cl_warp_load (GstClLauncher *launcher, const GstClFrame *frame,
    const GstClSampling *sampling, gboolean may_scale)
{
  gboolean by_alpha = sampling->by_alpha && find_alpha_plane (frame);

  gst_cl_frame_load (frame, launcher, "rotate/rotate");
  if (by_alpha)
    gst_cl_frame_load (frame, launcher, "rotate/rotate-by-alpha");
  if (may_scale)
    gst_cl_frame_load (frame, launcher, "rotate/shrink");
  else
    gst_cl_frame_preload (frame, launcher, "rotate/shrink");
  if (may_scale && by_alpha)
    gst_cl_frame_load (frame, launcher, "rotate/shrink-by-alpha");
  else if (by_alpha)
    gst_cl_frame_preload (frame, launcher, "rotate/shrink-by-alpha");
}

/* Converts @argb to the code values of @info's components. */
static void
convert_colour (guint argb, const GstVideoInfo *info, guint values[4])
{
  gdouble red = (argb >> 16 & 0xff) / 255.0;
  gdouble green = (argb >> 8 & 0xff) / 255.0;
  gdouble blue = (argb & 0xff) / 255.0;
  gdouble colour[] = { red, green, blue, (argb >> 24) / 255.0 };
  gint offsets[GST_VIDEO_MAX_COMPONENTS], scales[GST_VIDEO_MAX_COMPONENTS];
  gdouble kr, kb;

  if (!GST_VIDEO_INFO_IS_RGB (info)) {
    if (!gst_video_color_matrix_get_Kr_Kb (info->colorimetry.matrix, &kr, &kb))
      gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT601, &kr, &kb);
    colour[0] = kr * red + (1 - kr - kb) * green + kb * blue;
    colour[1] = (blue - colour[0]) / (2 - 2 * kb);
    colour[2] = (red - colour[0]) / (2 - 2 * kr);
  }

  gst_video_color_range_offsets (
      info->colorimetry.range, info->finfo, offsets, scales);
  for (guint i = 0; i < GST_VIDEO_INFO_N_COMPONENTS (info); i++) {
    gdouble value = round (offsets[i] + scales[i] * colour[i]);

    values[i] = (guint) CLAMP (
        value, 0, (1 << GST_VIDEO_INFO_COMP_DEPTH (info, i)) - 1);
  }
}

/* One pixel of @plane, as it lies in memory. Padding reads as opaque. */
static guint64
pack_pixel (const GstClPlane *plane, const guint values[4])
{
  gint bits = 8 * gst_cl_plane_pixel_bytes (plane) / plane->type.step;
  guint64 pixel = 0;

  for (gint lane = 0; lane < plane->type.step; lane++) {
    gint component = plane->components[lane];
    guint64 value = component < 0 ? 0xff : values[component];

    pixel |= value << (lane * bits + plane->type.shift);
  }
  return pixel;
}

/* The kernels' first tap is at the position rounded down. That happens in the
 * picture after video-direction, whose axes have a @sense in the input. */
static gdouble
offset_of_first_tap (GstClInterpolation interpolation, gdouble sense)
{
  if (interpolation == GST_CL_INTERPOLATION_NEAREST)
    return 0.5 + sense * GST_CL_POSITION_SLACK;
  if (interpolation == GST_CL_INTERPOLATION_LOWER)
    return sense > 0 ? GST_CL_POSITION_SLACK : 1 - GST_CL_POSITION_SLACK;
  return interpolations[interpolation].taps == 4 ? -1 : 0;
}

static void
set_point (cl_long *fixed, GstClPoint point)
{
  fixed[0] = llround (point.x * 0x1p32);
  fixed[1] = llround (point.y * 0x1p32);
}

static void
use_tiles (GstClPlaneWarp *warp, GstClLauncher *launcher,
    const GstClAffine *back, GstClInterpolation interpolation, GstClPlane out)
{
  out.layout.width = warp->drawn.w;
  out.layout.height = warp->drawn.h;
  GstClTiling tiling = gst_cl_tiling_choose (launcher, back,
      interpolations[interpolation].taps, patch_layers[warp->weights], &out);

  warp->kernel = warp->weights ? interpolations[interpolation].by_alpha
                               : interpolations[interpolation].kernel;
  warp->columns = tiling.grid_columns;
  warp->rows = tiling.grid_rows;
  set_point (warp->map + 6, tiling.corner);
  warp->sizes[0] = tiling.width;
  warp->sizes[1] = tiling.height;
  warp->sizes[2] = tiling.patch_words;
  warp->sizes[3] = tiling.patch_rows;
  warp->shape[0] = interpolations[interpolation].curve;
}

static void
use_areas (GstClPlaneWarp *warp, gint taps, gdouble span, gdouble fade)
{
  warp->kernel = warp->weights ? "rotate_shrink_by_alpha" : "rotate_shrink";
  warp->columns = warp->drawn.w;
  warp->rows = warp->drawn.h;
  warp->sizes[0] = taps;
  warp->shape[0] = (cl_float) span;
  warp->shape[1] = (cl_float) fade;
}

/* Chooses the kernel, and moves @back to its first tap. */
static void
choose_kernel (GstClPlaneWarp *warp, GstClLauncher *launcher,
    const GstClTurn *turn, GstClAffine *back, GstClInterpolation interpolation,
    const GstClPlane *out)
{
  gboolean picks = interpolations[interpolation].taps == 1;

  if (picks)
    warp->weights = GST_CL_WEIGHTS_NONE;

  if (!picks && turn->magnification < 1) {
    gdouble side = MIN (1 / turn->magnification, MAX_AREA_SIDE);
    gdouble fade = MIN (side, MAX_AREA_FADE);
    gint taps = (gint) ceil (side + fade - 1e-9);

    use_areas (warp, taps, MIN (side + fade, taps), fade);
    back->origin.x += 1 - (side + fade) / 2;
    back->origin.y += 1 - (side + fade) / 2;
    return;
  }

  if (turn->magnification < LEAST_PATCH_MAGNIFICATION)
    use_areas (warp, 1, 2, 1);
  else
    use_tiles (warp, launcher, back, interpolation, *out);
  back->origin.x += offset_of_first_tap (interpolation, turn->sense.x);
  back->origin.y += offset_of_first_tap (interpolation, turn->sense.y);
}

static GstClPlane
select_rows (const GstClPlane *plane, gint parity)
{
  return parity == GST_CL_ALL_ROWS ? *plane
                                   : gst_cl_plane_field (plane, parity);
}

/* @out has only the rows that are written. Chroma rounds outward. */
static void
find_window (GstClPlaneWarp *warp, const GstClTurn *turn, const GstClPlane *out)
{
  const GstVideoRectangle *luma = &turn->window;
  gint top = luma->y, bottom = luma->y + luma->h;

  if (warp->fields.out != GST_CL_ALL_ROWS) {
    top = (top + 1 - warp->fields.out) / 2;
    bottom = (bottom + 1 - warp->fields.out) / 2;
  }

  GstVideoRectangle window = { luma->x / out->sub_x, top / out->sub_y };
  window.w = gst_cl_div_up (luma->x + luma->w, out->sub_x) - window.x;
  window.h =
      MIN (gst_cl_div_up (bottom, out->sub_y), out->layout.height) - window.y;
  if (luma->w <= 0 || bottom <= top || window.h <= 0)
    return;

  warp->window = warp->drawn = window;
  warp->drawn.x -= window.x % WORD_ALIGNED_PIXELS;
  warp->drawn.w += window.x % WORD_ALIGNED_PIXELS;
}

gboolean
gst_cl_warp_is_possible (const GstClTurn *turn)
{
  const GstClAffine *back = &turn->back;

  /* Kernels work out positions for up to 16 pixels past the last. */
  return 2 * hypot (back->across.x, back->across.y) * MAX (turn->width, 16) +
      2 * hypot (back->down.x, back->down.y) * MAX (turn->height, 16) <
      MAX_POSITION;
}

static GstClEdge
choose_edge (const GstClTurn *turn, GstClEdge asked, gboolean by_field)
{
  /* Taps still reach past the edge of a picture that fills the output, and a
   * field ends a row before its frame does. */
  if (by_field && turn->keeps_rows)
    return GST_CL_EDGE_CLAMP;
  if (asked == GST_CL_EDGE_IGNORE &&
      (turn->fills || (by_field && turn->covered)))
    return GST_CL_EDGE_CLAMP;
  return asked;
}

void
gst_cl_warp_init (GstClWarp *warp, GstClLauncher *launcher,
    const GstClTurn *turn, const GstClSampling *sampling,
    const GstVideoInfo *info, const GstClFrame *in, GstClRows rows)
{
  guint background[GST_VIDEO_MAX_COMPONENTS] = { 0 };
  GstVideoInfo out_info = *info;
  GstClFrame out;

  out_info.width = turn->width;
  out_info.height = turn->height;
  gst_cl_frame_init (&out, &out_info, GST_CL_COMPONENTS_ALL);
  gst_cl_frame_select_unwritten_lanes (&out);
  convert_colour (sampling->background, info, background);
  warp->background_alpha = background[GST_VIDEO_COMP_A];

  for (guint i = 0; i < in->n_planes; i++) {
    GstClPlaneWarp *plane = &warp->planes[i];
    GstClPlane to = select_rows (&out.planes[i], rows.out);
    GstClAffine back;

    *plane = (GstClPlaneWarp){
      .lanes = to.layout.lanes,
      /* A plane of one row has no other for the second field. */
      .fields = { MIN (rows.in, in->planes[i].layout.height - 1), rows.out },
      .weights = find_weights (in, &in->planes[i], sampling),
      .edge = choose_edge (turn, sampling->edge, rows.in != GST_CL_ALL_ROWS),
      .background = pack_pixel (&to, background),
    };
    find_window (plane, turn, &to);
    if (plane->drawn.w == 0)
      continue;

    gboolean copies = gst_cl_turn_map_plane (turn, info->chroma_site,
        &in->planes[i], &out.planes[i], plane->fields, &back);
    back.origin = gst_cl_affine_apply (
        &back, (GstClPoint){ plane->drawn.x, plane->drawn.y });
    choose_kernel (plane, launcher, turn, &back,
        copies ? GST_CL_INTERPOLATION_NEAREST : sampling->interpolation, &to);
    set_point (plane->map, back.origin);
    set_point (plane->map + 2, back.across);
    set_point (plane->map + 4, back.down);
  }
}

static gint
quarters_offset (const GstClPlane *means)
{
  return means->layout.stride * means->layout.height;
}

/* The mean @alpha of each sample of @chroma, with the quarters below it. */
static GstClPlane
make_mean_alpha (
    GstClLauncher *launcher, const GstClPlane *alpha, const GstClPlane *chroma)
{
  GstClPlane means = *chroma;

  means.layout.height *= 2;
  means = gst_cl_launcher_new_plane (launcher, &means);
  means.layout.height /= 2;
  gst_cl_launch (launcher, "rotate_mean_alpha", gst_cl_plane_row_words (&means),
      means.layout.height, GST_CL_IN (alpha), GST_CL_OUT (&means),
      GST_CL_INT (quarters_offset (&means)));
  return means;
}

/* @alpha is only read if the plane has weights. */
static void
draw_picture (const GstClWarp *whole, GstClLauncher *launcher,
    const GstClPlane *in, const GstClPlane *alpha, GstClPlane out)
{
  const GstClPlaneWarp *warp = &whole->planes[in->index];

  out.layout.offset += warp->drawn.y * out.layout.stride +
      warp->drawn.x * gst_cl_plane_pixel_bytes (&out);
  out.layout.width = warp->drawn.w;
  out.layout.height = warp->drawn.h;

  const GstClArg args[] = { GST_CL_IN (in), GST_CL_OUT (&out),
    GST_CL_VALUE (warp->map), GST_CL_VALUE (warp->sizes),
    GST_CL_VALUE (warp->edge), GST_CL_VALUE (warp->background),
    GST_CL_VALUE (warp->shape),
    /* These two are ALPHA_PARAMETERS. */
    GST_CL_IN (alpha),
    GST_CL_INT ((cl_int) whole->background_alpha << alpha->type.shift,
        warp->weights == GST_CL_WEIGHTS_SUBSAMPLED ? quarters_offset (alpha)
                                                   : 0,
        alpha->components[0] == GST_VIDEO_COMP_A, 0) };

  gst_cl_launch_with_args (launcher, warp->kernel, warp->columns, warp->rows, 0,
      args, G_N_ELEMENTS (args) - (warp->weights ? 0 : 2));
}

/* Bars are either beside the window, or above and below it. */
static void
draw_bars (
    const GstClPlaneWarp *warp, GstClLauncher *launcher, const GstClPlane *out)
{
  const GstVideoRectangle *window = &warp->window;
  gint bytes = gst_cl_plane_pixel_bytes (out);
  gint first_word = gst_cl_div_up (window->x * bytes, 4);
  gint words = 0, rows = 0;

  if (window->w < out->layout.width)
    words = MAX ((window->x + window->w) * bytes / 4 - first_word, 0);
  else if (window->h < out->layout.height)
    rows = window->h;
  else
    return;

  gst_cl_launch (launcher, "rotate_bars", gst_cl_plane_row_words (out) - words,
      out->layout.height - rows, GST_CL_OUT (out),
      GST_CL_INT (
          window->x, window->y, window->x + window->w, window->y + window->h),
      GST_CL_INT (first_word, window->y), GST_CL_INT (words, rows),
      GST_CL_VALUE (warp->background));
}

void
gst_cl_warp_launch (const GstClWarp *warp, GstClLauncher *launcher,
    const GstClFrame *in, const GstClFrame *out)
{
  GstClPlane means = { 0 };

  for (guint i = 0; i < in->n_planes; i++) {
    const GstClPlaneWarp *plane = &warp->planes[i];
    gboolean subsampled = plane->weights == GST_CL_WEIGHTS_SUBSAMPLED;
    GstClPlane from = select_rows (&in->planes[i], plane->fields.in);
    GstClPlane alpha =
        select_rows (&in->planes[in->n_planes - 1], plane->fields.in);
    GstClPlane to = select_rows (&out->planes[i], plane->fields.out);

    to.layout.lanes = plane->lanes;
    if (plane->kernel) {
      if (subsampled && !means.block)
        means = make_mean_alpha (launcher, &alpha, &from);
      draw_picture (warp, launcher, &from, subsampled ? &means : &alpha, to);
    }
    if (to.layout.height > 0)
      draw_bars (plane, launcher, &to);
  }
}
