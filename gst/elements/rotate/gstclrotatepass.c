/* Resamples a frame along an affine map: the launches of clrotate.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclrotatepass.h"

#include "base/resampling/gstclcolour.h"
#include "gstclrotatetiles.h"

#include <math.h>

/* Positions in a plane have 31 whole bits. */
#define MAX_POSITION 0x1p30
/* Shrunk further, a patch has so many samples that picks are better without. */
#define LEAST_PATCH_MAGNIFICATION 0.25
/* So many pixels of any size are whole words. */
#define WORD_ALIGNED_PIXELS 4

static const struct {
  const gchar *plain, *by_alpha;
} kernels[] = {
  [GST_CL_INTERPOLATION_NEAREST] = { "rotate_pick" },
  [GST_CL_INTERPOLATION_LOWER] = { "rotate_pick" },
  [GST_CL_INTERPOLATION_BILINEAR] = { "rotate_linear",
      "rotate_linear_by_alpha" },
  [GST_CL_INTERPOLATION_COSINE] = { "rotate_cosine", "rotate_linear_by_alpha" },
  [GST_CL_INTERPOLATION_BICUBIC] = { "rotate_cubic", "rotate_cubic_by_alpha" },
  [GST_CL_INTERPOLATION_CATMULL_ROM] = { "rotate_cubic",
      "rotate_cubic_by_alpha" },
  [GST_CL_INTERPOLATION_LANCZOS] = { "rotate_lanczos",
      "rotate_lanczos_by_alpha" },
};

static const gint patch_layers[] = {
  [GST_CL_ALPHA_NONE] = 1,
  [GST_CL_ALPHA_PACKED] = 1,
  [GST_CL_ALPHA_PLANAR] = 2,
  [GST_CL_ALPHA_SUBSAMPLED] = 3,
};

static GstClAlphaPlace
find_alpha (
    const GstClPicture *picture, guint index, const GstClSampling *sampling)
{
  if (!gst_cl_picture_has_alpha (picture) || !sampling->by_alpha ||
      index == GST_VIDEO_COMP_A)
    return GST_CL_ALPHA_NONE;
  if (picture->n_planes == 1)
    return GST_CL_ALPHA_PACKED;
  return picture->planes[index].sub_x > 1 ? GST_CL_ALPHA_SUBSAMPLED
                                          : GST_CL_ALPHA_PLANAR;
}

void
gst_cl_turn_pass_offer (GstClLauncher *launcher, const GstClPicture *picture,
    const GstClSampling *sampling, gboolean needed)
{
  gboolean needs_lanczos =
      needed && sampling->interpolation == GST_CL_INTERPOLATION_LANCZOS;

  gst_cl_launcher_offer (launcher, "rotate/rotate", picture, needed);
  gst_cl_launcher_offer (launcher, "rotate/curves", picture, needed);
  gst_cl_launcher_offer (launcher, "rotate/lanczos", picture, needs_lanczos);
  if (find_alpha (picture, 0, sampling)) {
    gst_cl_launcher_offer (launcher, "rotate/rotate-by-alpha", picture, needed);
    gst_cl_launcher_offer (
        launcher, "rotate/lanczos-by-alpha", picture, needs_lanczos);
  }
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
  return 1 - gst_cl_interpolation_get_curve (interpolation).taps / 2.0;
}

static void
set_point (cl_long *fixed, GstClPoint point)
{
  fixed[0] = llround (point.x * 0x1p32);
  fixed[1] = llround (point.y * 0x1p32);
}

static void
use_tiles (GstClTurnPass *pass, guint index, GstClLauncher *launcher,
    const GstClAffine *back, GstClInterpolation interpolation, GstClPlane out)
{
  GstClPlanePass *plane = &pass->planes[index];

  out.width = plane->drawn.w;
  out.height = plane->drawn.h;
  GstClTiling tiling = gst_cl_tiling_choose (launcher, back,
      gst_cl_interpolation_get_curve (interpolation).taps,
      patch_layers[plane->alpha], &out);

  plane->kernel = plane->alpha ? kernels[interpolation].by_alpha
                               : kernels[interpolation].plain;
  plane->columns = tiling.grid_columns;
  plane->rows = tiling.grid_rows;
  set_point (pass->maps[index] + 6, tiling.corner);
  pass->sizes[index][0] = tiling.width;
  pass->sizes[index][1] = tiling.height;
  pass->sizes[index][2] = tiling.patch_words;
  pass->sizes[index][3] = tiling.patch_rows;
  pass->curves[index] = gst_cl_interpolation_get_curve (interpolation).curve;
}

