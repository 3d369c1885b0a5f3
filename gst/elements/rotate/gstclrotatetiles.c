/* Resamples a plane along an affine map: the launches of clrotate.
 * kernels/rotate/tile.cl explains tiles and patches.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclrotatetiles.h"

#include <math.h>

#define TILE_HEIGHT 64
#define MIN_TILE_PIXELS 512
/* Positions in a patch have 9 whole bits, and those in a plane 31. */
#define MAX_PATCH_SIDE 512
#define MAX_POSITION 0x1p30
/* In pixels; more than the kernels' rounding adds up to. */
#define SLACK 0x1p-13

static const struct {
  gint patch_bytes, widest;
  /* The pixels that a kernel makes at once; narrower tiles have one column. */
  gint narrowest;
  /* Tiles shrink until each compute unit has this many, to hide their waits. */
  gint tiles_per_unit;
  /* Whether a work-group makes a tile; else bands share them out. */
  gboolean tile_is_group;
} shapes[GST_CL_N_SHAPES] = {
  [GST_CL_SHAPE_GPU] = { GPU_PATCH_BYTES, TILE_HEIGHT, 4, 12, TRUE },
  [GST_CL_SHAPE_CPU] = { CPU_PATCH_BYTES, CPU_TILE_WIDTH, 16, 0, FALSE },
};

static const struct {
  const gchar *kernel;
  gint taps;
  /* Keys' a for four taps; for two, whether to ease by a cosine. */
  gfloat curve;
} interpolations[] = {
  [GST_CL_INTERPOLATION_NEAREST] = { "rotate_pick", 1 },
  [GST_CL_INTERPOLATION_LOWER] = { "rotate_pick", 1 },
  [GST_CL_INTERPOLATION_BILINEAR] = { "rotate_linear", 2, 0 },
  [GST_CL_INTERPOLATION_COSINE] = { "rotate_linear", 2, 1 },
  [GST_CL_INTERPOLATION_BICUBIC] = { "rotate_cubic", 4, -1 },
  [GST_CL_INTERPOLATION_CATMULL_ROM] = { "rotate_cubic", 4, -0.5f },
};

typedef struct {
  /* Of a tile, in pixels. The width is a power of two. */
  gint width, height;
  /* Of its patch. */
  gint patch_words, patch_rows;
  /* From the source of a tile's first pixel to the patch's corner. */
  GstClPoint corner;
} Tiling;

/* Sizes the patch for the tile. Returns whether it fits in @capacity bytes. */
static gboolean
fit_patch (Tiling *tiling, const GstClAffine *back, gint taps, gint pixel_bytes,
    gint capacity)
{
  gdouble last_x = tiling->width - 1, last_y = tiling->height - 1;
  GstClPoint top = { last_x * back->across.x, last_x * back->across.y };
  GstClPoint side = { last_y * back->down.x, last_y * back->down.y };
  /* The patch starts on a word, up to three pixels early. */
  gint early = pixel_bytes == 3 ? 3 : 4 / pixel_bytes - 1;
  gdouble columns =
      ceil (fabs (top.x) + fabs (side.x) + 2 * SLACK) + taps + early;
  gdouble rows = ceil (fabs (top.y) + fabs (side.y) + 2 * SLACK) + taps;

  if (MAX (columns, rows) > MAX_PATCH_SIDE)
    return FALSE;

  /* An odd length spreads a column over the banks of local memory. */
  tiling->patch_words = gst_cl_div_up ((gint) columns * pixel_bytes, 4) | 1;
  tiling->patch_rows = (gint) rows;
  tiling->corner.x = MIN (top.x, 0) + MIN (side.x, 0) - SLACK;
  tiling->corner.y = MIN (top.y, 0) + MIN (side.y, 0) - SLACK;
  return 4 * tiling->patch_words * tiling->patch_rows <= capacity;
}

static gboolean
starves (const GstClDevice *device, const Tiling *tiling, const GstClPlane *out)
{
  gint area = tiling->width * tiling->height;

  return area > MIN_TILE_PIXELS &&
      out->layout.width * out->layout.height / area <
      shapes[device->shape].tiles_per_unit * (gint) device->info.compute_units;
}

static Tiling
choose_tiling (const GstClDevice *device, const GstClAffine *back, gint taps,
    const GstClPlane *out)
{
  gint capacity = shapes[device->shape].patch_bytes;
  gint narrowest = shapes[device->shape].narrowest;
  Tiling tiling = { shapes[device->shape].widest, TILE_HEIGHT };

  while (starves (device, &tiling, out) ||
      !fit_patch (
          &tiling, back, taps, gst_cl_plane_pixel_bytes (out), capacity)) {
    gdouble top = (tiling.width - 1) * hypot (back->across.x, back->across.y);
    gdouble side = (tiling.height - 1) * hypot (back->down.x, back->down.y);

    if (top > 1.5 * side)
      tiling.width = tiling.width > narrowest ? tiling.width / 2 : 1;
    else
      tiling.height /= 2;
  }
  return tiling;
}

