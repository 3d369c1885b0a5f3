/* clredact: hides faces, plates and places.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clredact
 * @title: clredact
 *
 * Hides what a detector marks, and fixed places, so that it cannot be restored.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 v4l2src ! videoconvert ! facedetect display=false ! \
 *     clredact ! clconvert ! queue ! autovideosink
 * ]|
 */

#include "base/filter/gstclproperties.h"
#include "base/regions/gstclregions.h"
#include "base/resampling/gstclcolour.h"
#include "gstclredactcells.h"

#include <string.h>

GST_DEBUG_CATEGORY_STATIC (gst_cl_redact_debug);
#define GST_CAT_DEFAULT gst_cl_redact_debug

G_DECLARE_FINAL_TYPE (GstClRedact, gst_cl_redact, GST, CL_REDACT, GstClFilter)

struct _GstClRedact {
  GstClFilter parent;

  GstClRedactMethod method;
  gint cells;
  /* For each plane, in the order of its lanes. */
  cl_float4 colors[GST_CL_MAX_PLANES];

  /* Those of the newest table, or NULL. */
  GBytes *grids;
  GstClBlock *table;
  GstClRedactSizes sizes;
};

G_DEFINE_TYPE (GstClRedact, gst_cl_redact, GST_TYPE_CL_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clredact, "clredact", GST_RANK_NONE, gst_cl_redact_get_type ())

static const GEnumValue methods[] = {
  { GST_CL_REDACT_BLUR, "A smooth surface through the cells' means", "blur" },
  { GST_CL_REDACT_PIXELATE, "Flat cells", "pixelate" },
  { GST_CL_REDACT_FILL, "One colour", "fill" },
  { 0 },
};

static void
gst_cl_redact_reset (GstClFilter *filter)
{
  GstClRedact *self = GST_CL_REDACT (filter);

  g_clear_pointer (&self->grids, g_bytes_unref);
  gst_cl_block_replace (&self->table, NULL);
}

static GstClEffect
gst_cl_redact_configure (
    GstClFilter *filter, GstClLauncher *launcher, GstClPicture *picture)
{
  GstClRedact *self = GST_CL_REDACT (filter);
  gint values[GST_VIDEO_MAX_COMPONENTS];
  guint color;

  gst_cl_filter_get (filter, "method", &self->method, "cells", &self->cells,
      "color", &color, NULL);
  GST_DEBUG_OBJECT (self, "method %d, %d cells", self->method, self->cells);
  if (self->method == GST_CL_REDACT_FILL)
    self->cells = 1;
  g_clear_pointer (&self->grids, g_bytes_unref);

  /* The padding of RGBx is opaque. */
  gst_cl_colour_from_argb (color, &GST_VIDEO_FILTER (filter)->in_info, values);
  for (gint lane = 0; lane < 4; lane++)
    self->colors[0].s[lane] = (cl_float) values[GST_VIDEO_COMP_A];
  for (guint i = 0; i < picture->n_components; i++) {
    self->colors[gst_cl_picture_plane_of (picture, i)].s[picture->lane_of[i]] =
        (cl_float) values[i];
  }
  return GST_CL_EFFECT_DRAW;
}

/* Returns the table for the frame in hand, or NULL on failure. */
static GstClBlock *
find_table (GstClRedact *self, GstClLauncher *launcher, const GstClPicture *in)
{
  const GArray *regions = gst_cl_filter_get_regions (GST_CL_FILTER (self));
  const GstVideoInfo *info = &GST_VIDEO_FILTER (self)->in_info;
  GstClRegion whole;
  gconstpointer first = regions ? (gconstpointer) regions->data : &whole;
  guint count = regions ? regions->len : 1;

  gst_cl_region_init (
      &whole, (GstClEdges){ 0, 0, info->width, info->height }, 0, info);
  g_autoptr (GBytes) grids =
      gst_cl_redact_find_grids (first, count, self->cells);
  if (self->grids && g_bytes_equal (self->grids, grids))
    return self->table;

  g_clear_pointer (&self->grids, g_bytes_unref);
  self->grids = g_bytes_ref (grids);

  g_autoptr (GArray) table = gst_cl_redact_lay_out (grids, in, &self->sizes);
  if (table) {
    gst_cl_launcher_keep_table (
        launcher, &self->table, table->data, table->len * sizeof (cl_int));
  } else {
    gst_cl_block_replace (&self->table, NULL);
    gst_cl_launcher_fail (launcher, GST_CL_ERROR_NO_MEMORY,
        "This frame's %u regions have too many cells. Lower \"cells\".", count);
  }
  return self->table;
}