/* Chooses the kernel, and moves @back to its first tap. */
static void
choose_kernel (GstClTurnPass *pass, guint index, GstClLauncher *launcher,
    const GstClTurn *turn, GstClAffine *back, GstClInterpolation interpolation,
    const GstClPlane *out)
{
  GstClPlanePass *plane = &pass->planes[index];
  gboolean picks = gst_cl_interpolation_get_curve (interpolation).taps == 1;

  if (picks)
    plane->alpha = GST_CL_ALPHA_NONE;

  if (picks && turn->magnification < LEAST_PATCH_MAGNIFICATION) {
    plane->kernel = "rotate_gather";
    plane->columns = plane->drawn.w;
    plane->rows = plane->drawn.h;
  } else {
    use_tiles (pass, index, launcher, back, interpolation, *out);
  }
  back->origin.x += offset_of_first_tap (interpolation, turn->sense.x);
  back->origin.y += offset_of_first_tap (interpolation, turn->sense.y);
}

/* @out has only the rows that are written. Chroma rounds outward. */
static void
find_window (GstClPlanePass *pass, const GstClTurn *turn, gint parity,
    const GstClPlane *out)
{
  const GstVideoRectangle *luma = &turn->window;
  gint top = luma->y, bottom = luma->y + luma->h;

  if (parity != GST_CL_ALL_ROWS) {
    top = (top + 1 - parity) / 2;
    bottom = (bottom + 1 - parity) / 2;
  }

  GstVideoRectangle window = { luma->x / out->sub_x, top / out->sub_y };
  window.w = gst_cl_div_up (luma->x + luma->w, out->sub_x) - window.x;
  window.h = MIN (gst_cl_div_up (bottom, out->sub_y), out->height) - window.y;
  if (luma->w <= 0 || bottom <= top || window.h <= 0 || out->is_skipped)
    return;

  pass->window = pass->drawn = window;
  pass->drawn.x -= window.x % WORD_ALIGNED_PIXELS;
  pass->drawn.w += window.x % WORD_ALIGNED_PIXELS;
}

gboolean
gst_cl_turn_pass_is_possible (const GstClTurn *turn)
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
gst_cl_turn_pass_init (GstClTurnPass *pass, GstClLauncher *launcher,
    const GstClTurn *turn, const GstClSampling *sampling,
    const GstVideoInfo *info, const GstClPicture *in, GstClRows rows)
{
  gint bar[GST_VIDEO_MAX_COMPONENTS], background[GST_VIDEO_MAX_COMPONENTS];
  GstVideoInfo out_info = *info;
  GstClPicture out;

  out_info.width = turn->width;
  out_info.height = turn->height;
  gst_cl_picture_init (&out, &out_info, GST_CL_COMPONENTS_ALL);
  gst_cl_colour_from_argb (sampling->background, info, bar);
  for (gint i = 0; i < GST_VIDEO_MAX_COMPONENTS; i++) {
    background[i] =
        (gint) round ((gdouble) bar[i] * gst_cl_plane_max_value (in->planes) /
            gst_cl_plane_max_value (out.planes));
  }
  *pass = (GstClTurnPass){ rows,
    .edge = choose_edge (turn, sampling->edge, rows.in != GST_CL_ALL_ROWS),
    .background_alpha = background[GST_VIDEO_COMP_A] << in->planes[0].shift };

  for (guint i = 0; i < in->n_planes; i++) {
    GstClPlanePass *plane = &pass->planes[i];
    GstClPlane to = gst_cl_picture_get_field (&out, rows.out).planes[i];
    /* A plane of one row has no other for the second field. */
    GstClRows fields = { MIN (rows.in, in->planes[i].height - 1), rows.out };
    GstClAffine back;

    plane->alpha = find_alpha (in, i, sampling);
    pass->backgrounds[i] = gst_cl_colour_pack (in, i, background);
    pass->bars[i] = gst_cl_colour_pack (&out, i, bar);
    find_window (plane, turn, rows.out, &to);
    if (plane->drawn.w == 0)
      continue;

    gboolean copies = gst_cl_turn_map_plane (
        turn, info->chroma_site, &in->planes[i], &out.planes[i], fields, &back);
    back.origin = gst_cl_affine_apply (
        &back, (GstClPoint){ plane->drawn.x, plane->drawn.y });
    /* A patch holds pixels of @in, which can be deeper than the stream's. */
    to.step = in->planes[i].step;
    to.depth = in->planes[i].depth;
    choose_kernel (pass, i, launcher, turn, &back,
        copies ? GST_CL_INTERPOLATION_NEAREST : sampling->interpolation, &to);
    set_point (pass->maps[i], back.origin);
    set_point (pass->maps[i] + 2, back.across);
    set_point (pass->maps[i] + 4, back.down);
  }
}