/* The kernels' first tap is at the position rounded down. That happens in the
 * picture after video-direction, whose axes have a @sense in the input. */
static gdouble
offset_of_first_tap (GstClInterpolation interpolation, gdouble sense)
{
  if (interpolation == GST_CL_INTERPOLATION_NEAREST)
    return 0.5 + sense * SLACK;
  if (interpolation == GST_CL_INTERPOLATION_LOWER)
    return sense > 0 ? SLACK : 1 - SLACK;
  return interpolations[interpolation].taps == 4 ? -1 : 0;
}

static cl_long
to_fixed (gdouble position)
{
  return llround (position * 0x1p32);
}

static GstClWarp
describe_warp (const GstClDevice *device, const GstClAffine *back,
    GstClInterpolation interpolation, const GstClPlane *out)
{
  Tiling tiling =
      choose_tiling (device, back, interpolations[interpolation].taps, out);
  gint columns = gst_cl_div_up (out->layout.width, tiling.width);
  gint rows = gst_cl_div_up (out->layout.height, tiling.height);

  return (GstClWarp){
    .kernel = interpolations[interpolation].kernel,
    .columns = columns * GST_CL_GROUP_COLUMNS,
    .rows = rows *
        (shapes[device->shape].tile_is_group ? (gint) device->group_rows
                                             : columns),
    .lanes = out->layout.lanes,
    .map = { to_fixed (back->origin.x), to_fixed (back->origin.y),
        to_fixed (back->across.x), to_fixed (back->across.y),
        to_fixed (back->down.x), to_fixed (back->down.y),
        to_fixed (tiling.corner.x), to_fixed (tiling.corner.y) },
    .sizes = { tiling.width, tiling.height, tiling.patch_words,
        tiling.patch_rows },
    .curve = interpolations[interpolation].curve,
  };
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
static guint32
pack_pixel (const GstClPlane *plane, const guint values[4])
{
  gint bits = 8 * gst_cl_plane_pixel_bytes (plane) / plane->type.step;
  guint32 pixel = 0;

  for (gint lane = 0; lane < plane->type.step; lane++) {
    gint component = plane->components[lane];
    guint value = component < 0 ? 0xff : values[component];

    pixel |= value << (lane * bits + plane->type.shift);
  }
  return pixel;
}

static gboolean
positions_fit (const GstClTurn *turn)
{
  const GstClAffine *back = &turn->back;

  return 2 * hypot (back->across.x, back->across.y) * turn->width +
      2 * hypot (back->down.x, back->down.y) * turn->height <
      MAX_POSITION;
}

gboolean
gst_cl_warps_init (GstClWarp *warps, const GstClDevice *device,
    const GstClTurn *turn, const GstClSampling *sampling,
    const GstVideoInfo *info, const GstClFrame *in)
{
  guint background[GST_VIDEO_MAX_COMPONENTS];
  GstVideoInfo out_info = *info;
  GstClFrame out;

  if (!positions_fit (turn))
    return FALSE;

  out_info.width = turn->width;
  out_info.height = turn->height;
  gst_cl_frame_init (&out, &out_info, GST_CL_COMPONENTS_ALL);
  gst_cl_frame_select_unwritten_lanes (&out);
  convert_colour (sampling->background, info, background);
  for (guint i = 0; i < in->n_planes; i++) {
    GstClInterpolation interpolation = sampling->interpolation;
    const GstClPlane *to = &out.planes[i];
    GstClAffine back;

    if (gst_cl_turn_map_plane (
            turn, info->chroma_site, &in->planes[i], to, &back))
      interpolation = GST_CL_INTERPOLATION_NEAREST;
    back.origin.x += offset_of_first_tap (interpolation, turn->sense.x);
    back.origin.y += offset_of_first_tap (interpolation, turn->sense.y);

    warps[i] = describe_warp (device, &back, interpolation, to);
    warps[i].edge = sampling->edge;
    warps[i].background = pack_pixel (to, background);
  }
  return TRUE;
}

void
gst_cl_warp_launch (const GstClWarp *warp, GstClLauncher *launcher,
    const GstClPlane *in, const GstClPlane *out)
{
  GstClPlane to = *out;

  to.layout.lanes = warp->lanes;
  gst_cl_launch (launcher, warp->kernel, warp->columns, warp->rows,
      GST_CL_IN (in), GST_CL_OUT (&to), GST_CL_VALUE (warp->map),
      GST_CL_VALUE (warp->sizes), GST_CL_VALUE (warp->edge),
      GST_CL_VALUE (warp->background), GST_CL_VALUE (warp->curve));
}