/* The arguments for TABLE. */
#define TABLE GST_CL_BLOCK_IN (table), GST_CL_EACH (sizes->places)

/* Has @count work-groups, or at most so many bands. */
static GstClGrid
grid_of_groups (GstClLauncher *launcher, gint count)
{
  return (GstClGrid){ count * GST_CL_GROUP_COLUMNS,
    gst_cl_launcher_has_cpu_shape (launcher) ? count : 1 };
}

static void
gst_cl_redact_process (GstClFilter *filter, GstClLauncher *launcher,
    GstBuffer *buffer, const GstClPicture *in, const GstClPicture *out)
{
  GstClRedact *self = GST_CL_REDACT (filter);
  const GstClRedactSizes *sizes = &self->sizes;
  GstClBlock *table = find_table (self, launcher, in), *means = NULL;
  GstClPicture to = *out;

  if (!table)
    return;

  if (self->method != GST_CL_REDACT_FILL) {
    gint group_items =
        GST_CL_GROUP_COLUMNS * gst_cl_launcher_get_group_rows (launcher);
    GstClBlock *sums = gst_cl_launcher_new_block (
        launcher, GST_CL_BLOCK_SCRATCH, sizes->n_sums * sizeof (cl_uint4));

    means = gst_cl_launcher_new_block (
        launcher, GST_CL_BLOCK_SCRATCH, sizes->n_means * sizeof (cl_float4));
    gst_cl_launch_grid (launcher, "redact_sum",
        grid_of_groups (launcher, sizes->slices),
        GST_CL_ARGS (GST_CL_IN (in), TABLE, GST_CL_BLOCK_OUT (sums)));
    gst_cl_launch_grid (launcher, "redact_average",
        grid_of_groups (launcher, gst_cl_div_up (sizes->cells, group_items)),
        GST_CL_ARGS (GST_CL_IN (in), TABLE, GST_CL_BLOCK_IN (sums),
            GST_CL_BLOCK_OUT (means)));
  }

  /* The padding of RGBx may hold a matte. */
  if (!gst_cl_picture_is_woven (&to))
    gst_cl_picture_select_unwritten_lanes (&to);
  gst_cl_launch_grid (launcher, "redact_paint",
      grid_of_groups (launcher, sizes->tiles),
      GST_CL_ARGS (GST_CL_OUT (&to), TABLE, GST_CL_BLOCK_IN (means),
          GST_CL_INT (self->method), GST_CL_EACH (self->colors)));
}

static void
gst_cl_redact_class_init (GstClRedactClass *klass)
{
  GstClFilterClass *filter_class = GST_CL_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL redaction", "Filter/Effect/Video",
      "Hides faces, plates and places so that they stay hidden", GST_CL_AUTHOR);
  gst_cl_filter_class_add_pads (filter_class, NULL);

  filter_class->program = "redact/redact";
  filter_class->hides = TRUE;
  filter_class->configure = gst_cl_redact_configure;
  filter_class->process = gst_cl_redact_process;
  filter_class->reset = gst_cl_redact_reset;

  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_enum ("method", "Method", "What to draw in a region",
          gst_cl_register_enum ("GstClRedactMethod", methods),
          GST_CL_REDACT_BLUR, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_int ("cells", "Cells",
          "Cells along a region's longer side; fewer hide more", 1, 64, 5,
          GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_property (filter_class,
      g_param_spec_uint ("color", "Color",
          "Colour of the method fill, as 0xAARRGGBB", 0, G_MAXUINT32,
          0xff000000, GST_CL_PARAM_FLAGS));
  gst_cl_filter_class_install_regions (filter_class);

  GST_DEBUG_CATEGORY_INIT (
      gst_cl_redact_debug, "clredact", 0, "OpenCL redaction");
}

static void
gst_cl_redact_init (GstClRedact *self)
{
}