/* The mean alpha of each sample of chroma: one plane, and one of quarters. */
static GstClPicture
make_mean_alpha (GstClLauncher *launcher, const GstClPicture *in, gint parity)
{
  /* A lone row of chroma takes the first field's. */
  GstClPicture from =
      gst_cl_picture_get_field (in, MIN (parity, in->planes[1].height - 1));
  GstClPicture means = { { from.planes[1], from.planes[2] }, 2 };

  means = gst_cl_launcher_new_picture (launcher, &means);
  gst_cl_launch_flat (launcher, "rotate_mean_alpha",
      gst_cl_plane_row_words (means.planes), means.planes[0].height,
      GST_CL_OUT (&means), GST_CL_IN (&from));
  return means;
}

/* Draws the planes that have the kernel of plane @first, unless an earlier one
 * has it too. */
static void
draw_alike (const GstClTurnPass *pass, guint first, GstClLauncher *launcher,
    const GstClPicture *in, GstClPicture to)
{
  const GstClPlanePass *planes = pass->planes;
  GstClPicture from = gst_cl_picture_get_field (in, pass->rows.in),
               means = from;
  GstClGrid grid = { 0 };

  for (guint i = 0; i < in->n_planes; i++) {
    const GstVideoRectangle *drawn = &planes[i].drawn;
    GstClPlane *plane = &to.planes[i];

    from.planes[i].is_skipped =
        g_strcmp0 (planes[i].kernel, planes[first].kernel) != 0;
    if (from.planes[i].is_skipped)
      continue;
    if (i < first)
      return;

    plane->offset +=
        drawn->y * plane->stride + drawn->x * gst_cl_plane_pixel_bytes (plane);
    plane->width = drawn->w;
    plane->height = drawn->h;
    grid.columns = MAX (grid.columns, planes[i].columns);
    grid.rows = MAX (grid.rows, planes[i].rows);
    if (i == 1 && planes[i].alpha == GST_CL_ALPHA_SUBSAMPLED)
      means = make_mean_alpha (launcher, in, pass->rows.in);
  }

  const GstClArg args[] = { GST_CL_IN (&from), GST_CL_OUT (&to),
    GST_CL_EACH (pass->maps), GST_CL_EACH (pass->sizes),
    GST_CL_EACH (pass->backgrounds), GST_CL_EACH (pass->curves),
    GST_CL_VALUE (pass->edge),
    /* These two are ALPHA_PARAMETERS. */
    GST_CL_IN (&means), GST_CL_VALUE (pass->background_alpha) };

  gst_cl_launch_grid (launcher, planes[first].kernel, grid, args,
      G_N_ELEMENTS (args) - (planes[first].alpha ? 0 : 2));
}

/* Bars are either beside the window, or above and below it. */
static void
draw_bars (const GstClTurnPass *pass, GstClLauncher *launcher, GstClPicture to)
{
  cl_int4 windows[GST_CL_MAX_PLANES] = { 0 }, gaps[GST_CL_MAX_PLANES] = { 0 };
  gint columns = 0, rows = 0;

  for (guint i = 0; i < to.n_planes; i++) {
    GstVideoRectangle window = pass->planes[i].window;
    GstClPlane *plane = &to.planes[i];
    gint bytes = gst_cl_plane_pixel_bytes (plane), right = window.x + window.w;
    gint first_word = gst_cl_div_up (window.x * bytes, 4);
    gboolean is_beside = window.w < plane->width;

    plane->is_skipped |= !is_beside && window.h == plane->height;
    windows[i] =
        (cl_int4){ { window.x, window.y, right, window.y + window.h } };
    gaps[i] = (cl_int4){ { first_word, window.y,
        is_beside ? MAX (right * bytes / 4 - first_word, 0) : 0,
        is_beside ? 0 : window.h } };
    columns = MAX (columns, gst_cl_plane_row_words (plane) - gaps[i].s[2]);
    rows = MAX (rows, plane->height - gaps[i].s[3]);
  }
  gst_cl_launch (launcher, "rotate_bars", columns, rows, GST_CL_OUT (&to),
      GST_CL_EACH (windows), GST_CL_EACH (gaps), GST_CL_EACH (pass->bars));
}

void
gst_cl_turn_pass_launch (const GstClTurnPass *pass, GstClLauncher *launcher,
    const GstClPicture *in, const GstClPicture *out)
{
  GstClPicture to = gst_cl_picture_get_field (out, pass->rows.out);

  gst_cl_picture_select_unwritten_lanes (&to);
  for (guint i = 0; i < in->n_planes; i++) {
    if (pass->planes[i].kernel)
      draw_alike (pass, i, launcher, in, to);
  }
}

void
gst_cl_turn_pass_launch_bars (
    const GstClTurnPass *pass, GstClLauncher *launcher, const GstClPicture *out)
{
  GstClPicture to = gst_cl_picture_get_field (out, pass->rows.out);

  /* Chroma can reach into the bars of the luma that it is woven with. */
  if (!gst_cl_picture_is_woven (out))
    gst_cl_picture_select_unwritten_lanes (&to);
  draw_bars (pass, launcher, to);
}
