/* Cuts a plane of clrotate's output into tiles.
 * kernels/rotate/tile.cl explains tiles and patches.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclrotatetiles.h"

#include "kernels/rotate/rotate.h"

#include <math.h>

#define TILE_HEIGHT 64
#define MIN_TILE_PIXELS 512
/* Positions in a patch have 9 whole bits. */
#define MAX_PATCH_SIDE 512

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

/* Sizes the patch for the tile. Returns whether it fits in @capacity bytes. */
static gboolean
fit_patch (GstClTiling *tiling, const GstClAffine *back, gint taps,
    gint pixel_bytes, gint capacity)
{
  gdouble last_x = tiling->width - 1, last_y = tiling->height - 1;
  GstClPoint top = { last_x * back->across.x, last_x * back->across.y };
  GstClPoint side = { last_y * back->down.x, last_y * back->down.y };
  /* The patch starts on a word, up to three pixels early. */
  gint early = pixel_bytes == 3 ? 3 : MAX (4 / pixel_bytes - 1, 0);
  gdouble columns =
      ceil (fabs (top.x) + fabs (side.x) + 2 * GST_CL_POSITION_SLACK) + taps +
      early;
  gdouble rows =
      ceil (fabs (top.y) + fabs (side.y) + 2 * GST_CL_POSITION_SLACK) + taps;

  if (MAX (columns, rows) > MAX_PATCH_SIDE)
    return FALSE;

  /* An odd length spreads a column over the banks of local memory. */
  tiling->patch_words = gst_cl_div_up ((gint) columns * pixel_bytes, 4) | 1;
  tiling->patch_rows = (gint) rows;
  tiling->corner.x = MIN (top.x, 0) + MIN (side.x, 0) - GST_CL_POSITION_SLACK;
  tiling->corner.y = MIN (top.y, 0) + MIN (side.y, 0) - GST_CL_POSITION_SLACK;
  return 4 * tiling->patch_words * tiling->patch_rows <= capacity;
}

static gboolean
starves (
    const GstClDevice *device, const GstClTiling *tiling, const GstClPlane *out)
{
  gint area = tiling->width * tiling->height;

  return area > MIN_TILE_PIXELS &&
      out->width * out->height / area <
      shapes[device->shape].tiles_per_unit * (gint) device->info.compute_units;
}

GstClTiling
gst_cl_tiling_choose (GstClLauncher *launcher, const GstClAffine *back,
    gint taps, gint layers, const GstClPlane *out)
{
  const GstClDevice *device = gst_cl_launcher_get_device (launcher);
  gint capacity = shapes[device->shape].patch_bytes / layers;
  gint narrowest = shapes[device->shape].narrowest;
  GstClTiling tiling = { shapes[device->shape].widest, TILE_HEIGHT };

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

  gint columns = gst_cl_div_up (out->width, tiling.width);
  gint rows = gst_cl_div_up (out->height, tiling.height);

  tiling.grid_columns = columns * GST_CL_GROUP_COLUMNS;
  tiling.grid_rows = rows *
      (shapes[device->shape].tile_is_group
              ? gst_cl_launcher_get_group_rows (launcher)
              : columns);
  return tiling;
}
